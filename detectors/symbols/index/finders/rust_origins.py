"""Whether the first name of a Rust path is a crate's, and whose."""

import re

from detectors.files.paths import folder_of, join, name_of
from detectors.names import Import, dotted
from detectors.symbols.index.finders import rust_crates as crates
from detectors.symbols.index.scopes import scope_in
from detectors.symbols.index.tree import Tree, tree_memo
from detectors.symbols.index.verdicts import Origin

_STANDARD = frozenset(
    {"std", "core", "alloc", "proc_macro", "test", "str", "char", "bool"}
    | {kind + width for kind in "iuf" for width in ("8", "16", "32", "64", "128", "size")}
    # The namespaces of attributes that tools and rstest read.
    | {"clippy", "rustfmt", "diagnostic", "miri", "rust_analyzer", "case"}
)
_TARGET_FOLDERS = ("tests", "examples", "benches", "bin")


def is_standard(name: str) -> bool:
    return name in _STANDARD


def origin(tree: Tree, path: str, imported: Import) -> Origin:
    first = imported.module.lstrip(":").partition(":")[0]
    if is_standard(first):
        return Origin.STANDARD
    depths = range(len(imported.scope) + 1)
    scopes = [scope_in(tree, path, dotted(*imported.scope[:depth])) for depth in depths]
    bindings = [scope.names[first] for scope in scopes if first in scope.names]
    is_defined = any(binding.definitions for binding in bindings)
    if first in ("crate", "self", "super") or is_defined or not first[:1].islower():
        return Origin.FIRST_PARTY
    manifest = crates.manifest_of(tree, path)
    if manifest is None or crates.library_name(manifest) == first:
        return Origin.FIRST_PARTY if manifest else Origin.UNKNOWN
    # The file may bring the name in, as `use std::fs` does.
    imports = (each for binding in bindings for each in binding.imports)
    is_bound = any(each.module.partition(":")[0] != first for each in imports)
    # An inline module's `use super::*` brings only what has been looked at.
    globs = [
        w for scope in scopes for w in scope.wildcards if not (w.scope and w.module == "super")
    ]
    is_in_code = imported.span == imported.statement
    if is_bound or (is_in_code and globs) or first in _named_apart(tree, path):
        return Origin.UNKNOWN
    # A glob may bring a module of this crate, and the 2015 edition starts each path at the root.
    return Origin.UNKNOWN if first in _stems(tree, folder_of(manifest.path)) else Origin.THIRD_PARTY


@tree_memo
def _named_apart(tree: Tree, path: str) -> set[str]:
    """Names that a function's own `mod` or `use`, or a macro such as `table!`, may bring."""
    found = re.findall(r"\b(?:mod|as) (\w+)|::(\w+);|! ?\{\s*+(\w+) ?\(", tree.text(path))
    return set(map("".join, found))


@tree_memo
def _stems(tree: Tree, home: str) -> set[str]:
    """The names of a package's source files and folders."""
    names: set[str] = set()
    folders = [home]
    for folder in folders:
        for name in tree.names_in(folder):
            inner = join(folder, name)
            if inner in tree.folders and join(inner, "Cargo.toml") not in tree.files:
                folders.append(inner)
            if name.endswith(".rs") and name_of(folder) not in _TARGET_FOLDERS:
                names.add(name_of(folder) if name == "mod.rs" else name[:-3])
    return names
