"""What a tsconfig.json says about finding modules. As a fact, it is read in a killable worker."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from detectors.facts import Facts, fact


class TsConfig(NamedTuple):
    """Everything as written, relative to the file."""

    extends: tuple[str, ...]
    base_url: str | None
    paths: Mapping[str, tuple[str, ...]] | None
    #: `rootDirs` merges several folders into one, so a relative import may lie in any of them.
    merges_folders: bool


@fact(TsConfig, where=lambda _: True)
def tsconfigs(file: Facts) -> Iterator[TsConfig]:
    """Nothing for a malformed file."""
    from detectors.packages.readers import Malformed
    from detectors.packages.readers.documents import read_json

    try:
        document = read_json(file.text, comments=True).only("extends", "compilerOptions")
    except (Malformed, RecursionError):
        return
    options = document.get("compilerOptions")
    options = options if isinstance(options, dict) else {}
    base_url, paths = options.get("baseUrl"), options.get("paths")
    yield TsConfig(
        strings_in(document.get("extends")),
        base_url if isinstance(base_url, str) else None,
        {key: strings_in(to) for key, to in paths.items()} if isinstance(paths, dict) else None,
        "rootDirs" in options,
    )


def strings_in(value: Any) -> tuple[str, ...]:
    """Every string in a JSON value, such as each target of a conditional export."""
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return tuple(string for item in items for string in strings_in(item))
    return (value,) if isinstance(value, str) else ()
