"""What passes between the engine, a worker process and the type checker."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from detectors.files.paths import PathKind, is_kind, name_of
from detectors.model import Side
from detectors.needs import Need
from detectors.symbols.misfits import Ground, Misfit

SUFFIXES = (".py", ".pyi")


def is_run(path: str) -> bool:
    """`tests/data/` holds fixtures, and often the tests of a package called `data`."""
    is_test = name_of(path).startswith("test_")
    idle = PathKind.TEMPLATE | PathKind.BACKUP
    return path.endswith(".py") and not is_kind(path, idle if is_test else idle | PathKind.FIXTURE)


class Checked(NamedTuple):
    misfits: Mapping[str, tuple[Misfit, ...]]
    #: Why some of it was not done. Empty if all was.
    shortfall: str = ""
    #: The checker crashed or was stopped, so that the scan is incomplete.
    has_failed: bool = False


@dataclass(frozen=True, slots=True)
class TypeCheck(Need[Checked]):
    """The misfits on some lines of one side, and among the users of some definitions."""

    side: Side
    #: Each path, with its runs of lines from the first to the last.
    lines: tuple[tuple[str, tuple[tuple[int, int], ...]], ...]
    #: Functions that are now called differently, and members that are gone.
    altered: tuple[Ground, ...] = ()
    #: Classes that are now constructed differently.
    rebuilt: tuple[Ground, ...] = ()
    #: Classes with other bases, which may have lost any member.
    rebased: tuple[Ground, ...] = ()


class Place(NamedTuple):
    """Where a name is defined. The path is empty outside the repository."""

    path: str
    offset: int


class Diagnostic(NamedTuple):
    code: str
    start: int
    end: int
    message: str


class CheckerError(Exception):
    """The checker gave no answer. The message says why, in words fit for a report."""


class Checker(Protocol):
    """Offsets count the UTF-8 bytes of the sources that it was given."""

    def diagnostics(self, path: str) -> list[Diagnostic]: ...

    def definitions(self, path: str, offset: int) -> list[Place]:
        """What the name at an offset may be."""

    def classes(self, path: str, offset: int) -> list[Place]:
        """What it may be an instance of."""
