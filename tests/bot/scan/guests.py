"""What the tests have a pool host. A worker process must be able to import it."""

import os
from dataclasses import replace

from bot.scan.pool import Task
from detectors import limits
from detectors.engine import rounds
from detectors.model import Found
from detectors.rules import rules


def where(pool, kept):
    return os.getpid(), kept.pop(), pool.map([Task(Found, (1,))], float("inf"), None)


def wait(_, barrier):
    barrier.wait(60)
    return os.getpid()


def call(_, function, *arguments):
    return function(*arguments)


def spin(_):
    while True:
        pass


def grow(_):
    return [bytearray(2 * limits.WORKER_MEMORY_BYTES)]


def with_rule(check):
    """The rules, with one more that looks across files."""
    probe = replace(rules()["removed-symbol"], id="probe", check=check, affected=check)
    return lambda: {"probe": probe, **rules()}


def sabotage(_, check):
    rounds.rules, limits.SECONDS_PER_CHECK = with_rule(check), 2
