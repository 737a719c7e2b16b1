"""How a specifier finds a file, in each family of languages whose imports are followed."""

from collections.abc import Mapping

from detectors.symbols.index.finder import Finder
from detectors.symbols.index.finders import go, java, javascript, python, rust

FINDERS: Mapping[str, Finder] = {
    "python": python.FINDER,
    "javascript": javascript.FINDER,
    "go": go.FINDER,
    "rust": rust.FINDER,
    "java": java.FINDER,
}
