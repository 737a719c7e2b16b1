"""What one command costs: CPU time with its children, wall time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

HUNKWISE = Path(sys.executable).with_name("hunkwise")


class Cost(NamedTuple):
    cpu: float
    wall: float
    #: Of the largest single process.
    megabytes: float


def measure(command: Sequence[str | Path], stdin: bytes = b"") -> tuple[Cost, bytes]:
    """Run a command to its end; return its cost and its output."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024), output.read()


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(*(median(column) for column in zip(*costs, strict=True)))
