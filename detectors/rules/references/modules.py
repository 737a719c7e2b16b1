"""Follows a name that stands outside any source file into the packages that the project ships."""

import re
from collections.abc import Sequence

from detectors.files.paths import folder_of, join, name_of
from detectors.names import Import
from detectors.symbols.index.finder import Start, names_asked
from detectors.symbols.index.finders import FINDERS, javascript_packages
from detectors.symbols.index.finders.javascript_entries import sources_of
from detectors.symbols.index.finders.python_roots import is_package, is_project_root, roots_of
from detectors.symbols.index.scopes import names_in
from detectors.symbols.index.tree import Tree
from detectors.symbols.index.verdicts import Missing, Module, Resolved, Verdict, among
from detectors.symbols.index.walk import Walk

#: A page that imports from one of these shows the reader's own project.
_ANY_PROJECT = ("app", "src", "tests", "test", "utils", "config", "models", "lib", "examples")
_LEAST_LAZY_NAMES = 3


def follow_python(
    tree: Tree, path: str, imported: Import, members: Sequence[str] = (), deep: bool = False
) -> Verdict:
    """As a module beside the file at `path` would find it."""
    walk, importer = Walk(tree, FINDERS["python"]), f"{path}.py"
    verdict = walk.follow(importer, imported, members, deep)
    names = names_asked(imported, members)
    if verdict is None and names:
        holder = walk.follow(importer, imported._replace(name=None), (), False)
        if isinstance(holder, Resolved) and holder.module:
            return _missing_from_lazy(tree, holder.module, names[0])
    return verdict


def is_shipped(tree: Tree, path: str, module: str) -> bool:
    """Whether a Python module is in a package that installing this repository provides."""
    top = module.partition(".")[0]
    roots = roots_of(tree, folder_of(path), top)[0] if top not in _ANY_PROJECT else []
    return any(is_project_root(tree, each) and is_package(tree, join(each, top)) for each in roots)


def _missing_from_lazy(tree: Tree, module: Module, name: str) -> Missing | None:
    """A package that loads its names from a table, and repeats them for type checkers, has no
    name that its file never spells."""
    if len(module.files) != 1 or name.startswith("_"):
        return None
    text, summary = tree.text(module.files[0]), tree.summary(module.files[0])
    is_submodule = any(each.partition(".")[0] == name for each in tree.names_in(module.folder))
    if is_submodule or name.encode() in summary.words or re.search(r"import \*|getattr\(_", text):
        return None
    declared = {each.binding for each in summary.imports if each.type_only}
    listed = declared.intersection(re.findall(r"[\"'](\w+)[\"']", text))
    is_tabled = len(listed) >= max(_LEAST_LAZY_NAMES, 0.9 * len(declared))
    return Missing(name, module.spelled, names_in(tree, module)) if is_tabled else None


def follow_javascript(tree: Tree, path: str, imported: Import, members: Sequence[str]) -> Verdict:
    """As a project that has installed one of this repository's packages would find it."""
    package, subpath = javascript_packages.split_package(imported.module)
    named = javascript_packages.folders_named(tree).get(name_of(package), [])
    paths = [*tree.above(path, "package.json"), *(join(each, "package.json") for each in named)]
    manifests = [each for each in tree.manifests(dict.fromkeys(paths)) if each.name == package]
    names = names_asked(imported, members)
    # What is imported only for its effect may be a bundler's virtual module.
    if len(manifests) != 1 or not names:
        return None
    targets = javascript_packages.entry_points(manifests[0], subpath)
    exports = manifests[0].layout.get("exports")
    if not targets and subpath != "." and isinstance(exports, dict) and "." in exports:
        return Missing(imported.module, choices=[package + each[1:] for each in exports])
    if names[0] == "default":  # A bundler decides what that is.
        return None
    walk = Walk(tree, FINDERS["javascript"])
    starts = (Start(Module((file,), imported.module), names) for file in sources_of(tree, targets))
    return among(walk.descend(start, False) for start in starts)
