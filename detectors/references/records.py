"""Plain records of what one file points to."""

from enum import Enum, auto
from typing import NamedTuple

from detectors.files.paths import folder_of, folders_above
from detectors.names import Import
from detectors.symbols.index.tree import inside


class Start(NamedTuple):
    """Where a relative path starts from."""

    #: From the repository's top. None at all where the file has left the repository's folders.
    folders: tuple[str, ...]
    #: False where it may also be some folder that the file does not tell.
    is_exact: bool = False

    def entering(self, folder: str) -> "Start":
        entered = (inside(each, folder) for each in self.folders if not folder.startswith("/"))
        return self._replace(folders=tuple(each for each in entered if each is not None))


TOP = Start(("",), is_exact=True)
ELSEWHERE = Start(())


def beside(path: str) -> Start:
    return Start((folder_of(path),), is_exact=True)


def around(path: str) -> Start:
    """For a file that is used from its own folder, or from any above it."""
    return Start(tuple(folders_above(path)))


class Claim(Enum):
    """How firmly a mention says that the repository holds its path."""

    #: It can mean nothing else, as with a link.
    CERTAIN = auto()
    #: Something reads or runs it, though a build or the reader may supply it.
    INPUT = auto()
    #: It looks like a path, and may as well be an output or an illustration.
    NAMED = auto()
    #: The same, in a sentence, which may also tell of the past.
    TOLD = auto()


class Mention(NamedTuple):
    """A path that a file names."""

    line: int
    path: str
    start: Start
    claim: Claim
    #: It is a page of a site, which may be built from a source with another extension, or none.
    is_page: bool = False
    #: For a full address, the `owner/name` on GitHub that it points into.
    repository: str = ""
    #: It is the dotted name of a module that `python -m` runs.
    is_module: bool = False


class Call(NamedTuple):
    """A call of something that an example imports."""

    imported: Import
    #: What leads from the import to the callee. A method of an instance counts as its class's.
    members: tuple[str, ...]
    #: Each with its line.
    keywords: tuple[tuple[str, int], ...]
    line: int
    #: How many arguments it passes by position, at the least.
    positions: int
    #: It is made on an instance that the same block creates.
    is_bound: bool


class Named(NamedTuple):
    """A module, or a name in one, that an example or an entry point asks for."""

    line: int
    #: The extension of the language that it is written in.
    extension: str
    imported: Import
    members: tuple[str, ...] = ()


class References(NamedTuple):
    """A file has at most one."""

    links: tuple[Mention, ...] = ()
    paths: tuple[Mention, ...] = ()
    entry_points: tuple[Named, ...] = ()
    modules_run: tuple[Named, ...] = ()
    #: What a page's examples import and call.
    names: tuple[Named, ...] = ()
    calls: tuple[Call, ...] = ()
