"""What following an import can establish."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from detectors.names import Definition
from detectors.needs import Search


class Origin(Enum):
    STANDARD = auto()
    FIRST_PARTY = auto()
    THIRD_PARTY = auto()
    UNKNOWN = auto()


class Module(NamedTuple):
    """A place in which names are looked up: a module, a package, or the body of a type."""

    #: The files that define its names between them.
    files: tuple[str, ...]
    #: As the code that reached it spells it.
    spelled: str = ""
    #: The inline module or the type within those files, dotted.
    scope: str = ""
    #: Where its submodules would lie.
    folder: str = ""


#: A file, and the name that it supplied: "" for the file itself, `EVERYTHING` for a wildcard.
Step: TypeAlias = tuple[str, str]


class Resolved(NamedTuple):
    #: What it rests on, from the importer inwards.
    trail: tuple[Step, ...] = ()
    #: What it is, where it is a module.
    module: Module | None = None
    #: Or its definitions, if the walk went that far. They stand in the trail's last file.
    definitions: tuple[Definition, ...] = ()


class Missing(NamedTuple):
    """It provably does not exist."""

    #: The first part that does not.
    name: str
    #: Where it was looked for, as the code spells it. Empty where a module itself is missing.
    within: str = ""
    #: The real names that could stand in its place. Many verdicts share one collection.
    choices: Collection[str] = ()
    #: The spelling that would reach it, where it does exist under another.
    meant: str = ""
    is_standard: bool = False
    #: Python 2 had it.
    is_retired: bool = False
    #: Another file could still supply it, and this search would find that file.
    unless: Search | None = None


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
        return verdict._replace(trail=(*steps, *verdict.trail))
    return verdict


def reached(module: Module) -> Resolved:
    return Resolved(tuple((file, "") for file in module.files), module)
