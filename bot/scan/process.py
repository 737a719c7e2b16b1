"""The parent's side of one worker process: start it, call it, and kill it."""

import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from bot.scan import parser_process
from bot.scan.parser_process import receive, send

_PROGRAM = "from bot.scan.parser_process import main; main()"
#: For a new process to import the rules. A busy machine must not be mistaken for a hung grammar.
_START_SECONDS = 60.0
#: A task's limit is on CPU time. This many times as long on the clock ends one that sits idle.
_CLOCK_FACTOR = 6
#: What a child may know of the environment. The App's secrets are not among these.
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "TMPDIR")


class Stopped(Exception):
    """The process crashed or passed a limit. The message says which, and is fit to publish."""


class Process:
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
                    [sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno())],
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

    def call(self, message: bytes, seconds: float) -> bytes:
        """Send a task, or the answer to a question, and wait for what the process says next."""
        try:
            if not self._ready:
                self._receive(_START_SECONDS)
                self._ready = True
            send(self._socket, message)
            return self._receive(seconds * _CLOCK_FACTOR)
        except (EOFError, OSError) as error:
            timed_out = isinstance(error, TimeoutError) | (self.end() == -signal.SIGPROF)
            reason = (
                f"it ran past the limit of {seconds:g} s" if timed_out else "its parser crashed"
            )
            raise Stopped(reason) from error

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
