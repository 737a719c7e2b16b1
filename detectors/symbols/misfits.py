"""A use that its definition cannot meet, in any language."""

from enum import Enum, auto
from typing import NamedTuple

from detectors.model import Span


class Mismatch(Enum):
    ARGUMENTS = auto()
    RESULTS = auto()
    ABSTRACT = auto()
    UNAWAITED = auto()
    MEMBER = auto()


class Ground(NamedTuple):
    """A definition that a use rests on."""

    path: str
    #: With the types around it: "Cart.total".
    name: str


class Alteration(NamedTuple):
    """An edit that can break code which the change did not touch."""

    #: The changed file, and the line on its head.
    path: str
    line: int
    is_removal: bool = False


class Misfit(NamedTuple):
    kind: Mismatch
    span: Span
    #: The callee, or the class that lacks a member.
    subject: str
    #: The missing member, or else what is wrong with the call, to follow the subject in a sentence.
    detail: str = ""
    #: The callee's signature, or the real member that the missing one most resembles.
    hint: str = ""
    #: Nearest first: the callee, or the class and then its bases.
    grounds: tuple[Ground, ...] = ()
