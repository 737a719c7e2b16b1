"""Recent answers, so that a run of pushes to one pull request asks once."""

import time
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock

from detectors.needs import Package, PackageRecord

#: Short, because an author may publish the missing package or version and ask for a rescan.
SECONDS = 120.0
#: Counted in versions, which take the room: one package can have thousands.
CAPACITY = 200_000
_OVERHEAD = 20


class Cache:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = Lock()
        self._entries: OrderedDict[Package, tuple[float, PackageRecord]] = OrderedDict()
        self._weight = 0

    def get(self, package: Package) -> PackageRecord | None:
        with self._lock:
            self._trim()
            entry = self._entries.get(package)
        return entry[1] if entry else None

    def put(self, package: Package, record: PackageRecord) -> None:
        with self._lock:
            self._drop(package)
            self._entries[package] = (self._clock() + SECONDS, record)
            self._weight += _weight_of(record)
            self._trim()

    def _trim(self) -> None:
        """Entries stand in the order in which they expire."""
        while self._entries:
            oldest, (expiry, _) = next(iter(self._entries.items()))
            if expiry > self._clock() and self._weight <= CAPACITY:
                return
            self._drop(oldest)

    def _drop(self, package: Package) -> None:
        if entry := self._entries.pop(package, None):
            self._weight -= _weight_of(entry[1])


def _weight_of(record: PackageRecord) -> int:
    return _OVERHEAD + len(record.versions)
