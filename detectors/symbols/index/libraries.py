"""How each ecosystem shows what a package offers to its users, and whether it has any."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from detectors.files.paths import PathKind, folder_of, is_kind, join, name_of
from detectors.model import Side
from detectors.packages.records import Manifest
from detectors.repo import Repo
from detectors.symbols.index import Resolved, offer_of
from detectors.symbols.index.changes import NameChange
from detectors.symbols.index.finders import rust_crates
from detectors.symbols.index.finders.javascript_entries import entry_files, is_open_to_all
from detectors.symbols.index.finders.python_roots import (
    PROJECT_FILES,
    is_project_root,
    letters,
    packages_above,
)
from detectors.symbols.index.scopes import scope_in
from detectors.symbols.index.tree import Tree, together, tree_of
from detectors.symbols.index.verdicts import Step

_INTERNAL_FOLDERS = ("internal", "internals", "impl", "private", "scripts", "bin", "experimental")
_PYTHON_COMMANDS = ("[project.scripts]", "gui-scripts]", "poetry.scripts]", "console_scripts")
#: A project that needs one of these, and whose package does not bear its name, is deployed.
_PYTHON_SERVERS = ("uvicorn", "gunicorn", "hypercorn", "celery", "fastapi", "streamlit", "gradio")
_PARTS_OF_A_PROGRAM = ("api", "app", "server", "backend", "src", "core", "ui", "web", "cli")
_NODE_PROGRAMS = ('"bin"', '"start"', '"vite"', '"next"', '"nuxt"')
_NODE_PUBLISHED = ('"publishConfig"', '"repository"', '"homepage"', '"keywords"')
_JAVA_PROGRAMS = ("spring-boot", "springframework.boot", "<packaging>war", "application")


class Exposure(Enum):
    """How a name that its module has lost was offered to users."""

    #: By the package's entry point, or its top module.
    FRONT = auto()
    #: Marked as exported, further in.
    MARKED = auto()
    #: Marked, but a package above it still offers the name.
    DUPLICATE = auto()
    #: Not marked, though nothing stopped an import.
    UNMARKED = auto()
    #: Not marked, and of a kind that outsiders seldom reach for.
    INNER = auto()


class Packaging(NamedTuple):
    manifests: tuple[str, ...]
    exposure: Callable[[Repo, NameChange, Manifest], Exposure | None]
    #: These two are asked of the base.
    is_program: Callable[[Tree, NameChange, Manifest], bool]
    is_unpublished: Callable[[Tree, Manifest], bool] = lambda *_: False


def library_of(repo: Repo, removal: NameChange) -> Manifest | None:
    """The base's manifest that names a removal's package, unless that is private or went too."""
    base, names = tree_of(repo, Side.BASE), PACKAGING[removal.file.language.family].manifests
    above = base.above(removal.path, *names)
    nearest = [path for path in above if folder_of(path) == folder_of(above[0])]
    if not any(path in tree_of(repo, Side.HEAD).files for path in nearest):
        return None
    manifests = base.manifests(nearest)
    if any(manifest.private for manifest in manifests):
        return None
    return next((manifest for manifest in manifests if manifest.name), None)


def is_internal(path: str, library: Manifest) -> bool:
    parts = path[len(folder_of(library.path)) :].lstrip("/").split("/")
    is_hidden = any(part.startswith("_") and not part.startswith("__init__.") for part in parts)
    is_aside = any(part in _INTERNAL_FOLDERS or part.startswith("unstable") for part in parts[:-1])
    return is_hidden or is_aside or is_kind(path, PathKind.BENCHMARK)


def _is_exported(removal: NameChange) -> bool:
    return removal.before is not None and removal.before.is_exported


def _is_offered(tree: Tree, paths: list[str], name: str) -> bool:
    verdicts = together(lambda path: offer_of(tree, path, name), paths)
    return any(isinstance(verdict, Resolved) for verdict in verdicts)


def is_exported_throughout(base: Tree, removal: NameChange) -> bool:
    """Whether a name, and each module or type on the way to it, is marked."""

    def is_marked(step: Step) -> bool:
        parent, _, name = step[1].rpartition(".")
        binding = scope_in(base, step[0], parent).names.get(name)
        return binding is None or binding.is_exported

    verdict = offer_of(base, removal.path, removal.name)
    return isinstance(verdict, Resolved) and all(map(is_marked, verdict.trail))


def says(tree: Tree, library: Manifest, signs: tuple[str, ...]) -> bool:
    return any(sign in tree.text(library.path) for sign in signs)


def _python(repo: Repo, removal: NameChange, library: Manifest) -> Exposure | None:
    base, name = tree_of(repo, Side.BASE), removal.name
    packages = packages_above(base, removal.path)
    if not packages:
        return None
    # Deeper in the repository, a package of another name is some other project's.
    if not (is_project_root(base, folder_of(packages[-1])) or bears_name(base, removal, library)):
        return None
    fronts = [join(package, "__init__.py") for package in packages]
    if not _is_exported(removal):
        is_private_class = name.startswith("_") and name.lstrip("_")[:1].isupper()
        return Exposure.INNER if is_private_class or name.isupper() else Exposure.UNMARKED
    if _is_offered(tree_of(repo, Side.HEAD), fronts, name):
        return Exposure.DUPLICATE
    is_front = len(fronts) == 1 or _is_offered(base, fronts[-1:], name)
    return Exposure.FRONT if is_front and bears_name(base, removal, library) else Exposure.MARKED


def bears_name(base: Tree, removal: NameChange, library: Manifest) -> bool:
    """Whether the top package is called after its project, as a library's is."""
    # An `__init__.py` at the top of the repository gives no name to go by.
    top = letters(name_of(next(filter(None, packages_above(base, removal.path)[::-1]), "")))
    project = letters(library.name or "")
    return top == project or (top in project and top not in _PARTS_OF_A_PROGRAM)


def _is_python_program(base: Tree, removal: NameChange, library: Manifest) -> bool:
    is_served = any(each.name.lower() in _PYTHON_SERVERS for each in library.dependencies)
    is_deployed = is_served and not bears_name(base, removal, library)
    return is_deployed or says(base, library, _PYTHON_COMMANDS)


def _javascript(repo: Repo, removal: NameChange, library: Manifest) -> Exposure | None:
    base, head, name = tree_of(repo, Side.BASE), tree_of(repo, Side.HEAD), removal.name
    before, after = entry_files(base, library.path), entry_files(head, library.path)
    verdicts = together(lambda entry: offer_of(base, entry, name), before)
    # An entry point that has moved is known only by the manifest's pointing at another.
    successors = [entry for entry in after if entry not in base.files]
    for entry, verdict in zip(before, verdicts, strict=True):
        leads_here = isinstance(verdict, Resolved) and (removal.path, name) in verdict.trail
        if leads_here and not _is_offered(head, [entry, *successors], name):
            return Exposure.FRONT
    # With no entry point at all, it is run and not imported.
    is_imported = bool(before) or not {"exports", "main", "module"}.isdisjoint(library.layout)
    if not (is_imported and is_open_to_all(library)) or _is_offered(head, after, name):
        return None
    is_shipped_as_is = "exports" not in library.layout and removal.path.endswith("js")
    return Exposure.UNMARKED if is_shipped_as_is else Exposure.INNER


def _is_member(base: Tree, library: Manifest) -> bool:
    """Whether a workspace holds it."""
    return len(base.above(library.path, name_of(library.path))) > 1


def _go(repo: Repo, removal: NameChange, library: Manifest) -> Exposure | None:
    is_main = tree_of(repo, Side.BASE).summary(removal.path).package == "main"
    if is_main or "." not in (library.name or ""):
        return None
    is_top = folder_of(removal.path) == folder_of(library.path)
    return Exposure.FRONT if is_top else Exposure.MARKED


def _is_go_program(base: Tree, _: NameChange, library: Manifest) -> bool:
    return not {"main.go", "cmd"}.isdisjoint(base.names_in(folder_of(library.path)))


def _marked(repo: Repo, removal: NameChange, _: Manifest) -> Exposure | None:
    is_exported = _is_exported(removal) and is_exported_throughout(
        tree_of(repo, Side.BASE), removal
    )
    return Exposure.MARKED if is_exported else None


def _is_rust_program(base: Tree, _: NameChange, library: Manifest) -> bool:
    return join(folder_of(rust_crates.library_root(base, library) or ""), "main.rs") in base.files


PACKAGING: Mapping[str, Packaging] = {
    "python": Packaging(PROJECT_FILES, _python, _is_python_program),
    "javascript": Packaging(
        ("package.json",),
        _javascript,
        lambda base, _, library: says(base, library, _NODE_PROGRAMS),
        lambda base, library: (
            _is_member(base, library) and not says(base, library, _NODE_PUBLISHED)
        ),
    ),
    "go": Packaging(("go.mod",), _go, _is_go_program),
    "rust": Packaging(
        ("Cargo.toml",),
        _marked,
        _is_rust_program,
        # The registry takes no crate without a description.
        lambda base, library: (
            _is_member(base, library) and not says(base, library, ("description",))
        ),
    ),
    "java": Packaging(
        ("pom.xml", "build.gradle.kts", "build.gradle"),
        _marked,
        lambda base, _, library: says(base, library, _JAVA_PROGRAMS),
    ),
}
