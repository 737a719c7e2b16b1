"""The phrases, parts and word lists in `data/`, loaded at first use."""

import tomllib
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "data"


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(table("words")[name].split())


@cache
def lines_of(name: str, key: str) -> list[str]:
    return [line for line in table(name)[key].splitlines() if line and not line.startswith("#")]


@cache
def table(name: str) -> dict[str, str]:
    return {key: value for file in _files() for key, value in file.get(name, {}).items()}


@cache
def _files() -> list[dict[str, dict[str, str]]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in sorted(_FOLDER.glob("*.toml"))]
