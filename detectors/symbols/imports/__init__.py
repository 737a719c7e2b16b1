"""What a file imports, and what it does with each import.

A query cannot say what an import binds, so each family of languages has a module of hooks here.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.names import EVERYTHING as EVERYTHING
from detectors.names import Import as Import
from detectors.symbols.binder import binder_of

#: The families whose imports are followed into other files.
RESOLVED_FAMILIES = ("python", "javascript", "go", "rust", "java")


def is_resolved(language: Language) -> bool:
    return language.family in RESOLVED_FAMILIES and language.grammar is not None


@cache
def hooks_of(package: str, family: str) -> Any:
    """A package's module for one family of languages, loaded at first use."""
    return import_module(f"{package}.{family}")


@fact(Import, where=is_resolved)
def imports(file: Facts) -> Iterable[Import]:
    return binder_of(file).imports
