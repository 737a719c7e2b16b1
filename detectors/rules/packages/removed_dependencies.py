"""The dependencies that a change takes out of a manifest while some file still imports them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.examination import Examination
from detectors.languages import language_of
from detectors.model import Found, Gap, Side, Status, Unknown, value_or
from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import home_of, is_fixture, scope_of
from detectors.packages.kinds import kind_of
from detectors.packages.known import conventions, modules_in
from detectors.packages.manifests import manifest_at
from detectors.packages.names import canonical
from detectors.packages.providers import Wanted, provider_of
from detectors.repo import Repo
from detectors.rules.packages.importers import search_for
from detectors.symbols.index import Origin, origin_of
from detectors.symbols.summary import Summary

#: Go's and Rust's builds refuse such a change, so it is not worth a search there.
_ECOSYSTEMS = (Ecosystem.PYPI, Ecosystem.NPM)
#: How many of a search's results are parsed.
_MOST_FILES = 200


class Removal(NamedTuple):
    manifest: str
    #: Where its entry stood, on the head.
    line: int
    ecosystem: Ecosystem
    name: str

    @property
    def modules(self) -> Sequence[str]:
        if self.ecosystem is Ecosystem.NPM:
            return [self.name]
        plugins = conventions(self.ecosystem)["plugins"].items()
        cores = [namespace for namespace, start in plugins if self.name.startswith(start)]
        return cores or modules_in(self.name) or [self.name.replace("-", "_")]


class StillImported(NamedTuple):
    removal: Removal
    importer: str
    wanted: Wanted


def still_imported(repo: Repo) -> Iterator[StillImported | Gap]:
    removals = [each for file in repo.files.values() for each in _removals(repo, file)]
    if not removals or repo.waiting:
        return
    found = repo.get(search_for((r.ecosystem, module) for r in removals for module in r.modules))
    if isinstance(found, Unknown):
        yield Gap("", f"imports of removed dependencies were not searched for: {found.reason}")
    paths = [p for p in value_or(found, ()) if not is_fixture(p)]
    if len(paths) > _MOST_FILES:
        yield Gap("", f"only {_MOST_FILES} files were checked for imports of removed dependencies")
    by_root = defaultdict(list)
    for removal in removals:
        for module in removal.modules:
            by_root[removal.ecosystem, _root(module)].append(removal)
    first: dict[Removal, StillImported] = {}
    for path in paths[:_MOST_FILES]:
        ecosystem = Ecosystem.PYPI if language_of(path).family == "python" else Ecosystem.NPM
        for imported, wanted in _old_imports(repo, ecosystem, path):
            alike = by_root.get((ecosystem, _root(wanted.package)), ())
            causes = [each for each in alike if _is_stranded(repo, each, path, imported, wanted)]
            if nearest := max(causes, key=lambda each: each.manifest.count("/"), default=None):
                first.setdefault(nearest, StillImported(nearest, path, wanted))
    yield from first.values()


def _root(module: str) -> str:
    return module.partition(".")[0].lower()


def _removals(repo: Repo, file: Examination) -> Iterator[Removal]:
    kind = kind_of(file.path)
    if kind is None or kind.ecosystem not in _ECOSYSTEMS or is_fixture(file.path):
        return
    if file.change.status is Status.DELETED or not file.lines.removed:
        return
    ecosystem = kind.ecosystem
    before = _lines_by_name(repo, Side.BASE, file.change.base_path)
    after = _lines_by_name(repo, Side.HEAD, file.path)
    for name, line in before.items():
        if name in after or name.startswith("@types/"):
            continue
        scope = scope_of(repo, ecosystem, file.path)
        if not scope.gaps and not provider_of(ecosystem).is_declared(Wanted(name), scope):
            yield Removal(file.path, file.lines.to_head(line), ecosystem, name)


def _lines_by_name(repo: Repo, side: Side, path: str) -> dict[str, int]:
    answer = manifest_at(repo, side, path)
    if not isinstance(answer, Found):
        return {}
    installed = (each for each in answer.value.dependencies if each.installs)
    ecosystem = answer.value.ecosystem
    return {canonical(ecosystem, each.alias or each.name): each.line for each in installed}


def _is_stranded(repo: Repo, removal: Removal, path: str, imported: Import, wanted: Wanted) -> bool:
    """Whether the removed entry supplied an import, and nothing else does."""
    provider, home = provider_of(removal.ecosystem), home_of(removal.manifest)
    is_below = not home or path.startswith(f"{home}/")
    if not is_below or not provider.is_among(wanted, frozenset({removal.name})):
        return False
    scope = scope_of(repo, removal.ecosystem, path)
    is_third_party = origin_of(repo, path, imported) is Origin.THIRD_PARTY
    return is_third_party and not scope.gaps and not provider.is_declared(wanted, scope)


def _old_imports(repo: Repo, ecosystem: Ecosystem, path: str) -> list[tuple[Import, Wanted]]:
    """Imports that the change adds have a finding of their own, and optional ones need none."""
    answer, file = repo.facts(Side.HEAD, path, Summary), repo.files.get(path)
    return [
        (imported, wanted)
        for summary in value_or(answer, ())
        for imported in summary.imports
        if not (imported.guarded or imported.conditional)
        and not (file and file.lines.first_added(imported.span))
        and (wanted := provider_of(ecosystem).wanted_by(imported, path))
    ]
