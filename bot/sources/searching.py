"""One search through a side's files, whichever source holds them."""

import time
from collections.abc import Iterable, Mapping

from detectors import limits
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote, without_mark
from detectors.model import Answer, Found, Unknown
from detectors.needs import Entry, Failed, Search, TooLarge


def paths_to_search(search: Search, entries: Mapping[str, Entry]) -> list[str] | Unknown:
    sizes = {
        path: entry.size
        for path, entry in entries.items()
        if search.covers(path) and not entry.opaque and entry.size <= limits.FILE_BYTES
    }
    is_too_much = sum(sizes.values()) > limits.SEARCH_BYTES
    return Unknown(limits.SEARCH_TOO_LARGE) if is_too_much else sorted(sizes)


def found_in(search: Search, files: Iterable[tuple[str, Answer[bytes]]]) -> Answer[tuple[str, ...]]:
    """`files` is gone through once, so it can read them as they are wanted."""
    finds, found = search.test(), []
    deadline = time.thread_time() + limits.SECONDS_PER_SEARCH
    for path, answer in files:
        if time.thread_time() > deadline:
            return Failed(f"the search ran past the limit of {limits.SECONDS_PER_SEARCH:g} s")
        if isinstance(answer, Found) and finds(without_mark(answer.value)):
            found.append(path)
        elif isinstance(answer, Unknown) and not _holds_no_words(path, answer):
            return Unknown(f"{quote(path)} could not be searched: {answer.reason}")
    return Found(tuple(found))


def _holds_no_words(path: str, answer: Unknown) -> bool:
    """A search is complete without an image, or a file too large to be source."""
    return isinstance(answer, TooLarge) or is_kind(path, PathKind.BINARY)
