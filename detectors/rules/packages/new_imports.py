"""The packages that a change starts to import, and that no governing manifest declares."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from detectors.model import Found, Gap, Role, Side, Status, Unknown
from detectors.needs import Ecosystem, Search
from detectors.packages.first_party import is_generated, may_be_own
from detectors.packages.governance import Scope, home_of, is_fixture, scope_of
from detectors.packages.manifests import has_script_metadata, manifest_at, unverified_manifest
from detectors.packages.names import canonical
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY, Wanted, provider_of
from detectors.repo import PENDING, Repo, memo
from detectors.symbols.imports import Import
from detectors.symbols.resolution import Origin, origin_of
from detectors.symbols.uses import Member

#: A local search reads the whole tree, so many packages share a few.
_SEARCHES = 6
#: How many of a search's results are parsed, for each package, to tell imports from mentions.
_CONFIRMATIONS = 12


class Use(NamedTuple):
    path: str
    role: Role
    imported: Import
    wanted: Wanted


@dataclass(frozen=True)
class Undeclared:
    """One package under one manifest, with the imports of it that the change adds."""

    ecosystem: Ecosystem
    manifest: str
    package: str
    uses: Sequence[Use]


def undeclared(repo: Repo) -> Iterator[Undeclared | Gap]:
    found: dict[tuple[Ecosystem, str, str], list[Use]] = defaultdict(list)
    misses = repo.misses
    for file in repo.files.values():
        if repo.misses != misses and repo.paths(Side.HEAD) is PENDING:
            return  # Every other file would wait for the listing too.
        ecosystem = ECOSYSTEM_OF_FAMILY.get(file.language.family)
        if ecosystem is None or file.change.status is Status.DELETED or is_fixture(file.path):
            continue
        for seen in _undeclared_in(repo, file.path, ecosystem):
            if isinstance(seen, Gap):
                yield seen
            else:
                manifest, use = seen
                found[ecosystem, manifest, use.wanted.package].append(use)
    yield from (Undeclared(*key, uses) for key, uses in found.items())


@memo
def _undeclared_in(repo: Repo, path: str, ecosystem: Ecosystem) -> list[tuple[str, Use] | Gap]:
    """Each with the manifest that governs it. Remembered, since the rule runs once a round."""
    uses = _foreign_uses(repo, path, ecosystem)
    if not uses:
        return []
    found: list[tuple[str, Use] | Gap] = []
    if isinstance(listing := repo.paths(Side.HEAD), Unknown):
        found.append(Gap("", f"imports were not checked against manifests: {listing.reason}"))
    # Asked for even while an origin is pending, so that both come in one round.
    scope = _file_scope(repo, ecosystem, path)
    for use, origin in uses:
        if origin is Origin.UNKNOWN or scope.manifest is None or is_generated(use.imported):
            continue
        if not (_is_declared(repo, scope, use.wanted) or may_be_own(repo, scope, use.wanted)):
            found += scope.gaps or [(scope.manifest, use)]
    return found


@memo
def _foreign_uses(repo: Repo, path: str, ecosystem: Ecosystem) -> list[tuple[Use, Origin]]:
    """Remembered apart, since origins are known some rounds before the manifests are."""
    uses = ((use, origin_of(repo, path, use.imported)) for use in _new_uses(repo, path, ecosystem))
    return [each for each in uses if each[1] not in (Origin.STANDARD, Origin.FIRST_PARTY)]


def earlier_importers(repo: Repo, packages: Sequence[Undeclared]) -> list[str | Unknown | None]:
    """For each package, a file under the same manifest that imported it before the change."""
    if repo.whole_tree:
        return [None] * len(packages)
    found: list[str | Unknown | None] = [_in_changed_files(repo, each) for each in packages]
    open_places = [place for place, path in enumerate(found) if path is None]
    for turn in range(_SEARCHES):
        places = open_places[turn::_SEARCHES]
        for place, path in zip(places, _search(repo, [packages[p] for p in places]), strict=True):
            found[place] = path
    return found


def search_for(modules: Iterable[tuple[Ecosystem, str]]) -> Search:
    """A search that finds at least every file which imports one of the modules."""
    words: set[str] = set()
    suffixes: set[str] = set()
    for ecosystem, module in modules:
        words.update(provider_of(ecosystem).search_words(module))
        suffixes.update(provider_of(ecosystem).SUFFIXES)
    return Search(tuple(sorted(words)), tuple(sorted(suffixes)))


@memo
def _new_uses(repo: Repo, path: str, ecosystem: Ecosystem) -> list[Use]:
    """An import that is prepared to fail is an optional dependency, which needs no declaration."""
    file = repo.files[path]
    imports = file.facts.get((Side.HEAD, Import), ())
    if ecosystem is Ecosystem.CARGO:
        imports += tuple(member.source for member in file.facts.get((Side.HEAD, Member), ()))
    added = [each for each in imports if file.lines.first_added(each.span)]
    if not added or (ecosystem is Ecosystem.GO and _is_left_out_of_builds(repo, path)):
        return []
    known = _packages(ecosystem, path, file.facts.get((Side.BASE, Import), ()))
    known |= _packages(ecosystem, path, [each for each in imports if each.guarded])
    known |= _skipped_without(repo, path) if file.role is Role.TEST else set()
    provider = provider_of(ecosystem)
    uses: dict[tuple[Wanted, bool], Use] = {}
    for imported in added:
        wanted = provider.wanted_by(imported, path)
        if wanted and wanted.package not in known and (wanted, imported.conditional) not in uses:
            uses[wanted, imported.conditional] = Use(path, file.role, imported, wanted)
    return list(uses.values())


def _packages(ecosystem: Ecosystem, path: str, imports: Sequence[Import]) -> set[str]:
    wanted = (provider_of(ecosystem).wanted_by(imported, path) for imported in imports)
    return {each.package for each in wanted if each}


def _skipped_without(repo: Repo, path: str) -> set[str]:
    """The modules whose absence skips a pytest file."""
    data = repo.read(Side.HEAD, path)
    source = data.value if isinstance(data, Found) else b""
    return {name.decode() for name in re.findall(rb"importorskip\(\s*[\"'](\w+)", source)}


def _is_left_out_of_builds(repo: Repo, path: str) -> bool:
    data = repo.read(Side.HEAD, path)
    return isinstance(data, Found) and b"go:build ignore" in data.value[:4000]


@memo
def _file_scope(repo: Repo, ecosystem: Ecosystem, path: str) -> Scope:
    is_shipped = repo.files[path].role is Role.SOURCE and not path.startswith(".")
    scope = scope_of(repo, ecosystem, path, with_ci=not is_shipped)
    if ecosystem is not Ecosystem.PYPI or not has_script_metadata(repo, path):
        return scope
    # A script with metadata runs in an environment of its own.
    script = manifest_at(repo, Side.HEAD, path)
    if isinstance(script, Unknown):
        return Scope(ecosystem, path, gaps=[unverified_manifest(path, script.reason)])
    if isinstance(script, Found) and script.value.governs:
        own = list(script.value.dependencies)
        # One that depends on the project around it gets that project's dependencies too.
        around = {canonical(ecosystem, each.name) for each in scope.local if each.name}
        is_member = any(canonical(ecosystem, each.name) in around for each in own)
        return Scope(ecosystem, path, [*own, *(scope.dependencies if is_member else ())])
    return scope


@memo
def _is_declared(repo: Repo, scope: Scope, wanted: Wanted) -> bool:
    return provider_of(scope.ecosystem).is_declared(wanted, scope)


def _in_changed_files(repo: Repo, package: Undeclared) -> str | None:
    importers = _base_importers(repo, package.ecosystem).get(package.package, ())
    return next((path for path in importers if _is_governed(repo, package, path)), None)


@memo
def _base_importers(repo: Repo, ecosystem: Ecosystem) -> dict[str, list[str]]:
    importers = defaultdict(list)
    for file in repo.files.values():
        if ECOSYSTEM_OF_FAMILY.get(file.language.family) is ecosystem:
            for name in _packages(ecosystem, file.path, file.facts.get((Side.BASE, Import), ())):
                importers[name].append(file.change.base_path)
    return importers


def _search(repo: Repo, packages: Sequence[Undeclared]) -> list[str | Unknown | None]:
    if not packages:
        return []
    answer = repo.get(search_for((each.ecosystem, each.package) for each in packages))
    if not isinstance(answer, Found):
        return [answer if isinstance(answer, Unknown) else None] * len(packages)
    changed = {path for path, file in repo.files.items() if (Side.HEAD, Import) in file.facts}
    unchanged = [path for path in answer.value if path not in changed]
    return [_confirm(repo, each, unchanged, _CONFIRMATIONS * len(packages)) for each in packages]


def _confirm(repo: Repo, package: Undeclared, paths: Sequence[str], most: int) -> str | None:
    home, suffixes = home_of(package.manifest), provider_of(package.ecosystem).SUFFIXES
    below = [p for p in paths if p.endswith(suffixes) and (not home or p.startswith(f"{home}/"))]
    answers = {
        path: (repo.facts(Side.HEAD, path, Import), _is_governed(repo, package, path))
        for path in below[:most]
    }
    for path, (imports, is_governed) in answers.items():
        found = imports.value if is_governed and isinstance(imports, Found) else ()
        if package.package in _packages(package.ecosystem, path, found):
            return path
    return None


def _is_governed(repo: Repo, package: Undeclared, path: str) -> bool:
    """Whether the file, wherever it lies, lacks the package's declaration too."""
    scope = scope_of(repo, package.ecosystem, path)
    return scope.manifest is not None and not _is_declared(repo, scope, package.uses[0].wanted)
