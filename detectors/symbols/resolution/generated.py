"""Whether a file that the repository lacks may be there once it is built."""

import re
from collections.abc import Sequence

from detectors.files.attributes import matcher
from detectors.files.paths import folder_of, folders_above, join
from detectors.files.text import split_lines
from detectors.symbols.resolution.tree import Tree, kept, name_of

_MADE_BY_TOOLS = (
    r"(?i)(?:^|[/._-])(?:gen|generated|autogen|codegen|pb2?|protos?|protobuf|grpc|wasm)(?:$|[/._-])"
    r"|(?:^|/)(?:dist|build|out|target|node_modules|vendor|\.\w[^/]*)(?:/|$)"
    r"|(?:^|/)_*(?:version|git_?(?:info|version)|build_?info)_*(?:\.\w+)?$"
)
_BUILD_FILES = (
    *("setup.py", "setup.cfg", "pyproject.toml", "hatch_build.py", "build.py", "package.json"),
    *("Cargo.toml", "CMakeLists.txt", "meson.build", "BUILD", "BUILD.bazel", "Makefile"),
)
#: These name a target by its last part alone.
_NAMES_TARGETS = ("CMakeLists.txt", "meson.build", "BUILD", "BUILD.bazel", "Cargo.toml")


def may_appear(tree: Tree, stem: str, endings: Sequence[str]) -> bool:
    """Whether a missing module may be generated, compiled, git-ignored or behind a link.

    `stem` is its path without an extension; `endings` would complete it, the likeliest first.
    """
    existing = next(folder for folder in folders_above(stem) if folder in tree.folders)
    new_part = stem[len(existing) :].lstrip("/")
    if tree.is_opaque(stem) or re.search(_MADE_BY_TOOLS, new_part):
        return True
    if re.search(r"(?i)(?:^|/)_*(?:gen|generated|dist|protos?|pb)_*$", existing):
        return True
    ignore_files, build_files = tree.above(stem, ".gitignore"), tree.above(stem, *_BUILD_FILES)
    tree.texts([*ignore_files, *build_files])
    usual, *others = endings
    # A rule for every `*.js` says that the output is ignored, and nothing about this module.
    singled_out = (e for e in others if not is_ignored(tree, join(folder_of(stem), f"any{e}")))
    if any(is_ignored(tree, stem + ending) for ending in (usual, *singled_out)):
        return True
    return any(_mentions(tree, build_file, stem) for build_file in build_files)


def is_ignored(tree: Tree, path: str) -> bool:
    ignore_files = tree.above(path, ".gitignore")
    tree.texts(ignore_files)
    for ignore_file in ignore_files:
        # Loading the matcher is dear, and few of a file's patterns could match.
        lines = [line for line in _patterns(tree, ignore_file) if _could_match(line, path)]
        if lines and matcher(lines)(path[len(folder_of(ignore_file)) :].lstrip("/")):
            return True
    return False


@kept
def _patterns(tree: Tree, ignore_file: str) -> list[str]:
    lines = split_lines(tree.texts([ignore_file])[0])
    return [line for line in lines if line.strip() and not line.startswith("#")]


def _could_match(pattern: str, path: str) -> bool:
    """Whether a path holds a pattern's plain text, with a character to spare for a `[class]`."""
    plain, bracket, _ = pattern.partition("[")
    room = path[:-1] if bracket else path
    return all(piece in room for piece in re.split(r"[\s*?/!\\]", plain))


def _mentions(tree: Tree, build_file: str, stem: str) -> bool:
    parts = stem[len(folder_of(build_file)) :].lstrip("/").split("/")
    is_target = name_of(build_file) in _NAMES_TARGETS
    spelled = r"[./\"', ]{1,5}".join(map(re.escape, parts[-1:] if is_target else parts[-2:]))
    return re.search(rf"(?<![\w-]){spelled}(?![\w/-])", tree.texts([build_file])[0]) is not None
