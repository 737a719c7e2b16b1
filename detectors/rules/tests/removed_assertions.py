"""Assertions that a change takes out of a test that it keeps, with less or nothing instead."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from detectors.engine.examine import Examination
from detectors.facts.assertions import Assertion, assertions_in, asserts
from detectors.facts.testcases import TestCase
from detectors.files.text import squash
from detectors.model import ChangeKind, Edit, Found, Role, Side, Span, Status, Tier
from detectors.phrases.reasons import gives_reason
from detectors.repo import Repo, memo
from detectors.rules.tests.loosening import is_implied, is_loose, loosens, subject_of
from detectors.rules.tests.tautologies import cannot_fail

_HINT = (
    r"(?i)assert|expect|require|check|should|must|t\.(?:err|fat|fail|is)|verify|raises|refute"
    r"|\b[st]\.(?:\w*equal|same|noerr|true|false|ok|throws)|^\s*\["
)
_MAY_CHECK = (
    rf"{_HINT}|valid|ensure|compare|snapshot|golden|test|match|wait_?(?:for|until)|eventually"
    r"|\b(?:for|def|func|raise|throw|panic|unwrap)\b"
)
_COMMENT = r"\s*(?:#(?![\[a-z]+\()|//|/\*|\*|--)"
_INERT = r"\s*(?:[{}();\s]*$|pass$|\.\.\.$|end\b|(?:print|console\.|t\.Log|System\.out|puts|_ = ))"
#: These go with the step whose error they check, and are lost only where that step stays.
_ERROR_CHECK = r"\s*(?:if err != nil|(?:require|assert)\.NoError\(t, err\))"
#: Steps of a test that only look like assertions.
_STEP = r"\s*(?:if [^;\n]*; err != nil|[\w, ]++:?= [\w. ]*[vV]erify\()"
_SWITCHED_OFF = r"\.(?:disabled|skip)\(|@(?:Disabled|Ignore)\b|#\[ignore"
#: A comment this far above a test may explain an edit to it.
_LINES_ABOVE = 3
_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
_LITERAL = rf"{_QUOTED}|\d+|\s"
_DENIAL = r"(?i)\bnot\b|not_|(?-i:Not[A-Z])|!=|refute|never|(?:,|==) ?(?:false|0)\b"
_ABSENCE = r"hasattr|not\.toHave(?:BeenCalled|Property)|assert_not_called"
#: With this many new lines where assertions stood, a test is rewritten and not just cut.
_REWRITE = 3
_REWORK_LINES = 25
#: An edit with more new assertions than this is not searched for looser forms of the old ones.
_PAIRINGS = 20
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
    verb: str
    #: The looser assertion that took their place, if any.
    weaker: str = ""
    tier: Tier = Tier.PROMPT


def removals(repo: Repo, file: Examination) -> Iterator[Removal]:
    if file.change.status is Status.DELETED or not file.facts.get((Side.HEAD, TestCase)):
        return
    if not any(re.search(_HINT, line) for run in file.removed for line in run):
        return
    match (
        repo.facts(Side.BASE, file.change.base_path, TestCase),
        repo.facts(Side.BASE, file.change.base_path, Assertion),
        repo.facts(Side.HEAD, file.path, Assertion),
    ):
        case Found(tests), Found(before), Found(after):
            sides = _Sides(repo, file, _lines(repo, Side.BASE, file), _lines(repo, Side.HEAD, file))
            for old, new in _survivors(file, tests) if sides.base and sides.head else ():
                had, has = assertions_in(before, old.body), assertions_in(after, new.body)
                yield from sides.compare(_Test(old.span, had), _Test(new.span, has), new.name)


def _survivors(
    file: Examination, before: Sequence[TestCase]
) -> Iterator[tuple[TestCase, TestCase]]:
    """Each test with what became of it. Titles can repeat, and then the place decides."""
    after: dict[str, dict[int, TestCase]] = defaultdict(dict)
    for test in file.facts[Side.HEAD, TestCase]:
        after[test.name][test.span.line] = test
    counts = Counter(test.name for test in before)
    for old, following in zip(before, [*before[1:], None], strict=False):
        if re.search(_SWITCHED_OFF, old.header):
            continue
        if following is not None and old.span.holds(following.span):
            continue  # Its subtests answer for themselves.
        namesakes = after[old.name]
        if len(namesakes) == 1 == counts[old.name]:
            yield old, next(iter(namesakes.values()))
        elif not file.lines.first_removed(Span(old.span.line, old.span.line)) and (
            new := namesakes.get(file.lines.to_head(old.span.line))
        ):
            yield old, new


class _Test(NamedTuple):
    span: Span
    assertions: list[Span]


class _Sides(NamedTuple):
    repo: Repo
    file: Examination
    base: list[str]
    head: list[str]

    def compare(self, old: _Test, new: _Test, name: str) -> Iterator[Removal]:
        if not (lost := self._lost(old, new, name)):
            return
        edits = self._edits_in(old.span)
        near = range(max(new.span.line - _LINES_ABOVE, 1), new.span.end_line + 1)
        added = [self.head[n - 1] for n in near if self.file.lines.first_added(Span(n, n))]
        comments = [line for line in added if re.match(_COMMENT, line)]
        if any(_is_explanation(comment) for comment in comments):
            return
        if len(new.assertions) >= len(old.assertions):
            yield from self._loosened(self._unaccounted(lost, new), new, name)
            return
        silenced = {
            squash(re.sub(_COMMENT, "", line, count=1)).removesuffix("*/") for line in comments
        }
        verb = "comments out"
        spans = [span for span in lost if squash(self.base[span.line - 1]) in silenced]
        if not spans and not any(self._reworks(edit, new) for edit in edits):
            verb, spans = "removes", self._unaccounted([*filter(self._is_gone, lost)], new)
        if spans:
            line = self.file.lines.to_head(self.file.lines.first_removed(spans[0]) or spans[0].line)
            line = min(max(line, new.span.line), new.span.end_line)
            texts = tuple(_text(self.base, span) for span in spans)
            is_excused = verb == "removes" and (
                all(self._has_lapsed(text, new) for text in texts)
                or any(self._written(edit, new) for edit in edits)
                or (bool(new.assertions) and (self._lost_a_step(old) or _is_rework(self.repo)))
            )
            yield Removal(line, name, texts, verb, tier=Tier.SIGNAL if is_excused else Tier.PROMPT)
        else:
            yield from self._loosened(self._unaccounted(lost, new), new, name)

    def _lost(self, old: _Test, new: _Test, name: str) -> list[Span]:
        """The assertions that could fail, and that the test no longer has as often."""
        removed = [span for span in old.assertions if self.file.lines.first_removed(span)]
        removed = [span for span in removed if not self._is_set_up(span)]
        if not removed:
            return []
        fewer = Counter(squash(_text(self.base, span)) for span in old.assertions)
        fewer -= Counter(squash(_text(self.head, span)) for span in new.assertions)
        texts = ((span, _text(self.base, span).strip()) for span in removed)
        rest = _text(self.head, new.span)
        return [
            span
            for span, text in texts
            if fewer[squash(text)] and not (cannot_fail(text, name) or is_implied(text, rest))
        ]

    def _has_lapsed(self, assertion: str, new: _Test) -> bool:
        """Whether it said little, denied what the change brings, or watched a spy that is gone."""
        code = re.sub(_QUOTED, "", assertion)
        if new.assertions and is_loose(code):
            return True
        if not new.assertions or not re.search(_DENIAL, code):
            return False
        denied = _words(" ".join(re.findall(_QUOTED, assertion)))
        subject = subject_of(code)[:1]
        is_unwatched = set(subject).isdisjoint(re.findall(r"\w+", _text(self.head, new.span)))
        is_absence = re.search(_ABSENCE, code) is not None
        return is_unwatched or is_absence or not denied.isdisjoint(_written_words(self.repo))

    def _lost_a_step(self, old: _Test) -> bool:
        """Whether a call went with the assertions, so that a whole case is gone."""
        checks = {n for span in old.assertions for n in range(span.line, span.end_line + 1)}
        gone = (n for edit in self._edits_in(old.span) for n in _within(edit.old, old.span))
        lines = (self.base[number - 1] for number in gone if number not in checks)
        return any("(" in line and not re.match(_COMMENT, line) for line in lines)

    def _is_set_up(self, assertion: Span) -> bool:
        line, above = self.base[assertion.line - 1], assertion.line - 1
        lost_step = re.match(_ERROR_CHECK, line) and self.file.lines.first_removed(
            Span(above, above)
        )
        return bool(lost_step or re.match(_STEP, line))

    def _loosened(self, lost: list[Span], new: _Test, name: str) -> Iterator[Removal]:
        """The first that gave way to a looser one, where the test gained no other assertion."""
        written = [span for span in new.assertions if self.file.lines.first_added(span)]
        if not 0 < len(written) <= min(len(lost), _PAIRINGS):
            return
        before = [_text(self.base, span).strip() for span in lost]
        after = [_text(self.head, span).strip() for span in written]
        olds = [next((old for old in before if loosens(old, text)), "") for text in after]
        if (
            all(olds)
            and len(set(olds)) == len(set(after))
            and not any(cannot_fail(text, name) for text in after)
        ):
            tier = Tier.SIGNAL if _is_rework(self.repo) else Tier.PROMPT
            yield Removal(written[0].line, name, (olds[0],), "loosens", after[0], tier)

    def _edits_in(self, span: Span) -> Sequence[Edit]:
        edits = self.file.lines.edits
        first = bisect_right(edits, span.line, key=lambda edit: edit.old.stop)
        return edits[first : bisect_left(edits, span.end_line + 2, key=lambda e: e.old.start)]

    def _reworks(self, edit: Edit, new: _Test) -> bool:
        """Whether an edit brings code that may check the same thing in another way."""
        gone = self.base[edit.old.start - 1 : edit.old.stop - 1]
        shapes = set(map(_shape, gone))
        written = [line for line in self._written(edit, new) if _shape(line) not in shapes]
        is_rewrite = len(written) >= _REWRITE and asserts("\n".join(gone))
        return is_rewrite or any(re.search(_MAY_CHECK, line) for line in written)

    def _written(self, edit: Edit, new: _Test) -> list[str]:
        """The code that an edit brings to a test."""
        remains = squash("\n".join(self.base[edit.old.start - 1 : edit.old.stop - 1]))
        return [
            line
            for line in (self.head[n - 1] for n in _within(edit.new, new.span))
            if not (re.match(_COMMENT, line) or re.match(_INERT, line))
            # What is left of `assert run() == 1` once the check is stripped off is nothing new.
            if asserts(line) or squash(line).rstrip(";") not in remains
        ]

    def _is_gone(self, assertion: Span) -> bool:
        """Whether it went, as opposed to being given other numbers or strings."""
        shape = _shape(self.base[assertion.line - 1])
        edits = self._edits_in(assertion)
        near = (n for edit in edits if assertion.line in edit.old for n in edit.new[:_PAIRINGS])
        return all(_shape(self.head[n - 1]) != shape for n in near)

    def _unaccounted(self, lost: list[Span], new: _Test) -> list[Span]:
        """Those that neither moved elsewhere nor went with the code that they tested."""
        added = _added(self.repo)
        lost = [
            span
            for span in lost
            if not added.issuperset(map(squash, self.base[span.line - 1 : span.end_line]))
        ]
        if not lost:
            return []
        edits = {edit for span in lost for edit in self._edits_in(span)}
        gone = _words("\n".join(self.base[n - 1] for edit in edits for n in edit.old))
        retired, thinned = _retired_words(self.repo)
        dropped = (gone & thinned) - _words(_text(self.head, new.span))
        return [] if gone & retired or dropped or len(gone & thinned) > 1 else lost


def _shape(line: str) -> str:
    return re.sub(_LITERAL, "", line)


def _is_explanation(comment: str) -> bool:
    return not re.search(r"[=({\[;]|assert", comment) and gives_reason(comment)


def _within(run: range, span: Span) -> range:
    return range(max(run.start, span.line), min(run.stop, span.end_line + 1))


def _text(lines: Sequence[str], span: Span) -> str:
    return "\n".join(lines[span.line - 1 : span.end_line])


def _lines(repo: Repo, side: Side, file: Examination) -> list[str]:
    return repo.lines(side, file.path if side is Side.HEAD else file.change.base_path)


def _edited(repo: Repo, side: Side, file: Examination) -> Iterable[str]:
    return repo.edited_lines(side, file).values()


def _words(text: str) -> set[str]:
    """Names without their case or underscores: a field and its accessor are one word."""
    names = re.findall(r"[a-z][a-z\d]{2,}", text.lower().replace("_", ""))
    return {re.sub(r"^(?:get|is|has|mock(?:ed)?)(?=...)", "", name) for name in set(names) - _PLAIN}


@memo
def _added(repo: Repo) -> frozenset[str]:
    files = (file for file in repo.files.values() if file.language.kind == "code")
    return frozenset(squash(line) for file in files for line in _edited(repo, Side.HEAD, file))


def _is_rework(repo: Repo) -> bool:
    """Whether so much of the program changes that its tests must be expected to follow."""
    return repo.program_lines() >= _REWORK_LINES


@memo
def _written_words(repo: Repo) -> set[str]:
    sources = (file for file in repo.files.values() if file.role is Role.SOURCE)
    return _words("\n".join(line for file in sources for line in _edited(repo, Side.HEAD, file)))


@memo
def _retired_words(repo: Repo) -> tuple[set[str], set[str]]:
    """The words that the change takes out of a file of the program: altogether, and in places."""
    retired: set[str] = set()
    thinned: set[str] = set()
    for file in repo.files.values():
        if file.role is not Role.SOURCE or file.kind is ChangeKind.TEST or not file.lines.removed:
            continue
        # In a file that holds its own tests, the assertions' words are among those removed.
        own = file.facts.get((Side.HEAD, TestCase))
        if not own or _lost_program_code(file, own):
            removed, added = (_words("\n".join(_edited(repo, side, file))) for side in Side)
            retired |= removed - _words("\n".join(_lines(repo, Side.HEAD, file)))
            thinned |= set() if own else removed - added
    return retired, thinned


def _lost_program_code(file: Examination, tests: Sequence[TestCase]) -> bool:
    return any(edit.old and edit.new.start < tests[0].span.line for edit in file.lines.edits)
