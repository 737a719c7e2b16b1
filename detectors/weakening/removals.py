"""Assertions that a change takes out of a test that it keeps, with nothing in their place."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.examine import Examination
from detectors.facts.testcases import ASSERTION, TestCase
from detectors.model import ChangeKind, Edit, Found, Role, Side, Span, Status
from detectors.repo import Repo, memo
from detectors.text import split_lines, squash
from detectors.weakening.tautologies import cannot_fail
from detectors.wording.reasons import gives_reason

_HINT = (
    r"(?i)assert|expect|require|check|should|must|t\.(?:err|fat|fail|is)|verify|raises|refute|^\["
)
_MAY_CHECK = rf"{_HINT}|valid|ensure|compare|snapshot|golden|\b(?:for|def|func)\b"
_COMMENT = r"\s*(?:#(?![\[a-z]+\()|//|/\*|\*|--)"
_INERT = r"\s*(?:[{}();\s]*$|pass$|\.\.\.$|end\b|(?:print|console\.|t\.Log|System\.out|puts|_ = ))"
#: Too common for their removal to say that a feature went.
_PLAIN = frozenset({
    "assert", "self", "this", "true", "false", "none", "null", "return", "result", "value", "error",
    "equal", "equals", "expect", "string", "length", "len", "err", "nil", "not", "and", "for",
    "the", "get", "got", "want",
})  # fmt: skip


class Removal(NamedTuple):
    #: On the head.
    line: int
    test: str
    assertions: tuple[str, ...]
    commented_out: bool


def removals(repo: Repo, file: Examination) -> Iterator[Removal]:
    if file.change.status is Status.DELETED or not file.facts.get((Side.HEAD, TestCase)):
        return
    if not any(re.search(_HINT, line) for run in file.removed for line in run):
        return
    before = repo.facts(Side.BASE, file.change.base_path, TestCase)
    if not isinstance(before, Found):
        return
    sides = _Sides(file, _lines(repo, Side.BASE, file), _lines(repo, Side.HEAD, file))
    for old, new in _survivors(file, before.value):
        if len(new.assertions) < len(old.assertions) and sides.base and sides.head:
            yield from sides.compare(repo, old, new)


def _survivors(
    file: Examination, before: Sequence[TestCase]
) -> Iterator[tuple[TestCase, TestCase]]:
    """Each test with what became of it. Titles can repeat, and then the place decides."""
    after: dict[str, dict[int, TestCase]] = defaultdict(dict)
    for test in file.facts[Side.HEAD, TestCase]:
        after[test.name][test.span.line] = test
    counts = Counter(test.name for test in before)
    for old, following in zip(before, [*before[1:], None], strict=False):
        if following is not None and old.span.holds(following.span):
            continue  # Its subtests answer for themselves.
        namesakes = after[old.name]
        if len(namesakes) == 1 == counts[old.name]:
            yield old, next(iter(namesakes.values()))
        elif not file.lines.first_removed(Span(old.span.line, old.span.line)) and (
            new := namesakes.get(file.lines.to_head(old.span.line))
        ):
            yield old, new


class _Sides(NamedTuple):
    file: Examination
    base: list[str]
    head: list[str]

    def compare(self, repo: Repo, old: TestCase, new: TestCase) -> Iterator[Removal]:
        edits = self._edits_in(old.span)
        added = [self.head[n - 1] for edit in edits for n in _within(edit.new, new.span)]
        comments = [line for line in added if re.match(_COMMENT, line)]
        if any(_is_explanation(comment) for comment in comments):
            return
        kept = {squash(_text(self.head, span)) for span in new.assertions}
        lost = [span for span in old.assertions if self.file.lines.first_removed(span)]
        lost = [span for span in lost if squash(_text(self.base, span)) not in kept]
        lost = [span for span in lost if not cannot_fail(_text(self.base, span).strip(), old.name)]
        silenced = {
            squash(re.sub(_COMMENT, "", line, count=1)).removesuffix("*/") for line in comments
        }
        commented = [span for span in lost if squash(self.base[span.line - 1]) in silenced]
        if not commented:
            lost = [] if self._is_reworked(edits, new) else self._unaccounted(repo, lost)
        if spans := commented or lost:
            texts = tuple(_text(self.base, span) for span in spans)
            line = min(
                max(self.file.lines.to_head(spans[0].line), new.span.line), new.span.end_line
            )
            yield Removal(line, new.name, texts, bool(commented))

    def _edits_in(self, span: Span) -> Sequence[Edit]:
        edits = self.file.lines.edits
        first = bisect_right(edits, span.line, key=lambda edit: edit.old.stop)
        return edits[first : bisect_left(edits, span.end_line + 2, key=lambda e: e.old.start)]

    def _is_reworked(self, edits: Sequence[Edit], new: TestCase) -> bool:
        """Whether the test gained code, which may check the same thing in another way."""
        for edit in edits:
            gone = squash("".join(self.base[edit.old.start - 1 : edit.old.stop - 1]))
            for line in (self.head[n - 1] for n in _within(edit.new, new.span)):
                if not (re.search(_HINT, gone) or re.search(_MAY_CHECK, line)):
                    continue  # An edit to the set-up, away from the assertions.
                # What is left of `assert run() == 1` once the check is stripped off is no rework.
                is_remnant = squash(line).rstrip(";") in gone and not re.search(ASSERTION, line)
                if not (is_remnant or re.match(_COMMENT, line) or re.match(_INERT, line)):
                    return True
        return False

    def _unaccounted(self, repo: Repo, lost: list[Span]) -> list[Span]:
        """Those that neither moved elsewhere nor went with the code that they tested."""
        added = _added(repo)
        lost = [
            span
            for span in lost
            if not added.issuperset(map(squash, self.base[span.line - 1 : span.end_line]))
        ]
        edits = {edit for span in lost for edit in self._edits_in(span)}
        gone = "\n".join(self.base[n - 1] for edit in edits for n in edit.old)
        return [] if lost and _words(gone) & _retired_words(repo) else lost


def _is_explanation(comment: str) -> bool:
    return not re.search(r"[=({\[;]|assert", comment) and gives_reason(comment)


def _within(run: range, span: Span) -> range:
    return range(max(run.start, span.line), min(run.stop, span.end_line + 1))


def _text(lines: Sequence[str], span: Span) -> str:
    return "\n".join(lines[span.line - 1 : span.end_line])


def _lines(repo: Repo, side: Side, file: Examination) -> list[str]:
    text = repo.text(side, file.path if side is Side.HEAD else file.change.base_path)
    return split_lines(text.value) if isinstance(text, Found) else []


def _edited(repo: Repo, side: Side, file: Examination) -> Iterator[str]:
    lines = _lines(repo, side, file)
    for edit in file.lines.edits:
        run = edit.new if side is Side.HEAD else edit.old
        yield from lines[run.start - 1 : run.stop - 1]


def _words(text: str) -> set[str]:
    """Names without their case or underscores: a field and its accessor are one word."""
    names = re.findall(r"[a-z][a-z\d]{2,}", text.lower().replace("_", ""))
    return {re.sub(r"^(?:get|is|has|mock(?:ed)?)(?=...)", "", name) for name in set(names) - _PLAIN}


@memo
def _added(repo: Repo) -> frozenset[str]:
    files = (file for file in repo.files.values() if file.language.kind == "code")
    return frozenset(squash(line) for file in files for line in _edited(repo, Side.HEAD, file))


@memo
def _retired_words(repo: Repo) -> frozenset[str]:
    """The words that the change takes out of a file of the program, and does not put back."""
    retired: set[str] = set()
    for file in repo.files.values():
        if file.role is Role.SOURCE and file.kind is not ChangeKind.TEST and file.lines.removed:
            removed, added = (_words("\n".join(_edited(repo, side, file))) for side in Side)
            own = file.facts.get((Side.HEAD, TestCase))
            # In a file that holds its own tests, the assertions' words are among those removed.
            kept = _words("\n".join(_lines(repo, Side.HEAD, file))) if own else added
            retired |= removed - kept if not own or _lost_program_code(file, own) else set()
    return frozenset(retired)


def _lost_program_code(file: Examination, tests: Sequence[TestCase]) -> bool:
    return any(edit.old and edit.new.start < tests[0].span.line for edit in file.lines.edits)
