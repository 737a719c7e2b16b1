"""From Go's import paths to modules."""

import re

from detectors.needs import Ecosystem
from detectors.packages.governance import Scope
from detectors.packages.known import popular
from detectors.packages.providers import Wanted
from detectors.symbols.imports import Import

SUFFIXES = (".go",)
#: With more digits it is a date, as in the folder `v20240522`.
_MAJOR = r"/v(?:[2-9]|[1-9]\d{1,2})(?=/|$)"
#: On these hosts a module's path is host, owner and repository; elsewhere it is mostly shorter.
_MODULE = re.compile(
    rf"(?:(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|golang\.org)/[^/]++|[^/]++)"
    rf"(?:/[^/]++)?(?:{_MAJOR})?"
)


def wanted_by(imported: Import, path: str) -> Wanted | None:
    module = _MODULE.match(imported.module)
    return Wanted(module[0], imported.module) if module else None


def is_declared(wanted: Wanted, scope: Scope) -> bool:
    return is_among(wanted, scope.names)


def is_among(wanted: Wanted, names: frozenset[str]) -> bool:
    """A later major version is another module, though its path begins with the first one's."""
    path = wanted.path
    ends = (slash.start() for slash in re.finditer("/|$", path))
    return any(path[:end] in names and not re.match(_MAJOR, path[end:]) for end in ends)


def known_as(wanted: Wanted) -> str | None:
    return wanted.package if wanted.package in popular(Ecosystem.GO) else None


def search_words(package: str) -> tuple[str, ...]:
    return (f'"{package}',)
