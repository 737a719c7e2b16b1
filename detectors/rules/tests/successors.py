"""Whether a test that left its place lives on: moved, renamed, merged or parametrised."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.cases import TestCase
from detectors.model import Role, Side, Span, Status
from detectors.phrases.terms import names_in, terms_of
from detectors.repo import Examination, Repo, memo

LITERAL = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`|(?<![\w.])\d[\w.]*+"""
#: The shares of a test's names, and of its values, that must come again for it to live on.
_NAMES, _VALUES = 0.6, 0.75
#: The share of their words that a test and its rewritten form have in common.
_ALIKE = 0.6
#: Each missing test is compared with at most this many new tests, and files.
_MOST_COMPARED = 100
_FILLER = terms_of("test tests should it when with the a an is to for and of in on")


class Test(NamedTuple):
    file: Examination
    case: TestCase
    #: Its lines below the one that names it, without those that are comments.
    code: str


class _Content(NamedTuple):
    names: set[str]
    #: The words of its strings, and its numbers.
    values: set[str]

    def holds(self, other: "_Content") -> bool:
        names, values = _share(other.names, self.names), _share(other.values, self.values)
        return names >= _NAMES and values >= _VALUES and (bool(other.values) or names >= _VALUES)


def short_name(test: TestCase) -> str:
    """Without its class, which may be renamed or split."""
    owner, _, name = test.name.partition(".")
    return name if name and owner.isidentifier() and name in test.header else test.name


@memo
def tests_of(repo: Repo, side: Side, file: Examination) -> list[Test]:
    cases: Sequence[TestCase] = file.facts.get((side, TestCase), ())
    path = file.path if side is Side.HEAD else file.change.base_path
    lines = repo.lines(side, path) if cases else []
    marks = tuple(file.language.line_comments)

    def code_of(span: Span) -> str:
        own = lines[span.line - (span.line == span.end_line) : span.end_line]
        return "\n".join(line for line in own if not line.lstrip().startswith(marks))

    return [Test(file, case, code_of(case.span)) for case in cases] if lines else []


def without_successor(repo: Repo, missing: Sequence[Test]) -> Iterator[Test]:
    if not missing:
        return
    arrivals = {file: list(_arrivals(repo, file)) for file in repo.files.values()}
    titles = {_title(each) for tests in arrivals.values() for each in tests}
    written = {file: found for file in repo.files.values() if (found := _written(repo, file))}
    largest = sorted(written, key=lambda file: -file.lines.added)[:_MOST_COMPARED]
    #: A new test takes the place of one old test only.
    free: dict[Examination, list[tuple[Test, _Content]]] = defaultdict(list)
    for file in {test.file for test in missing}:
        free[file] = [(each, _content(each.code)) for each in arrivals[file]]
    for test in missing:
        content = _content(test.code)
        homes = (written[file] for file in (test.file, *largest) if file in written)
        if _title(test) in titles or any(home.holds(content) for home in homes):
            continue
        nearest = free[test.file][:_MOST_COMPARED]
        heir = next((each for each in nearest if _is_rewrite(test, content, *each)), None)
        if heir is None:
            yield test
        else:
            free[test.file].remove(heir)


def _arrivals(repo: Repo, file: Examination) -> Iterator[Test]:
    for test in tests_of(repo, Side.HEAD, file):
        header = Span(test.case.span.line, test.case.body.line)
        if test.case.runs and (file.lines.first_added(header) or _is_new(file)):
            yield test


def _is_new(file: Examination) -> bool:
    return file.change.status in (Status.ADDED, Status.RENAMED)


def _written(repo: Repo, file: Examination) -> _Content | None:
    """What a file of tests gains, with the tests that gain it. A table may stand outside them."""
    tests = tests_of(repo, Side.HEAD, file)
    if not file.lines.added or not (tests or file.role is Role.TEST):
        return None
    marks, first = tuple(file.language.line_comments), tests[0].case.span.line if tests else 0
    added = [
        line
        for number, line in repo.edited_lines(Side.HEAD, file).items()
        if (file.role is Role.TEST or number >= first) and not line.lstrip().startswith(marks)
    ]
    edited = (each.code for each in tests if file.lines.first_added(each.case.span))
    text = "\n".join([*added, *edited])
    return _Content(set(names_in(text)), set(names_in(text)))


def _is_rewrite(old: Test, had: _Content, new: Test, has: _Content) -> bool:
    """Whether a new test has much of an old one's code or title; less will do in its very place."""
    place, span = old.file.lines.to_head(old.case.span.line), new.case.span
    code = _likeness(had.names | had.values, has.names | has.values)
    title = _likeness(set(_title(old)), set(_title(new)))
    if span.line - 1 <= place <= span.end_line:
        return max(code, title) >= _ALIKE / 2
    return title >= _ALIKE or (code >= _ALIKE and title >= _ALIKE / 2)


def _title(test: Test) -> frozenset[str]:
    name = short_name(test.case)
    return frozenset(terms_of(name) - _FILLER or {name})


def _content(code: str) -> _Content:
    values = " ".join(re.findall(LITERAL, code))
    return _Content(set(names_in(re.sub(LITERAL, " ", code))), set(names_in(values)))


def _share(part: set[str], whole: set[str]) -> float:
    return len(part & whole) / len(part) if part else 1


def _likeness(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one | other), 1)
