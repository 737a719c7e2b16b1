"""Which crate a Rust file belongs to, and which other crates of the repository it can name."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.files.paths import folder_of, join, name_of
from detectors.packages.records import Manifest
from detectors.symbols.index.tree import Tree, inside, tree_memo

_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
#: A helper that more test programs than this may share is not worth reading them all for.
_MOST_CRATES = 12


class Place(NamedTuple):
    """A module: the root file of its crate, and the names that lead from there."""

    root: str
    names: tuple[str, ...] = ()


@tree_memo
def manifest_of(tree: Tree, path: str) -> Manifest | None:
    return next(iter(tree.manifests(tree.above(path, "Cargo.toml")[:1])), None)


@tree_memo
def places_of(tree: Tree, path: str) -> list[Place]:
    """Where a file would stand, by convention, in each crate that may declare it."""
    manifest = manifest_of(tree, path)
    roots = _roots(tree, manifest.path) if manifest else []
    near = [root for root in roots if path.startswith(join(folder_of(root), "")) and root != path]
    own = [Place(path)] if path in roots else []
    if manifest and own:
        # With `autotests = false`, what looks like a root is a module of the one declared.
        declared = set(_declared_roots(manifest))
        is_root = path in declared or name_of(path) in ("lib.rs", "main.rs")
        near = [] if is_root else [root for root in near if root in declared]
    deepest = max((len(folder_of(root)) for root in near), default=0)
    names = path[deepest:].lstrip("/").removesuffix(".rs").removesuffix("/mod").split("/")
    others = [Place(root, tuple(names)) for root in near if len(folder_of(root)) == deepest]
    return own + others if len(others) <= _MOST_CRATES else []


@tree_memo
def _roots(tree: Tree, manifest_path: str) -> list[str]:
    home = folder_of(manifest_path)
    named = _declared_roots(tree.manifests([manifest_path])[0])
    roots = [join(home, "src/lib.rs"), join(home, "src/main.rs"), *named]
    for folder in (join(home, name) for name in _TARGET_FOLDERS):
        for name in tree.names_in(folder):
            roots.append(join(folder, name if name.endswith(".rs") else f"{name}/main.rs"))
    return [root for root in dict.fromkeys(roots) if root in tree.files]


def _declared_roots(manifest: Manifest, only: str | None = None) -> Iterator[str]:
    for kind, targets in manifest.layout.items():
        for target in targets if isinstance(targets, list) else [targets]:
            path = target.get("path") if isinstance(target, dict) else None
            if isinstance(path, str) and only in (None, kind):
                yield inside(folder_of(manifest.path), path) or ""


def library_root(tree: Tree, manifest: Manifest) -> str | None:
    root = next(_declared_roots(manifest, "lib"), join(folder_of(manifest.path), "src/lib.rs"))
    return root if root in tree.files else None


def library_name(manifest: Manifest) -> str:
    return manifest.modules[0] if manifest.modules else (manifest.name or "").replace("-", "_")


@tree_memo
def crate_named(tree: Tree, path: str, name: str) -> Place | None:
    """The package's own library, or a dependency on a folder of this repository."""
    manifest = manifest_of(tree, path)
    if manifest is None:
        return None
    if library_name(manifest) != name:
        folder = _local_crates(tree, path).get(name)
        manifest = None if folder is None else manifest_of(tree, join(folder, "x"))
        if manifest is None or folder_of(manifest.path) != folder:
            return None
    root = library_root(tree, manifest)
    return Place(root) if root else None


@tree_memo
def _local_crates(tree: Tree, path: str) -> dict[str, str]:
    own, *workspaces = tree.manifests(tree.above(path, "Cargo.toml"))
    shared = {
        d.name: d.folder for each in (*workspaces, own) for d in each.dependencies if d.folder
    }
    return {
        (dependency.alias or dependency.name).replace("-", "_"): shared[dependency.name]
        for dependency in own.dependencies
        if dependency.name in shared
    }


def children_folder(file: str, is_root: bool) -> str:
    """Where the files of the modules that a file declares lie."""
    return folder_of(file) if is_root or name_of(file) == "mod.rs" else file.removesuffix(".rs")
