"""Go's imports, followed by module path."""

import re

from detectors.files.paths import folder_of, join
from detectors.symbols.imports import Import
from detectors.symbols.imports.go import STANDARD_ROOTS, usual_name
from detectors.symbols.resolution.generated import is_ignored, may_appear
from detectors.symbols.resolution.tree import Tree, inside, kept, name_of
from detectors.symbols.resolution.verdicts import Missing, Origin, Resolved, Verdict

#: Sources from which a tool writes Go beside them.
_GENERATOR_INPUTS = (".proto", ".templ", ".y", ".qtpl", ".rl", ".thrift", ".fbs", ".swig", ".peg")
_GENERATED_NAMES = ("x.pb.go", "x_gen.go", "x.gen.go", "x_generated.go", "zz_generated.x.go")


def origin(tree: Tree, path: str, imported: Import) -> Origin:
    module = imported.module
    if module.partition("/")[0] in STANDARD_ROOTS:
        return Origin.STANDARD
    own = tree.above(path, "go.mod")[:1]
    if module.startswith(".") or any(_is_under(module, m.name) for m in tree.manifests(own)):
        return Origin.FIRST_PARTY
    return Origin.THIRD_PARTY if own and "." in module.partition("/")[0] else Origin.UNKNOWN


def resolve(tree: Tree, path: str, imported: Import, members: tuple[str, ...]) -> Verdict:
    module = imported.module
    if module.partition("/")[0] in STANDARD_ROOTS:
        return None
    folder = _folder_of(tree, folder_of(path), module)
    if folder is None:
        return None
    files = [
        join(folder, name)
        for name in tree.names_in(folder)
        if name.endswith(".go") and (folder == folder_of(path) or not name.endswith("_test.go"))
    ]
    if not files:
        if _has_generator_input(tree, folder) or name_of(folder) in ("docs", "mocks", "statik"):
            return None
        choices = [f"{folder_of(module)}/{name}" for name in tree.names_in(folder_of(folder))]
        is_made = not folder or may_appear(tree, folder, [f"/{n}" for n in _GENERATED_NAMES[1:]])
        return None if is_made else Missing(module, "", choices)
    if not members:
        return Resolved(tuple((file, "") for file in files))
    return _look_in(tree, files, imported, members[0])


@kept
def _folder_of(tree: Tree, importing: str, module: str) -> str | None:
    """The folder of a package, if the longest module path that covers it is this repository's."""
    for manifest in tree.manifests(tree.above(join(importing, "x"), "go.mod")[:1]):
        homes = {each.name: each.folder for each in manifest.dependencies}
        homes[manifest.name or ""] = folder_of(manifest.path)
        owner = max((name for name in homes if _is_under(module, name)), key=len, default=None)
        if owner is not None and (home := homes[owner]) is not None:
            rest = module[len(owner) :]
            folder = inside(home, rest)
            # Another major version is another module.
            return None if re.match(r"/v\d+\b", rest) and folder not in tree.folders else folder
    return None


def _is_under(package: str, module: str | None) -> bool:
    return bool(module) and f"{package}/".startswith(f"{module}/")


def _look_in(tree: Tree, files: list[str], imported: Import, name: str) -> Verdict:
    if any(map(tree.is_opaque, files)):
        return None
    texts = dict(zip(files, tree.texts(files), strict=True))
    holding = [file for file, text in texts.items() if name in text]
    # Most declarations show in the text, which spares parsing a whole package.
    plain = re.compile(rf"\n(?:func|type|var|const) {re.escape(name)}\b")
    if declaring := [(file, name) for file in holding if plain.search(texts[file])]:
        return Resolved(tuple(declaring))
    outlines = dict(zip(holding, tree.outlines(holding), strict=True))
    if declaring := [(file, name) for file, o in outlines.items() if name in o.definitions]:
        return Resolved(tuple(declaring))
    whole = "\n".join(texts.values())
    is_guessed = imported.binding == usual_name(imported.module)
    if is_guessed and not re.search(rf"(?m)^package {re.escape(imported.binding or '')}\b", whole):
        return None
    folder = folder_of(files[0])
    if any(outline.open_scopes for outline in outlines.values()) or _lacks_output(
        tree, folder, whole
    ):
        return None
    choices = re.findall(r"(?m)^(?:func|type|var|const) ([A-Z]\w*)", whole)
    return Missing(name, imported.module, choices)


def _lacks_output(tree: Tree, folder: str, text: str) -> bool:
    """Whether a package has generated files that are not committed."""
    if "// Code generated" in text:
        return False
    if "//go:generate" in text or _has_generator_input(tree, folder):
        return True
    return any(is_ignored(tree, join(folder, name)) for name in _GENERATED_NAMES)


def _has_generator_input(tree: Tree, folder: str) -> bool:
    return any(name.endswith(_GENERATOR_INPUTS) for name in tree.names_in(folder))
