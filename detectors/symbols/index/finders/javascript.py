"""The modules of JavaScript and TypeScript: relative paths, aliases and workspace packages."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from detectors.files.paths import folder_of, join
from detectors.names import Import
from detectors.packages.records import Supply
from detectors.symbols.index.finder import Finder, Start, names_asked
from detectors.symbols.index.finders import javascript_packages as packages
from detectors.symbols.index.finders.javascript_bundlers import may_be_aliased
from detectors.symbols.index.finders.javascript_files import (
    CODE_ENDINGS,
    files_among,
    missing_module,
    without_ending,
)
from detectors.symbols.index.finders.tsconfig import nearest_settings, settings_for
from detectors.symbols.index.tree import Tree, ask_early, inside, tree_memo
from detectors.symbols.index.verdicts import Module, Origin, Resolved, Verdict, reached

_RUNTIME_PREFIXES = ("node:", "bun:", "cloudflare:")
_BUILT_IN = frozenset(
    """assert async_hooks buffer bun child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net os path
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib""".split()  # noqa: SIM905 - a list would take forty lines
)
_BUILT_IN_PARTS = ("", "promises", "strict", "posix", "win32", "web", "consumers", "types")
_PACKAGE_NAME = r"(?:@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*(?:/[^!]*)?"


def _is_built_in(specifier: str) -> bool:
    name, _, part = specifier.partition("/")
    return name.startswith(_RUNTIME_PREFIXES) or (name in _BUILT_IN and part in _BUILT_IN_PARTS)


def _origin(tree: Tree, path: str, imported: Import) -> Origin:
    specifier, folder = imported.module.partition("?")[0], folder_of(path)
    if specifier.startswith((".", "#")):
        return Origin.FIRST_PARTY
    if _is_built_in(specifier):
        return Origin.STANDARD
    ask_early(partial(settings_for, tree), [folder])
    ask_early(partial(packages.packages_above, tree), [path])
    is_aliased = may_be_aliased(tree, folder, specifier)
    package, targets = packages.split_package(specifier)[0], _aliased(tree, folder, specifier)
    is_own = any(each.name == package for each in packages.packages_above(tree, path))
    if is_own or any(_variants(tree, folder, targets)):
        return Origin.FIRST_PARTY
    if is_aliased or not re.fullmatch(_PACKAGE_NAME, specifier):
        return Origin.UNKNOWN
    return Origin.UNKNOWN if _can_only_be_a_file(tree, path, specifier) else Origin.THIRD_PARTY


def _locate(
    tree: Tree, path: str, imported: Import, members: Sequence[str]
) -> Iterator[Start | Verdict]:
    specifier, query, _ = imported.module.partition("?")
    # A loader hands over something other than the module's exports.
    names = [] if query else names_asked(imported, members)
    if "!" in specifier or _is_built_in(specifier):
        return
    targets, is_sure = _targets(tree, path, specifier)
    is_found = False
    for files in _variants(tree, folder_of(path), targets):
        is_found = True
        module = Module(files, specifier)
        # A compiler makes a component's exports, and a bundler those of an asset.
        is_code = all(file.endswith(CODE_ENDINGS) for file in files)
        yield Start(module, names) if is_code else Resolved(reached(module).trail)
    if is_found or not is_sure:
        return
    missing = missing_module(tree, specifier, targets)
    is_merged = missing and any(s.merges_folders for s in nearest_settings(tree, folder_of(path)))
    yield None if is_merged and specifier.startswith(".") else missing


def _targets(tree: Tree, path: str, specifier: str) -> tuple[list[str], bool]:
    """The paths that a specifier stands for, and whether one of them has to exist."""
    folder = folder_of(path)
    if specifier.partition("/")[0] in (".", ".."):
        target = inside(folder, specifier)
        if target is None:
            return [], False
        # `./card/` and `.` mean a folder, even where a `card.ts` stands beside it.
        index = [join(target, "index")]
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..") and files_among(tree, index)
        return index if is_folder else [target], True
    ask_early(partial(packages.packages_above, tree), [path])
    if specifier.startswith("#") and (targets := packages.subpath_imports(tree, path, specifier)):
        return targets, True
    targets, (package, subpath) = (
        _aliased(tree, folder, specifier),
        packages.split_package(specifier),
    )
    if any(_variants(tree, folder, targets)):
        # Node takes a declared package, where the compiler's settings would take a namesake file.
        return [] if _declared(tree, path).get(package) is Supply.REGISTRY else targets, False
    for manifest in packages.workspace_package(tree, path, package):
        entries = packages.entry_points(manifest, subpath)
        return entries if all(files_among(tree, [each]) for each in entries) else [], False
    return targets, _can_only_be_a_file(tree, path, specifier)


def _variants(tree: Tree, folder: str, targets: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The targets' files, and then, only if those do not serve, those of each module suffix."""
    if files := files_among(tree, targets):
        yield files
    settings = settings_for(tree, folder) if targets else []
    for suffix in dict.fromkeys(suffix for each in settings for suffix in each.suffixes if suffix):
        if files := files_among(tree, targets, suffix):
            yield files


def _aliased(tree: Tree, folder: str, specifier: str) -> list[str]:
    targets = (target for each in settings_for(tree, folder) for target in each.targets(specifier))
    return list(dict.fromkeys(targets))


@tree_memo
def _declared(tree: Tree, path: str) -> dict[str, Supply]:
    manifests = reversed(packages.packages_above(tree, path))
    return {each.name: each.supply for manifest in manifests for each in manifest.dependencies}


def _can_only_be_a_file(tree: Tree, path: str, specifier: str) -> bool:
    """Whether an alias surely applies. The compiler falls back on installed packages."""
    package, first = packages.split_package(specifier)[0], specifier.partition("/")[0]
    for settings in nearest_settings(tree, folder_of(path)):
        specific = {key: to for key, to in settings.paths.items() if not key.startswith("*")}
        is_folder = settings.base_url is not None and "/" in specifier and specifier[0] != "@"
        is_folder = is_folder and join(settings.base_url or "", package) in tree.folders
        if is_folder or packages.mapped(specific, specifier):
            declared = _declared(tree, path)
            is_installed = first == "@types" or package in declared or f"@types/{first}" in declared
            # A nested project has a bundler of its own, which this tsconfig need not describe.
            homes = (folder_of(each.path) for each in packages.packages_above(tree, path))
            return not (is_installed or any(len(home) > len(settings.folder) for home in homes))
    return False


def _address(tree: Tree, path: str) -> Start | None:
    stem = without_ending(path).removesuffix("/index")
    files = files_among(tree, [path]) or files_among(tree, [stem])
    return Start(Module(files, stem)) if files else None


FINDER = Finder(
    origin=_origin,
    locate=_locate,
    address=_address,
    not_in_wildcards=("default",),
    spellings=('/{}"', "/{}'", "/{}.", "/{}/index", '/{}/"', "/{}/'", 'm "{}"', "m '{}'"),
)
