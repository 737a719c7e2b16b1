"""Python's standard library, across every version and platform that the table was made from."""

from functools import cache, lru_cache
from pathlib import Path

from detectors.symbols.index.verdicts import Missing, Resolved, Verdict


@cache
def _rows() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    rows = (line.partition("\t") for line in lines if not line.startswith("#"))
    return {module: names for module, _, names in rows}


@lru_cache(maxsize=256)
def _names(module: str) -> tuple[frozenset[str], frozenset[str]]:
    """What a module offers, and what it offered only in Python 2."""
    current, _, retired = _rows()[module].partition("\t")
    return frozenset(current.split()), frozenset(retired.split())


def is_standard(module: str) -> bool:
    return module in _rows()


@lru_cache(maxsize=4096)
def resolve(module: tuple[str, ...], names: tuple[str, ...]) -> Verdict:
    """Follow a dotted module, then names for as long as they are modules too."""
    place = module[0]
    for index, part in enumerate([*module[1:], *names], 1):
        offered, retired = _names(place)
        if is_standard(f"{place}.{part}"):
            place = f"{place}.{part}"
        elif "*" in offered or part.startswith("_"):
            return None
        elif index < len(module):
            is_alias = part in offered and is_standard(part)
            choices = [name for name in _rows() if name.rpartition(".")[0] == place]
            return None if is_alias else Missing(f"{place}.{part}", "", choices, is_standard=True)
        elif part in offered or (part.isupper() and "*CONSTANT" in offered):
            break
        else:
            return Missing(part, place, offered, is_standard=True, is_retired=part in retired)
    return Resolved()
