"""Logic that changes while the tests of its package stay as they are."""

from collections import defaultdict
from collections.abc import Iterator

from detectors.constructs.cases import TestCase
from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import PathKind, is_kind, join, name_of, role_of
from detectors.files.text import count, quote
from detectors.languages import Language, language_of
from detectors.model import (
    ChangeKind,
    Gap,
    Plural,
    ReviewEffort,
    Role,
    Severity,
    Side,
    Unknown,
    Vector,
    value_or,
)
from detectors.packages.homes import package_of
from detectors.packages.kinds import kind_of
from detectors.phrases.terms import terms_of
from detectors.repo import Repo, memo
from detectors.rule import Example

_MEDIUM_FROM = 100
#: Code that a package's tests are not expected to run.
_ASIDE = (
    PathKind.TOOLING | PathKind.BENCHMARK | PathKind.MIGRATION | PathKind.TRANSLATION
    | PathKind.TEMPLATE | PathKind.EXPERIMENT | PathKind.COMMANDS
)  # fmt: skip
#: Languages whose tests serve each other's code.
_PLATFORMS = {"kotlin": "java", "scala": "java", "cpp": "c"}
_BEFORE = "def pallets(boxes):\n    return boxes // 40\n"
_AFTER = "def pallets(boxes):\n    return (boxes + 39) // 40\n"
_TESTS = {"test_load.py": "def test_pallets():\n    assert pallets(80) == 2\n"}


@fact_kind(
    id="untested",
    vector=Vector.OWNERSHIP,
    level=Severity.LOW,
    levels=f"medium from {_MEDIUM_FROM} lines",
    requires=(TestCase,),
    summary="Logic changes in a package that has tests, and none of them changes.",
    why="A test that passed before and after says nothing about what is new.",
    plural=Plural(
        "Logic changes in {count} packages whose tests do not: {subjects}.",
        "Which test covers the change to {first}?",
    ),
    exceptions=[
        "a package with no tests in that language",
        "changes to nothing but comments, messages, imports, log lines or versions",
        "scripts, build files, benchmarks, migrations and examples",
    ],
    shows=[Example("load.py", _AFTER, [2], _BEFORE, _TESTS)],
    omits=[Example("load.py", _AFTER, base=_BEFORE)],
)
def untested(repo: Repo) -> Iterator[Observation | Gap]:
    packages: dict[str, dict[str, ReviewEffort]] = defaultdict(dict)
    for path, effort in repo.program_changes().items():
        is_logic = effort.alters_logic and effort.alters_steps and effort.lines
        if is_logic and not is_kind(path, _ASIDE) and kind_of(path) is None:
            packages[package_of(repo, path) or ""][path] = effort
    if packages and isinstance(listing := repo.folders(), Unknown):
        yield Gap("", f"the tests could not be listed: {listing.reason}")
        return
    for package, changed in packages.items():
        if any(_may_test(home, package) for home in _changed_test_homes(repo)):
            continue
        if efforts := {p: e for p, e in changed.items() if _has_tests(repo, package, p)}:
            yield _told(package, efforts)


def _told(package: str, efforts: dict[str, ReviewEffort]) -> Observation:
    path = max(efforts, key=lambda each: efforts[each].weight)
    lines = sum(effort.lines for effort in efforts.values())
    subject = quote(next(iter(efforts[path].functions), name_of(path)))
    files = quote(path) if len(efforts) == 1 else count(len(efforts), "file")
    tests = f"no test of {quote(package)}" if package else "no test"
    return Observation(
        f"{count(lines, 'line')} of code {'changes' if lines == 1 else 'change'} in {files}, "
        f"and {tests} does.",
        f"Which test covers the change to {subject}?",
        path,
        efforts[path].line,
        subject=quote(package or path),
        level=Severity.MEDIUM if lines >= _MEDIUM_FROM else None,
    )


@memo
def _changed_test_homes(repo: Repo) -> set[str]:
    """The packages in which a test, or a test's data, changes."""
    paths = [c.path for c in repo.changes if role_of(c.path, language_of(c.path)) is Role.TEST]
    for path, file in repo.files.items():
        if file.kind is ChangeKind.TEST or (file.effort and file.effort.touches_tests):
            paths.append(path)
    return {package_of(repo, path) or "" for path in paths}


def _may_test(home: str, package: str) -> bool:
    """A package's tests lie in it, in a package around it, or in a package of tests alone."""
    is_for_tests = is_kind(join(home, ""), PathKind.TEST_FOLDER) or "test" in terms_of(home)
    return is_for_tests or f"{package}/".startswith(join(home, ""))


def _has_tests(repo: Repo, package: str, path: str) -> bool:
    file = repo.files[path]
    has_own = bool(file.facts.get((Side.HEAD, TestCase)))
    return has_own or (package, _platform(file.language)) in _tested(repo)


@memo
def _tested(repo: Repo) -> set[tuple[str, str]]:
    """Each package that has tests, with their platform. .NET keeps those of `A` in `A.Tests`."""
    listing, found = repo.folders(), set()
    folders = value_or(listing, {})
    changed = {package_of(repo, path) or "" for path in repo.program_changes()}
    by_name = {name_of(package): package for package in sorted(changed)}
    for paths in folders.values():
        likely = (path for path in paths if "test" in path.lower() or "spec" in path.lower())
        for path in likely:
            language, home = language_of(path), package_of(repo, path) or ""
            if home not in changed and "." in name_of(home):
                home = by_name.get(name_of(home).rpartition(".")[0], home)
            is_open = home in changed and (home, _platform(language)) not in found
            if is_open and role_of(path, language) is Role.TEST:
                found |= set() if is_kind(path, PathKind.FIXTURE) else {(home, _platform(language))}
    return found


def _platform(language: Language) -> str:
    return _PLATFORMS.get(language.family, language.family)
