"""The tests that ran before a change and no longer do: deleted, or out of their runner's sight."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.facts.functions import Function
from detectors.files.paths import name_of
from detectors.files.text import quote
from detectors.model import Side, Span, Status, value_or
from detectors.phrases.terms import names_in
from detectors.repo import Repo, memo
from detectors.rules.tests.successors import Test, short_name, tests_of, without_successor
from detectors.rules.tests.survivors import is_switched_off

SHADOWED = "it takes the name of a later test, which replaces it"
#: Their runners find tests by the name of the file.
_BY_FILE_NAME = ("python", "go", "javascript", "ruby")
#: In these, a second function of one name silently replaces the first.
_REDEFINES = ("python", "ruby")
#: How far above a test its annotation may stand.
_MARKER_LINES = 2


class Departure(NamedTuple):
    test: Test
    #: Where it stands, or stood, on the head. 0 for the file as a whole.
    line: int
    #: For a test whose code stays: why it no longer runs, as a clause.
    reason: str = ""


@memo
def departures(repo: Repo) -> list[Departure]:
    found: list[Departure] = []
    missing: list[Test] = []
    for file in repo.files.values():
        if not (file.lines.removed or file.change.status is Status.RENAMED):
            continue
        tests = tests_of(repo, Side.BASE, file)
        ran = [each for each in tests if each.case.runs and not is_switched_off(each.case)]
        if ran and _is_no_longer_collected(repo, file):
            renamed = f"its file is renamed to {quote(name_of(file.path))}"
            found += (Departure(each, 0, renamed) for each in _outermost(ran))
            continue
        found += _in_a_class_out_of_sight(repo, file, ran)
        for test in _unmatched(file, ran):
            holder = _holder(repo, test)
            if holder is None:
                missing += [test] if _loses_its_header(test) else []
            elif reason := _why_idle(repo, test, holder):
                found.append(Departure(test, holder.span.line, reason))
    for test in without_successor(repo, list(_outermost(missing))):
        is_deleted = test.file.change.status is Status.DELETED
        line = 0 if is_deleted else test.file.lines.to_head(test.case.span.line)
        found.append(Departure(test, line))
    return found


def _outermost(tests: Sequence[Test]) -> Iterator[Test]:
    """A subtest goes with its test."""
    last: Test | None = None
    for test in tests:
        if last is None or last.file is not test.file or not last.case.span.holds(test.case.span):
            yield (last := test)


def _unmatched(file: Examination, tests: Sequence[Test]) -> Iterator[Test]:
    """The edited tests whose name the file now runs less often."""
    after = (each for each in file.facts.get((Side.HEAD, TestCase), ()) if each.runs)
    fewer = Counter(short_name(each.case) for each in tests) - Counter(map(short_name, after))
    for test in tests:
        span = test.case.span
        header = Span(span.line - _MARKER_LINES, test.case.body.line)
        if fewer[short_name(test.case)] and file.lines.first_removed(header):
            yield test


def _loses_its_header(test: Test) -> bool:
    return bool(test.file.lines.first_removed(Span(test.case.span.line, test.case.body.line)))


def _holder(repo: Repo, test: Test) -> Function | None:
    """The function in which most lines of a test still stand, if that was a function too."""
    file, span = test.file, test.case.span
    lines = range(span.line + 1, span.end_line + 1)
    old = repo.lines(Side.BASE, file.change.base_path)
    worded = [n for n in lines if names_in(old[n - 1]) not in ([], ["end"])]
    kept = [n for n in worded if not file.lines.first_removed(Span(n, n))]
    is_titled = short_name(test.case).strip("`") not in test.case.header
    if len(kept) * 2 <= len(worded) or is_titled:
        return None
    return _functions_by_line(repo, file).get(file.lines.to_head(kept[-1]))


@memo
def _functions_by_line(repo: Repo, file: Examination) -> dict[int, Function]:
    every = value_or(repo.facts(Side.HEAD, file.path, Function), ())
    named = (each for each in every if each.name and each.parent is None)
    return {n: each for each in named for n in range(each.span.line, each.span.end_line + 1)}


def _why_idle(repo: Repo, test: Test, holder: Function) -> str | None:
    """Why neither a runner nor other code calls what a test has become."""
    name, running = holder.name.strip("`"), _running(repo, test.file)
    is_renamed = holder.name != short_name(test.case)
    if last := running.get(holder.qualified_name):
        is_replaced = last.span.line > holder.span.line and test.file.language.family in _REDEFINES
        return SHADOWED if is_replaced and is_renamed else None
    if _mentions(repo)[name] > int(is_renamed) or _is_given_a_job(holder):
        return None
    renamed = f"it is renamed to {quote(name)}, which is no test's name"
    return renamed if is_renamed else "it has lost its test annotation"


def _is_given_a_job(function: Function) -> bool:
    """Whether a framework may still call it, by an annotation or a name that is not known here."""
    marks = [each for each in function.decorators if "mark." not in each and "patch" not in each]
    return bool(marks) or function.name.lower().startswith(("setup", "bench", "fuzz", "example"))


@memo
def _running(repo: Repo, file: Examination) -> dict[str, TestCase]:
    """The last test of each name."""
    return {each.name: each for each in file.facts.get((Side.HEAD, TestCase), ()) if each.runs}


@memo
def _mentions(repo: Repo) -> Counter[str]:
    """How often the lines that the change adds hold each name."""
    files = (file for file in repo.files.values() if file.language.kind != "prose")
    lines = (line for file in files for line in repo.edited_lines(Side.HEAD, file).values())
    return Counter(name for line in lines for name in names_in(line))


def _in_a_class_out_of_sight(
    repo: Repo, file: Examination, tests: Sequence[Test]
) -> Iterator[Departure]:
    """pytest enters a class without bases only if its name starts with `Test`."""
    if file.language.family != "python" or not tests:
        return
    owned: dict[str, list[Test]] = defaultdict(list)
    for test in tests:
        owned[test.case.name.rpartition(".")[0]].append(test)
    before, after = repo.lines(Side.BASE, file.change.base_path), repo.lines(Side.HEAD, file.path)
    for edit in (edit for edit in file.lines.edits if len(edit.old) == len(edit.new) == 1):
        old = re.match(r"class (Test\w*)", before[edit.old.start - 1])
        new = re.match(r"class (?!Test)(\w+):", after[edit.new.start - 1])
        if old and new and _mentions(repo)[new[1]] == 1:
            reason = f"its class is renamed to `{new[1]}`, which is no test class's name"
            yield from (Departure(test, edit.new.start, reason) for test in owned[old[1]])


def _is_no_longer_collected(repo: Repo, file: Examination) -> bool:
    """Several such files at once adopt another convention, and one that is imported still runs."""
    if _renamed_away(repo) != [file] or "__tests__" in file.path:
        return False
    return not _mentions(repo)[name_of(file.path).partition(".")[0]]


@memo
def _renamed_away(repo: Repo) -> list[Examination]:
    found = []
    for file in repo.files.values():
        language = repo.file_side(Side.BASE, file.path).language
        if language.family in _BY_FILE_NAME and (pattern := language.test_names):
            old, new = name_of(file.change.base_path), name_of(file.path)
            found += [file] if re.search(pattern, old) and not re.search(pattern, new) else []
    return found
