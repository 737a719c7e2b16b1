"""Import this from `detectors.symbols.index.tree`."""

from detectors.symbols.index.tree import files_above

__all__ = ["files_above"]
