"""Imports that spell out a package's name, where nothing else ties the two together.

A match shows that a file uses the package. The lack of one shows nothing.
"""

import re

from detectors.names import Import
from detectors.needs import Ecosystem

SUFFIXES = {
    Ecosystem.MAVEN: (".java", ".kt", ".scala"),
    Ecosystem.NUGET: (".cs",),
    Ecosystem.RUBYGEMS: (".rb", ".rake"),
    Ecosystem.COMPOSER: (".php",),
}
#: An artefact may end in one of these, which its code's package does not.
_UNSPELT = frozenset({"api", "java", "jvm"})


def spells(ecosystem: Ecosystem, imported: Import, package: str) -> bool:
    parts = _parts(f"{imported.module} {imported.name or ''}")
    if ecosystem is Ecosystem.RUBYGEMS:
        return _parts(imported.module) == _parts(package)
    if ecosystem is Ecosystem.NUGET:
        return parts[: len(_parts(package))] == _parts(package)
    if ecosystem is Ecosystem.COMPOSER:
        vendor, _, name = package.lower().replace("-", "").partition("/")
        return parts[:1] == [vendor] and name in parts
    group, _, artefact = package.partition(":")
    words = set(_parts(artefact)) - _UNSPELT
    return parts[:2] == _parts(group)[:2] and bool(words) and words <= set(parts)


def _parts(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", name.lower())
