"""Which of Cargo's three tables of dependencies a piece of Rust code can see."""

from collections import defaultdict

from detectors.files.paths import folder_of, join
from detectors.model import Side
from detectors.names import Definition, Import, Kind
from detectors.needs import Ecosystem
from detectors.packages.addresses import beside
from detectors.packages.governance import Scope
from detectors.packages.providers import Wanted
from detectors.packages.records import Manifest, Purpose
from detectors.repo import Repo, memo
from detectors.symbols.summary import Summary, summary_at

#: An attribute that holds one of these may keep its item out of an ordinary build.
_GATES = ("cfg", "test", "bench")


def wrong_purpose(
    repo: Repo, scope: Scope, path: str, imported: Import, wanted: Wanted
) -> Purpose | None:
    """What a crate is declared for, if the code that imports it provably cannot see it."""
    if scope.ecosystem is not Ecosystem.CARGO or not scope.local:
        return None
    declared, manifest = _purposes(repo, scope).get(wanted.package, []), scope.local[0]
    if not declared:
        return None
    within = path.removeprefix(folder_of(manifest.path)).lstrip("/")
    if within == manifest.layout.get("package", {}).get("build", "build.rs"):
        is_seen = Purpose.BUILD in declared or imported.conditional
    elif Purpose.RUNTIME in declared:
        is_seen = True
    elif within.startswith(("tests/", "benches/", "examples/")):
        is_seen = Purpose.DEVELOPMENT in declared
    else:
        is_seen = not (_always_runs(repo, path, imported) and _is_built(repo, manifest, path))
    return None if is_seen else declared[0]


@memo
def _purposes(repo: Repo, scope: Scope) -> dict[str, list[Purpose]]:
    """By the name that code imports. A package may depend on itself, to test a feature."""
    found = defaultdict(list)
    for each in scope.dependencies:
        if each.purpose and each.name != scope.local[0].name:
            found[(each.alias or each.name).replace("-", "_")].append(each.purpose)
    return found


def _always_runs(repo: Repo, path: str, imported: Import) -> bool:
    """Whether it is a plain `use`, or stands in a function that is no test."""
    summary = summary_at(repo, Side.HEAD, path)
    if imported.conditional or (imported in summary.imports and not imported.in_function):
        return not imported.conditional
    around = [each for each in summary.definitions if each.span.holds(imported.span)]
    in_function = imported.in_function and any(each.kind is Kind.FUNCTION for each in around)
    return in_function and not any(map(_is_gated, around))


def _is_built(repo: Repo, manifest: Manifest, path: str) -> bool:
    """Whether plain `mod` statements lead to a file from a library or a program."""
    if any(line.startswith("#![cfg(") for line in repo.lines(Side.HEAD, path)):
        return False
    if _is_root(manifest, path):
        return True
    folder, _, name = path.removesuffix(".rs").removesuffix("/mod").rpartition("/")
    roots = (join(folder, "lib.rs"), join(folder, "main.rs"))
    parents = [root for root in roots if _is_root(manifest, root)]
    parents += [f"{folder}.rs", f"{folder}/mod.rs"] if folder else []
    declaring = [
        parent for parent in parents if _declares(summary_at(repo, Side.HEAD, parent), name)
    ]
    return any(_is_built(repo, manifest, parent) for parent in declaring)


def _is_root(manifest: Manifest, path: str) -> bool:
    programs = manifest.layout.get("bin")
    targets = [manifest.layout.get("lib"), *(programs if isinstance(programs, list) else ())]
    named = [str(each["path"]) for each in targets if isinstance(each, dict) and "path" in each]
    if path in (beside(manifest.path, each) for each in ("src/lib.rs", "src/main.rs", *named)):
        return True
    return folder_of(path.removesuffix("/main.rs")) == beside(manifest.path, "src/bin")


def _declares(summary: Summary, module: str) -> bool:
    found = (each for each in summary.by_name.get(module, ()) if each.kind is Kind.MODULE)
    return any(each.fingerprint is None and not _is_gated(each) for each in found)


def _is_gated(definition: Definition) -> bool:
    return any(gate in attribute for attribute in definition.decorators for gate in _GATES)
