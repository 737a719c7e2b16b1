"""Worker processes that parse untrusted files, and can be killed when a grammar hangs."""

import os
import pickle
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from queue import LifoQueue
from typing import Any, NamedTuple, TypeVar

from bot.scan import guest
from bot.scan.process import Process, Stopped
from bot.scan.results import Results, key_of
from bot.scan.stopwatch import Stopwatch
from detectors import limits
from detectors.model import Answer, Found, Unknown
from detectors.needs import Failed, OutOfTime

T = TypeVar("T")

#: Each process compiles its own queries and patterns, which less input than this does not repay.
_BYTES_PER_PROCESS = 1_000_000
_SPARE_SECONDS = 60
_FAILURES_PER_GROUP = 10
_GIVEN_UP = Unknown(f"it had already failed on {_FAILURES_PER_GROUP} files")
OUT_OF_TIME = OutOfTime()


class Task(NamedTuple):
    """A call of a pure, module-level function that returns an `Answer`."""

    function: Callable[..., Answer[Any]]
    arguments: tuple[Any, ...]
    #: Roughly how many bytes it has to go through.
    size: int = 0
    seconds: float = limits.SECONDS_PER_FILE
    #: Once several tasks of a group have failed, the rest of that group are not tried.
    group: str | None = None
    #: More arguments, such as a temporary folder, on which the result does not depend.
    scratch: tuple[Any, ...] = ()
    #: Whether an answer may be kept, where the work can fail by chance.
    is_lasting: Callable[[Answer[Any]], bool] | None = None


class Pool:
    """Shared by any number of threads. Processes start on first use, and again after a crash.

    `one_shot` suits a command that scans once: it forks, which saves importing the rules again
    but is unsafe in a server, it keeps no results, and it has no need to host an analysis.
    """

    timer = Stopwatch

    def __init__(self, size: int | None = None, *, one_shot: bool = False) -> None:
        self.size = size or min(_cores(), 8)
        self._one_shot = one_shot
        self._fork = one_shot and sys.platform == "linux"
        self._cache = None if one_shot else Results()
        self._idle: LifoQueue[Process | None] = LifoQueue()
        #: The processes that wait for an analysis to host.
        self._hosts: list[Process] = []
        #: When a scan last took the only one that was waiting, or found none.
        self._all_hosts_used = time.monotonic()
        self._live: set[Process] = set()
        self._closed = False
        for _ in range(self.size):
            self._idle.put(None)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self, processes: int | None = None) -> None:
        """Start the processes ahead of their first task."""
        started = [self._take() for _ in range(processes or self.size)]
        for process in reversed(started):
            self._idle.put(process)
        if not self._one_shot:
            self._hosts.append(self._usable(None))

    def trim(self) -> None:
        """A burst of scans takes a process each. Call this now and then, to end a spare one."""
        is_spare = time.monotonic() - self._all_hosts_used > _SPARE_SECONDS
        if is_spare and len(self._hosts) > 1 and (process := _pop(self._hosts)):
            self._end(process)

    def forget(self) -> None:
        """Drop every result. They quote the code, and do not say which repository it is from."""
        self._cache = self._cache and Results()

    def close(self) -> None:
        self._closed = True
        for process in list(self._live):
            process.end()

    def map(
        self,
        tasks: Sequence[Task],
        deadline: float = float("inf"),
        done: Callable[[], None] | None = None,
        load: Callable[[bytes], Any] = pickle.loads,
    ) -> list[Answer[Any]]:
        """Answer every task, in order. `deadline` is on the `time.monotonic` clock."""
        answers: list[Answer[Any]] = [OUT_OF_TIME] * len(tasks)
        waiting = sorted(enumerate(tasks), key=lambda item: item[1].size)
        failures: Counter[str | None] = Counter()
        errors: list[BaseException] = []

        def work() -> None:
            try:
                while not errors and time.monotonic() < deadline and (item := _pop(waiting)):
                    index, task = item
                    is_given_up = failures[task.group] >= _FAILURES_PER_GROUP
                    answers[index] = _GIVEN_UP if is_given_up else self._run(task, load)
                    if task.group is not None and isinstance(answers[index], Unknown):
                        failures[task.group] += 1
                    if done:
                        done()
            except BaseException as error:
                errors.append(error)

        wanted = 1 + sum(task.size for task in tasks) // _BYTES_PER_PROCESS
        lanes = min(self.size, len(tasks), wanted if self._fork else self.size)
        if self._fork and lanes:
            self.warm(lanes)  # Before any thread starts, since a fork copies only its own.
        threads = [threading.Thread(target=work, daemon=True) for _ in range(lanes - 1)]
        for thread in threads:
            thread.start()
        work()
        for thread in threads if not errors else ():
            thread.join()
        if errors:
            raise errors[0]
        return answers

    def host(self, function: Callable[..., T], kept: Sequence[object], *arguments: object) -> T:
        """Call `function(pool, *kept, *arguments)` in a process of its own, under its limits.

        The pool and the kept objects stay here, where their methods run. It may raise `Stopped`.
        """
        if self._one_shot:
            return function(self, *kept, *arguments)
        seconds, receivers = limits.SECONDS_PER_ANALYSIS, (self, *kept)
        message: object = guest.run, (function, len(kept), arguments), seconds
        process = self._usable(_pop(self._hosts))
        if not self._hosts:
            self._all_hosts_used = time.monotonic()
        try:
            while True:
                said = pickle.loads(process.call(pickle.dumps(message), seconds))
                if not isinstance(said, guest.Question):
                    break
                message = getattr(receivers[said.receiver], said.method)(*said.arguments)
            if isinstance(said, guest.Crash):
                raise RuntimeError(said.traceback)
            if not isinstance(said, Found):
                raise Stopped(said.reason)
        except BaseException:
            self._end(process)
            raise
        self._hosts.append(process)
        result: T = said.value
        return result

    def _run(self, task: Task, load: Callable[[bytes], Any]) -> Answer[Any]:
        cache = self._cache
        key = key_of((task.function, task.arguments)) if cache else b""
        result = cache.get(key) if cache else None
        if result is None:
            request = pickle.dumps((task.function, task.arguments + task.scratch, task.seconds))
            process = self._take()
            try:
                result = process.call(request, task.seconds)
            except Stopped as stopped:
                if self._closed:
                    raise RuntimeError("the parser pool was closed during a scan") from stopped
                return Failed(str(stopped))
            finally:
                self._idle.put(process)
            if cache and (not task.is_lasting or task.is_lasting(pickle.loads(result))):
                cache.put(key, result)
        answer: Answer[Any] = load(result)
        return answer

    def _take(self) -> Process:
        process = self._idle.get()
        try:
            return self._usable(process)
        except BaseException:
            self._idle.put(None)
            raise

    def _usable(self, process: Process | None) -> Process:
        """That process, or a new one in its place."""
        if process is not None:
            if process.is_usable:
                return process
            self._end(process)
        if self._closed:
            raise RuntimeError("the parser pool is closed")
        process = Process(self._fork and threading.active_count() == 1)
        self._live.add(process)
        return process

    def _end(self, process: Process) -> None:
        process.end()
        self._live.discard(process)


def _pop(shared: list[T]) -> T | None:
    try:
        return shared.pop()
    except IndexError:
        return None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
