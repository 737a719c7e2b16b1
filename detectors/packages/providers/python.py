"""From Python's modules to the distributions that install them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, combinations

from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import conventions, distributions_with, modules_in, popular
from detectors.packages.names import canonical, letters
from detectors.packages.providers import Wanted, is_brought
from detectors.symbols.imports import Import

SUFFIXES = (".py", ".pyi")
_PYPI = Ecosystem.PYPI
#: What a distribution's name adds to that of its module, or of the one it is a variant of.
_PREFIX = re.compile(r"^(?:python3?-|py-?)")
_SUFFIX = re.compile(
    r"-(?:python3?|py3?|binary|headless|nightly|[cg]pu|cu(?:da)?\d+x?|ng|fork|patched|simd|rocm"
    r"|macos|intel|lite|slim)$"
)
_PADDING = re.compile(r"^(?:py|lib)|(?:py|lib|\d{1,2})$")
_WORDS = 8
#: A rank among the most used distributions.
_HOUSEHOLD = 300
_STUBS = re.compile(r"^types-|-stubs$")


def wanted_by(imported: Import, path: str) -> Wanted | None:
    top = imported.module.partition(".")[0]
    # What only a type checker imports is never needed to run the program.
    if not top or imported.type_only:
        return None
    if top not in conventions(_PYPI)["namespaces"]:
        return Wanted(top, typed=path.endswith(".pyi"))
    dotted = f"{imported.module}.{imported.name}" if imported.name else imported.module
    owner = next((prefix for prefix in _prefixes(dotted)[::-1] if _named_after(prefix)), None)
    return Wanted(owner or ".".join(dotted.split(".")[:2]), dotted)


def is_declared(wanted: Wanted, scope: Scope) -> bool:
    names = _declared_names(scope)
    if canonical(_PYPI, wanted.package) in names:
        return True
    if wanted.typed and not names.isdisjoint(_stubs_of(wanted.package)):
        return True
    dotted = _prefixes(wanted.path or wanted.package)
    return (
        any(is_brought(_PYPI, prefix, names) for prefix in dotted)
        or is_among(wanted, names)
        or (_is_akin(wanted.package, names) and not _is_household_name(wanted))
    )


def _is_household_name(wanted: Wanted) -> bool:
    """Whether a distribution named after the module, as `acme-yaml-tools` is, only builds on it."""
    known = known_as(wanted)
    if known is None or popular(_PYPI)[known] >= _HOUSEHOLD:
        return False
    # A family such as `opentelemetry-*` shares its module among distributions.
    return known == wanted.package or wanted.package not in known.split("-")


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    if not wanted.path:
        return letters(wanted.package) in _modules_of_all(names)
    root, spelt = wanted.path.partition(".")[0], letters(wanted.path)
    kin = [letters(name) for name in names if name.startswith(root) or root in _modules_of(name)]
    is_shared = any(prefix in conventions(_PYPI)["shared"] for prefix in _prefixes(wanted.path))
    if is_shared or not _named_after(wanted.package):
        return bool(kin) or root == wanted.path
    return any(spelt.startswith(name) or name.startswith(spelt) for name in kin)


def known_as(wanted: Wanted) -> str | None:
    if wanted.path:
        return _named_after(wanted.package)
    ranks = popular(_PYPI)
    names = (canonical(_PYPI, wanted.package), *distributions_with(wanted.package))
    return min((name for name in names if name in ranks), key=ranks.__getitem__, default=None)


def search_words(package: str) -> tuple[str, ...]:
    top = package.partition(".")[0]
    return f"import {top}", f"from {top}", *([f", {top}\n"] if top == package else [])


@lru_cache(maxsize=64)
def _declared_names(scope: Scope) -> frozenset[str]:
    """An extra counts too: `celery[redis]` is how one asks for `redis`."""
    extras = (extra for each in scope.dependencies for extra in each.extras)
    return frozenset(canonical(_PYPI, name) for name in (*scope.names, *extras))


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
        yield _PREFIX.sub("", plain)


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
    unmapped = (name for name in names if not _is_mapped(name) and not _STUBS.search(name))
    runs = (
        "".join(words[start:stop])
        for words in (name.split("-")[:_WORDS] for name in unmapped)
        for start, stop in combinations(range(len(words) + 1), 2)
    )
    return frozenset(part for run in runs for part in (run, _PADDING.sub("", run)))


def _stubs_of(module: str) -> set[str]:
    owners = {canonical(_PYPI, module), *distributions_with(module)}
    return {name for owner in owners for name in (f"types-{owner}", f"{owner}-stubs")}


def _prefixes(dotted: str) -> list[str]:
    return list(accumulate(dotted.split(".")[:5], "{}.{}".format))


def _named_after(dotted: str) -> str | None:
    """The popular distribution that has a dotted path's name, as `google-cloud-storage` has."""
    name = canonical(_PYPI, re.sub(r"_v\d\w*$", "", dotted))
    is_parent = name in ("google-cloud", "azure-mgmt", "azure-storage", "azure-keyvault")
    return name if "." in dotted and not is_parent and name in popular(_PYPI) else None
