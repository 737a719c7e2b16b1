"""What a tsconfig.json or jsconfig.json, with all that it extends, says about finding modules."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import folder_of, folders_above, join, name_of
from detectors.model import Unknown
from detectors.symbols.index.finders.javascript_packages import (
    folders_named,
    mapped,
    split_package,
    strings_in,
)
from detectors.symbols.index.tree import Tree, Unanswered, inside, together, tree_memo, value_of

_LONGEST_EXTENDS = 8


class TsConfig(NamedTuple):
    """One file, as written. As a fact, it is read in a killable worker."""

    extends: tuple[str, ...]
    options: Mapping[str, Any]


@fact(TsConfig, where=lambda _: True)
def tsconfigs(file: Facts) -> Iterator[TsConfig]:
    """Nothing for a malformed file."""
    from detectors.packages.readers import Malformed
    from detectors.packages.readers.documents import read_json

    try:
        document = read_json(file.text, comments=True).only("extends", "compilerOptions")
    except (Malformed, RecursionError):
        return
    options = document.get("compilerOptions")
    yield TsConfig(
        strings_in(document.get("extends")), options if isinstance(options, dict) else {}
    )


class Settings(NamedTuple):
    """Folders are from the repository's top."""

    #: The folder of the tsconfig itself.
    folder: str
    base_url: str | None
    paths: Mapping[str, Any]
    #: The folder that `paths` start from.
    paths_folder: str
    #: `moduleSuffixes`: what may stand between a module's name and its extension.
    suffixes: tuple[str, ...]
    #: `rootDirs` merges several folders into one, so a relative import may lie in any of them.
    merges_folders: bool

    def targets(self, specifier: str) -> list[str]:
        """Where `paths`, and then `baseUrl`, send a bare specifier."""
        targets = [
            inside(self.folder, target.removeprefix("${configDir}"))
            if target.startswith("${configDir}")
            else inside(self.paths_folder, target)
            for target in mapped(self.paths, specifier)
        ]
        if self.base_url is not None and not specifier.startswith("/"):
            targets.append(join(self.base_url, specifier))
        return [target for target in targets if target is not None]


@tree_memo
def settings_for(tree: Tree, folder: str) -> list[Settings]:
    """Every tsconfig that may govern a folder, nearest first. `include` is not consulted."""
    paths = [path for above in (folder, *folders_above(folder)) for path in _configs(tree, above)]
    return together(partial(_settings, tree), paths)


def nearest_settings(tree: Tree, folder: str) -> list[Settings]:
    found = settings_for(tree, folder)
    return [each for each in found if each.folder == found[0].folder]


@tree_memo
def _configs(tree: Tree, folder: str) -> list[str]:
    names = (name for name in tree.names_in(folder) if name.endswith(".json"))
    starts = ("tsconfig.", "tsconfig-", "jsconfig.", "jsconfig-")
    return [join(folder, name) for name in names if name.startswith(starts)]


def _settings(tree: Tree, path: str) -> Settings:
    options = _options(tree, path, 0)
    base_home, base = options.get("baseUrl", ("", None))
    paths_home, paths = options.get("paths", ("", None))
    base_url = inside(base_home, base) if isinstance(base, str) else None
    return Settings(
        folder=folder_of(path),
        base_url=base_url,
        paths=paths if isinstance(paths, dict) else {},
        paths_folder=paths_home if base_url is None else base_url,
        suffixes=strings_in(options.get("moduleSuffixes", ("", ()))[1]),
        merges_folders="rootDirs" in options,
    )


@tree_memo
def _options(tree: Tree, path: str, depth: int) -> dict[str, tuple[str, Any]]:
    """Each option in force, with the folder of the file that sets it."""
    configs = value_of(tree.repo.facts(tree.side, path, TsConfig))
    if not configs:
        raise Unanswered(Unknown(f"{path} is not valid JSON"))
    options: dict[str, tuple[str, Any]] = {}
    folder = folder_of(path)
    parents = (_extended(tree, folder, name) for name in configs[0].extends)
    for parent in filter(None, parents) if depth < _LONGEST_EXTENDS else ():
        options |= _options(tree, parent, depth + 1)
    return options | {name: (folder, value) for name, value in configs[0].options.items()}


def _extended(tree: Tree, folder: str, name: str) -> str | None:
    if name.startswith("."):
        stems = [inside(folder, name)]
    else:
        package, subpath = split_package(name)
        stems = [inside(home, subpath) for home in folders_named(tree).get(name_of(package), ())]
    candidates = (f"{stem}{end}" for stem in stems for end in ("", ".json", "/tsconfig.json"))
    return next((path for path in candidates if path in tree.files), None)
