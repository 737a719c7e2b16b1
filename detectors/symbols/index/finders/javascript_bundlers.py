"""The aliases that bundlers and test runners define. Their settings are code, and are not run."""

import re

from detectors.files.paths import folders_above, join
from detectors.symbols.index.finders.javascript_packages import split_package
from detectors.symbols.index.tree import Tree, together, tree_memo

_TOOLS = (
    *("vite", "vitest", "webpack", "rollup", "rolldown", "rspack", "rsbuild", "esbuild", "tsup"),
    *("jest", "babel", "craco", "metro", "electron", "next", "nuxt", "astro", "svelte", "vue"),
)
_SPEAKS_OF_ALIASES = ("alias", "modulenamemapper", "module-resolver")
#: A name as an object's key, or after what introduces one: `find:`, `^`, `.set(`, `alias[`.
_KEY = (
    r"""(?<![\w@.\\/-])([@\w][\w@.\\/-]*+\$?)["']?\s*+:"""
    r"""|(?:(?:find|name):\s*+["'/]\^?|["'/]\^|\.set\(\s*+["']|alias(?:\.(?!set)|\[["']))"""
    r"""([@\w][\w@.\\/-]*+\$?)"""
)


def may_be_aliased(tree: Tree, folder: str, specifier: str) -> bool:
    """A key stands for every specifier below it, or with a closing `$`, for that one alone."""
    text = _settings(tree, folder)
    keys = _keys(tree, text)
    if not keys.isdisjoint((f"{specifier}$", specifier, *folders_above(specifier))):
        return True
    # Babel's resolver can also make a root of any folder.
    return "module-resolver" in text and split_package(specifier)[0] in _module_names(tree)


@tree_memo
def _settings(tree: Tree, folder: str) -> str:
    """The text of the tools' settings above a folder that define aliases."""
    paths = (path for above in (folder, *folders_above(folder)) for path in _files(tree, above))
    texts = together(tree.text, paths)
    return "\n".join(t for t in texts if any(word in t.lower() for word in _SPEAKS_OF_ALIASES))


@tree_memo
def _files(tree: Tree, folder: str) -> list[str]:
    names = (name for name in tree.names_in(folder) if name.lstrip(".").startswith(_TOOLS))
    paths = (join(folder, n) for n in names if "conf" in n or "rc" in n or n.startswith("webpack."))
    return [path for path in paths if path in tree.files]


@tree_memo
def _keys(tree: Tree, text: str) -> set[str]:
    return {"".join(key).replace("\\", "").rstrip("/.") for key in re.findall(_KEY, text)}


@tree_memo
def _module_names(tree: Tree) -> set[str]:
    return {name.partition(".")[0] for names in tree.folders.values() for name in names}
