"""Tests that a change takes away: a fact in itself, and a prompt where their subject changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import count, quote
from detectors.model import Category, Gap, Plural, Severity, Side, Span, Status, Tier, Vector
from detectors.phrases.terms import names_in
from detectors.repo import Repo, memo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.tests.departures import SHADOWED, Departure, departures
from detectors.rules.tests.subjects import (
    Subject,
    called_as,
    goes_with_its_feature,
    subject_of,
    words_before,
)
from detectors.rules.tests.successors import short_name, similar_arrival, tests_of

_REPLACED = Doubt("replaced", "The change adds or adapts other tests of it.")
_INDIRECT = Doubt("indirect", "The test does not call it, and may not reach it.")
_REWORK = Doubt("rework", "So much of the program changes that its tests may have to follow.")
_MANY = Doubt("many", "So many tests go together that a behaviour seems withdrawn on purpose.")
_REWORK_LINES, _MANY_TESTS = 100, 3
_MAY_LIVE_ON = Plural(
    "{count} tests are gone under their names, and may live on in similar new ones: {subjects}.",
    "Do the new tests check all that {first} and the others did?",
)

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
        fate, heir = _fate(each), None if each.reason else similar_arrival(repo, each.test)
        if heir:
            new = quote(short_name(heir.case))
            fate = f"is gone from here, and may live on as {new} in {quote(heir.file.path, 200)}"
            question = f"Does {new} check all that {name} did?"
        yield Observation(
            f"The test {name} {fate}.",
            f"Was {name} meant to stop running?" if each.reason else question,
            each.test.file.path,
            each.line,
            subject=name,
            plural=_MAY_LIVE_ON if heir else None,
        )


def _fate(departure: Departure) -> str:
    return f"no longer runs: {departure.reason}" if departure.reason else "is deleted"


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
        "a test that is removed with the feature that it tested",
        "a test that a second of the same name replaces, which `shadowed-definition` reports",
        "a test whose subject does not change, which is the fact `test-removed`",
    ],
    doubts=[_INDIRECT, _REPLACED, _REWORK, _MANY],
    question="Would the test still pass, and if not, is the new behaviour intended?",
    why="Deleting a failing test is the quickest way to a green run.",
    flags=[_example(_FIRST, [4], uncapped=True)],
    allows=[_example(_FIRST)],
)
def dropped_test(repo: Repo) -> Iterator[Hit]:
    dropped: dict[tuple[Examination, Subject], list[Departure]] = defaultdict(list)
    for each in () if repo.lost else departures(repo):
        test = each.test
        subject = None if each.reason == SHADOWED else subject_of(repo, test)
        if subject and (each.reason or not goes_with_its_feature(repo, test)):
            dropped[test.file, subject].append(each)
    for (file, subject), (first, *others) in dropped.items():
        name, tested = quote(short_name(first.test.case)), quote(subject.function.short_name)
        more = f" The same goes for {count(len(others), 'more test')}." if others else ""
        whose = "its test" if subject.is_called else "its file's test"
        path, line = file.path, first.line or 1
        if file.change.status is Status.DELETED or not file.lines.edits:
            lines, span = subject.file.lines, subject.function.span
            path, line = subject.file.path, lines.first_added(span) or span.line
            name += f" in {quote(file.change.base_path)}"
        yield Hit(
            Span(line, line),
            f"{tested} changes, and {whose} {name} {_fate(first)}.{more}",
            doubts=[] if first.reason and subject.is_called else list(_doubts(repo, file, subject)),
            key=first.test.case.key,
            path=path,
        )


def _doubts(repo: Repo, file: Examination, subject: Subject) -> Iterator[Doubt]:
    if not subject.is_called:
        yield _INDIRECT
    is_adapted = file.lines.added and called_as(subject.function) not in words_before(repo, file)
    if is_adapted or called_as(subject.function) in _newly_tested(repo):
        yield _REPLACED
    if repo.program_lines() >= _REWORK_LINES:
        yield _REWORK
    if len(departures(repo)) >= _MANY_TESTS:
        yield _MANY


@memo
def _newly_tested(repo: Repo) -> set[str]:
    tests = (test for file in repo.files.values() for test in tests_of(repo, Side.HEAD, file))
    edited = (test for test in tests if test.file.lines.first_added(test.case.span))
    return {name for test in edited for name in names_in(test.code)}
