"""The forgotten relative dot: inside a package, a sibling has no bare name."""

from detectors.files.paths import folder_of, join, name_of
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
from detectors.symbols.index.tree import Tree, by_stem, together, tree_of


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
    if not (_is_ours(tree, holder, imported) and is_only_ours(tree, path, holder, name)):
        return None
    # A submodule that the sibling lacks shows that an installed namesake is meant.
    modules = {e.module for e in tree.summary(path).imports if e.module.startswith(f"{name}.")}
    stems = (join(holder, module.replace(".", "/")) for module in modules)
    if not all(stem in tree.folders or f"{stem}.py" in tree.files for stem in stems):
        return None
    fronts = (join(package, "__init__.py") for package in packages)
    witnesses = dict.fromkeys((path, *fronts, *python_files_in(tree, holder)))
    if any(together(lambda each: _shows_folder_on_path(tree, each, holder), witnesses)):
        return None
    return f"{holder[len(root) :].lstrip('/').replace('/', '.')}.{imported.module}"


def _is_ours(tree: Tree, holder: str, imported: Import) -> bool:
    """Whether a dot would mend the import. Adapters are often named after the package they wrap."""
    top, stem = imported.module.partition(".")[0], join(holder, imported.module.replace(".", "/"))
    sources = [path for path in (f"{stem}.py", f"{stem}/__init__.py") if path in tree.files]
    if not sources or top in _top_names(tree, sources[0]):
        return False
    if imported.name is None or imported.name == EVERYTHING:
        return canonical(Ecosystem.PYPI, top) not in popular(Ecosystem.PYPI)
    return imported.name in scope_in(tree, sources[0]).names or imported.name in by_stem(tree, stem)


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
