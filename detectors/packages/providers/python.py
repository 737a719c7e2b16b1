"""From Python's modules to the distributions that install them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from detectors.names import Import, dotted
from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import conventions, distributions_with, modules_in, popular
from detectors.packages.names import canonical, letters
from detectors.packages.providers import Wanted, is_brought, namespaces

SUFFIXES = (".py", ".pyi", ".ipynb")
_PYPI = Ecosystem.PYPI
#: What a distribution's name adds to that of its module, or of the one it is a variant of.
_PREFIXES = ("python3-", "python-", "py-", "py")
_SUFFIX = re.compile(
    r"-(?:python3?|py3?|binary|headless|nightly|[cg]pu|cu(?:da)?\d+x?|ng|fork|patched|simd|rocm"
    r"|macos|intel|lite|slim)$"
)
_PADDING = re.compile(r"^(?:py|lib)|(?:py|lib|\d{1,2})$")
_WORDS = 8
#: A rank among the most used distributions.
_HOUSEHOLD = 300


def wanted_by(imported: Import, path: str) -> Wanted | None:
    top = imported.module.partition(".")[0]
    # What only a type checker imports is never needed to run the program.
    if not top or imported.type_only or path.endswith(".pyi"):
        return None
    return namespaces.part_wanted(dotted(imported.module, imported.name or "")) or Wanted(top)


def is_declared(wanted: Wanted, scope: Scope) -> bool:
    names = _declared_names(scope)
    prefixes = namespaces.prefixes_of(wanted.path or wanted.package)
    return (
        canonical(_PYPI, wanted.package) in names
        or any(is_brought(_PYPI, prefix, names) for prefix in prefixes[bool(wanted.core) :])
        or is_among(wanted, names)
        or (not wanted.core and _is_akin(wanted.package, names) and not _is_household_name(wanted))
    )


def _is_household_name(wanted: Wanted) -> bool:
    """Whether a distribution named after the module, as `acme-yaml-tools` is, only builds on it."""
    known = known_as(wanted)
    if known is None or popular(_PYPI)[known] >= _HOUSEHOLD:
        return False
    # A family such as `opentelemetry-*` shares its module among distributions.
    return known == wanted.package or wanted.package not in known.split("-")


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    if wanted.path:
        return namespaces.is_among(wanted, names)
    return letters(wanted.package) in _modules_of_all(names)


def known_as(wanted: Wanted) -> str | None:
    if wanted.path:
        return namespaces.distribution_of(wanted.package)
    ranks = popular(_PYPI)
    names = (canonical(_PYPI, wanted.package), *distributions_with(wanted.package))
    return min((name for name in names if name in ranks), key=ranks.__getitem__, default=None)


def search_words(package: str) -> tuple[str, ...]:
    top = package.partition(".")[0]
    return f"import {top}", f"from {top}", *([f", {top}\n"] if top == package else [])


@lru_cache(maxsize=64)
def _declared_names(scope: Scope) -> frozenset[str]:
    """Extras count too: `celery[redis]` asks for `redis`, and `apache-airflow[ssh]` a plug-in."""
    names = {canonical(_PYPI, name) for name in scope.names}
    families = conventions(_PYPI)["plugins"].values()
    for each in (each for each in scope.dependencies if each.extras):
        name = canonical(_PYPI, each.name)
        own = [f"{family}-" for family in families if family.startswith(name)]
        for extra in (canonical(_PYPI, extra) for extra in each.extras):
            names |= {extra, f"{name}[{extra}]", *(family + extra for family in own)}
    return frozenset(names)


@lru_cache(maxsize=64)
def _modules_of_all(names: frozenset[str]) -> frozenset[str]:
    return frozenset(module for name in names for module in _modules_of(name))


@lru_cache(maxsize=8192)
def _modules_of(name: str) -> frozenset[str]:
    """The `letters` of the modules that a distribution installs, by the data or by convention."""
    return frozenset(
        letters(module)
        for variant in _variants(name)
        for module in (variant, *(modules_in(variant) or ()))
    )


def _variants(name: str) -> Iterator[str]:
    yield name
    plain = _SUFFIX.sub("", name)
    yield plain
    if modules_in(name) is None and plain[:-1] not in popular(_PYPI):
        yield plain.rstrip("234")  # A successor keeps the module: `pybars3` installs `pybars`.
    if not _is_mapped(name):
        yield next((plain.removeprefix(p) for p in _PREFIXES if plain.startswith(p)), plain)


def _is_mapped(name: str) -> bool:
    """Whether the data knows the distribution's modules."""
    modules = modules_in(name)
    return name in popular(_PYPI) if modules is None else bool(modules)


def _is_akin(module: str, names: frozenset[str]) -> bool:
    """Whether a module is named like one of the distributions of which the data knows nothing."""
    spelt = letters(module)
    stems = {spelt, spelt.removeprefix("py"), spelt.rstrip("0123456789")}
    first = module.lower().strip("_").partition("_")[0]
    is_part = first in names and not _is_mapped(first)
    return is_part or not stems.isdisjoint(_unmapped_parts(names))


@lru_cache(maxsize=64)
def _unmapped_parts(names: frozenset[str]) -> frozenset[str]:
    """Every run of words in those names: "billing" and "billingsdk" in `acme-billing-sdk`."""
    code = (n for n in names if not (n.startswith("types-") or n.endswith(("-stubs", "]"))))
    unmapped = (name for name in code if not _is_mapped(name))
    runs = (
        "".join(words[start:stop])
        for words in (name.split("-")[:_WORDS] for name in unmapped)
        for start, stop in combinations(range(len(words) + 1), 2)
    )
    return frozenset(part for run in runs for part in (run, _PADDING.sub("", run)))
