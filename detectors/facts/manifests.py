"""The former home of the records in `detectors.packages.records`."""

from detectors.packages.records import Manifest, Supply

__all__ = ["Manifest", "Supply"]
