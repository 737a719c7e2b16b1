"""Which declared package supplies an import. Each ecosystem answers in a module of its own."""

from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import conventions

ECOSYSTEM_OF_FAMILY = {
    "python": Ecosystem.PYPI,
    "javascript": Ecosystem.NPM,
    "go": Ecosystem.GO,
    "rust": Ecosystem.CARGO,
}
_MODULES = {ecosystem: family for family, ecosystem in ECOSYSTEM_OF_FAMILY.items()}


class Wanted(NamedTuple):
    """An import, reduced to what decides whether it is declared."""

    #: What a finding names: the top-level module, package, module path or crate.
    package: str
    #: As much more of the imported path as matters.
    path: str = ""
    #: It may import only a type.
    typed: bool = False
    #: For a plug-in that ships apart, the module that it plugs into.
    core: str | None = None


class Provider(Protocol):
    SUFFIXES: tuple[str, ...]

    def wanted_by(self, imported: Import, path: str) -> Wanted | None:
        """None for an import that needs no package."""

    def is_declared(self, wanted: Wanted, scope: Scope) -> bool: ...

    def is_among(self, wanted: Wanted, names: frozenset[str]) -> bool:
        """Whether one of some packages, by their canonical names, supplies it."""

    def known_as(self, wanted: Wanted) -> str | None:
        """The widely used package that supplies it, if there is one."""

    def search_words(self, package: str) -> tuple[str, ...]:
        """A file that imports the package holds one of these."""


@cache
def provider_of(ecosystem: Ecosystem) -> Provider:
    return cast(Provider, import_module(f"{__name__}.{_MODULES[ecosystem]}"))


def is_brought(ecosystem: Ecosystem, module: str, declared: frozenset[str]) -> bool:
    """Whether the host, or a declared package under another name, supplies a module."""
    names, prefixes = _brought(ecosystem, declared)
    return module in names or module.startswith(prefixes)


@lru_cache(maxsize=64)
def _brought(ecosystem: Ecosystem, declared: frozenset[str]) -> tuple[set[str], tuple[str, ...]]:
    table = conventions(ecosystem)
    offered = (each for name in declared for each in table["provides"].get(name, ()))
    patterns = {*table.get("ambient", ()), *offered}
    return patterns, tuple(each[:-1] for each in patterns if each.endswith("*"))
