"""The files that a JavaScript path may mean, with its extension left out or swapped."""

from collections.abc import Sequence
from functools import partial

from detectors.files.paths import folder_of, join, name_of
from detectors.symbols.index.generated import may_appear
from detectors.symbols.index.tree import Tree, by_stem, together, tree_memo
from detectors.symbols.index.verdicts import Missing

CODE_ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
#: What tools allow between a module's name and its extension, for one platform or another.
_VARIANTS = (
    *("", ".d", ".ios", ".android", ".native", ".web", ".windows", ".macos", ".browser", ".node"),
    *(".server", ".client", ".dev", ".prod"),
)
#: Files that share a module's name and are never what an import without an extension means.
_INERT = (
    ".md",
    ".css",
    ".scss",
    ".less",
    ".html",
    ".snap",
    ".png",
    ".svg",
    ".txt",
    ".bak",
    ".orig",
)
#: A word in the name of a file that each developer copies and fills in.
_PLACEHOLDERS = frozenset({"example", "sample", "template", "tmpl", "tpl", "dist", "default", "in"})
#: Frameworks write their routes' types, and compilers the rest.
_ALWAYS_MADE = (".node", ".wasm", "package.json")
_ROUTE_TYPES = ("/$types", "/+types", "/_types")


def files_among(tree: Tree, targets: Sequence[str], suffix: str = "") -> tuple[str, ...]:
    return tuple(dict.fromkeys(f for target in targets for f in files_at(tree, target, suffix)))


@tree_memo
def files_at(tree: Tree, target: str, suffix: str) -> list[str]:
    """`suffix` is one of a tsconfig's `moduleSuffixes`."""
    files = _completions(tree, target, suffix)
    if target in tree.folders and not any(file.endswith(CODE_ENDINGS) for file in files):
        manifest = join(target, "package.json")
        files += _completions(tree, join(target, "index"), suffix)
        files += [manifest] if manifest in tree.files else []
    return files


def without_ending(path: str) -> str:
    return path.rpartition(".")[0] if path.endswith(CODE_ENDINGS) else path


def _completions(tree: Tree, target: str, suffix: str) -> list[str]:
    folder, name = folder_of(target), name_of(target)
    stem = without_ending(name) + suffix
    stems = {start + variant for start in (stem, name + suffix) for variant in _VARIANTS}
    paths = [
        join(folder, each)
        for each in by_stem(tree, folder).get(stem.partition(".")[0], ())
        if each == name + suffix or (each.rpartition(".")[0] in stems and not each.endswith(_INERT))
    ]
    paths = [path for path in paths if path in tree.files]
    return [path for path in paths if path.endswith(CODE_ENDINGS)] or paths


def missing_module(tree: Tree, specifier: str, targets: Sequence[str]) -> Missing | None:
    """The verdict on a specifier none of whose targets has a file."""
    if not targets or any(together(partial(_may_be_made, tree), targets)):
        return None
    prefix = specifier.removesuffix(name_of(targets[0]))
    if prefix == specifier:
        return Missing(specifier)
    ending = specifier[len(without_ending(specifier)) :]
    return Missing(specifier, "", _specifiers_in(tree, folder_of(targets[0]), prefix, ending))


@tree_memo
def _specifiers_in(tree: Tree, folder: str, prefix: str, ending: str) -> list[str]:
    names = (n for n in tree.names_in(folder) if ".test." not in n and ".spec." not in n)
    return [prefix + without_ending(name) + ending for name in names]


def _may_be_made(tree: Tree, target: str) -> bool:
    name = name_of(target)
    if not name or name.endswith(_ALWAYS_MADE) or "#" in target:
        return True
    if any(each in f"/{target}" for each in _ROUTE_TYPES):
        return True
    # It may be compiled from another language, or copied from a placeholder.
    is_code = name.endswith(CODE_ENDINGS) or "." not in name
    for other in by_stem(tree, folder_of(target)).get(name.partition(".")[0], ()):
        is_source = "." in other and not other.endswith(CODE_ENDINGS + (_INERT if is_code else ()))
        if is_source or not _PLACEHOLDERS.isdisjoint(other.split(".")[1:]):
            return True
    endings = (*CODE_ENDINGS, ".d.ts", "/index.ts", "/index.js", ".json", "")
    return may_appear(tree, without_ending(target), endings if is_code else ("", *endings))
