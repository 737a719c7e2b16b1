"""What following an import can establish."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from detectors.needs import Search


class Origin(Enum):
    STANDARD = auto()
    FIRST_PARTY = auto()
    THIRD_PARTY = auto()
    UNKNOWN = auto()


#: A file, and the name that it supplied; "" for the file itself.
Step: TypeAlias = tuple[str, str]


class Resolved(NamedTuple):
    #: What it rests on, from the importer inwards.
    trail: tuple[Step, ...] = ()
    #: The `Definition.kind` at its end. None where the definition itself was not reached.
    kind: str | None = None


class Missing(NamedTuple):
    """It provably does not exist."""

    #: The first part that does not.
    name: str
    #: Where it was looked for, as the code spells it. Empty where a module itself is missing.
    within: str = ""
    #: The real names that could stand in its place.
    choices: Collection[str] = ()
    is_standard: bool = False
    #: Another file could still supply it, and this search would find that file.
    unless: Search | None = None
    #: Python 2 had it.
    is_retired: bool = False


#: None: it is not ours to judge, or it is decided at build time or at run time.
Verdict: TypeAlias = Resolved | Missing | None


def among(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict where any one of several places would do. It stops at the first that does."""
    failed = []
    for verdict in verdicts:
        if isinstance(verdict, Resolved):
            return verdict
        failed.append(verdict)
    return None if None in failed or not failed else failed[0]


def after(steps: Iterable[Step], verdict: Verdict) -> Verdict:
    """A verdict that was reached by way of some steps."""
    if isinstance(verdict, Resolved):
        return Resolved((*steps, *verdict.trail), verdict.kind)
    return verdict
