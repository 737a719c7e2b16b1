"""The files that scans have downloaded, kept so that the next push need not fetch them again."""

import os
import tempfile
import threading
import time
import weakref
from contextlib import suppress
from functools import cached_property

#: Between scans. Past either, the repositories that were scanned longest ago are dropped.
MOST_BYTES = 500_000_000
MOST_REPOSITORIES = 100
IDLE_SECONDS = 24 * 3600


class Blobs:
    """One repository's, by their ids in git. They share a nameless file, which ends with them."""

    def __init__(self) -> None:
        self.size = 0
        self._extents: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()

    def __contains__(self, oid: str) -> bool:
        return oid in self._extents

    def read(self, oid: str) -> bytes:
        return os.pread(self._descriptor, *self._extents[oid])

    def keep(self, oid: str, data: bytes) -> None:
        """What the disk has no room for is not kept, and so is fetched again when it is wanted."""
        with self._lock, suppress(OSError):
            if oid not in self and os.pwrite(self._descriptor, data, self.size) == len(data):
                self._extents[oid] = len(data), self.size
                self.size += len(data)

    @cached_property
    def _descriptor(self) -> int:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (closed once no scan holds these blobs)
        weakref.finalize(self, file.close)
        return file.fileno()


class Downloads:
    """Those of one worker. For use on its event loop."""

    def __init__(self) -> None:
        #: By installation and repository, with the time of the last scan, the oldest first.
        self._kept: dict[tuple[int, int], tuple[Blobs, float]] = {}

    def of(self, installation: int, repository_id: int) -> Blobs:
        blobs, _ = self._kept.pop((installation, repository_id), None) or (Blobs(), 0)
        self._kept[installation, repository_id] = blobs, time.monotonic()
        return blobs

    def trim(self) -> None:
        size = sum(blobs.size for blobs, _ in self._kept.values())
        for key, (blobs, used) in list(self._kept.items()):
            is_full = size > MOST_BYTES or len(self._kept) > MOST_REPOSITORIES
            if is_full or time.monotonic() - used > IDLE_SECONDS:
                del self._kept[key]
                size -= blobs.size

    def forget(self, installation: int, repository_id: int) -> None:
        """An id of 0 stands for all of the installation's repositories."""
        for key in list(self._kept):
            if key[0] == installation and repository_id in (0, key[1]):
                del self._kept[key]
