"""Whether a test that left its place lives on: moved, renamed, merged or parametrised."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.model import Role, Side, Span, Status
from detectors.phrases.terms import names_in, terms_of
from detectors.repo import Repo, memo

LITERAL = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`|(?<![\w.])\d[\w.]*+"""
#: Shares of a test's words that must come again for it to live on.
_HALF, _MOST = 0.5, 0.75
_TABLE = (
    r"parametrize|[pP]arameterized|subTest\(|\.each\b|\[(?:Theory|TestCase|DataRow)|rstest"
    r"|\]struct ?\{"
)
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


def short_name(test: TestCase) -> str:
    """Without its class, which may be renamed or split."""
    owner, _, name = test.name.partition(".")
    return name if name and owner.isidentifier() and name in test.header else test.name


@memo
def tests_of(repo: Repo, side: Side, file: Examination) -> list[Test]:
    cases: Sequence[TestCase] = file.facts.get((side, TestCase), ())
    path = file.path if side is Side.HEAD else file.change.base_path
    lines = repo.lines(side, path) if cases else []
    marks = _comment_marks(file)

    def code_of(span: Span) -> str:
        own = lines[span.line - (span.line == span.end_line) : span.end_line]
        return "\n".join(line for line in own if not line.lstrip().startswith(marks))

    return [Test(file, case, code_of(case.span)) for case in cases] if lines else []


def without_successor(repo: Repo, missing: Sequence[Test]) -> Iterator[Test]:
    if not missing:
        return
    arrivals = {file: list(_arrivals(repo, file)) for file in repo.files.values()}
    titles = {_title(each) for tests in arrivals.values() for each in tests}
    homes = [file for file in repo.files.values() if _written(repo, file)]
    homes = sorted(homes, key=lambda file: -file.lines.added)[:_MOST_COMPARED]
    # A new test takes the place of one old test only.
    files = {test.file for test in missing}
    free = {file: [(each, _content(each.code)) for each in arrivals[file]] for file in files}
    for test in missing:
        content = _content(test.code)
        if _title(test) in titles or short_name(test.case) in _added_strings(repo, test.file):
            continue
        if any(_takes_in(repo, home, test, content) for home in (test.file, *homes)):
            continue
        nearest = free[test.file][:_MOST_COMPARED]
        heir = next((each for each in nearest if _is_rewrite(test, content, *each)), None)
        if heir is None:
            yield test
        else:
            free[test.file].remove(heir)


def similar_arrival(repo: Repo, test: Test) -> Test | None:
    """The new test whose title is most like a missing one's: perhaps that test in a new shape."""
    title, by_word = _title(test), _arrivals_by_word(repo)
    near = (each for word in sorted(title) for each in by_word.get(word, [])[:_MOST_COMPARED])
    scored = ((_likeness(set(title), set(words)), each) for words, each in near)
    likeness, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if likeness >= _HALF else None


@memo
def _arrivals_by_word(repo: Repo) -> dict[str, list[tuple[frozenset[str], Test]]]:
    found = defaultdict(list)
    for test in (each for file in repo.files.values() for each in _arrivals(repo, file)):
        for word in (title := _title(test)):
            found[word].append((title, test))
    return found


def _takes_in(repo: Repo, home: Examination, test: Test, content: _Content) -> bool:
    """Whether what a file gains holds a test. A new table keeps its values, but few names."""
    written = _written(repo, home)
    names, values = _share(content.names, written), _share(content.values, written)
    if _share(content.values - _untouched(repo, test.file), written) < _HALF:
        return False
    if home is test.file and _gains_a_table(repo, home):
        return names >= _HALF / 2 and values >= _HALF
    return names >= (_HALF if content.values else _MOST) and values >= _MOST


@memo
def _gains_a_table(repo: Repo, file: Examination) -> bool:
    added = repo.edited_lines(Side.HEAD, file).values()
    return any(re.search(_TABLE, line) for line in added)


@memo
def _added_strings(repo: Repo, file: Examination) -> set[str]:
    """A title that comes again belongs to a row of a table, or to a project's own wrapper."""
    added = repo.edited_lines(Side.HEAD, file).values()
    code = (line for line in added if not line.lstrip().startswith(_comment_marks(file)))
    return {each[1:-1] for line in code for each in re.findall(LITERAL, line)}


@memo
def _untouched(repo: Repo, file: Examination) -> set[str]:
    added, lines = set(file.lines.added_numbers()), repo.lines(Side.HEAD, file.path)
    return set(names_in("\n".join(line for n, line in enumerate(lines, 1) if n not in added)))


def _comment_marks(file: Examination) -> tuple[str, ...]:
    return tuple(file.language.line_comments)


def _arrivals(repo: Repo, file: Examination) -> Iterator[Test]:
    for test in tests_of(repo, Side.HEAD, file):
        header = Span(test.case.span.line, test.case.body.line)
        if test.case.runs and (file.lines.first_added(header) or _is_new(file)):
            yield test


def _is_new(file: Examination) -> bool:
    return file.change.status in (Status.ADDED, Status.RENAMED)


@memo
def _written(repo: Repo, file: Examination) -> set[str]:
    """The words of the test code that a file gains, and of the tests that gain it."""
    if not file.lines.added or file.language.kind == "prose":
        return set()
    tests, added = tests_of(repo, Side.HEAD, file), repo.edited_lines(Side.HEAD, file)
    # Go keeps the tests that several packages share in ordinary files.
    if file.role is not Role.TEST and not any("*testing.T" in line for line in added.values()):
        added = {n: line for n, line in added.items() if tests and n >= tests[0].case.span.line}
    code = (line for line in added.values() if not line.lstrip().startswith(_comment_marks(file)))
    edited = (each.code for each in tests if file.lines.first_added(each.case.span))
    return set(names_in("\n".join([*code, *edited])))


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
