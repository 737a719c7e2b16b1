"""A whole analysis in a worker process. The pool and the source stay behind, and answer it."""

import gc
import pickle
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bot.scan.parser_process import ask
from bot.scan.stopwatch import Stopwatch
from detectors import limits
from detectors.model import Answer, Found, Unknown


class Question(NamedTuple):
    """A call of a method in the parent: of the pool, which is 0, or of an object kept there."""

    receiver: int
    method: str
    arguments: tuple[Any, ...]


class Crash(NamedTuple):
    traceback: str


class _Kept:
    def __init__(self, number: int) -> None:
        self._number = number

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: ask(Question(self._number, method, arguments))


class _Pool:
    timer = Stopwatch

    def map(self, tasks: Sequence[Any], deadline: float, _: object) -> list[Answer[Any]]:
        """Results pass through the parent as the bytes that the parsers sent."""
        results = ask(Question(0, "map", (tasks, deadline, None, bytes)))
        return [each if isinstance(each, Unknown) else pickle.loads(each) for each in results]


def run(function: Callable[..., Any], kept: int, arguments: tuple[Any, ...]) -> Answer[Any] | Crash:
    try:
        return Found(function(_Pool(), *map(_Kept, range(1, kept + 1)), *arguments))
    except MemoryError:
        return Unknown(f"it needs more than {limits.WORKER_MEMORY_BYTES // 2**30} GB of memory")
    except Exception:
        return Crash(traceback.format_exc())
    finally:
        gc.collect()  # The process is used again, and must not hold on to this repository's files.
        gc.freeze()
