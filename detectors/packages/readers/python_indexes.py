"""The indexes that Python's tools set in their TOML tables."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectors.packages.addresses import is_stock_index
from detectors.packages.readers.documents import Value
from detectors.packages.records import Manifest


class Index(NamedTuple):
    address: str
    #: It serves only the dependencies that name it.
    is_explicit: bool = False


def with_indexes(manifest: Manifest, indexes: Iterable[Index]) -> Manifest:
    found = list(indexes)
    is_own = any(not (each.is_explicit or is_stock_index(each.address)) for each in found)
    addresses = tuple(each.address for each in found)
    return manifest._replace(own_index=("*",) if is_own else (), indexes=addresses)


def of_tools(tool: Value) -> Iterator[Index]:
    for keys in (("poetry", "source"), ("pdm", "source"), ("rye", "sources")):
        yield from of_sources(tool.get(*keys))
    for key in ("index-url", "extra-index-urls"):
        yield from map(Index, tool.get("pixi", "pypi-options", key).texts())
    for environment in tool.get("hatch", "envs").entries().values():
        variables = environment.get("env-vars").entries().items()
        yield from (Index(value.text or "") for name, value in variables if "_INDEX" in name)
    yield from of_uv(tool.get("uv"))


def of_uv(settings: Value) -> Iterator[Index]:
    yield from of_sources(settings.get("index"))
    for table in (settings, settings.get("pip")):
        for key in ("index-url", "extra-index-url", "find-links"):
            yield from map(Index, table.get(key).texts())


def of_sources(sources: Value) -> Iterator[Index]:
    for each in sources.alternatives():
        is_explicit = each.get("explicit").data is True or each.get("priority").text == "explicit"
        yield from (Index(address, is_explicit) for address in each.get("url").texts())
