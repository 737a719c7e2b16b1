"""What a lock file holds, in the same terms for every format."""

from collections.abc import Mapping
from typing import NamedTuple


class Entry(NamedTuple):
    """One locked package."""

    name: str
    #: Empty for a link, or where the lock does not say.
    version: str = ""
    #: Where it is downloaded from, as `origin_of` gives it.
    origins: tuple[str, ...] = ()
    #: Pairs of what was hashed, such as a file's name or an algorithm, and the digest.
    hashes: tuple[tuple[str, str], ...] = ()
    has_command: bool = False
    #: None where the lock does not say.
    has_install_script: bool | None = None
    #: The packages that it expects its user to install.
    peers: tuple[str, ...] = ()


class Want(NamedTuple):
    """One dependency, as the lock remembers that a manifest declared it."""

    name: str
    #: Each is None where the lock does not record it.
    range: str | None = None
    group: str | None = None


class Member(NamedTuple):
    """What the lock remembers of one manifest."""

    #: The manifest's folder, from the lock's own; None where the lock gives only its name.
    folder: str | None
    name: str | None = None
    version: str | None = None
    #: None where the lock does not record them.
    wants: tuple[Want, ...] | None = None


class Lock(NamedTuple):
    entries: tuple[Entry, ...] = ()
    members: tuple[Member, ...] = ()
    #: The entries of catalogues and overrides, which only set versions.
    limits: tuple[Want, ...] = ()
    #: Yarn 1 records no manifest, but each range that anything asks for, by name.
    requested: Mapping[str, frozenset[str]] | None = None
    requires_python: str | None = None
    content_hash: str | None = None
    #: Why it could not be read. Nothing else about it is then known.
    problem: str | None = None
