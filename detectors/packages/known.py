"""What the shipped data says about packages. Each file is read at first use."""

import tomllib
from collections.abc import Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from detectors.needs import Ecosystem
from detectors.packages.names import canonical

DATA = Path(__file__).parent / "data"


@cache
def popular(ecosystem: Ecosystem) -> Mapping[str, int]:
    """Widely used packages by canonical name, each with its rank: the lower, the more used."""
    path = DATA / f"popular-{ecosystem}.txt"
    added = [canonical(ecosystem, name) for name in conventions(ecosystem).get("popular", ())]
    listed = path.read_text("utf-8").split() if path.exists() else []
    ranks = dict(zip(listed, count(len(added)), strict=False))
    ranks.update(zip(added, count(), strict=False))
    return ranks


def modules_in(distribution: str) -> tuple[str, ...] | None:
    """Its top-level modules, if the data lists it. A popular one that is not has just its name."""
    return _python_modules().get(distribution)


def distributions_with(module: str) -> list[str]:
    """The distributions that install a module under a name other than their own."""
    return _distributions().get(module, [])


@cache
def _distributions() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for distribution, modules in _python_modules().items():
        for module in modules:
            found.setdefault(module, []).append(distribution)
    return found


@cache
def _python_modules() -> dict[str, tuple[str, ...]]:
    rows = map(str.split, (DATA / "python-modules.txt").read_text("utf-8").splitlines())
    return {row[0]: tuple(row[1:]) for row in rows}


@cache
def conventions(ecosystem: Ecosystem) -> Mapping[str, Any]:
    """An ecosystem's table in `conventions.toml`."""
    return dict(_conventions().get(ecosystem, {}))


@cache
def _conventions() -> dict[str, Any]:
    return tomllib.loads((DATA / "conventions.toml").read_text("utf-8"))
