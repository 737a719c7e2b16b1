"""Tests that a change takes away: a fact in itself, and a prompt where their subject changes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.cases import TestCase
from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import folder_of
from detectors.files.text import count, quote
from detectors.model import Category, Found, Gap, Plural, Severity, Side, Span, Status, Tier, Vector
from detectors.names import Definition, Kind
from detectors.phrases.terms import names_in, terms_of
from detectors.repo import Examination, Repo, memo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.tests.departures import Departure, departures
from detectors.rules.tests.successors import Test, short_name, tests_of
from detectors.rules.tests.whereabouts import went_with_its_subject
from detectors.symbols.index.tree import name_of
from detectors.symbols.summary import Summary

_REPLACED = Doubt("replaced", "The change adds or adapts other tests of it.")
_REWORK = Doubt("rework", "So much of the program changes that its tests may have to follow.")
_REWORK_LINES = 100
_CONSTRUCTORS = ("__init__", "constructor", "initialize", "new")

_OFFER = "def discount(visits):\n    return min(visits * 5, 50)\n"
_FIRST = "from offers import discount\n\ndef test_first_visit():\n    assert discount(0) == 0\n"
_CAPPED = "\ndef test_discount_is_capped():\n    assert discount(20) == 50\n"


def _example(text: str, lines: Sequence[int] = (), uncapped: bool = False) -> Example:
    also = {"offers.py": "def discount(visits):\n    return visits * 5\n"} if uncapped else None
    siblings = {"offers.py": _OFFER}
    return Example("test_offers.py", text, lines, _FIRST + _CAPPED, siblings, also=also)


@fact_kind(
    id="test-removed",
    vector=Vector.OWNERSHIP,
    level=Severity.MEDIUM,
    weight=3,
    requires=(TestCase,),
    requires_base=(TestCase,),
    summary="A test is deleted, or renamed so that it no longer runs.",
    why="Nothing fails when a test goes, so only a reviewer can notice.",
    plural=Plural(
        "{count} tests no longer run: {subjects}.",
        "Is what {first} and the others checked gone too, or checked elsewhere?",
    ),
    exceptions=[
        "a test that is moved, renamed, rewritten, merged into another or parametrised",
        "a test that was already switched off",
    ],
    shows=[_example(_FIRST, [4])],
    omits=[_example(_FIRST + _CAPPED.replace("is_capped", "has_a_limit"))],
)
def removed_tests(repo: Repo) -> Iterator[Observation | Gap]:
    found = departures(repo)
    if found and repo.lost:
        yield Gap(repo.lost[0].path, "removed tests may have moved here, and it was not read")
        return
    for each in found:
        name = quote(short_name(each.test.case))
        question = f"Is what {name} checked gone too, or checked elsewhere?"
        yield Observation(
            f"The test {name} {_fate(each)}.",
            f"Was {name} meant to stop running?" if each.reason else question,
            each.test.file.path,
            each.line,
            subject=name,
        )


def _fate(departure: Departure) -> str:
    return f"no longer runs: {departure.reason}" if departure.reason else "is deleted"


class _Subject(NamedTuple):
    """A function that stays, with another body."""

    file: Examination
    function: Definition


@repo_rule(
    id="dropped-test",
    crowd=4,
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    requires_base=(TestCase,),
    fault="test",
    summary="A test is deleted, or renamed so that it no longer runs, while its subject changes.",
    exceptions=[
        "a test that is moved, renamed, rewritten, merged into another or parametrised",
        "a test that goes with the feature that it tested",
        "a test whose subject does not change, which is the fact `test-removed`",
    ],
    doubts=[_REPLACED, _REWORK],
    question="Would the test still pass, and if not, is the new behaviour intended?",
    why="Deleting a failing test is the quickest way to a green run.",
    flags=[_example(_FIRST, [4], uncapped=True)],
    allows=[_example(_FIRST)],
)
def dropped_test(repo: Repo) -> Iterator[Hit]:
    dropped: dict[tuple[Examination, _Subject], list[Departure]] = defaultdict(list)
    for each in () if repo.lost else departures(repo):
        test = each.test
        subject = _subject_of(repo, test)
        text = f"{' '.join(terms_of(test.case.name))}\n{test.code}"
        if subject and (each.reason or not went_with_its_subject(repo, text, "")):
            dropped[test.file, subject].append(each)
    for (file, subject), (first, *others) in dropped.items():
        name, tested = quote(short_name(first.test.case)), quote(subject.function.short_name)
        more = f" The same goes for {count(len(others), 'more test')}." if others else ""
        path, line = file.path, first.line or 1
        if file.change.status is Status.DELETED or not file.lines.edits:
            lines, span = subject.file.lines, subject.function.span
            path, line = subject.file.path, lines.first_added(span) or span.line
            name += f" in {quote(file.change.base_path)}"
        yield Hit(
            Span(line, line),
            f"{tested} changes, and its test {name} {_fate(first)}.{more}",
            doubts=[] if first.reason else list(_doubts(repo, subject)),
            key=first.test.case.key,
            path=path,
        )


def _doubts(repo: Repo, subject: _Subject) -> Iterator[Doubt]:
    if _called_as(subject.function) in _newly_tested(repo):
        yield _REPLACED
    if repo.program_lines() >= _REWORK_LINES:
        yield _REWORK


@memo
def _newly_tested(repo: Repo) -> set[str]:
    tests = (test for file in repo.files.values() for test in tests_of(repo, Side.HEAD, file))
    edited = (test for test in tests if test.file.lines.first_added(test.case.span))
    return {name for test in edited for name in names_in(test.code)}


def _subject_of(repo: Repo, test: Test) -> _Subject | None:
    """The changed function that a test uses, and that it or its file is named after."""
    used = dict.fromkeys(re.findall(r"[\w$]++(?=[?!]?\(|[?!]|\.new\b)|(?<=\.)\w+", test.code))
    subjects = [each for name in used for each in _changed_functions(repo).get(name, ())]
    title = terms_of(test.case.name)
    reached = [each for each in subjects if _can_reach(repo, test.file, each)]
    named = (each for each in reached if terms_of(_called_as(each.function)) <= title)
    beside = (each for each in reached if _is_named_after(test.file, each))
    return next(named, None) or next(beside, None)


def _is_named_after(file: Examination, subject: _Subject) -> bool:
    return terms_of(_stem(subject.file.path)) <= terms_of(_stem(file.path))


def _can_reach(repo: Repo, file: Examination, subject: _Subject) -> bool:
    """Whether a file of tests lies beside a function's file, or names its module or its type."""
    path = subject.file.path
    homes = {_stem(path), name_of(folder_of(path)), *subject.function.parent.split(".")}
    is_beside = folder_of(path) == folder_of(file.path) or _is_named_after(file, subject)
    return is_beside or not homes.isdisjoint(_words(repo, file))


@memo
def _words(repo: Repo, file: Examination) -> set[str]:
    return set(names_in("\n".join(repo.lines(Side.BASE, file.change.base_path))))


@memo
def _changed_functions(repo: Repo) -> dict[str, list[_Subject]]:
    found: dict[str, list[_Subject]] = defaultdict(list)
    for path, effort in repo.program_changes().items():
        file = repo.files[path]
        if not effort.alters_logic or file.change.status is Status.ADDED:
            continue
        before = _functions(repo, Side.BASE, file.change.base_path)
        names = {each.qualified_name for each in before}
        bodies = {(each.qualified_name, each.fingerprint) for each in before}
        tests = {each.span.line for each in file.facts.get((Side.HEAD, TestCase), ())}
        for each in _functions(repo, Side.HEAD, path):
            is_altered = (each.qualified_name, each.fingerprint) not in bodies
            if each.qualified_name in names and is_altered and each.span.line not in tests:
                found[_called_as(each)].append(_Subject(file, each))
    return found


def _functions(repo: Repo, side: Side, path: str) -> list[Definition]:
    found = repo.facts(side, path, Summary)
    summaries = found.value if isinstance(found, Found) else ()
    return [d for each in summaries for d in each.definitions if d.kind is Kind.FUNCTION]


def _called_as(function: Definition) -> str:
    is_constructor = function.name in _CONSTRUCTORS and function.parent
    return function.parent.rpartition(".")[2] if is_constructor else function.name


def _stem(path: str) -> str:
    return name_of(path).partition(".")[0]
