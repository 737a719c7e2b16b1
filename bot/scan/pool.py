"""Worker processes that parse untrusted files, and can be killed when a grammar hangs."""

import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import blake2b
from queue import LifoQueue
from typing import Any, NamedTuple

from bot.scan import parser_process
from bot.scan.parser_process import receive, send
from detectors import limits
from detectors.model import Answer, Unknown

#: For a new process to import the rules. A busy machine must not be mistaken for a hung grammar.
_START_SECONDS = 60.0
#: A task's limit is on CPU time. This many times as long on the clock ends one that sits idle.
_CLOCK_FACTOR = 6
_CACHE_BYTES = 64 * 2**20
#: Each process compiles its own queries and patterns, which less input than this does not repay.
_BYTES_PER_PROCESS = 1_000_000
#: What a child may know of the environment. The App's secrets are not among these.
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "TMPDIR")
_FAILURES_PER_GROUP = 10
_GIVEN_UP = Unknown(f"it had already failed on {_FAILURES_PER_GROUP} files")
OUT_OF_TIME = Unknown(f"the scan reached its limit of {limits.SECONDS_PER_SCAN:.0f} s")


class Task(NamedTuple):
    """A call of a pure, module-level function that returns an `Answer`."""

    function: Callable[..., Answer[Any]]
    arguments: tuple[Any, ...]
    #: Roughly how many bytes it has to go through.
    size: int = 0
    seconds: float = limits.SECONDS_PER_FILE
    #: Once several tasks of a group have failed, the rest of that group are not tried.
    group: str | None = None


class _Stopped(Exception):
    """The process crashed or ran out of time; the message says which."""


class _Process:
    def __init__(self, fork: bool) -> None:
        self._socket, theirs = socket.socketpair()
        self._popen: subprocess.Popen[bytes] | None = None
        with theirs:
            if fork:
                self._pid = os.fork()
                if self._pid == 0:
                    parser_process.serve_forked(theirs)
            else:
                # -P keeps the working directory, which may be the scanned code, off the path.
                self._popen = subprocess.Popen(
                    [sys.executable, "-P", "-m", parser_process.__name__, str(theirs.fileno())],
                    pass_fds=[theirs.fileno()],
                    env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                )
                self._pid = self._popen.pid
        self._ready = False
        self._exit: int | None = None

    @property
    def is_usable(self) -> bool:
        """An idle process says nothing, so a readable socket means that it has died."""
        return self._exit is None and not (self._ready and self._readable(0))

    def call(self, request: bytes, seconds: float) -> bytes:
        try:
            if not self._ready:
                self._receive(_START_SECONDS)
                self._ready = True
            send(self._socket, request)
            return self._receive(seconds * _CLOCK_FACTOR)
        except (EOFError, OSError) as error:
            timed_out = isinstance(error, TimeoutError) | (self.end() == -signal.SIGPROF)
            reason = (
                f"it ran past the limit of {seconds:g} s" if timed_out else "its parser crashed"
            )
            raise _Stopped(reason) from error

    def end(self) -> int:
        if self._exit is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
            if self._popen is not None:
                self._exit = self._popen.wait()
            else:
                self._exit = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            self._socket.close()
        return self._exit

    def _receive(self, seconds: float) -> bytes:
        if not self._readable(seconds):
            raise TimeoutError
        return receive(self._socket)

    def _readable(self, seconds: float) -> bool:
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return bool(poll.poll(seconds * 1000))


class _Cache:
    """Results by the hash of their request, so that a second push redoes only what it changed."""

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
            while self._bytes > _CACHE_BYTES:
                self._bytes -= len(self._results.popitem(last=False)[1])


class Pool:
    """Shared by any number of threads. Processes start on first use, and again after a crash.

    `one_shot` suits a command that scans once: it forks, which saves importing the rules again
    but is unsafe in a server, and it keeps no results.
    """

    def __init__(self, size: int | None = None, *, one_shot: bool = False) -> None:
        self.size = size or min(_cores(), 8)
        self._fork = one_shot and sys.platform == "linux"
        self._cache = None if one_shot else _Cache()
        self._idle: LifoQueue[_Process | None] = LifoQueue()
        self._live: set[_Process] = set()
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

    def forget(self) -> None:
        """Drop every result. They quote the code, and do not say which repository it is from."""
        self._cache = self._cache and _Cache()

    def close(self) -> None:
        self._closed = True
        for process in list(self._live):
            process.end()

    def map(
        self,
        tasks: Sequence[Task],
        deadline: float = float("inf"),
        done: Callable[[], None] = lambda: None,
    ) -> list[Answer[Any]]:
        """Answer every task, in order. `deadline` is on the `time.monotonic` clock."""
        answers: list[Answer[Any]] = [OUT_OF_TIME] * len(tasks)
        waiting = sorted(range(len(tasks)), key=lambda index: tasks[index].size)
        failures: Counter[str | None] = Counter()
        errors: list[BaseException] = []

        def work() -> None:
            try:
                while not errors and time.monotonic() < deadline and (index := _pop(waiting)) >= 0:
                    task = tasks[index]
                    is_given_up = failures[task.group] >= _FAILURES_PER_GROUP
                    answers[index] = _GIVEN_UP if is_given_up else self._run(task)
                    if task.group is not None and isinstance(answers[index], Unknown):
                        failures[task.group] += 1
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

    def _run(self, task: Task) -> Answer[Any]:
        request = parser_process.encode((task.function, task.arguments, task.seconds))
        key = blake2b(request).digest() if self._cache else b""
        result = self._cache.get(key) if self._cache else None
        if result is None:
            process = self._take()
            try:
                result = process.call(request, task.seconds)
            except _Stopped as stopped:
                if self._closed:
                    raise RuntimeError("the parser pool was closed during a scan") from stopped
                return Unknown(str(stopped))
            finally:
                self._idle.put(process)
            if self._cache:
                self._cache.put(key, result)
        answer: Answer[Any] = pickle.loads(result)
        return answer

    def _take(self) -> _Process:
        process = self._idle.get()
        if process is not None and process.is_usable:
            return process
        try:
            if process is not None:
                process.end()
                self._live.discard(process)
            if self._closed:
                raise RuntimeError("the parser pool is closed")
            process = _Process(self._fork and threading.active_count() == 1)
        except BaseException:
            self._idle.put(None)
            raise
        self._live.add(process)
        return process


class InProcess:
    """Runs tasks in the caller, with no limits and no cache. For trusted input: tests, timings."""

    def map(
        self, tasks: Sequence[Task], deadline: float, done: Callable[[], None]
    ) -> list[Answer[Any]]:
        return [task.function(*task.arguments) for task in tasks]


def _pop(indexes: list[int]) -> int:
    try:
        return indexes.pop()
    except IndexError:
        return -1


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
