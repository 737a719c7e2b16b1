"""What the shipped data says about packages. Each file is read at first use."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from detectors.ecosystems.names import canonical
from detectors.needs import Ecosystem

DATA = Path(__file__).parent / "data"


@cache
def popular(ecosystem: Ecosystem) -> Mapping[str, int]:
    """Widely used packages by canonical name, each with its rank from 0."""
    path = DATA / f"popular-{ecosystem}.txt"
    added = (canonical(ecosystem, name) for name in conventions(ecosystem).get("popular", ()))
    listed = path.read_text("utf-8").split() if path.exists() else []
    return {name: rank for rank, name in enumerate(dict.fromkeys((*added, *listed)))}


@cache
def python_modules() -> Mapping[str, list[str]]:
    """The top-level modules of distributions. A popular one that is missing has just its name."""
    lines = (DATA / "python-modules.txt").read_text("utf-8").splitlines()
    return {words[0]: words[1:] for words in map(str.split, lines)}


@cache
def conventions(ecosystem: Ecosystem) -> Mapping[str, Any]:
    """An ecosystem's table in `conventions.toml`."""
    return dict(_conventions().get(ecosystem, {}))


@cache
def _conventions() -> dict[str, Any]:
    return tomllib.loads((DATA / "conventions.toml").read_text("utf-8"))
