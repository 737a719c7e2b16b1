"""Go's packages: the folders below a module's path."""

from collections.abc import Iterator, Sequence

from detectors.files.paths import folder_of, join, name_of
from detectors.languages.go.dialect import STANDARD_ROOTS, usual_name
from detectors.names import Import
from detectors.symbols.index.finder import Finder, Start
from detectors.symbols.index.generated import is_ignored, may_appear
from detectors.symbols.index.tree import Tree, inside, together, tree_memo
from detectors.symbols.index.verdicts import Missing, Module, Origin, Verdict

#: Sources from which a tool writes Go beside them.
_GENERATOR_INPUTS = (".proto", ".templ", ".y", ".qtpl", ".rl", ".thrift", ".fbs", ".swig", ".peg")
_GENERATED_NAMES = ("x_gen.go", "x.gen.go", "x_generated.go", "zz_generated.x.go")
#: The packages that swag and mockery write.
_GENERATED_PACKAGES = ("docs", "mocks")


def _origin(tree: Tree, path: str, imported: Import) -> Origin:
    module, first = imported.module, imported.module.partition("/")[0]
    if first in STANDARD_ROOTS:
        return Origin.STANDARD
    own = tree.above(path, "go.mod")[:1]
    if module.startswith(".") or any(_is_under(module, m.name) for m in tree.manifests(own)):
        return Origin.FIRST_PARTY
    return Origin.THIRD_PARTY if "." in first and _is_built(tree, path) else Origin.UNKNOWN


def _is_built(tree: Tree, path: str) -> bool:
    """The toolchain leaves out `testdata`, and what starts with an underscore or a dot."""
    for manifest in tree.above(path, "go.mod")[:1]:
        parts = path[len(folder_of(manifest)) :].split("/")
        return not any(part == "testdata" or part.startswith(("_", ".")) for part in parts)
    return False


def _locate(
    tree: Tree, path: str, imported: Import, members: Sequence[str]
) -> Iterator[Start | Verdict]:
    module = imported.module
    if module.partition("/")[0] in STANDARD_ROOTS or not _is_built(tree, path):
        return
    folder = _folder_of(tree, folder_of(path), module)
    if folder is None:
        return
    files = _files_in(tree, folder, folder == folder_of(path))
    if not files:
        yield _missing_package(tree, folder, module)
        return
    yield Start(Module(files, module, folder=folder), members[:1])
    # Without an alias, the name that an import binds is only a guess from its path.
    is_guessed = imported.binding == usual_name(module)
    if is_guessed and all(tree.summary(file).package != imported.binding for file in files):
        yield None


def _address(tree: Tree, path: str) -> Start | None:
    files = _files_in(tree, folder := folder_of(path), False)
    return Start(Module(files, folder, folder=folder)) if files else None


@tree_memo
def _files_in(tree: Tree, folder: str, with_tests: bool) -> tuple[str, ...]:
    names = (n for n in tree.names_in(folder) if n.endswith(".go") and not n.startswith(("_", ".")))
    return tuple(join(folder, n) for n in names if with_tests or not n.endswith("_test.go"))


@tree_memo
def _folder_of(tree: Tree, importing: str, module: str) -> str | None:
    """The folder of a package, if the longest module path that covers it is this repository's."""
    for manifest in tree.manifests(tree.above(join(importing, "x"), "go.mod")[:1]):
        homes = {each.name: each.folder for each in manifest.dependencies}
        homes[manifest.name or ""] = folder_of(manifest.path)
        owner = max((name for name in homes if _is_under(module, name)), key=len, default=None)
        if owner is not None and (home := homes[owner]) is not None and home in tree.folders:
            rest = module[len(owner) + 1 :]
            folder = inside(home, rest)
            is_another_major = rest.startswith("v") and rest.partition("/")[0][1:].isdigit()
            return None if is_another_major and folder not in tree.folders else folder
    return None


def _is_under(package: str, module: str | None) -> bool:
    return bool(module) and f"{package}/".startswith(f"{module}/")


def _missing_package(tree: Tree, folder: str, module: str) -> Missing | None:
    if not folder or name_of(folder) in _GENERATED_PACKAGES or _has_generator_input(tree, folder):
        return None
    if may_appear(tree, folder, [f"/{name}" for name in _GENERATED_NAMES]):
        return None
    return Missing(module, "", _packages_in(tree, folder_of(folder), folder_of(module)))


@tree_memo
def _packages_in(tree: Tree, folder: str, spelled: str) -> list[str]:
    names = (name for name in tree.names_in(folder) if join(folder, name) in tree.folders)
    return [f"{spelled}/{name}" for name in names]


def _confirm(tree: Tree, module: Module, missing: Missing) -> Missing | None:
    return None if _lacks_output(tree, module) else missing


@tree_memo
def _lacks_output(tree: Tree, module: Module) -> bool:
    """Whether a package has generated files that are not committed, or files out of sight."""
    if any(map(tree.is_opaque, module.files)):
        return True
    text = "\n".join(together(tree.text, module.files))
    if "// Code generated" in text:
        return False
    if "//go:generate" in text or _has_generator_input(tree, module.folder):
        return True
    return any(is_ignored(tree, join(module.folder, n)) for n in ("x.pb.go", *_GENERATED_NAMES))


def _has_generator_input(tree: Tree, folder: str) -> bool:
    return any(name.endswith(_GENERATOR_INPUTS) for name in tree.names_in(folder))


FINDER = Finder(
    origin=_origin,
    locate=_locate,
    address=_address,
    confirm=_confirm,
    spellings=('/{}"',),
    folder_is_module=True,
)
