"""The imports of JavaScript and TypeScript, followed through aliases and `export *`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from detectors.facts.manifests import Supply
from detectors.files.paths import folder_of, join
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.resolution import javascript_aliases as aliases
from detectors.symbols.resolution.generated import may_appear
from detectors.symbols.resolution.tree import Tree, Unsettled, by_stem, inside, kept, name_of
from detectors.symbols.resolution.verdicts import Missing, Origin, Resolved, Verdict, after, among

_BUILT_IN = (
    r"(?:(?:node|bun|cloudflare):.*|bun|(?:assert|async_hooks|buffer|child_process|cluster|console"
    r"|constants|crypto|dgram|diagnostics_channel|dns|domain|events|fs|http|http2|https|inspector"
    r"|module|net|os|path|perf_hooks|process|punycode|querystring|readline|repl|stream|sys|timers"
    r"|string_decoder|tls|trace_events|tty|url|util|v8|vm|wasi|worker_threads|zlib)"
    r"(?:/(?:promises|strict|posix|win32|web|consumers|types))?)$"
)
_PACKAGE_NAME = r"(?:@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*(?:/[^!]*)?$"
CODE_ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
#: What may stand between a module's name and its extension, for one platform or another.
_VARIANT = r"(?:\.(?:d|ios|android|native|web|windows|macos|browser|node|server|client|dev|prod))?"
#: Files that share a module's name and are never what an import without an extension means.
_INERT = (".md", ".css", ".scss", ".less", ".html", ".snap", ".png", ".svg", ".txt")
_PLACEHOLDER = r"\.(?:example|sample|template|tmpl|tpl|dist|default|in)\b"


def origin(tree: Tree, path: str, imported: Import) -> Origin:
    specifier = imported.module.partition("?")[0]
    if specifier.startswith((".", "#")):
        return Origin.FIRST_PARTY
    if re.match(_BUILT_IN, specifier):
        return Origin.STANDARD
    package = aliases.split_package(specifier)[0]
    with suppress(Unsettled):  # Asked for now, to share a round with the bundlers' settings.
        aliases.settings_for(tree, folder_of(path))
    bundlers = aliases.bundler_settings(tree, folder_of(path))
    targets = _configured_targets(tree, path, specifier)
    is_own = any(each.name == package for each in aliases.packages_above(tree, path))
    if is_own or any(files_at(tree, target) for target in targets):
        return Origin.FIRST_PARTY
    if not re.match(_PACKAGE_NAME, specifier) or _is_surely_aliased(tree, path, specifier):
        return Origin.UNKNOWN
    keys = "|".join(map(re.escape, (package, package.partition("/")[0])))
    is_key = package.partition("/")[0] in bundlers and re.search(
        rf"(?:[\s{{,\"'^](?:{keys})[\"']?\s*:|(?:find:\s*|\^)[\"']?(?:{keys})\b)", bundlers
    )
    # Babel's resolver can also make a root of any folder.
    is_rooted = "module-resolver" in bundlers and package in _module_names(tree)
    return Origin.UNKNOWN if is_key or is_rooted else Origin.THIRD_PARTY


@kept
def _module_names(tree: Tree) -> set[str]:
    return {name.partition(".")[0] for names in tree.folders.values() for name in names}


def resolve(tree: Tree, path: str, imported: Import, members: tuple[str, ...]) -> Verdict:
    name = imported.name or (members[0] if members else None)
    # These loaders hand over something other than the module's exports.
    is_whole = name == EVERYTHING or "?" in imported.module
    return _Walk(tree).follow(path, imported.module, None if is_whole else name)


class _Walk:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._visited: set[str] = set()

    def follow(self, path: str, specifier: str, name: str | None) -> Verdict:
        located = _locate(self._tree, path, specifier.partition("?")[0])
        if not isinstance(located, list):
            return located
        steps = [(file, "") for file in located]
        if name is None:
            return Resolved(tuple(steps))
        verdicts = self._tree.each(partial(self._look_in, specifier, name), located)
        return after(steps, among(verdicts))

    def _look_in(self, specifier: str, name: str, file: str) -> Verdict:
        if not file.endswith(CODE_ENDINGS):
            return None
        outline = self._tree.outline(file)
        offered, starred = _exports_of(self._tree, file)
        if name in offered:
            return Resolved(((file, name),))
        verdicts: list[Verdict] = [
            None if outline.open_scopes else Missing(name, specifier, offered)
        ]
        if file not in self._visited and name != "default":
            self._visited.add(file)
            verdicts += self._tree.each(partial(self.follow, file, name=name), starred)
        return after([(file, name)], among(verdicts))


@kept
def _exports_of(tree: Tree, file: str) -> tuple[set[str], list[str]]:
    """The names that a file exports, and the modules whose names it exports too."""
    outline = tree.outline(file)
    names = {*outline.definitions, *(each.exported_as or "" for each in outline.imports)}
    return names, [each.module for each in outline.imports if each.exported_as == EVERYTHING]


@kept
def _locate(tree: Tree, path: str, specifier: str) -> list[str] | Missing | None:
    """The files that a specifier may mean."""
    if "!" in specifier or re.match(_BUILT_IN, specifier):
        return None
    if re.match(r"\.\.?(?:/|$)", specifier):
        target = inside(folder_of(path), specifier)
        if target is None:
            return None
        # `./card/` and `.` mean a folder, even where a `card.ts` stands beside it.
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..") and target in tree.folders
        if files := (is_folder and _index_of(tree, target)) or files_at(tree, target):
            return files
        # A script that spells a path from a workspace's top is copied there before it runs.
        if re.match(r"\./(?:apps|packages)/", specifier) and folder_of(target) not in tree.folders:
            return None
        missing = _missing(tree, specifier, [target])
        is_merged = missing and any(s.merges_folders for s in _nearest_settings(tree, path))
        return None if is_merged else missing
    if specifier.startswith("#") and (targets := _subpath_imports(tree, path, specifier)):
        return _files_among(tree, targets) or _missing(tree, specifier, targets)
    targets = _configured_targets(tree, path, specifier)
    package, subpath = aliases.split_package(specifier)
    if files := _files_among(tree, targets):
        return None if _is_installed(tree, path, package) else files
    for manifest in aliases.workspace_package(tree, path, package):
        entries = aliases.entry_points(manifest, subpath)
        return _files_among(tree, entries) if all(files_at(tree, e) for e in entries) else None
    return _missing(tree, specifier, targets) if _is_surely_aliased(tree, path, specifier) else None


def _is_installed(tree: Tree, path: str, package: str) -> bool:
    """Node takes a declared package, where the compiler's settings would take a namesake file."""
    declared = (d for each in aliases.packages_above(tree, path) for d in each.dependencies)
    return any(each.name == package and each.supply is Supply.REGISTRY for each in declared)


def _subpath_imports(tree: Tree, path: str, specifier: str) -> list[str]:
    for manifest in aliases.packages_above(tree, path)[:1]:
        patterns = manifest.layout.get("imports")
        targets = aliases.mapped(patterns, specifier) if isinstance(patterns, dict) else []
        if all(target.startswith("./") for target in targets):
            return aliases.from_package(manifest, targets)
    return []


def _configured_targets(tree: Tree, path: str, specifier: str) -> list[str]:
    targets = []
    for settings in aliases.settings_for(tree, folder_of(path)):
        targets += aliases.aliased(settings, specifier)
        if settings.base_url is not None and not specifier.startswith("/"):
            targets.append(join(settings.base_url, specifier))
    return list(dict.fromkeys(targets))


def _nearest_settings(tree: Tree, path: str) -> list[aliases.Settings]:
    found = aliases.settings_for(tree, folder_of(path))
    return [each for each in found if folder_of(each.path) == folder_of(found[0].path)]


def _is_surely_aliased(tree: Tree, path: str, specifier: str) -> bool:
    """Whether a specifier can only mean a file. The compiler falls back on installed packages."""
    package = aliases.split_package(specifier)[0]
    for settings in _nearest_settings(tree, path):
        specific = {key: to for key, to in settings.paths.items() if not key.startswith("*")}
        is_folder = settings.base_url is not None and "/" in specifier and specifier[0] != "@"
        is_folder = is_folder and join(settings.base_url or "", package) in tree.folders
        if is_folder or aliases.mapped(specific, specifier):
            manifests = aliases.packages_above(tree, path)
            declared = {each.name for manifest in manifests for each in manifest.dependencies}
            scope = specifier.partition("/")[0]
            is_installed = package in declared or (
                scope == "@types" or f"@types/{scope}" in declared
            )
            # A nested project has a bundler of its own, which this tsconfig need not describe.
            is_nested = any(
                len(folder_of(m.path)) > len(folder_of(settings.path)) for m in manifests
            )
            return not (is_installed or is_nested)
    return False


def _files_among(tree: Tree, targets: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(file for target in targets for file in files_at(tree, target)))


@kept
def files_at(tree: Tree, target: str) -> list[str]:
    """The files that a path may mean, with its extension left out or swapped."""
    files = _completions(tree, target)
    if target in tree.folders and not any(file.endswith(CODE_ENDINGS) for file in files):
        files += _index_of(tree, target)
    return files


def _index_of(tree: Tree, folder: str) -> list[str]:
    manifest = join(folder, "package.json")
    return _completions(tree, join(folder, "index")) + [manifest] * (manifest in tree.files)


def _completions(tree: Tree, target: str) -> list[str]:
    folder, name = folder_of(target), name_of(target)
    stem = name.rpartition(".")[0] if name.endswith(CODE_ENDINGS) else name
    names = [
        each
        for each in by_stem(tree, folder).get(name.partition(".")[0], ())
        if each == name
        or any(each.startswith(start) and _is_ending(each[len(start) :]) for start in (stem, name))
    ]
    paths = [path for each in names if (path := join(folder, each)) in tree.files]
    return [path for path in paths if path.endswith(CODE_ENDINGS)] or paths


def _is_ending(rest: str) -> bool:
    return re.fullmatch(rf"{_VARIANT}\.\w+", rest) is not None and not rest.endswith(_INERT)


def _missing(tree: Tree, specifier: str, targets: Sequence[str]) -> Missing | None:
    if not targets or any(tree.each(partial(_may_be_made, tree), targets)):
        return None
    folder, prefix = folder_of(targets[0]), specifier.removesuffix(name_of(targets[0]))
    names = tree.names_in(folder) if prefix != specifier else []
    names = [name for name in names if not re.search(r"\.(?:test|spec)\.", name)]
    stems = (name.rpartition(".")[0] if name.endswith(CODE_ENDINGS) else name for name in names)
    ending = next((each for each in CODE_ENDINGS if specifier.endswith(each)), "")
    return Missing(specifier, "", [prefix + stem + ending for stem in stems])


def _may_be_made(tree: Tree, target: str) -> bool:
    name = name_of(target)
    if not name or re.search(r"/[$+_]types|\.(?:node|wasm)$|package\.json$|#", f"/{target}"):
        return True
    # It may be compiled from another language, or copied from a placeholder.
    is_code = name.endswith(CODE_ENDINGS) or "." not in name
    for other in by_stem(tree, folder_of(target)).get(name.partition(".")[0], ()):
        is_source = (
            not other.endswith((*CODE_ENDINGS, *(_INERT if is_code else ()))) and "." in other
        )
        if is_source or re.search(_PLACEHOLDER, other):
            return True
    stem = target.rpartition(".")[0] if name.endswith(CODE_ENDINGS) else target
    endings: tuple[str, ...] = (*CODE_ENDINGS, ".d.ts", "/index.ts", "/index.js", ".json", "")
    if not is_code:
        endings = ("", *endings)
    return may_appear(tree, stem, endings)
