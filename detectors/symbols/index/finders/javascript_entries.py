"""The source files behind a package's entry points."""

import re

from detectors.packages.records import Manifest
from detectors.symbols.index.finders.javascript_files import (
    CODE_ENDINGS,
    files_among,
    without_ending,
)
from detectors.symbols.index.finders.javascript_packages import from_package, strings_in
from detectors.symbols.index.tree import Tree, tree_memo

_BUILD_FOLDER = r"(?:^|(?<=/))(?:dist|lib|build|out)(?:/(?:types|cjs|esm|src))?/"
_CATCH_ALL = "./*"
_MOST_ENTRY_FILES = 200


def is_open_to_all(manifest: Manifest) -> bool:
    """Without `exports`, or with one that lets all through, any of its files can be imported."""
    exports = manifest.layout.get("exports")
    return exports is None or (isinstance(exports, dict) and _CATCH_ALL in exports)


@tree_memo
def entry_files(tree: Tree, manifest_path: str) -> list[str]:
    files: set[str] = set()
    for manifest in tree.manifests([manifest_path]):
        fields = [manifest.layout.get(key) for key in ("exports", "types", "module", "main")]
        if isinstance(fields[0], dict):
            fields[0] = [target for key, target in fields[0].items() if key != _CATCH_ALL]
        targets = from_package(manifest, [*strings_in(fields)] or ["index", "src/index"])
        files.update(sources_of(tree, targets))
    return sorted(files)[:_MOST_ENTRY_FILES]


def sources_of(tree: Tree, targets: list[str]) -> list[str]:
    """A manifest names built files, so their sources are sought where builds usually take them."""
    files: set[str] = set()
    for target in targets:
        stem = without_ending(target).removesuffix(".d")
        for each in {stem, *(re.sub(_BUILD_FOLDER, source, stem) for source in ("src/", ""))}:
            files.update(_matching(tree, each) if "*" in each else files_among(tree, [each]))
    return sorted(file for file in files if file.endswith(CODE_ENDINGS))


def _matching(tree: Tree, pattern: str) -> list[str]:
    prefix = pattern.partition("*")[0]
    return [path for path in tree.files if path.startswith(prefix)]
