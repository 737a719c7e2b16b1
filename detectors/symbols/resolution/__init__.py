"""Import these from `detectors.symbols.index`. This package goes with its last use."""

from detectors.symbols.index import Origin, origin_of

__all__ = ["Origin", "origin_of"]
