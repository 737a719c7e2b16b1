"""What a removed test tested: the function that changes, or the feature that goes with it."""

import re
from collections import defaultdict
from typing import NamedTuple

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.files.paths import folder_of, name_of
from detectors.model import Role, Side, Status
from detectors.names import Definition, Kind
from detectors.packages.homes import package_of
from detectors.phrases.terms import names_in, terms_of
from detectors.repo import Repo, memo
from detectors.rules.tests.successors import Test
from detectors.symbols.summary import summary_at

_GENERAL_NAMES = ("index", "mod", "main", "utils", "__init__")
#: A file of this name goes by the name of its package.
_FRONTS = ("lib", "index")
_MOST_NAMES = 500
_CONSTRUCTORS = ("__init__", "constructor", "initialize", "new")


class Subject(NamedTuple):
    """A function that stays, with another body."""

    file: Examination
    function: Definition
    #: False where only the names of their files tie a test to it.
    is_called: bool = True


def goes_with_its_feature(repo: Repo, test: Test) -> bool:
    """Whether a test uses, or is named after, a removed file, definition or parameter."""
    removed, title = _removed_names(repo), terms_of(test.case.name)
    if _tested_stem(test.file) in _deleted_stems(repo) or removed & {*names_in(test.code)}:
        return True
    return any(len(terms) > 1 and terms <= title for terms in _removed_terms(repo))


def _tested_stem(file: Examination) -> frozenset[str]:
    return frozenset(terms_of(_stem(file.path)) - {"test", "spec"})


@memo
def _deleted_stems(repo: Repo) -> set[frozenset[str]]:
    gone = (file for file in repo.files.values() if file.change.status is Status.DELETED)
    return {_tested_stem(file) for file in gone if file.role is Role.SOURCE}


@memo
def _removed_terms(repo: Repo) -> list[set[str]]:
    return [terms_of(name) for name in sorted(_removed_names(repo))[:_MOST_NAMES]]


@memo
def _removed_names(repo: Repo) -> set[str]:
    names: dict[Side, set[str]] = {side: set() for side in Side}
    for file in (each for each in repo.files.values() if each.role is Role.SOURCE):
        for side, path in ((Side.BASE, file.change.base_path), (Side.HEAD, file.path)):
            tests = {each.span.line for each in file.facts.get((side, TestCase), ())}
            for each in () if file.is_inert else _definitions(repo, side, path):
                parameters = each.signature.parameters if each.signature else ()
                if each.span.line not in tests:
                    names[side] |= {each.name, *(parameter.name for parameter in parameters)}
    return names[Side.BASE] - names[Side.HEAD]


def subject_of(repo: Repo, test: Test) -> Subject | None:
    """The changed function that a test asserts on, or uses and shares a name with."""
    used = dict.fromkeys(re.findall(r"[\w$]++(?=[?!]?\(|[?!]|\.new\b)|(?<=\.)\w+", test.code))
    subjects = [each for name in used for each in _changed_functions(repo).get(name, ())]
    title = terms_of(test.case.name)
    reached = [each for each in subjects if _can_reach(repo, test.file, each)]
    named = (each for each in reached if terms_of(called_as(each.function)) <= title)
    beside = (each for each in reached if _is_named_after(test.file, each))
    asserted = (each for each in reached if _is_asserted(repo, test, each.function))
    if found := next(named, None) or next(beside, None) or next(asserted, None):
        return found
    behind = _behind(repo, test.file)
    if behind is None:
        return None
    bodies = _names_by_function(repo, behind.file)
    called = [name for name in used if name in bodies]
    if any(behind.function.name in bodies[name] for name in called):
        return behind
    is_apart = called and called_as(behind.function) not in _reached_from(called, bodies)
    return None if is_apart else behind._replace(is_called=False)


def _is_asserted(repo: Repo, test: Test, function: Definition) -> bool:
    """Whether an assertion calls it. A method's name says little without that of its type."""
    owner = function.parent.removesuffix(".self").rpartition(".")[2]
    call = rf"(?i:assert|expect)[^;\n]{{0,200}}\b{re.escape(function.name)}\("
    is_known = not owner or owner in words_before(repo, test.file)
    return is_known and re.search(call, test.code) is not None


@memo
def _names_by_function(repo: Repo, file: Examination) -> dict[str, set[str]]:
    """The names in the body of each function of a file."""
    lines, found = repo.lines(Side.HEAD, file.path), defaultdict[str, set[str]](set)
    for each in _functions(repo, Side.HEAD, file.path):
        found[called_as(each)].update(
            names_in(" ".join(lines[each.span.line : each.span.end_line]))
        )
    return found


def _reached_from(functions: list[str], bodies: dict[str, set[str]]) -> set[str]:
    seen, waiting = set(functions), list(functions)
    while waiting:
        new = {name for name in bodies[waiting.pop()] if name in bodies} - seen
        seen |= new
        waiting += new
    return seen


@memo
def _behind(repo: Repo, file: Examination) -> Subject | None:
    """A changed function in the very file that some tests are named after, though it is private."""
    stem = _tested_stem(file)
    for each in (each for namesakes in _changed_functions(repo).values() for each in namesakes):
        is_general = _stem(each.file.path) in _GENERAL_NAMES
        is_near = not is_general or folder_of(each.file.path) == folder_of(file.path)
        if is_near and terms_of(_stem(each.file.path)) == stem:
            return each
    return None


def _is_named_after(file: Examination, subject: Subject) -> bool:
    return terms_of(_stem(subject.file.path)) <= terms_of(_stem(file.path))


def _can_reach(repo: Repo, file: Examination, subject: Subject) -> bool:
    """Whether a file of tests lies beside a function's file, or names its module or its type."""
    path = subject.file.path
    homes = {_stem(path), name_of(folder_of(path)), *subject.function.parent.split(".")}
    is_beside = folder_of(path) == folder_of(file.path) or _is_named_after(file, subject)
    is_front = _stem(path) in _FRONTS and package_of(repo, path) == package_of(repo, file.path)
    return is_beside or is_front or not homes.isdisjoint(words_before(repo, file))


@memo
def words_before(repo: Repo, file: Examination) -> set[str]:
    return set(names_in("\n".join(repo.lines(Side.BASE, file.change.base_path))))


@memo
def _changed_functions(repo: Repo) -> dict[str, list[Subject]]:
    found: dict[str, list[Subject]] = defaultdict(list)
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
                found[called_as(each)].append(Subject(file, each))
    return found


def _functions(repo: Repo, side: Side, path: str) -> list[Definition]:
    return [each for each in _definitions(repo, side, path) if each.kind is Kind.FUNCTION]


def _definitions(repo: Repo, side: Side, path: str) -> list[Definition]:
    return list(summary_at(repo, side, path).definitions)


def called_as(function: Definition) -> str:
    is_constructor = function.name in _CONSTRUCTORS and function.parent
    return function.parent.rpartition(".")[2] if is_constructor else function.name


def _stem(path: str) -> str:
    return name_of(path).partition(".")[0]
