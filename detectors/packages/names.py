"""When two spellings are one package, and whether a pattern names one."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from detectors.needs import Ecosystem

_SEPARATORS = re.compile(r"[-_.]+")


def canonical(ecosystem: Ecosystem, name: str) -> str:
    """The spelling under which the ecosystem's registry tells packages apart."""
    if ecosystem is Ecosystem.PYPI:
        return _SEPARATORS.sub("-", name).lower()
    if ecosystem is Ecosystem.CARGO:
        return name.replace("_", "-").lower()
    return name.lower() if ecosystem is Ecosystem.NUGET else name


def letters(name: str) -> str:
    """A name without its separators, in lower case."""
    return _SEPARATORS.sub("", name).lower()


def matches(ecosystem: Ecosystem, name: str, patterns: Iterable[str]) -> bool:
    """Whether a glob pattern names the package, or its npm scope, Go prefix or Maven group."""
    spelt = canonical(ecosystem, name).lower()
    globs = (canonical(ecosystem, pattern).lower().rstrip("/:") for pattern in patterns)
    return any(fnmatchcase(spelt, glob) or fnmatchcase(spelt, f"{glob}[/:]*") for glob in globs)
