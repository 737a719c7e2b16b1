"""Python's modules: files and packages below the roots that a file can see."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from detectors.files.paths import folder_of, join, name_of
from detectors.model import Side, Status
from detectors.names import Import
from detectors.needs import Search
from detectors.symbols.index.finder import Finder, Start, names_asked
from detectors.symbols.index.finders import python_stdlib
from detectors.symbols.index.finders.python_roots import (
    is_only_ours,
    is_package,
    packages_above,
    python_files_in,
    roots_of,
)
from detectors.symbols.index.finders.python_siblings import spelling_in_package
from detectors.symbols.index.generated import may_appear
from detectors.symbols.index.scopes import names_in
from detectors.symbols.index.tree import (
    Tree,
    ask_early,
    by_stem,
    inside,
    together,
    tree_memo,
    tree_of,
)
from detectors.symbols.index.verdicts import Missing, Module, Origin, Verdict, reached

#: With more namesakes than this, which one is meant is anybody's guess.
_MOST_ROOTS = 12
#: Files that share a module's name without being a source of it.
_INERT = (
    *(".md", ".rst", ".txt", ".json", ".yaml", ".yml", ".toml", ".sh", ".ipynb", ".html"),
    *(".bak", ".old", ".orig"),
)
_NATIVE_SOURCES = (".c", ".cc", ".cpp", ".cu", ".rs", ".pyx", ".f90")
_NATIVE_MODULES = ("_*", "*_ext", "*_cuda", "*_cpp", "*_native", "*_c")
#: What Qt's compilers and PLY write.
_WRITTEN_BY_TOOLS = ("ui_*", "*_ui", "*_rc", "lextab", "parsetab")
_SIGNS_OF_PYTHON_3 = (' f"', " f'", '(f"', "(f'", ") -> ")
_ENDINGS = (".py", "/__init__.py")


def _origin(tree: Tree, path: str, imported: Import) -> Origin:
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
    holds_modules = any(python_files_in(tree, join(root, top)) for root in sure)
    return Origin.UNKNOWN if holds_modules else Origin.THIRD_PARTY


def _locate(
    tree: Tree, path: str, imported: Import, members: Sequence[str]
) -> Iterator[Start | Verdict]:
    names, absolute = names_asked(imported, members), imported.module.lstrip(".")
    parts = absolute.split(".") if absolute else []
    if dots := imported.module.removesuffix(absolute):
        start = inside(folder_of(path), "../" * (len(dots) - 1))
        yield None if start is None else _below(tree, start, dots, parts, names)
        return
    top = parts[0]
    is_standard = python_stdlib.is_standard(top)
    if is_standard:
        standard = python_stdlib.resolve(tuple(parts), tuple(names))
        yield _confirm_standard(tree, path, standard)
        if standard is None:
            return
    sure, others = roots_of(tree, folder_of(path), top)
    roots = [root for root in sure + others if join(root, f"{top}.py") != path]
    # A folder with no `__init__.py` gives way to a package of its name, wherever that lies.
    roots.sort(key=lambda root: not (root in sure and is_package(tree, join(root, top))))
    if not (is_standard or (roots and roots[0] in sure)):
        yield _out_of_reach(tree, path, imported, roots)
        return
    for root in roots if len(roots) <= _MOST_ROOTS else roots[:1]:
        yield _below(tree, join(root, top), top, parts[1:], names)
    if len(roots) > _MOST_ROOTS or not (is_standard or is_only_ours(tree, path, roots[0], top)):
        yield None


def _out_of_reach(tree: Tree, path: str, imported: Import, roots: list[str]) -> Missing | None:
    """A top-level name that is on no sure path is an installed package's, with two exceptions."""
    top = imported.module.partition(".")[0]
    if not roots:
        return Missing(top) if _was_deleted(tree, path, top) else None
    if all(is_package(tree, root) for root in roots):
        meant = spelling_in_package(tree, path, imported, max(roots, key=len))
        return Missing(imported.module, meant=meant) if meant else None
    return None


def _was_deleted(tree: Tree, path: str, top: str) -> bool:
    """Whether the change takes away a top-level module, and nothing installed replaces it."""
    if tree.side is Side.BASE or top not in _deleted_names(tree):
        return False
    sure, _ = roots_of(tree_of(tree.repo, Side.BASE), folder_of(path), top)
    if not sure or not is_only_ours(tree, path, sure[0], top):
        return False
    return not may_appear(tree, join(sure[0], top), _ENDINGS)


@tree_memo
def _deleted_names(tree: Tree) -> set[str]:
    gone = (c.base_path for c in tree.repo.changes if c.status in (Status.DELETED, Status.RENAMED))
    return {part for path in gone if path.endswith(".py") for part in path[:-3].split("/")}


def _below(
    tree: Tree, stem: str, spelled: str, parts: Sequence[str], names: Sequence[str]
) -> Start | Verdict:
    """From the module at a path without its extension, down through its submodules."""
    for part in parts:
        prefix = spelled if spelled.endswith(".") else f"{spelled}."
        parent, stem, spelled = stem, join(stem, part), prefix + part
        if not _namesakes(tree, stem):
            choices = _submodules(tree, parent, prefix)
            return Missing(spelled, "", choices) if _is_absent(tree, stem) else None
    return Start(_module_at(tree, stem, spelled), names)


def _address(tree: Tree, path: str) -> Start | None:
    stem = path.rpartition(".")[0].removesuffix("/__init__")
    return Start(_module_at(tree, stem, name_of(stem))) if _namesakes(tree, stem) else None


def _submodule(tree: Tree, module: Module, name: str) -> Verdict:
    stem, joint = join(module.folder, name), "" if module.spelled.endswith(".") else "."
    if not _namesakes(tree, stem):
        return None
    return reached(_module_at(tree, stem, module.spelled + joint + name))


def _confirm(tree: Tree, module: Module, missing: Missing) -> Missing | None:
    stem = module.folder
    if missing.name.startswith("__") or _is_compiled(tree, stem):
        return None
    if stem in tree.folders and not _is_absent(tree, join(stem, missing.name)):
        return None
    choices = missing.choices
    if is_package(tree, stem) or not module.files:
        choices = _offered_by_package(tree, module)
    return missing._replace(choices=choices, unless=_assignments_to(missing))


def _confirm_standard(tree: Tree, path: str, verdict: Verdict) -> Verdict:
    if not isinstance(verdict, Missing) or not verdict.within:
        return verdict
    if verdict.is_retired and not any(sign in tree.text(path) for sign in _SIGNS_OF_PYTHON_3):
        return None
    return verdict._replace(unless=_assignments_to(verdict))


def _assignments_to(missing: Missing) -> Search:
    """Any file can give a module a new attribute."""
    module, name = missing.within.rpartition(".")[2], missing.name
    words = [f"{module}.{name} =", f'attr({module}, "{name}"', f"attr({module}, '{name}'"]
    if missing.within == "logging" and name.isupper():
        words.append("setattr(logging,")  # The usual recipe for a level of one's own.
    return Search(tuple(words), (".py",))


def _module_at(tree: Tree, stem: str, spelled: str) -> Module:
    base = _source_stem(tree, stem)
    sources = tuple(base + ending for ending in (".py", ".pyi") if base + ending in tree.files)
    return Module(sources, spelled, folder=stem)


def _source_stem(tree: Tree, stem: str) -> str:
    return join(stem, "__init__") if is_package(tree, stem) else stem


def _namesakes(tree: Tree, stem: str) -> list[str]:
    names = by_stem(tree, folder_of(stem)).get(name_of(stem), [])
    return [name for name in names if not name.endswith(_INERT)]


def _is_compiled(tree: Tree, stem: str) -> bool:
    """Whether a module has some source that is not Python, or nothing but a stub."""
    base = _source_stem(tree, stem)
    if f"{base}.py" in tree.files:
        return any(name.endswith((".pyx", ".so", ".pyd")) for name in _namesakes(tree, base))
    return base not in tree.folders or len(_namesakes(tree, base)) > 1


@tree_memo
def _submodules(tree: Tree, folder: str, prefix: str) -> list[str]:
    names = tree.names_in(folder)
    return [prefix + n.removesuffix(".py") for n in names if n.endswith(".py") or "." not in n]


@tree_memo
def _offered_by_package(tree: Tree, module: Module) -> set[str]:
    return {*names_in(tree, module), *_submodules(tree, module.folder, "")}


def _is_absent(tree: Tree, stem: str) -> bool:
    """Whether a submodule that has no file cannot come from anywhere else."""
    parent, name, packages = folder_of(stem), name_of(stem).lower(), packages_above(tree, stem)
    sources = sorted({s for each in (parent, *packages) for s in _module_at(tree, each, "").files})
    if not (sources or python_files_in(tree, parent)):
        return False  # A namespace of namespaces, which other distributions may share.
    if _is_compiled(tree, parent) or any(fnmatchcase(name, each) for each in _WRITTEN_BY_TOOLS):
        return False
    if any(fnmatchcase(name, each) for each in _NATIVE_MODULES) and _has_native_code(tree):
        return False
    ask_early(tree.summary, sources)
    if may_appear(tree, stem, _ENDINGS):
        return False
    return not any(summary.redirects for summary in together(tree.summary, sources))


@tree_memo
def _has_native_code(tree: Tree) -> bool:
    return any(path.endswith(_NATIVE_SOURCES) for path in tree.files)


FINDER = Finder(
    origin=_origin, locate=_locate, address=_address, submodule=_submodule, confirm=_confirm
)
