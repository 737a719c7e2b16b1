"""Python's imports, followed through packages and wildcard imports."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from detectors.files.paths import folder_of, folders_above, join
from detectors.model import Side, Status
from detectors.needs import Search
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.outlines import Outline
from detectors.symbols.resolution import python_stdlib
from detectors.symbols.resolution.generated import may_appear
from detectors.symbols.resolution.python_roots import holders, is_only_ours, is_package, roots_of
from detectors.symbols.resolution.tree import (
    Tree,
    Unsettled,
    by_stem,
    inside,
    kept,
    name_of,
    tree_of,
)
from detectors.symbols.resolution.verdicts import Missing, Origin, Resolved, Verdict, after, among

#: With more namesakes than this, which one is meant is anybody's guess.
_MOST_ROOTS = 12
#: Files that share a module's name without being a source of it.
_INERT = (".md", ".rst", ".txt", ".json", ".yaml", ".yml", ".toml", ".sh", ".ipynb", ".html")
_NATIVE = (".c", ".cc", ".cpp", ".cu", ".rs", ".pyx", ".f90")


def origin(tree: Tree, path: str, imported: Import) -> Origin:
    top, *rest = imported.module.split(".")
    if not top:
        return Origin.FIRST_PARTY
    if python_stdlib.is_standard(top):
        return Origin.STANDARD
    sure, others = roots_of(tree, folder_of(path), top)
    inner = rest[0] if rest else imported.name or ""
    for root in sure + others:
        own = join(root, top)
        is_module = is_package(tree, own) or own not in tree.folders or f"{own}.py" in tree.files
        if f"{own}.py" != path and (is_module or inner in by_stem(tree, own)):
            return Origin.FIRST_PARTY if root in sure else Origin.UNKNOWN
    # A bare folder, such as `docker/`, gives way to an installed package of the same name.
    holds_modules = (n.endswith(".py") for root in sure for n in tree.names_in(join(root, top)))
    return Origin.UNKNOWN if any(holds_modules) else Origin.THIRD_PARTY


def resolve(tree: Tree, path: str, imported: Import, members: tuple[str, ...]) -> Verdict:
    if _is_third_party(tree, imported.module):
        return None
    named = (imported.name,) if imported.name and imported.name != EVERYTHING else ()
    verdict = _Walk(tree, path).follow(path, imported.module, (*named, *members))
    if not isinstance(verdict, Missing) or not verdict.within:
        return verdict
    if verdict.is_retired and not re.search(r"\bf[\"']|\) -> ", tree.texts([path])[0]):
        return None  # Nothing shows that the file is not Python 2.
    return verdict._replace(unless=_assignments_to(verdict))


@kept
def _is_third_party(tree: Tree, module: str) -> bool:
    """Whether nothing of its name is, or was, in the repository or the standard library."""
    top = module.partition(".")[0]
    if not top or python_stdlib.is_standard(top):
        return False
    return top not in holders(tree) and top not in _deleted_names(tree)


def _assignments_to(missing: Missing) -> Search:
    """Any file can give a module a new attribute."""
    module, name = missing.within.rpartition(".")[2], missing.name
    words = [f"{module}.{name} =", f'attr({module}, "{name}"', f"attr({module}, '{name}'"]
    if missing.within == "logging" and name.isupper():
        words.append("setattr(logging,")
    return Search(tuple(words), (".py",))


class _Walk:
    def __init__(self, tree: Tree, importer: str) -> None:
        self._tree = tree
        self._importer = importer
        self._visited: set[tuple[str, str]] = set()

    def follow(self, path: str, module: str, names: tuple[str, ...]) -> Verdict:
        """A module as one file spells it, then names within it."""
        tree, dotted = self._tree, module.lstrip(".")
        parts = dotted.split(".") if dotted else []
        if dots := module[: len(module) - len(dotted)]:
            start = inside(folder_of(path), "../" * (len(dots) - 1))
            return None if start is None else self._descend(start, dots, parts, names)
        top = parts[0]
        is_standard = python_stdlib.is_standard(top)
        standard = python_stdlib.resolve(tuple(parts), names) if is_standard else None
        if is_standard and not isinstance(standard, Missing):
            return standard
        sure, others = roots_of(tree, folder_of(path), top)
        roots = [root for root in sure + others if join(root, f"{top}.py") != path]
        # A folder with no `__init__.py` gives way to a package of its name, wherever that lies.
        roots.sort(key=lambda root: not (root in sure and is_package(tree, join(root, top))))
        if len(roots) > _MOST_ROOTS and roots[0] in sure:
            nearest = self._descend(join(roots[0], top), top, parts[1:], names)
            return nearest if isinstance(nearest, Resolved) else None
        verdicts = (self._descend(join(root, top), top, parts[1:], names) for root in roots)
        if is_standard:
            return among([standard, *verdicts])
        if not roots:
            return Missing(top) if _was_deleted(tree, path, top) else None
        if roots[0] not in sure:
            return None
        verdict = among(verdicts)
        if isinstance(verdict, Missing) and not is_only_ours(tree, path, roots[0], top):
            return None
        return verdict

    def _descend(
        self, stem: str, spelled: str, parts: Sequence[str], names: tuple[str, ...]
    ) -> Verdict:
        """From the module at a path without its extension, down through its submodules."""
        tree = self._tree
        for part in parts:
            inner, spelled = join(stem, part), _dotted(spelled, part)
            if not _exists(tree, inner):
                prefix = spelled.removesuffix(part)
                choices = [prefix + name for name in _submodules(tree, stem)]
                return Missing(spelled, "", choices) if _is_absent(tree, inner) else None
            stem = inner
        found = self._look_in(stem, spelled, names) if names else Resolved()
        return after(((source, "") for source in _sources(tree, stem)), found)

    def _look_in(self, stem: str, spelled: str, names: tuple[str, ...]) -> Verdict:
        tree, name = self._tree, names[0]
        inner = join(stem, name)
        is_submodule = _exists(tree, inner)
        if is_submodule and len(names) == 1:
            return self._descend(stem, spelled, [name], ())
        outlines = _outlines_at(tree, stem)
        for source, outline in outlines.items():
            if self._binds(source, outline, name, is_submodule):
                return Resolved(((source, name),))
        starred = list(self._through_wildcards(outlines, name))
        if is_submodule:
            # A wildcard may bring a function that hides the submodule of its name.
            is_clear = all(isinstance(verdict, Missing) for verdict in starred)
            return self._descend(stem, spelled, [name], names[1:]) if is_clear else None
        if name.startswith("__") or _is_compiled(tree, stem):
            return None
        choices = _offered_by(tree, stem)
        is_open = any(outline.open_scopes for outline in outlines.values())
        verdict = among([None if is_open else Missing(name, spelled, choices), *starred])
        if isinstance(verdict, Missing) and stem in tree.folders and not _is_absent(tree, inner):
            return None
        return verdict

    def _binds(self, source: str, outline: Outline, name: str, is_submodule: bool) -> bool:
        """Whether a file binds a name, other than by importing it from itself."""
        if name in outline.definitions:
            return True
        is_package_file = name_of(source).startswith("__init__.")
        own = (".", name_of(folder_of(source))) if is_package_file else ()
        asks_itself = is_submodule or source == self._importer
        return any(
            not (asks_itself and imported.name == name and imported.module in own)
            for imported in _bindings(self._tree, source).get(name, ())
        )

    def _through_wildcards(self, outlines: dict[str, Outline], name: str) -> Iterator[Verdict]:
        tree = self._tree
        for source in outlines:
            if (source, name) in self._visited:
                continue
            self._visited.add((source, name))
            modules = [imported.module for imported in _bindings(tree, source).get(EVERYTHING, ())]
            for verdict in tree.each(partial(self.follow, source, names=(name,)), modules):
                yield after([(source, name)], verdict)


def _was_deleted(tree: Tree, path: str, top: str) -> bool:
    """Whether the change takes away a top-level module, and nothing installed replaces it."""
    if tree.side is Side.BASE or top not in _deleted_names(tree):
        return False
    sure, _ = roots_of(tree_of(tree.repo, Side.BASE), folder_of(path), top)
    if not sure or not is_only_ours(tree, path, sure[0], top):
        return False
    return not may_appear(tree, join(sure[0], top), (".py", "/__init__.py"))


@kept
def _deleted_names(tree: Tree) -> set[str]:
    gone = (c.base_path for c in tree.repo.changes if c.status in (Status.DELETED, Status.RENAMED))
    return {part for path in gone if path.endswith(".py") for part in path[:-3].split("/")}


@kept
def _bindings(tree: Tree, source: str) -> dict[str, list[Import]]:
    bindings: dict[str, list[Import]] = {}
    for imported in tree.outline(source).imports:
        bindings.setdefault(imported.binding or EVERYTHING, []).append(imported)
    return bindings


@kept
def _offered_by(tree: Tree, stem: str) -> set[str]:
    outlines = _outlines_at(tree, stem)
    defined = (name for outline in outlines.values() for name in outline.definitions)
    imported = (name for source in outlines for name in _bindings(tree, source))
    return {*_submodules(tree, stem), *defined, *imported}


def _dotted(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


@kept
def _sources(tree: Tree, stem: str) -> list[str]:
    base = join(stem, "__init__") if is_package(tree, stem) else stem
    return [base + ending for ending in (".py", ".pyi") if base + ending in tree.files]


@kept
def _outlines_at(tree: Tree, stem: str) -> dict[str, Outline]:
    sources = _sources(tree, stem)
    return dict(zip(sources, tree.outlines(sources), strict=True))


def _namesakes(tree: Tree, stem: str) -> list[str]:
    names = by_stem(tree, folder_of(stem)).get(name_of(stem), [])
    return [name for name in names if not name.endswith(_INERT)]


@kept
def _exists(tree: Tree, stem: str) -> bool:
    return bool(_namesakes(tree, stem))


def _is_compiled(tree: Tree, stem: str) -> bool:
    """Whether a module has some source that is not Python, or nothing but a stub."""
    base = join(stem, "__init__") if is_package(tree, stem) else stem
    if f"{base}.py" in tree.files:
        return any(name.endswith((".pyx", ".so", ".pyd")) for name in _namesakes(tree, base))
    return base not in tree.folders or len(_namesakes(tree, base)) > 1


def _submodules(tree: Tree, folder: str) -> list[str]:
    names = tree.names_in(folder)
    return [n.removesuffix(".py") for n in names if n.endswith(".py") or "." not in n]


@kept
def _is_absent(tree: Tree, stem: str) -> bool:
    """Whether a submodule that has no file cannot come from anywhere else."""
    parent, name = folder_of(stem), name_of(stem)
    packages = [folder for folder in folders_above(stem) if is_package(tree, folder)]
    has_modules = any(each.endswith(".py") for each in tree.names_in(parent))
    if not (packages or has_modules or _sources(tree, parent)):
        return False  # A namespace of namespaces, which other distributions may share.
    if _is_compiled(tree, parent) or re.match(r"(?i)ui_|\w+_(?:ui|rc)$|(?:lex|parse)tab$", name):
        return False
    if re.search(r"^_|_(?:ext|cuda|cpp|native|C)$", name) and _has_native_code(tree):
        return False
    sources = [source for folder in {parent, *packages} for source in _sources(tree, folder)]
    with suppress(Unsettled):
        tree.outlines(sorted(sources))  # Asked for now, to share a round with the build files.
    if may_appear(tree, stem, (".py", "/__init__.py")):
        return False
    return not any(outline.redirects for outline in tree.outlines(sorted(sources)))


@kept
def _has_native_code(tree: Tree) -> bool:
    return any(path.endswith(_NATIVE) for path in tree.files)
