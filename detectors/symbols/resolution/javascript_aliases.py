"""Where a bare specifier may point inside the repository: tsconfig, `imports` and `exports`."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from detectors.facts.manifests import Manifest, Supply
from detectors.facts.tsconfig import TsConfig, strings_in
from detectors.files.paths import folder_of, folders_above, join
from detectors.model import Unknown
from detectors.symbols.resolution.tree import Tree, Unsettled, inside, kept, name_of, settled

_CONFIG_NAME = r"[tj]sconfig(?:[.-][\w.-]+)?\.json$"
_LONGEST_EXTENDS = 8
_BUNDLERS = (
    r"(?:\.?(?:electron\.)?(?:vite|vitest|webpack|rollup|rspack|jest|babel|craco|metro)(?:\b|rc))"
)


class Settings(NamedTuple):
    """A tsconfig with all that it extends. Folders are from the repository's top."""

    path: str
    base_url: str | None = None
    paths: Mapping[str, tuple[str, ...]] = {}
    paths_folder: str = ""
    merges_folders: bool = False


@kept
def settings_for(tree: Tree, folder: str) -> list[Settings]:
    """Every tsconfig that may govern a folder, nearest first. `include` is not consulted."""
    paths = [path for above in (folder, *folders_above(folder)) for path in _configs(tree, above)]
    return tree.each(partial(_settings, tree), paths)


@kept
def _configs(tree: Tree, folder: str) -> list[str]:
    names = (name for name in tree.names_in(folder) if "sconfig" in name)
    return [join(folder, name) for name in names if re.match(_CONFIG_NAME, name)]


@kept
def _settings(tree: Tree, path: str, depth: int = 0) -> Settings:
    configs = settled(tree.repo.facts(tree.side, path, TsConfig))
    if not configs:
        raise Unsettled(Unknown(f"{path} is not valid JSON"))
    config, folder, merged = configs[0], folder_of(path), Settings(path)
    parents = (_extended(tree, folder, name) for name in config.extends)
    for parent in filter(None, parents) if depth < _LONGEST_EXTENDS else ():
        inherited = _settings(tree, parent, depth + 1)._asdict()
        merged = merged._replace(
            **{k: v for k, v in inherited.items() if v not in (None, {}, False)}
        )
    if config.base_url is not None:
        merged = merged._replace(base_url=inside(folder, config.base_url))
    if config.paths is not None:
        merged = merged._replace(paths=config.paths, paths_folder=folder)
    return merged._replace(path=path, merges_folders=merged.merges_folders or config.merges_folders)


def _extended(tree: Tree, folder: str, name: str) -> str | None:
    if name.startswith("."):
        stems = [inside(folder, name)]
    else:
        package, subpath = split_package(name)
        stems = [inside(home, subpath) for home in _folders_named(tree).get(name_of(package), ())]
    candidates = (f"{stem}{end}" for stem in stems for end in ("", ".json", "/tsconfig.json"))
    return next((path for path in candidates if path in tree.files), None)


def split_package(specifier: str) -> tuple[str, str]:
    """A bare specifier's package, and the subpath as `exports` spells it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def aliased(settings: Settings, specifier: str) -> list[str]:
    """Where `paths` sends a specifier."""
    home = settings.paths_folder if settings.base_url is None else settings.base_url
    targets = (
        inside(folder_of(settings.path), target.removeprefix("${configDir}"))
        if target.startswith("${configDir}")
        else inside(home, target)
        for target in mapped(settings.paths, specifier)
    )
    return [target for target in targets if target is not None]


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


@kept
def packages_above(tree: Tree, path: str) -> list[Manifest]:
    return tree.manifests(tree.above(path, "package.json"))


def workspace_package(tree: Tree, path: str, name: str) -> Iterator[Manifest]:
    """The package of this repository that a file surely means by a name."""
    above = packages_above(tree, path)
    yield from (each for each in above[:1] if each.name == name and "exports" in each.layout)
    declared = (dependency for each in above for dependency in each.dependencies)
    for dependency in declared:
        if dependency.name == name and dependency.supply is Supply.LOCAL:
            named = _folders_named(tree).get(name_of(name), [])
            paths = (join(f, "package.json") for f in (dependency.folder, *named) if f is not None)
            found = tree.manifests(each for each in paths if each in tree.files)
            yield from (each for each in found if each.name == name)
            return


@kept
def _folders_named(tree: Tree) -> Mapping[str, list[str]]:
    """The folders that hold a package.json, by their own name."""
    folders: dict[str, list[str]] = {}
    for path in tree.files:
        if path.endswith("/package.json") and "node_modules/" not in path:
            folders.setdefault(name_of(folder_of(path)), []).append(folder_of(path))
    return folders


@kept
def bundler_settings(tree: Tree, folder: str) -> str:
    """The text of the bundlers' settings above a folder that define aliases."""
    paths = [
        join(above, name)
        for above in (folder, *folders_above(folder))
        for name in tree.names_in(above)
        if ("config" in name or "rc" in name) and re.match(_BUNDLERS, name)
    ]
    texts = tree.texts(path for path in paths if path in tree.files)
    return "\n".join(
        text for text in texts if re.search("(?i)alias|moduleNameMapper|module-resolver", text)
    )
