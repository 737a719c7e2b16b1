"""The packages of a repository, and the files that their `exports` and `imports` point to."""

from collections.abc import Iterator, Mapping
from typing import Any

from detectors.files.paths import folder_of, join, name_of
from detectors.packages.records import Manifest, Supply
from detectors.symbols.index.tree import Tree, inside, tree_memo


def split_package(specifier: str) -> tuple[str, str]:
    """A bare specifier's package, and the subpath as `exports` spells it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def strings_in(value: Any) -> tuple[str, ...]:
    """Every string in a JSON value, such as each target of a conditional export."""
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return tuple(string for item in items for string in strings_in(item))
    return (value,) if isinstance(value, str) else ()


def mapped(patterns: Mapping[str, Any], specifier: str) -> list[str]:
    """The targets of the pattern that fits best: an exact one, or else the longest prefix."""
    if specifier in patterns:
        return list(strings_in(patterns[specifier]))
    for pattern in sorted(patterns, key=lambda key: -key.find("*")):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            rest = specifier[len(prefix) :].removesuffix(suffix)
            return [target.replace("*", rest) for target in strings_in(patterns[pattern])]
    return []


def entry_points(manifest: Manifest, subpath: str) -> list[str]:
    """The files that a package offers at a subpath, under any condition."""
    exports = manifest.layout.get("exports")
    if isinstance(exports, dict) and any(key.startswith(".") for key in exports):
        targets = mapped(exports, subpath)
    elif subpath != ".":
        targets = [] if exports else [subpath]
    else:
        fields = [manifest.layout.get(key) for key in ("types", "module", "main")]
        targets = list(strings_in(exports or fields)) or ["index"]
    return from_package(manifest, targets)


def from_package(manifest: Manifest, targets: list[str]) -> list[str]:
    paths = (inside(folder_of(manifest.path), target) for target in targets)
    return [path for path in dict.fromkeys(paths) if path is not None]


@tree_memo
def packages_above(tree: Tree, path: str) -> list[Manifest]:
    return tree.manifests(tree.above(path, "package.json"))


def workspace_package(tree: Tree, path: str, name: str) -> Iterator[Manifest]:
    """The package of this repository that a file surely means by a name."""
    above = packages_above(tree, path)
    yield from (each for each in above[:1] if each.name == name and "exports" in each.layout)
    declared = (dependency for each in above for dependency in each.dependencies)
    for dependency in declared:
        if dependency.name == name and dependency.supply is Supply.LOCAL:
            named = folders_named(tree).get(name_of(name), [])
            paths = (join(f, "package.json") for f in (dependency.folder, *named) if f is not None)
            found = tree.manifests(each for each in paths if each in tree.files)
            yield from (each for each in found if each.name == name)
            return


@tree_memo
def folders_named(tree: Tree) -> Mapping[str, list[str]]:
    """The folders that hold a package.json, by their own name."""
    folders: dict[str, list[str]] = {}
    for path in tree.files:
        if path.endswith("/package.json") and "node_modules/" not in path:
            folders.setdefault(name_of(folder_of(path)), []).append(folder_of(path))
    return folders


def subpath_imports(tree: Tree, path: str, specifier: str) -> list[str]:
    """Where `imports` sends a specifier that starts with `#`, unless to another package."""
    for manifest in packages_above(tree, path)[:1]:
        patterns = manifest.layout.get("imports")
        targets = mapped(patterns, specifier) if isinstance(patterns, dict) else []
        if all(target.startswith("./") for target in targets):
            return from_package(manifest, targets)
    return []
