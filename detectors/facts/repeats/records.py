"""What a repeat is, and the table of the forms that one can take."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from detectors.model import Span


class Repeated(StrEnum):
    DEFINITION = "definition"
    KEY = "key"
    #: Here the first wins.
    CASE = "case"


class Repeat(NamedTuple):
    """Two things of one name, of which only one can take effect."""

    kind: Repeated
    name: str
    #: The line that names each.
    first: Span
    second: Span


@dataclass(frozen=True)
class Forms:
    #: The children of a `@mapping` and of a `@switch`, each with the path to its keys.
    entries: Mapping[str, str] = field(default_factory=dict)
    cases: Mapping[str, str] = field(default_factory=dict)
    #: Bare keys that mean the same as the string, and those that are a symbol.
    labels: Sequence[str] = ()
    symbols: Sequence[str] = ()
    #: A case that holds one of these lets later cases match too.
    guards: Sequence[str] = ()
    #: Functions and classes that replace an earlier one, and what may stand around them.
    definitions: Sequence[str] = ()
    wrappers: Sequence[str] = ()
    #: A regular expression for the names to which assigning a function defines it.
    assigned: str = "(?!)"
    #: A regular expression for the decorators that keep no hold on what they decorate.
    inert_decorators: str = "(?!)"
    #: A definition takes effect before any of its block runs.
    hoisted: bool = False
    #: The kinds of call that may reach a function from another file, without naming it here.
    global_calls: Sequence[str] = ()
    #: The languages of the family whose compiler refuses every repeat but a case.
    compiled: Sequence[str] = ()


@cache
def forms() -> Mapping[str, Forms]:
    table = tomllib.loads(Path(__file__).with_name("forms.toml").read_text("utf-8"))
    return {family: Forms(**row) for family, row in table.items()}
