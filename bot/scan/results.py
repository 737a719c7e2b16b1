"""The parsers' results by the hash of their request, so a second push redoes only what changed."""

import io
import pickle
import threading
from collections import OrderedDict
from hashlib import blake2b

_MOST_BYTES = 64 * 2**20


def key_of(request: object) -> bytes:
    """Equal requests get equal keys, which the pickler's memo of object identities would spoil."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True
    pickler.dump(request)
    return blake2b(buffer.getbuffer()).digest()


class Results:
    def __init__(self) -> None:
        self._results: OrderedDict[bytes, bytes] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
            return self._results.get(key)

    def put(self, key: bytes, result: bytes) -> None:
        with self._lock:
            if key not in self._results:
                self._results[key] = result
                self._bytes += len(result)
            while self._bytes > _MOST_BYTES:
                self._bytes -= len(self._results.popitem(last=False)[1])
