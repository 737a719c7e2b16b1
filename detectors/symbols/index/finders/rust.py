"""Rust's modules: the tree that `mod` declarations span from each crate's root."""

from collections.abc import Iterator, Sequence

from detectors.files.paths import folder_of, join
from detectors.names import Import, Kind, dotted
from detectors.needs import Search
from detectors.symbols.index.finder import Finder, Start, names_asked
from detectors.symbols.index.finders import rust_crates as crates
from detectors.symbols.index.finders.rust_crates import Place
from detectors.symbols.index.finders.rust_origins import is_standard, origin
from detectors.symbols.index.generated import may_appear
from detectors.symbols.index.scopes import modules_in, scope_in
from detectors.symbols.index.tree import Tree, ask_early, together, tree_memo
from detectors.symbols.index.verdicts import Missing, Module, Resolved, Verdict, after, reached

_FILE_ENDINGS = (".rs", "/mod.rs")


def _locate(
    tree: Tree, path: str, imported: Import, members: Sequence[str]
) -> Iterator[Start | Verdict]:
    segments = [*imported.module.split("::"), *names_asked(imported, members)]
    # Attribute macros make up names with two underscores, as Tauri's `__cmd__open`.
    if is_standard(segments[0]) or segments[-1].startswith("__"):
        return
    for place in _places_of(tree, path, segments):
        here = Place(place.root, (*place.names, *imported.scope))
        module, names = _first_module(tree, path, imported, here, segments)
        # In code, a name after an enum may be a method of any `impl`. In a `use`, it is a variant.
        yield Start(module, names, enters_types=not members) if module else None


def _places_of(tree: Tree, path: str, segments: Sequence[str]) -> list[Place]:
    """Where a file stands in each crate that declares it."""
    places = crates.places_of(tree, path)
    routes = [*places, *(_led_to(place, segments)[0] for place in places)]
    ask_early(tree.summary, (file for route in routes for file in _usual_files(tree, route)))
    declared = [place for place in places if _file_of(tree, place) == path]
    if declared:
        return [place for place in declared if place.names] or declared
    # Of a file that no `mod` declares, only the crate is known, unless a macro may declare it.
    is_known = segments[0] == "crate" and not any(_may_be_placed(tree, each) for each in places)
    return places if is_known else []


def _led_to(place: Place, segments: Sequence[str]) -> tuple[Place, int]:
    """Where a path would lead if all its names were modules, and how many of them are keywords."""
    names, keywords = list(place.names), 0
    for segment in segments:
        if segment not in ("crate", "self", "super"):
            break
        names = [] if segment == "crate" else names[:-1] if segment == "super" else names
        keywords += 1
    return Place(place.root, (*names, *segments[keywords:])), keywords


def _usual_files(tree: Tree, place: Place) -> list[str]:
    """The files on the way to a module, if they lie where they usually do."""
    folder, names = folder_of(place.root), place.names
    stems = (join(folder, "/".join(names[: n + 1])) for n in range(len(names)))
    files = (stem + ending for stem in stems for ending in _FILE_ENDINGS)
    return [place.root, *(file for file in files if file in tree.files)]


def _first_module(
    tree: Tree, path: str, imported: Import, here: Place, segments: Sequence[str]
) -> tuple[Module | None, Sequence[str]]:
    """The module that a path starts from, and the names that follow."""
    if keywords := _led_to(here, segments)[1]:
        module = _module_at(tree, _led_to(here, segments[:keywords])[0])
        spelled = "::".join(segments[:keywords])
        return module and module._replace(spelled=spelled), segments[keywords:]
    first, *rest = segments
    binding = scope_in(tree, path, dotted(*imported.scope)).names.get(first)
    if binding and (binding.definitions or any(each != imported for each in binding.imports)):
        # A function or a macro may share its name with a crate.
        return _module_at(tree, here) if rest else None, segments
    if not first and rest:  # A leading `::` names a crate.
        first, *rest = rest
    crate = crates.crate_named(tree, path, first)
    return crate and _root_module(crate.root)._replace(spelled=first), rest


def _root_module(root: str) -> Module:
    return Module((root,), folder=folder_of(root))


@tree_memo
def _module_at(tree: Tree, place: Place) -> Module | None:
    if not place.names:
        return _root_module(place.root)
    parent = _module_at(tree, Place(place.root, place.names[:-1]))
    inner = parent and _declared_in(tree, parent, place.names[-1])
    return inner._replace(spelled="") if inner and inner.files else None


def _declared_in(tree: Tree, parent: Module, name: str) -> Module | None:
    """A module that another declares. It has no files where the one that it needs is absent."""
    (file,) = parent.files
    declarations = modules_in(scope_in(tree, file, parent.scope).names.get(name))
    is_inline = {each.fingerprint is not None for each in declarations}
    folder, spelled = join(parent.folder, name), "::".join(filter(None, (parent.spelled, name)))
    if is_inline == {True} and len(declarations) == 1:
        return Module((file,), spelled, dotted(parent.scope, name), folder)
    if is_inline != {False} or tree.summary(file).redirects:
        return None  # There is none, or a `#[cfg]` or a `#[path]` decides which it is.
    files = tuple(folder + ending for ending in _FILE_ENDINGS if folder + ending in tree.files)
    return Module(files[:1], spelled, "", folder)


def _submodule(tree: Tree, parent: Module, name: str) -> Verdict:
    inner = _declared_in(tree, parent, name)
    if inner is None:
        return None
    step = (parent.files[0], dotted(parent.scope, name))
    if inner.files:
        return after([step], reached(inner))
    is_made = may_appear(tree, inner.folder, _FILE_ENDINGS)
    return Resolved((step,)) if is_made else Missing(inner.spelled.removeprefix("self::"))


def _file_of(tree: Tree, place: Place) -> str | None:
    module = _module_at(tree, place)
    return module.files[0] if module else None


def _may_be_placed(tree: Tree, place: Place) -> bool:
    """Whether a macro or a `#[path]` may put an undeclared file somewhere else."""
    files = (_file_of(tree, Place(place.root, place.names[:n])) for n in range(len(place.names)))
    summaries = together(tree.summary, filter(None, files))
    return any(each.open_scopes or each.redirects for each in summaries)


def _address(tree: Tree, path: str) -> Start | None:
    """Only a library's modules have one."""
    manifest = crates.manifest_of(tree, path)
    root = manifest and crates.library_root(tree, manifest)
    place = next((each for each in crates.places_of(tree, path) if each.root == root), None)
    return place and Start(_root_module(place.root), place.names)


def _confirm(tree: Tree, module: Module, missing: Missing) -> Missing | None:
    """`#[macro_export]` puts a macro at the crate's root, wherever it is defined."""
    may_be_macro = missing.name.islower() and module.folder == folder_of(module.files[0])
    unless = Search((f"macro_rules! {missing.name}",), (".rs",)) if may_be_macro else None
    return missing._replace(within=missing.within or "self", unless=unless)


FINDER = Finder(
    origin=origin,
    locate=_locate,
    address=_address,
    submodule=_submodule,
    confirm=_confirm,
    enters=(Kind.ENUM, Kind.MODULE),
    separator="::",
    spellings=("{}::", "::{}", "mod {};"),
)
