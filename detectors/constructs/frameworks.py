"""The table of what test frameworks call things."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def names(section: str, *keys: str) -> frozenset[str]:
    """The entries of some lists in `frameworks.toml`."""
    return frozenset(name for key in keys for name in _table()[section].get(key, ()))


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
