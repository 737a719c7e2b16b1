"""Summaries by blob, so that no content is summarised twice, whatever its path or its side."""

from collections.abc import Callable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from bot.scan.pool import Task
from detectors.engine.examine import extract
from detectors.engine.select import sides_of
from detectors.examination import Examination
from detectors.languages import language_of
from detectors.model import Answer, Found
from detectors.needs import File, Snapshot
from detectors.symbols.summary import Summary


class Blob(NamedTuple):
    """All that a summary depends on."""

    id: bytes
    #: Stands for every path that names the same language.
    path: str


class Summaries:
    """Those of one scan. Between scans the pool keeps them, since their tasks hold no real path."""

    def __init__(self, run: Callable[[Mapping[Blob, Task]], Mapping[Blob, Answer[Any]]]) -> None:
        self._run = run
        self._known: dict[Blob, Answer[tuple[Summary, ...]]] = {}

    def remember(self, examined: Examination, snapshot: Snapshot) -> None:
        """Keep what the examination of a changed file made in passing."""
        for file in sides_of(examined.change):
            summaries, data = examined.facts.get((file.side, Summary)), snapshot[file]
            if summaries and isinstance(data, Found):
                self._known[_blob(file.path, data.value)] = Found(summaries)

    def of(self, files: Mapping[File, Answer[bytes]]) -> dict[File, Answer[Any]]:
        """Each file's summary, or the reason why it could not be read."""
        read = {file: data.value for file, data in files.items() if isinstance(data, Found)}
        blobs = {file: _blob(file.path, data) for file, data in read.items()}
        tasks = {
            blob: Task(extract, (blob.path, read[file], (Summary,)), len(read[file]))
            for file, blob in blobs.items()
            if blob not in self._known
        }
        for blob, answer in self._run(tasks).items():
            self._known[blob] = (
                Found(answer.value[Summary]) if isinstance(answer, Found) else answer
            )
        return {**files, **{file: self._known[blob] for file, blob in blobs.items()}}


def _blob(path: str, data: bytes) -> Blob:
    extension = "".join(language_of(path).extensions[:1])
    return Blob(blake2b(data, digest_size=20).digest(), f"blob{extension}")
