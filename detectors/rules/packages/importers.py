"""Searches for the files that import a package."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from detectors.model import Found, Side, Unknown, value_or
from detectors.needs import Ecosystem, Search
from detectors.packages.governance import home_of, scope_of
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY, provider_of
from detectors.repo import Repo, memo
from detectors.rules.packages.new_imports import Undeclared, imports_in, is_declared, packages_of
from detectors.symbols.summary import Summary

#: A local search reads the whole tree, so many packages share a few.
_SEARCHES = 6
#: How many of a search's results are parsed, for each package, to tell imports from mentions.
_CONFIRMATIONS = 12


def search_for(modules: Iterable[tuple[Ecosystem, str]]) -> Search:
    """A search that finds at least every file which imports one of the modules."""
    words: set[str] = set()
    suffixes: set[str] = set()
    for ecosystem, module in modules:
        words.update(provider_of(ecosystem).search_words(module))
        suffixes.update(provider_of(ecosystem).SUFFIXES)
    return Search(tuple(sorted(words)), tuple(sorted(suffixes)))


def imported_before(repo: Repo, packages: Sequence[Undeclared]) -> list[bool | Unknown]:
    """For each package, whether some file imported it undeclared before the change."""
    if repo.whole_tree:
        return [False] * len(packages)
    found: list[bool | Unknown] = [
        _lacks(repo, each, _base_importers(repo, each.ecosystem).get(each.package, ()))
        for each in packages
    ]
    open_places = [place for place, is_old in enumerate(found) if not is_old]
    for turn in range(min(_SEARCHES, len(open_places))):
        places = open_places[turn::_SEARCHES]
        answers = _in_other_files(repo, [packages[place] for place in places])
        for place, answer in zip(places, answers, strict=True):
            found[place] = answer
    return found


@memo
def _base_importers(repo: Repo, ecosystem: Ecosystem) -> dict[str, list[str]]:
    importers = defaultdict(list)
    for file in repo.files.values():
        if ECOSYSTEM_OF_FAMILY.get(file.language.family) is ecosystem:
            imports = imports_in(file.facts.get((Side.BASE, Summary), ()))
            for name in packages_of(ecosystem, file.path, imports):
                importers[name].append(file.change.base_path)
    return importers


def _in_other_files(repo: Repo, packages: Sequence[Undeclared]) -> Sequence[bool | Unknown]:
    answer = repo.get(search_for((each.ecosystem, each.package) for each in packages))
    if not isinstance(answer, Found):
        return [answer if isinstance(answer, Unknown) else False] * len(packages)
    changed = {path for path, file in repo.files.items() if (Side.HEAD, Summary) in file.facts}
    importers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for ecosystem, manifest in dict.fromkeys((each.ecosystem, each.manifest) for each in packages):
        start, suffixes = f"{home_of(manifest)}/".lstrip("/"), provider_of(ecosystem).SUFFIXES
        below = (p for p in answer.value if p.startswith(start) and p.endswith(suffixes))
        for path in [p for p in below if p not in changed][: _CONFIRMATIONS * len(packages)]:
            imports = imports_in(value_or(repo.facts(Side.HEAD, path, Summary), ()))
            for name in packages_of(ecosystem, path, imports):
                importers[manifest, name].append(path)
    return [_lacks(repo, each, importers[each.manifest, each.package]) for each in packages]


def _lacks(repo: Repo, package: Undeclared, importers: Iterable[str]) -> bool:
    """Whether one of its importers, wherever that lies, lacks the package's declaration too."""
    scopes = [scope_of(repo, package.ecosystem, path) for path in importers]
    wanted = package.uses[0].wanted
    return any(scope.manifest and not is_declared(repo, scope, wanted) for scope in scopes)
