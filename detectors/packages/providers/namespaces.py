"""Python packages whose parts ship apart, each in a distribution named after its dotted path."""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate

from detectors.needs import Ecosystem
from detectors.packages.known import conventions, modules_in, popular
from detectors.packages.names import canonical, letters
from detectors.packages.providers import Wanted

_PYPI = Ecosystem.PYPI
_DEPTH = 6


def part_wanted(dotted: str) -> Wanted | None:
    """The part of a namespace that a dotted path lies in; None if it lies in no namespace."""
    namespace = _namespace_of(dotted)
    if namespace is None:
        return None
    root = dotted.partition(".")[0]
    core = None if root in conventions(_PYPI)["namespaces"] else root
    parts = [each for each in prefixes_of(dotted) if len(each) > len(namespace)]
    # A plug-in is a module, so a capital marks a class of the core itself.
    if core and not (parts and parts[0].islower()):
        return None
    known = (each for each in reversed(parts) if distribution_of(each))
    return Wanted(next(known, parts[0] if parts else dotted), dotted, core=core)


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    namespace = _namespace_of(wanted.path) or ""
    family = _family(namespace, names)
    is_shared = not set(conventions(_PYPI)["shared"]).isdisjoint(prefixes_of(wanted.path))
    if is_shared or not distribution_of(wanted.package):
        return bool(family) or wanted.path == namespace
    spelt = letters(_spelt(wanted.path))
    # A plug-in family's own name, such as `opentelemetry-instrumentation`, holds none of them.
    shortest = len(letters(_spelt(namespace))) + bool(wanted.core)
    starts = (spelt[:end] for end in range(shortest, len(spelt) + 1))
    return _next_in(family, spelt).startswith(spelt) or any(
        _next_in(family, s) == s for s in starts
    )


def _next_in(names: list[str], name: str) -> str:
    """The first of some sorted names that does not come before this one."""
    place = bisect_left(names, name)
    return names[place] if place < len(names) else ""


def distribution_of(dotted: str) -> str | None:
    """The popular distribution that has a dotted path's name, as `google-cloud-storage` has."""
    stem, _, version = dotted.rpartition("_v")
    name = _spelt(stem if stem and version[:1].isdigit() else dotted)
    if "." not in dotted or name in conventions(_PYPI)["parents"]:
        return None
    return next((each for each in (name, f"{name}-python") if each in popular(_PYPI)), None)


def prefixes_of(dotted: str) -> list[str]:
    return list(accumulate(dotted.split(".")[:_DEPTH], "{}.{}".format))


def _namespace_of(dotted: str) -> str | None:
    table = conventions(_PYPI)
    found = (p for p in prefixes_of(dotted) if p in table["namespaces"] or p in table["plugins"])
    return next(found, None)


def _spelt(dotted: str) -> str:
    """A dotted path as a distribution's name."""
    namespace = _namespace_of(dotted) or ""
    start = conventions(_PYPI)["plugins"].get(namespace, namespace)
    return canonical(_PYPI, start + dotted.removeprefix(namespace))


@lru_cache(maxsize=256)
def _family(namespace: str, names: frozenset[str]) -> list[str]:
    """The sorted `letters` of the distributions that fill a namespace."""
    start = _spelt(namespace)
    kin = (n for n in names if n.startswith(start) or namespace in (modules_in(n) or ()))
    return sorted(letters(name.removesuffix("-python")) for name in kin)
