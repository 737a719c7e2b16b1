"""What the engine may ask for. A need is a value; `bot/scan/pipeline.py` answers it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from detectors import limits
from detectors.model import Answer, Change, Side, Unknown

T = TypeVar("T")


class Need(Generic[T]):
    """A question whose answer is an `Answer[T]`."""

    __slots__ = ()


Snapshot: TypeAlias = dict[Need[Any], Answer[Any]]


@dataclass(frozen=True, slots=True)
class File(Need[bytes]):
    """A regular file's exact bytes. A folder or a submodule is `Absent`."""

    side: Side
    path: str


@dataclass(frozen=True, slots=True)
class TooLarge(Unknown):
    """The answer for a `File` past its limit."""

    reason: str = limits.TOO_LARGE
    #: Its first `limits.OPENING_BYTES`. None where the source only says that it is binary.
    opening: bytes | None = b""
    #: Its id in git, where that is known.
    blob: str = ""


@dataclass(frozen=True, slots=True)
class Failed(Unknown):
    """The work on an answer crashed or was stopped. What is refused for its size has not failed."""


@dataclass(frozen=True, slots=True)
class OutOfTime(Failed):
    reason: str = f"the scan reached its limit of {limits.SECONDS_PER_SCAN:.0f} s"


class Entry(NamedTuple):
    size: int
    #: A symbolic link or a submodule: anything may lie behind it.
    opaque: bool = False


@dataclass(frozen=True, slots=True)
class Listing(Need[Mapping[str, Entry]]):
    """Every path of one side, without folders. An incomplete listing is `Unknown`."""

    side: Side


@dataclass(frozen=True, slots=True)
class Search(Need[tuple[str, ...]]):
    """The sorted head paths that end in one of `suffixes` and hold one of `words`, as bytes."""

    words: tuple[str, ...]
    suffixes: tuple[str, ...]

    def covers(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def test(self) -> Callable[[bytes], bool]:
        """Tells whether a file's contents are found."""
        words = [word.encode(errors="surrogateescape") for word in self.words]
        return lambda data: any(word in data for word in words)


@dataclass(frozen=True, slots=True)
class Extract(Need[tuple[T, ...]]):
    """One kind of fact about any file, parsed in a worker process."""

    side: Side
    path: str
    kind: type[T]


@dataclass(frozen=True, slots=True)
class Examine(Need[Any]):
    """What a changed file shows, found in a worker process."""

    change: Change


@dataclass(frozen=True, slots=True)
class TitleMatch(Need[bool]):
    """Whether a title fits the team's pattern, which can run away like any other."""

    pattern: str
    title: str


class Ecosystem(StrEnum):
    PYPI = "pypi"
    NPM = "npm"
    GO = "go"
    CARGO = "cargo"
    MAVEN = "maven"
    NUGET = "nuget"
    RUBYGEMS = "rubygems"
    #: No service that can be asked knows its packages.
    COMPOSER = "packagist"


@dataclass(frozen=True, slots=True)
class PackageRecord:
    #: Who answered, in words fit for a message.
    registry: str
    #: False where the registry knows no such package.
    exists: bool = True
    versions: frozenset[str] = frozenset()
    first_published: datetime | None = None
    looked_up: datetime | None = None
    #: False for a service that can lag the registry, whose lack of a version proves nothing.
    authoritative: bool = False
    #: Whether the same service can be asked about one of the versions.
    describes_versions: bool = False
    #: These two are of the version that was asked about; else of the latest, if the service says.
    licences: tuple[str, ...] = ()
    advisories: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Package(Need[PackageRecord]):
    ecosystem: Ecosystem
    name: str
    #: One that the service has listed, to ask for its licences and advisories.
    version: str = ""
