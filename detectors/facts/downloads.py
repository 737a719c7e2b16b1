"""The downloads that a script runs unchecked."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.packages.commands import Command, is_script, piped_downloads


class PipedDownload(NamedTuple):
    command: Command


@fact(PipedDownload, where=lambda _: True)
def piped(file: Facts) -> Iterator[PipedDownload]:
    if is_script(file.path, file.text):
        yield from map(PipedDownload, piped_downloads(file.lines))
