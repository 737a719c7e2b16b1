"""Standard input, standard output and the progress bar."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from bot.errors import InputError
from bot.render.plain import printable

if TYPE_CHECKING:
    from bot.scan.fetch import Progress

_QUIET_SECONDS = 0.5
_INPUT_BYTES = 200_000_000


def read_input(name: str) -> bytes:
    """A file that an option names; "-" is standard input."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            data = stream.read(_INPUT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > _INPUT_BYTES:
        raise InputError(f"{name} is larger than the limit of {_INPUT_BYTES // 10**6} MB")
    return data


def write_output(text: str, file: Path | None = None) -> None:
    """Write UTF-8 whatever the locale, so that the same input gives the same bytes."""
    data = (text if text.endswith("\n") or not text else text + "\n").encode(errors="replace")
    if file is None or str(file) == "-":
        sys.stdout.buffer.write(data)
        return
    try:
        file.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None


def complain(problem: str) -> None:
    """One line on standard error. It may quote the input, so no escape sequence gets through."""
    print(f"hunkwise: {printable(problem)}", file=sys.stderr)


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or _is_terminal(stream)


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    """A bar on standard error, if that is a terminal, once the work has proved long."""
    if not _is_terminal(sys.stderr):
        yield None
        return
    shows_at = time.monotonic() + _QUIET_SECONDS
    lock = threading.Lock()
    bars: list[Progress] = []
    with ExitStack() as stack:

        def progress(doing: str, done: int, total: int) -> None:
            with lock:
                if not bars and time.monotonic() >= shows_at:
                    bars.append(_start_bar(stack))
                for bar in bars:
                    bar(doing, done, total)

        yield progress


def _start_bar(stack: ExitStack) -> "Progress":
    from rich import progress
    from rich.console import Console

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
    task = stack.enter_context(bar).add_task("")
    return lambda doing, done, total: bar.update(
        task, description=doing, completed=done, total=total
    )
