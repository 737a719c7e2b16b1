"""Rust's paths, followed through the module tree and glob imports."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from detectors.files.paths import folder_of, join
from detectors.needs import Search
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.outlines import dotted
from detectors.symbols.resolution import rust_crates as crates
from detectors.symbols.resolution.generated import may_appear
from detectors.symbols.resolution.rust_crates import Place
from detectors.symbols.resolution.tree import Tree, Unsettled, kept
from detectors.symbols.resolution.verdicts import Missing, Origin, Resolved, Verdict, after, among

#: With the primitive types, and the namespaces of attributes that tools and rstest read.
_STANDARD = (
    r"(?:std|core|alloc|proc_macro|test|[iu]\d+|[iu]size|f\d+|str|char|bool"
    r"|clippy|rustfmt|diagnostic|miri|rust_analyzer|case)$"
)
_OWN = ("crate", "self", "super")
#: Imports are followed from one to the next for no more than this many steps.
_LONGEST_CHAIN = 200


class _Module(NamedTuple):
    place: Place
    file: str
    #: The inline modules, or the enum, within the file.
    scope: tuple[str, ...] = ()


def origin(tree: Tree, path: str, imported: Import) -> Origin:
    first = imported.module.lstrip(":").partition(":")[0]
    if re.match(_STANDARD, first):
        return Origin.STANDARD
    outline = tree.outline(path)
    scopes = {dotted(*imported.scope[:depth]) for depth in range(len(imported.scope) + 1)}
    is_defined = any(dotted(scope, first) in outline.definitions for scope in scopes)
    if first in _OWN or is_defined or not first[:1].islower():
        return Origin.FIRST_PARTY
    manifest = crates.manifest_of(tree, path)
    if manifest is None or crates.library_name(manifest) == first:
        return Origin.FIRST_PARTY if manifest else Origin.UNKNOWN
    if _may_be_in_scope(tree, path, imported, first):
        return Origin.UNKNOWN
    # A glob may bring a module of this crate, and the 2015 edition starts each path at the root.
    return Origin.UNKNOWN if first in _stems(tree, folder_of(manifest.path)) else Origin.THIRD_PARTY


def _may_be_in_scope(tree: Tree, path: str, imported: Import, name: str) -> bool:
    """Whether the file brings in the name that a path starts with, as `use std::fs` does."""
    bindings = _bindings(tree, path)
    scopes = [imported.scope[:depth] for depth in range(len(imported.scope) + 1)]
    bound = (each for scope in scopes for each in bindings.get((scope, name), ()))
    if any(each.module.partition(":")[0] != name for each in bound):
        return True
    if name in _named_apart(tree, path):
        return True
    # An inline module's `use super::*` brings only what has been looked at.
    globs = (each for scope in scopes for each in bindings.get((scope, EVERYTHING), ()))
    is_in_code = imported.span == imported.statement
    return is_in_code and any(not (each.scope and each.module == "super") for each in globs)


@kept
def _named_apart(tree: Tree, path: str) -> set[str]:
    """Names that a function's own `mod` or `use`, or a macro such as `table!`, may bring."""
    found = re.findall(r"\b(?:mod|as) (\w+)|::(\w+);|! ?\{\s*+(\w+) ?\(", tree.texts([path])[0])
    return set(map("".join, found))


@kept
def _stems(tree: Tree, home: str) -> set[str]:
    """The names of a package's source files and folders."""
    names: set[str] = set()
    folders = [home]
    for folder in folders:
        for name in tree.names_in(folder):
            inner = join(folder, name)
            if inner in tree.folders and join(inner, "Cargo.toml") not in tree.files:
                folders.append(inner)
            if name.endswith(".rs") and not re.search(r"(?:tests|examples|benches|bin)$", folder):
                names.add(folder.rpartition("/")[2] if name == "mod.rs" else name[:-3])
    return names


def resolve(tree: Tree, path: str, imported: Import, members: tuple[str, ...]) -> Verdict:
    segments = [*_segments(imported), *members]
    # Attribute macros make up names with two underscores, as Tauri's `__cmd__open`.
    if re.match(_STANDARD, segments[0]) or segments[-1].startswith("__"):
        return None
    places = crates.places_of(tree, path)
    _foresee(tree, places, segments)
    declared = [place for place in places if _file_of(tree, place) == path]
    declared = [place for place in declared if place.names] or declared
    if not declared and any(_is_uncertain(tree, place) for place in places):
        return None
    # Of a file that no `mod` declares, nobody knows where it would stand.
    if not declared and segments[0] != "crate":
        return None
    starts = [
        _Module(Place(place.root, (*place.names, *imported.scope)), path, imported.scope)
        for place in declared or places
    ]
    in_expression = bool(members)
    return among(
        tree.each(lambda m: _Walk(tree, imported, in_expression).follow(m, segments), starts)
    )


def _segments(imported: Import) -> list[str]:
    named = [imported.name] if imported.name and imported.name != EVERYTHING else []
    return [*imported.module.split("::"), *named]


def _foresee(tree: Tree, places: Sequence[Place], segments: Sequence[str]) -> None:
    """Ask at once for the files that the walk will reach if they lie where they usually do."""
    for place in places:
        names = [] if segments[0] == "crate" else list(place.names)
        for segment in segments:
            names = names[:-1] if segment == "super" else names
            names += [] if segment in _OWN else [segment]
        for route in (place.names, tuple(names) if segments[0] in _OWN else ()):
            with suppress(Unsettled):
                _read_route(tree, place.root, route)


@kept
def _read_route(tree: Tree, root: str, names: tuple[str, ...]) -> None:
    stems = (join(folder_of(root), "/".join(names[: n + 1])) for n in range(len(names)))
    files = (stem + ending for stem in stems for ending in (".rs", "/mod.rs"))
    tree.outlines([root, *(file for file in files if file in tree.files)])


@kept
def _module_at(tree: Tree, place: Place) -> _Module | None:
    if not place.names:
        return _Module(place, place.root)
    parent, name = _module_at(tree, Place(place.root, place.names[:-1])), place.names[-1]
    if parent is None:
        return None
    outline = tree.outline(parent.file)
    definition = outline.definitions.get(dotted(*parent.scope, name))
    if definition is None or definition.kind not in ("module", "inline", "enum"):
        return None
    if definition.kind != "module":
        return _Module(place, parent.file, (*parent.scope, name))
    files = [
        stem for end in (".rs", "/mod.rs") if (stem := _stem(parent, name) + end) in tree.files
    ]
    return _Module(place, files[0]) if files and not outline.redirects else None


def _stem(parent: _Module, name: str) -> str:
    folder = crates.children_folder(parent.file, parent.file == parent.place.root)
    return join(folder, "/".join((*parent.scope, name)))


def _file_of(tree: Tree, place: Place) -> str | None:
    module = _module_at(tree, place)
    return module.file if module else None


def _is_uncertain(tree: Tree, place: Place) -> bool:
    """Whether a macro or a `#[path]` may put an undeclared file somewhere else."""
    files = (_file_of(tree, Place(place.root, place.names[:n])) for n in range(len(place.names)))
    return any(each.open_scopes or each.redirects for each in tree.outlines(filter(None, files)))


@kept
def _bindings(tree: Tree, file: str) -> dict[tuple[tuple[str, ...], str | None], list[Import]]:
    """A file's imports by their scope and the name that they bind."""
    bindings: dict[tuple[tuple[str, ...], str | None], list[Import]] = {}
    for imported in tree.outline(file).imports:
        bindings.setdefault((imported.scope, imported.binding or imported.name), []).append(
            imported
        )
    return bindings


class _Walk:
    def __init__(self, tree: Tree, asking: Import, in_expression: bool) -> None:
        self._tree = tree
        self._asking = asking
        self._in_expression = in_expression
        self._visited: set[tuple[_Module, str]] = set()

    def follow(self, start: _Module, segments: Sequence[str]) -> Verdict:
        """A path as it is written in a module."""
        first, *rest = segments
        if first == "crate":
            return self._descend(_Module(Place(start.place.root), start.place.root), first, rest)
        if first in _OWN:
            return self._descend(start, "", segments)
        outline = self._tree.outline(start.file)
        if not first:  # A leading `::` names a crate.
            first, *rest = rest or [""]
        elif self._bound(start, first) or dotted(*start.scope, first) in outline.definitions:
            # A function or a macro may share its name with a crate.
            return self._descend(start, "", segments) if rest else None
        crate = crates.crate_named(self._tree, start.file, first)
        return self._descend(_Module(crate, crate.root), first, rest) if crate else None

    def _descend(self, module: _Module | None, spelled: str, names: Sequence[str]) -> Verdict:
        if module is None or not names:
            return Resolved(((module.file, ""),), "module") if module else None
        tree, name, rest = self._tree, names[0], names[1:]
        further = f"{spelled}::{name}" if spelled else name
        if name in _OWN:
            above = Place(module.place.root, module.place.names[:-1])
            return self._descend(
                module if name == "self" else _module_at(tree, above), further, rest
            )
        key = dotted(*module.scope, name)
        definition = tree.outline(module.file).definitions.get(key)
        if definition is None:
            return self._through_imports(module, spelled, names)
        is_scope = definition.kind in ("module", "inline")
        is_scope |= definition.kind == "enum" and bool(rest) and not self._in_expression
        if not is_scope:
            return Resolved(((module.file, key),), None if rest else definition.kind)
        inner = _module_at(tree, Place(module.place.root, (*module.place.names, name)))
        if inner is None and not tree.outline(module.file).redirects:
            is_made = may_appear(tree, _stem(module, name), (".rs", "/mod.rs"))
            return None if is_made else Missing(further.removeprefix("self::"))
        return after([(module.file, key)], self._descend(inner, further, rest))

    def _bound(self, module: _Module, name: str) -> list[Import]:
        """The imports of a name into a module. The one being checked cannot vouch for itself."""
        imports = _bindings(self._tree, module.file).get((module.scope, name), ())
        return [each for each in imports if each != self._asking]

    def _through_imports(self, module: _Module, spelled: str, names: Sequence[str]) -> Verdict:
        name, scope = names[0], dotted(*module.scope)
        outline = self._tree.outline(module.file)
        is_new = (module, name) not in self._visited
        self._visited.add((module, name))
        if len(self._visited) > _LONGEST_CHAIN:
            return None
        step = [(module.file, dotted(scope, name))]
        if bound := self._bound(module, name):
            if len(names) == 1 or len(bound) > 1 or not is_new:
                return Resolved(tuple(step))
            return after(step, self.follow(module, [*_segments(bound[0]), *names[1:]]))
        globs = self._bound(module, EVERYTHING)
        paths = ([*_segments(each), *names] for each in globs if is_new)
        starred = self._tree.each(partial(self.follow, module), paths)
        if scope in outline.open_scopes:
            return after(step, among([None, *starred]))
        inner = (key.rpartition(".") for key in outline.definitions)
        choices = [last for above, _, last in inner if above == scope]
        # `#[macro_export]` puts a macro at the root, wherever it is defined.
        may_be_macro = not module.place.names and len(names) == 1 and name.islower()
        unless = Search((f"macro_rules! {name}",), (".rs",)) if may_be_macro else None
        missing = Missing(name, spelled or "self", choices, unless=unless)
        return after(step, among([missing, *starred]))
