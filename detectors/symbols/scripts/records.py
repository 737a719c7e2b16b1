"""What one JavaScript file shows of its classes, objects and functions, and of their use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from detectors.model import Span
from detectors.names import Import

#: The steps of a `Term` that are no member's name. After `THIS`, it may be of a subclass.
CALL, NEW, AWAIT, THIS = "()", "new ()", "await ()", "this ()"
#: The key of the thing whose members are a file's named exports.
EXPORTS = -1


class Term(NamedTuple):
    """How a value is reached: from an import or one of the file's things, by some steps."""

    root: Import | int
    steps: tuple[str, ...] = ()

    def then(self, *steps: str) -> "Term":
        return Term(self.root, (*self.steps, *steps))


#: It leads nowhere, since no export has this name.
UNKNOWN = Term(EXPORTS, ("?",))


class Member(NamedTuple):
    line: int
    #: None where it is only ever empty.
    value: Term | None


@dataclass
class Thing:
    """A class, a function, or an object at the top of a file."""

    name: str
    line: int
    is_class: bool = False
    is_async: bool = False
    #: It may have members that its source does not show.
    is_open: bool = False
    #: It gives its instances a field or an attribute.
    has_state: bool = False
    #: An object's members, or a class's static ones.
    own: dict[str, Member] = field(default_factory=dict)
    of_instances: dict[str, Member] = field(default_factory=dict)
    #: What a class extends, or a module passes on whole.
    bases: list[Term] = field(default_factory=list)
    returns: Term | None = None


class Lack(Enum):
    """What comes of it if a member is not there."""

    #: It is called, or a member is taken from it.
    THROWS = auto()
    READS_UNDEFINED = auto()


class Access(NamedTuple):
    span: Span
    owner: Term
    name: str
    lack: Lack


class Consumed(NamedTuple):
    """A call whose result is used in a way that makes no sense for a promise."""

    span: Span
    #: The callee's last name.
    name: str
    #: None for a method of something unknown.
    callee: Term | None
    #: To follow "the promise" in a sentence.
    how: str


class Objects(NamedTuple):
    #: By offset.
    things: Mapping[int, Thing]
    #: What `require` gives.
    exported: Term | None
    accesses: tuple[Access, ...]
    consumed: tuple[Consumed, ...]
    #: The methods that are async, and do not just wrap a namesake, each with its line.
    async_methods: Mapping[str, int]
