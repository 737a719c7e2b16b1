"""When two spellings are one package."""

import re

from detectors.needs import Ecosystem

_SEPARATORS = re.compile(r"[-_.]+")


def canonical(ecosystem: Ecosystem, name: str) -> str:
    """The spelling under which the ecosystem's registry tells packages apart."""
    if ecosystem is Ecosystem.PYPI:
        return _SEPARATORS.sub("-", name).lower()
    if ecosystem is Ecosystem.CARGO:
        return name.replace("_", "-").lower()
    return name.lower() if ecosystem is Ecosystem.NUGET else name
