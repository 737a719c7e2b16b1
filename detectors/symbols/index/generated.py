"""Whether a file that the repository lacks may be there once it is built."""

import re
from collections.abc import Sequence

from detectors.files import ignores
from detectors.files.paths import folder_of, folders_above, join, name_of
from detectors.model import Side
from detectors.symbols.index.tree import Tree, ask_early, together, tree_memo, tree_of

#: A word in a path that speaks of a generator.
_GENERATOR_WORDS = frozenset(
    {"gen", "generated", "autogen", "codegen", "pb", "pb2", "proto", "protos", "protobuf"}
    | {"grpc", "wasm"}
)
#: Folders that a tool fills, even where some of their files are committed.
_GENERATOR_FOLDERS = ("gen", "generated", "dist", "proto", "protos", "pb")
_OUTPUT_FOLDERS = ("dist", "build", "out", "target", "node_modules", "vendor")
#: Modules in which a build records itself, without their underscores.
_STAMPS = ("version", "gitinfo", "gitversion", "buildinfo")
#: These name a target by its last part alone.
_NAMES_TARGETS = ("CMakeLists.txt", "meson.build", "BUILD", "BUILD.bazel", "Cargo.toml")
_BUILD_FILES = (
    *("setup.py", "setup.cfg", "pyproject.toml", "hatch_build.py", "build.py", "package.json"),
    *("Makefile", *_NAMES_TARGETS),
)
_SEPARATORS = str.maketrans("/._-", "    ")


def may_appear(tree: Tree, stem: str, endings: Sequence[str]) -> bool:
    """Whether a missing module may be generated, compiled, git-ignored or behind a link.

    `stem` is its path without an extension; `endings` would complete it, the likeliest first.
    """
    if tree.is_opaque(stem) or _is_named_as_output(tree, stem):
        return True
    build_files = tree.above(stem, *_BUILD_FILES)
    ask_early(tree.text, build_files)
    usual, *others = endings
    # A rule for every `*.js` says that the output is ignored, and nothing about this module.
    singled_out = (e for e in others if not is_ignored(tree, join(folder_of(stem), f"any{e}")))
    if is_ignored(tree, stem + usual) or any(is_ignored(tree, stem + e) for e in singled_out):
        return True
    return any(_mentions(tree, build_file, stem) for build_file in build_files)


def _is_named_as_output(tree: Tree, stem: str) -> bool:
    existing = next((folder for folder in folders_above(stem) if folder in tree.folders), "")
    absent = stem[len(existing) :].lstrip("/").lower()
    return (
        name_of(existing).strip("_").lower() in _GENERATOR_FOLDERS
        or not _GENERATOR_WORDS.isdisjoint(absent.translate(_SEPARATORS).split())
        or any(part in _OUTPUT_FOLDERS or part.startswith(".") for part in absent.split("/"))
        or name_of(absent).partition(".")[0].replace("_", "") in _STAMPS
    )


@tree_memo
def is_ignored(tree: Tree, path: str) -> bool:
    """By the base's `.gitignore` files, so that a change cannot excuse itself."""
    settled = tree_of(tree.repo, Side.HEAD if tree.repo.whole_tree else Side.BASE)
    files = settled.above(path, ".gitignore")
    texts = dict(zip(files, together(settled.text, files), strict=True))
    return bool(texts) and ignores.is_ignored(path, texts.get)


def _mentions(tree: Tree, build_file: str, stem: str) -> bool:
    parts, text = stem[len(folder_of(build_file)) :].lstrip("/").split("/"), tree.text(build_file)
    if parts[-1] not in text:
        return False
    is_target = name_of(build_file) in _NAMES_TARGETS
    spelled = r"[./\"', ]{1,5}".join(map(re.escape, parts[-1:] if is_target else parts[-2:]))
    # `python -m module` and an entry point, `module:function`, use a module and do not make it.
    text = re.sub(r" -m [\w.]+", "", text)
    return re.search(rf"(?<![\w-]){spelled}(?![\w/-]|:\w)", text) is not None
