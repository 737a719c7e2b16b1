"""From Rust's crate names to Cargo's packages."""

import re
from functools import lru_cache

from detectors.names import Import
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import popular
from detectors.packages.names import canonical, letters
from detectors.packages.providers import Wanted, is_brought

SUFFIXES = (".rs",)
_CARGO = Ecosystem.CARGO
#: What a package's name often adds to its library's, as `rust-ini` and `xml-rs` do.
_AFFIXES = re.compile(r"^(?:rust|rs)-|^lib-?|-(?:rs|rust|lib|ng|next|fork|preview)$|-?\d+$")


def wanted_by(imported: Import, path: str) -> Wanted | None:
    crate = imported.module.removeprefix("::").partition("::")[0]
    return Wanted(crate) if crate[:1].islower() else None


def is_declared(wanted: Wanted, scope: Scope) -> bool:
    exact, packages = _declared_names(scope)
    if wanted.package in exact or is_among(wanted, packages):
        return True
    return is_brought(_CARGO, wanted.package, packages)


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    return letters(wanted.package) in _library_names(names)


def known_as(wanted: Wanted) -> str | None:
    return wanted.package if canonical(_CARGO, wanted.package) in popular(_CARGO) else None


def search_words(package: str) -> tuple[str, ...]:
    return f"{package}::", f"use {package}", f"crate {package}"


@lru_cache(maxsize=64)
def _declared_names(scope: Scope) -> tuple[frozenset[str], frozenset[str]]:
    """The crate names that are certain, and the packages whose library may be named otherwise."""
    exact = [(each.alias or each.name).replace("-", "_") for each in scope.dependencies]
    exact += (module for manifest in scope.local for module in manifest.modules)
    packages = (canonical(_CARGO, each.name) for each in scope.dependencies if not each.alias)
    return frozenset(exact), frozenset(packages)


@lru_cache(maxsize=64)
def _library_names(packages: frozenset[str]) -> frozenset[str]:
    return frozenset(letters(form) for name in packages for form in (name, _AFFIXES.sub("", name)))
