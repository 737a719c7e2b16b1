"""Definitions, keys and cases that are written twice, so that one of the two has no effect."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from detectors.facts import Facts, fact
from detectors.facts.conflicts import Conflict
from detectors.facts.repeats.definitions import repeated_definitions
from detectors.facts.repeats.keys import repeated_cases, repeated_keys
from detectors.facts.repeats.records import Repeat, Repeated, forms
from detectors.facts.repeats.settings import READERS
from detectors.languages import Language

__all__ = ["PREPROCESSED", "Repeat", "Repeated", "can_shadow"]

_MOST = 200
#: A line that makes a template keep or drop other lines.
_DIRECTIVE = r"(?m)^[ \t#]*+(?:\{[{%]-? ?(?:if|else|range|for|with)\b|<%|#@|%\{ ?if)"
#: The same, for the preprocessors that JavaScript's bundlers offer.
PREPROCESSED = r"(?m)^[ \t]*+/[/*]++ ?[#@]if(?:n?def)?\b"


def _can_repeat(language: Language) -> bool:
    if language.grammar is None:
        return language.name in READERS
    return language.family in forms() and not language.cells


def can_shadow(language: Language) -> bool:
    """Whether a second definition silently replaces the first."""
    table = forms().get(language.family)
    return table is not None and bool(table.definitions) and language.name not in table.compiled


@fact(Repeat, where=_can_repeat)
def repeats(file: Facts) -> Iterator[Repeat]:
    if file.is_fragment or file.all(Conflict):
        return
    found = list(islice(_found(file), _MOST))
    directive = _DIRECTIVE if file.language.kind == "data" else PREPROCESSED
    if found and not re.search(directive, file.text):
        yield from found


def _found(file: Facts) -> Iterator[Repeat]:
    language = file.language
    if language.grammar is None:
        return READERS[language.name](file)
    table = forms()[language.family]
    if language.name in table.compiled:
        return repeated_cases(file, table)
    finders = (repeated_definitions, repeated_keys, repeated_cases)
    return chain.from_iterable(find(file, table) for find in finders)
