"""The forgotten relative dot: inside a package, a sibling has no bare name."""

from detectors.files.paths import folder_of, join
from detectors.model import Side
from detectors.names import EVERYTHING, Import
from detectors.needs import Ecosystem
from detectors.packages.known import popular
from detectors.packages.names import canonical
from detectors.symbols.index.finders.python_roots import (
    PROJECT_FILES,
    is_only_ours,
    is_project_root,
    is_well_known,
    letters,
    packages_above,
    python_files_in,
)
from detectors.symbols.index.finders.python_stdlib import is_standard
from detectors.symbols.index.scopes import scope_in
from detectors.symbols.index.tree import Tree, by_stem, name_of, together, tree_of


def spelling_in_package(tree: Tree, path: str, imported: Import, holder: str) -> str | None:
    """The full name of a module that a file of the same package imports as if it were top-level.

    None unless the package is the one that its project installs, and nothing puts `holder`, the
    module's folder, on the path.
    """
    name, packages = imported.module.partition(".")[0], packages_above(tree, path)
    if holder not in packages or not is_project_root(tree, root := folder_of(packages[-1])):
        return None
    projects = tree.manifests(tree.above(packages[-1], *PROJECT_FILES))
    if not any(letters(name_of(packages[-1])) in letters(each.name or "") for each in projects):
        return None
    if not is_only_ours(tree, path, holder, name) or _may_wrap_a_package(tree, holder, imported):
        return None
    fronts = (join(package, "__init__.py") for package in packages)
    witnesses = dict.fromkeys((path, *fronts, *python_files_in(tree, holder)))
    if any(together(lambda each: _shows_folder_on_path(tree, each, holder), witnesses)):
        return None
    return f"{holder[len(root) :].lstrip('/').replace('/', '.')}.{imported.module}"


def _may_wrap_a_package(tree: Tree, holder: str, imported: Import) -> bool:
    """An adapter, such as `stores/qdrant.py`, is often named after the package that it wraps."""
    name = imported.module.partition(".")[0]
    source = join(holder, f"{name}.py")
    if source in tree.files and name in _top_names(tree, source):
        return True
    if source not in tree.files or imported.name in (None, EVERYTHING):
        return canonical(Ecosystem.PYPI, name) in popular(Ecosystem.PYPI)
    return imported.name not in scope_in(tree, source).names


def _shows_folder_on_path(tree: Tree, path: str, folder: str) -> bool:
    """Whether a file edits the path, or is a script or older code that counts on the folder."""
    text = tree.text(path)
    if "sys.path" in text:
        return True
    is_script = "__main__" in text and folder_of(path) == folder
    witness = tree if is_script else tree_of(tree.repo, Side.BASE)
    names = _top_names(witness, path) - {name_of(path).removesuffix(".py")}
    siblings = names.intersection(by_stem(tree, folder))
    return any(not (is_well_known(name) or is_standard(name)) for name in siblings)


def _top_names(tree: Tree, path: str) -> set[str]:
    return {imported.module.partition(".")[0] for imported in tree.summary(path).imports} - {""}
