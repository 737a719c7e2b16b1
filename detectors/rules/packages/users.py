"""The files that import a new package."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from detectors.files.skips import skip_by_path
from detectors.model import Found, Side, value_or
from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import is_fixture
from detectors.packages.known import modules_in
from detectors.packages.names import canonical
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY, Wanted, provider_of
from detectors.packages.providers.by_name import SUFFIXES, spells
from detectors.repo import Repo, memo
from detectors.rules.packages.importers import search_for
from detectors.rules.packages.new_imports import imports_in
from detectors.rules.packages.newcomers import Newcomer, newcomers
from detectors.symbols.summary import Summary

#: With more packages than this, they are one line of a summary, and not worth a search.
_MOST_SOUGHT = 10
#: How many unchanged files among a search's results are parsed.
_MOST_FILES = 60


class Users(NamedTuple):
    paths: Sequence[str] = ()
    #: Whether no other file imports it.
    is_complete: bool = False


@memo
def users_of_newcomers(repo: Repo) -> dict[Newcomer, Users]:
    """For those of the ecosystems whose imports name their packages. One search serves all."""
    found = [
        each
        for each in newcomers(repo)
        if isinstance(each, Newcomer) and each.addition.ecosystem in ECOSYSTEM_OF_FAMILY.values()
    ]
    if not found or repo.waiting:
        return {}
    sought = [each for each in found if not each.is_for_development]
    sought = sought if len(sought) <= _MOST_SOUGHT else []
    changed = [path for path, file in repo.files.items() if (Side.HEAD, Summary) in file.facts]
    others, is_complete = _candidates(repo, sought, set(changed))
    wanted = {
        ecosystem: _importers(repo, ecosystem, [*changed, *others])
        for ecosystem in {each.addition.ecosystem for each in found}
    }
    users = {}
    for each in found:
        ecosystem = each.addition.ecosystem
        names = frozenset({canonical(ecosystem, imported_as(each))})
        fitting = (
            v for k, v in wanted[ecosystem].items() if provider_of(ecosystem).is_among(k, names)
        )
        paths = sorted({path for listed in fitting for path in listed})
        served = list(filter(each.serves, paths))
        users[each] = Users(served, is_complete and each in sought and served == paths)
    return users


def spelt_in(repo: Repo, newcomer: Newcomer) -> Users:
    """For the other ecosystems: the changed files whose imports spell out its name."""
    ecosystem, name = newcomer.addition.ecosystem, newcomer.dependency.name
    imports = (
        _changed_imports(repo, ecosystem).items() if len(newcomers(repo)) <= _MOST_SOUGHT else ()
    )
    return Users([path for path, each in imports if any(spells(ecosystem, i, name) for i in each)])


@memo
def _changed_imports(repo: Repo, ecosystem: Ecosystem) -> dict[str, list[Import]]:
    return {
        path: imports_in(file.facts.get((Side.HEAD, Summary), ()))
        for path, file in repo.files.items()
        if path.endswith(SUFFIXES.get(ecosystem, ())) and not is_fixture(path)
    }


def imported_as(newcomer: Newcomer) -> str:
    return newcomer.dependency.alias or newcomer.dependency.name


def modules_of(newcomer: Newcomer) -> list[str]:
    """The names that code would import it by."""
    name, ecosystem = imported_as(newcomer), newcomer.addition.ecosystem
    if ecosystem in (Ecosystem.NPM, Ecosystem.GO):
        return [name]
    known = modules_in(newcomer.addition.name) if ecosystem is Ecosystem.PYPI else None
    plain = name.lower().removeprefix("python-").removesuffix("-python").removesuffix("-rs")
    spellings = (name, plain, plain.replace("-", "."), plain.replace("-", ""))
    return sorted({*(known or ()), *(each.replace("-", "_") for each in spellings)})


def _candidates(repo: Repo, sought: Sequence[Newcomer], read: set[str]) -> tuple[list[str], bool]:
    if not sought:
        return [], False
    modules = ((each.addition.ecosystem, name) for each in sought for name in modules_of(each))
    answer = repo.get(search_for(modules))
    if not isinstance(answer, Found):
        return [], False
    paths = [path for path in answer.value if path not in read and not skip_by_path(path)]
    answers = [repo.facts(Side.HEAD, path, Summary) for path in paths[:_MOST_FILES]]
    return paths[:_MOST_FILES], sum(isinstance(each, Found) for each in answers) == len(paths)


def _importers(repo: Repo, ecosystem: Ecosystem, paths: Iterable[str]) -> dict[Wanted, list[str]]:
    provider = provider_of(ecosystem)
    found: dict[Wanted, list[str]] = {}
    for path in (p for p in paths if p.endswith(provider.SUFFIXES) and not is_fixture(p)):
        for imported in imports_in(value_or(repo.facts(Side.HEAD, path, Summary), ())):
            # An import of a type is a use too, though it needs no declaration.
            if wanted := provider.wanted_by(imported._replace(type_only=False), path):
                found.setdefault(wanted, []).append(path)
    return found
