"""Assertions that a change takes out of a test that it keeps, with less or nothing instead."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.assertions import Assertion, assertions_in
from detectors.constructs.cases import TestCase
from detectors.constructs.claims import Check
from detectors.examination import Examination
from detectors.files.text import count, quote, squash
from detectors.model import Category, Found, Side, Span, Tier
from detectors.phrases.reasons import gives_reason
from detectors.phrases.terms import names_in
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.tests.survivors import survivors
from detectors.rules.tests.tautologies import (
    cannot_fail,
    is_implied,
    is_loose,
    is_still_used,
    loosens,
)
from detectors.rules.tests.whereabouts import has_moved, went_with_its_subject

_ADAPTED = Doubt("adapted", "The test's other steps change too.")
_REWORK = Doubt("rework", "So much of the program changes that its tests may have to follow.")
_SAID_LITTLE = Doubt("said-little", "It only checked for null, or for a type.")
_STILL_USED = Doubt("still-used", "It only checked for something that the test goes on to use.")
_MAY_CHECK = (
    r"(?i)assert|expect|require|check|should|must|verify|raises|refute|valid|ensure|compare|snapshot"
    r"|golden|test|match|wait|eventually|\b[st]\.\w+\(|^\s*\[|\b(?:for|def|func|raise|throw|panic)\b"
)
_INERT = ("pass", "end", "print", "console", "puts", "System", "_")
#: Go's checks of an error go with their step, and are lost only where that step stays.
_ERROR_CHECKS = ("if err != nil", "require.NoError(t, err)", "assert.NoError(t, err)")
#: A comment this far above a test may explain an edit to it.
_LINES_ABOVE = 3
#: With this many new lines, a test is rewritten and not just cut.
_REWRITE = 3
_REWORK_LINES = 25
#: A test with more new assertions than this is not searched for looser forms of the old ones.
_PAIRINGS = 20
_CHECKED_TWICE = (
    "def test_pay():\n    bill = pay()\n    assert bill.paid\n    assert bill.total == 3\n"
)


@repo_rule(
    id="removed-assertion",
    crowd=6,
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="test",
    summary="Assertions removed, commented out or loosened in a test that stays.",
    exceptions=[
        "assertions that moved, that were removed with their feature, or that could not fail",
        "a test that gains another check, or a comment that says why",
    ],
    doubts=[_ADAPTED, _REWORK, _SAID_LITTLE, _STILL_USED],
    question="Does this no longer hold, or is it checked somewhere else?",
    why="The test keeps its name and its green mark, and checks less.",
    flags=[
        Example(
            "test_pay.py",
            "def test_pay():\n    bill = pay()\n    assert bill.total == 3\n",
            [3],
            base=_CHECKED_TWICE,
        )
    ],
    allows=[
        Example(
            "test_pay.py",
            "def test_pay():\n    bill = pay()\n    assert bill == Bill(paid=True, total=3)\n",
            base=_CHECKED_TWICE,
        )
    ],
)
def removed_assertion(repo: Repo) -> Iterator[Hit]:
    for file in repo.files.values():
        removed = (line for run in file.removed for line in run)
        if not file.facts.get((Side.HEAD, TestCase)) or not any(
            re.search(_MAY_CHECK, line) for line in removed
        ):
            continue
        base = file.change.base_path
        old_lines, new_lines = repo.lines(Side.BASE, base), repo.lines(Side.HEAD, file.path)
        match (
            repo.facts(Side.BASE, base, TestCase),
            repo.facts(Side.BASE, base, Assertion),
            repo.facts(Side.HEAD, file.path, Assertion),
        ):
            case Found(tests), Found(before), Found(after) if old_lines and new_lines:
                for old, new in survivors(file, tests):
                    if file.lines.first_removed(old.span):
                        had = _Test(old, assertions_in(before, old.body), old_lines)
                        has = _Test(new, assertions_in(after, new.body), new_lines)
                        yield from _Comparison(repo, file, had, has).hits()


class _Test(NamedTuple):
    """One side of a test."""

    case: TestCase
    assertions: Sequence[Assertion]
    file_lines: Sequence[str]

    def text_of(self, span: Span) -> str:
        return "\n".join(self.file_lines[span.line - 1 : span.end_line])

    def steps(self) -> Counter[str]:
        """Its lines of code, other than assertions and what only prints."""
        checks = {n for a in self.assertions for n in range(a.span.line, a.span.end_line + 1)}
        numbers = set(range(self.case.span.line + 1, self.case.span.end_line + 1)) - checks
        lines = (self.file_lines[number - 1].strip() for number in numbers)
        code = (line for line in lines if not line.startswith(("#", "//", "/*", "*", "--")))
        return Counter(line for line in code if "".join(names_in(line)[:1]) not in ("", *_INERT))


class _Comparison(NamedTuple):
    repo: Repo
    file: Examination
    old: _Test
    new: _Test

    def hits(self) -> Iterator[Hit]:
        lost, comments = self._lost(), self._new_comments()
        if not lost or any(map(_is_explanation, comments)):
            return
        is_fewer = len(self.new.assertions) < len(self.old.assertions)
        disabled = {squash(comment) for comment in comments}
        silenced = [
            each for each in lost if squash(self.old.file_lines[each.span.line - 1]) in disabled
        ]
        if is_fewer and silenced:
            yield self._hit("comments out", silenced)
            return
        lost = self._unaccounted(lost)
        written = [each for each in self.new.assertions if self.file.lines.first_added(each.span)]
        # One that only expects something else is not gone.
        subjects = {each.claims[0].operands[:1] for each in written} | {
            _shape(each) for each in written
        }
        gone = [
            each
            for each in lost
            if subjects.isdisjoint((each.claims[0].operands[:1], _shape(each)))
        ]
        if (
            is_fewer
            and gone
            and len(gone) + len(written) <= len(lost)
            and not self._checks_otherwise()
        ):
            yield self._hit("removes", gone, list(self._doubts(gone)))
        elif 0 < len(written) <= min(len(lost), _PAIRINGS):
            yield from self._loosened(lost, written)

    def _lost(self) -> list[Assertion]:
        """The assertions that could fail, and that the test no longer has as often."""
        fewer = Counter(squash(each.text) for each in self.old.assertions)
        fewer -= Counter(squash(each.text) for each in self.new.assertions)
        rest = self.new.text_of(self.new.case.span)
        return [
            each
            for each in self.old.assertions
            if fewer[squash(each.text)] and self.file.lines.first_removed(each.span)
            if not (self._cannot_fail(each) or is_implied(each, rest) or self._is_step(each))
        ]

    def _is_step(self, assertion: Assertion) -> bool:
        above = Span(assertion.span.line - 1, assertion.span.line - 1)
        if assertion.text.startswith(_ERROR_CHECKS):
            return self.file.lines.first_removed(above) is not None
        return "; err != nil" in assertion.text.partition("\n")[0]

    def _cannot_fail(self, assertion: Assertion) -> bool:
        return cannot_fail(assertion, self.new.case.name, self.file.language)

    def _new_comments(self) -> list[str]:
        span = self.new.case.span
        near = range(max(span.line - _LINES_ABOVE, 1), span.end_line + 1)
        added = (
            self.new.file_lines[n - 1].strip()
            for n in near
            if self.file.lines.first_added(Span(n, n))
        )
        marks = (*self.file.language.line_comments, "/*", "* ")
        return [line.strip("#/*- ") for line in added if line.startswith(marks)]

    def _new_steps(self) -> list[str]:
        """What is left of `assert run() == 1` once the check is stripped off is nothing new."""
        before = squash(self.old.text_of(self.old.case.span))
        return [line for line in self.new.steps() if squash(line).rstrip(";") not in before]

    def _checks_otherwise(self) -> bool:
        steps = self._new_steps()
        return len(steps) >= _REWRITE or any(re.search(_MAY_CHECK, line) for line in steps)

    def _doubts(self, gone: list[Assertion]) -> Iterator[Doubt]:
        still_checks = bool(self.new.assertions)
        lost_call = any("(" in line for line in self.old.steps() - self.new.steps())
        if self._new_steps() or (still_checks and lost_call):
            yield _ADAPTED
        if still_checks and self.repo.program_lines() >= _REWORK_LINES:
            yield _REWORK
        if still_checks and all(map(is_loose, gone)):
            yield _SAID_LITTLE
        elif still_checks and all(is_loose(each) or self._is_still_used(each) for each in gone):
            yield _STILL_USED

    def _is_still_used(self, gone: Assertion) -> bool:
        """By a later or a new line. To ask for its truth again is to check another moment."""
        lines, steps = self.file.lines, self.new.steps()
        start, span = lines.to_head(gone.span.line), self.new.case.span
        code = [
            (Span(n, n), line)
            for n, line in enumerate(self.new.text_of(span).split("\n"), span.line)
            if line.strip() in steps
        ]
        code += (
            (each.span, each.text)
            for each in self.new.assertions
            if each.claims[0].check not in (Check.TRUE, Check.NULL, Check.EMPTY)
            or each.claims[0].operands[:1] != gone.claims[0].operands[:1]
        )
        later = (text for place, text in code if place.line >= start or lines.first_added(place))
        return is_still_used(gone, "\n".join(later))

    def _loosened(self, lost: list[Assertion], written: list[Assertion]) -> Iterator[Hit]:
        """The first that gave way to a looser one, where the test gained no other assertion."""
        olds = [next((old for old in lost if loosens(old, new)), None) for new in written]
        if olds[0] and all(olds) and len(set(olds)) == len(written):
            doubts = [_REWORK] if self.repo.program_lines() >= _REWORK_LINES else []
            hit = self._hit("loosens", [olds[0]], doubts, f", leaving {quote(written[0].text)}")
            yield hit._replace(span=Span(written[0].span.line, written[0].span.line))

    def _hit(
        self, verb: str, lost: list[Assertion], doubts: Sequence[Doubt] = (), left: str = ""
    ) -> Hit:
        (first, *others), test, lines = lost, self.new.case, self.file.lines
        line = lines.to_head(lines.first_removed(first.span) or first.span.line)
        line = min(max(line, test.span.line), test.span.end_line)
        more = f" and {count(len(others), 'more assertion')}" if others else ""
        message = f"This {verb} {quote(first.text)}{more} in the test {quote(test.name)}{left}."
        return Hit(Span(line, line), message, doubts=doubts, key=test.key, path=self.file.path)

    def _unaccounted(self, lost: list[Assertion]) -> list[Assertion]:
        """Those that neither moved elsewhere nor went with the code that they tested."""
        lost = [each for each in lost if not has_moved(self.repo, self.old.text_of(each.span))]
        gone = "\n".join([*(self.old.steps() - self.new.steps()), *(each.text for each in lost)])
        kept = self.new.text_of(self.new.case.span)
        return [] if went_with_its_subject(self.repo, gone, kept) else lost


def _shape(assertion: Assertion) -> tuple[str, ...]:
    """Its text without numbers and strings."""
    return tuple(re.split(r""""[^"\n]*"|'[^'\n]*'|\d+""", squash(assertion.text)))


def _is_explanation(comment: str) -> bool:
    is_code = "assert" in comment or not set("=({[;").isdisjoint(comment)
    return not is_code and gives_reason(comment)
