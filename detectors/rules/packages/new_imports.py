"""The packages that a change starts to import, and that no governing manifest declares."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from detectors.examination import Examination
from detectors.model import Gap, Role, Side, Status, Unknown
from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope, home_of, is_fixture
from detectors.packages.inline import scope_of_file
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY, Wanted, provider_of
from detectors.packages.records import Purpose
from detectors.repo import PENDING, Repo, memo
from detectors.rules.packages.cargo_targets import wrong_purpose
from detectors.rules.packages.first_party import is_generated, may_be_own
from detectors.symbols.index import Origin, origin_of
from detectors.symbols.summary import Summary


class Use(NamedTuple):
    path: str
    role: Role
    imported: Import
    wanted: Wanted
    #: Set where it is declared, but only for other code than this.
    declared_for: Purpose | None = None


class Undeclared(NamedTuple):
    """One package under one manifest, with the imports of it that the change adds."""

    ecosystem: Ecosystem
    manifest: str
    package: str
    uses: Sequence[Use]


def undeclared(repo: Repo) -> Iterator[Undeclared | Gap]:
    found: dict[tuple[Ecosystem, str, str], list[Use]] = defaultdict(list)
    for file in repo.files.values():
        if repo.waiting and repo.paths(Side.HEAD) is PENDING:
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


def imports_in(summaries: Iterable[Summary]) -> list[Import]:
    """With the crates that Rust's paths start from, which need no `use`."""
    found = (
        imported
        for summary in summaries
        for imported in (*summary.imports, *(each.source for each in summary.members))
    )
    return list(dict.fromkeys(filter(None, found)))


def packages_of(ecosystem: Ecosystem, path: str, imports: Iterable[Import]) -> set[str]:
    wanted = (provider_of(ecosystem).wanted_by(imported, path) for imported in imports)
    return {name for each in wanted if each for name in (each.package, each.core) if name}


@memo
def is_declared(repo: Repo, scope: Scope, wanted: Wanted) -> bool:
    return provider_of(scope.ecosystem).is_declared(wanted, scope)


@memo
def _undeclared_in(repo: Repo, path: str, ecosystem: Ecosystem) -> list[tuple[str, Use] | Gap]:
    """Each with the manifest that governs it. Remembered, since the rule runs once a round."""
    uses = _foreign_uses(repo, path, ecosystem)
    if not uses:
        return []
    if isinstance(listing := repo.paths(Side.HEAD), Unknown):
        return [Gap("", f"imports were not checked against manifests: {listing.reason}")]
    # Asked for even while an origin is pending, so that both come in one round.
    scope = scope_of_file(repo, ecosystem, path)
    if scope.manifest is None or _is_left_out_of_builds(repo, path, scope.manifest):
        return []
    old = _needless(repo, path, ecosystem)
    lacking = (_lack(repo, scope, use) for use, origin in uses if origin is not Origin.UNKNOWN)
    found = [(scope.manifest, use) for use in lacking if use and use.wanted.package not in old]
    return list(scope.gaps if found and scope.gaps else found)


def _lack(repo: Repo, scope: Scope, use: Use) -> Use | None:
    """The use, if it lacks a declaration, with the very thing that it lacks."""
    if is_declared(repo, scope, use.wanted):
        purpose = wrong_purpose(repo, scope, use.path, use.imported, use.wanted)
        return use._replace(declared_for=purpose) if purpose else None
    # Where even the core is missing, its plug-ins are not reported one by one.
    core = Wanted(use.wanted.core or use.wanted.package)
    if is_generated(use.imported) or may_be_own(repo, scope, core):
        return None
    lacks_core = use.wanted.core and not is_declared(repo, scope, core)
    return use._replace(wanted=core) if lacks_core else use


@memo
def _foreign_uses(repo: Repo, path: str, ecosystem: Ecosystem) -> list[tuple[Use, Origin]]:
    """Remembered apart, since origins are known some rounds before the manifests are."""
    uses = ((use, origin_of(repo, path, use.imported)) for use in _new_uses(repo, path, ecosystem))
    return [each for each in uses if each[1] not in (Origin.STANDARD, Origin.FIRST_PARTY)]


@memo
def _new_uses(repo: Repo, path: str, ecosystem: Ecosystem) -> list[Use]:
    file = repo.files[path]
    uses: dict[tuple[Wanted, bool, bool], Use] = {}
    added = [each for each in _imports(file, Side.HEAD) if file.lines.first_added(each.span)]
    old = _needless(repo, path, ecosystem) if added else set()
    for imported in added:
        wanted = provider_of(ecosystem).wanted_by(imported, path)
        if wanted and wanted.package not in old:
            setting = wanted, imported.conditional, imported.in_function
            uses.setdefault(setting, Use(path, file.role, imported, wanted))
    return list(uses.values())


@memo
def _needless(repo: Repo, path: str, ecosystem: Ecosystem) -> set[str]:
    """The packages that a file imported before, and those that it is prepared to do without."""
    file = repo.files[path]
    before = _imports(file, Side.BASE)
    if ecosystem is Ecosystem.CARGO:  # What its tests may use, the rest of a file may not.
        before = [each for each in before if not each.conditional]
    optional = [each for each in _imports(file, Side.HEAD) if each.guarded]
    skipped = re.findall(r"importorskip\(\s*[\"'](\w+)", repo.text_or_empty(Side.HEAD, path))
    return packages_of(ecosystem, path, [*before, *optional]).union(skipped)


def _is_left_out_of_builds(repo: Repo, path: str, manifest: str) -> bool:
    """Go's tools pass over some files, and `go mod tidy` drops what only those import."""
    if not path.endswith(".go"):
        return False
    names = path.removeprefix(home_of(manifest)).split("/")
    is_hidden = any(name.startswith(("_", ".")) for name in names)
    return is_hidden or "go:build ignore" in repo.text_or_empty(Side.HEAD, path)


def _imports(file: Examination, side: Side) -> list[Import]:
    return imports_in(file.facts.get((side, Summary), ()))
