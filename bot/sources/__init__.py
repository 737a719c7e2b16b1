"""Where a change comes from: GitHub, git, a patch or a folder, behind one interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from detectors.model import Answer, Change, Gap, Unknown
from detectors.needs import Entry, File, Listing, Search

#: The answer about any other file, where a patch is scanned away from its repository.
NO_REPOSITORY = Unknown("only the patch is at hand; scan it in its repository for the rest")


@dataclass(frozen=True, slots=True)
class Comparison:
    """What is being scanned. `base` is the merge base; either id is None where there is none."""

    changes: tuple[Change, ...]
    base: str | None = None
    head: str | None = None
    #: The head commit's date, with a time zone.
    committed: datetime | None = None
    whole_tree: bool = False
    #: Set where the list of changes is itself incomplete.
    gaps: tuple[Gap, ...] = ()
    #: The commits that lead from the base to the head, as far as the source names them.
    commits: tuple[str, ...] = ()


class Source(Protocol):
    """Every method blocks, and answers `Unknown` for what it cannot establish.

    An exception ends the scan and reaches the caller of `scan` unchanged.
    """

    def compare(self) -> Comparison:
        """Pin both sides and list the changes. The scan calls this once, before the rest."""

    def paths(self, listing: Listing) -> Answer[Mapping[str, Entry]]: ...

    def read(self, files: Sequence[File]) -> Mapping[File, Answer[bytes]]:
        """Answer for every file. One over `limits.file_bytes` is `TooLarge`."""

    def search(self, search: Search) -> Answer[tuple[str, ...]]:
        """`Unknown` where the files to go through hold more than `limits.SEARCH_BYTES`."""
