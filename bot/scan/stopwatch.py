"""Stops a check across files that takes too long, and leaves the others their findings."""

import signal
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from detectors import limits
from detectors.engine.across import Overrun


class Stopwatch:
    """The CPU time of one scan's checks, over all rounds. Only a main thread can be stopped."""

    def __init__(self) -> None:
        self._spent: dict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, check: str) -> Iterator[None]:
        own, shared = limits.SECONDS_PER_CHECK, limits.SECONDS_FOR_ALL_CHECKS
        left, reason = min(
            (own - self._spent[check], f"its limit of {own:g} s"),
            (shared - sum(self._spent.values()), f"the limit of {shared:g} s for all such checks"),
        )

        def stop(*_: object) -> NoReturn:
            raise Overrun(reason)

        if left <= 0:
            stop()
        started = time.process_time()
        signal.signal(signal.SIGVTALRM, stop)
        signal.setitimer(signal.ITIMER_VIRTUAL, left)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            self._spent[check] += time.process_time() - started
