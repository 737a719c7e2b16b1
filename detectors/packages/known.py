"""What the shipped data says about packages. Each file is read at first use."""

import tomllib
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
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
    rows, key = _sorted_rows(), f"{distribution} "
    place = bisect_left(rows, key)
    is_listed = place < len(rows) and rows[place].startswith(key)
    return tuple(rows[place].split()[1:]) if is_listed else None


@cache
def _sorted_rows() -> list[str]:
    return sorted(_python_modules().split("\n"))


@lru_cache(maxsize=8192)
def distributions_with(module: str) -> tuple[str, ...]:
    """The distributions that install a module under a name other than their own."""
    befores = _python_modules().split(f" {module} ")[:-1]
    return tuple(text.rpartition("\n")[2].partition(" ")[0] for text in befores)


@cache
def _python_modules() -> str:
    """A scan asks about a few names, and searching the text for them beats indexing it."""
    return (DATA / "python-modules.txt").read_text("utf-8").replace("\n", " \n")


@cache
def conventions(ecosystem: Ecosystem) -> Mapping[str, Any]:
    """An ecosystem's table in `conventions.toml`."""
    return dict(_conventions().get(ecosystem, {}))


@cache
def _conventions() -> dict[str, Any]:
    return tomllib.loads((DATA / "conventions.toml").read_text("utf-8"))
