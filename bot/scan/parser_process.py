"""The child's side of the pool: run one task after another, under limits on CPU and memory."""

import gc
import os
import pickle
import resource
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from detectors import limits
from detectors.needs import Failed

_LENGTH_BYTES = 8
#: To the parent, once this process serves.
_channel: socket.socket


def send(channel: socket.socket, message: bytes) -> None:
    channel.sendall(len(message).to_bytes(_LENGTH_BYTES) + message)


def receive(channel: socket.socket) -> bytes:
    return _read(channel, int.from_bytes(_read(channel, _LENGTH_BYTES)))


def _read(channel: socket.socket, length: int) -> bytes:
    chunks = []
    while length:
        chunk = channel.recv(length, socket.MSG_WAITALL)
        if not chunk:
            raise EOFError
        chunks.append(chunk)
        length -= len(chunk)
    return b"".join(chunks)


def ask(question: object) -> Any:
    """From within a task whose caller answers questions."""
    send(_channel, pickle.dumps(question, pickle.HIGHEST_PROTOCOL))
    return pickle.loads(receive(_channel))


def serve(channel: socket.socket) -> None:
    global _channel
    _channel = channel
    # A platform's SIGTERM reaches every process; the parent decides when this one has drained.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS refuses this limit, and a lower one may be set.
        resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_MEMORY_BYTES,) * 2)
    import_module("detectors.engine.examine")
    import_module("detectors.rules").rules()
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    with suppress(EOFError, ConnectionError):
        send(channel, b"ready")
        while True:
            send(channel, _answer(receive(channel)))


def _answer(request: bytes) -> bytes:
    function, arguments, seconds = pickle.loads(request)
    # The kernel ends the process, so this holds inside a grammar's C code and with no parent left.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return pickle.dumps(function(*arguments), pickle.HIGHEST_PROTOCOL)
    except MemoryError:
        return pickle.dumps(Failed("it needs more memory than one file may use"))
    except RecursionError:
        return pickle.dumps(Failed("it is nested too deeply"))
    except Exception as error:
        return pickle.dumps(Failed(f"its analysis crashed ({type(error).__name__})"))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def serve_forked(channel: socket.socket) -> NoReturn:
    """Serve in a copy of the parent, without holding its pipes open or running its clean-up."""
    try:
        os.closerange(3, channel.fileno())
        os.closerange(channel.fileno() + 1, 4096)
        serve(channel)
    finally:
        os._exit(0)


def main() -> None:
    serve(socket.socket(fileno=int(sys.argv[1])))
