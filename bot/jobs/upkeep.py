"""What a worker does besides jobs: heartbeats, takeovers, and keeping what is stored in order."""

import asyncio
import logging
import math
import time
from concurrent.futures import Executor
from functools import partial

from dbos import DBOS

from bot.jobs.attempt import Tools
from bot.jobs.chores import Chore
from bot.jobs.model import Forget, Survey
from bot.jobs.stranded import LOOK_SECONDS, Stranded
from bot.server import metrics

log = logging.getLogger(__name__)

_PRUNE_SECONDS = 3600
_RECONCILE_SECONDS = 6 * 3600
_SURVEY_SECONDS = 3600
_MEASURE_SECONDS = 15
_FORGET_SECONDS = 5
_MOST_COUNTED = 5_000


def _beat_seconds(tools: Tools) -> float:
    return min(tools.services.settings.takeover_seconds / 6, 5)


def heartbeat(tools: Tools, name: str, thread: Executor) -> Chore:
    async def beat() -> None:
        await asyncio.wrap_future(thread.submit(tools.services.store.workers.beat, name))

    return Chore("heartbeat", _beat_seconds(tools), beat)


def housework(tools: Tools, name: str, running: set[str]) -> list[Chore]:
    return [
        Chore("takeover", _beat_seconds(tools), _Takeover(tools, name).look),
        Chore("rescue", LOOK_SECONDS, Stranded(tools.services.queue, name, running).look),
        Chore("masking", _PRUNE_SECONDS, partial(_mask_stored, tools)),
        Chore("counting", _PRUNE_SECONDS, partial(_count_stored, tools)),
        Chore("surveying", _SURVEY_SECONDS, partial(_survey, tools)),
        Chore("reconciling", _PRUNE_SECONDS, partial(_reconcile, tools)),
        Chore("pruning", _PRUNE_SECONDS, partial(_prune, tools, name)),
        Chore("forgetting", _FORGET_SECONDS, _Forgetting(tools).look),
        Chore("measuring", _MEASURE_SECONDS, partial(_measure, tools)),
    ]


class _Takeover:
    """Returns a dead worker's jobs to the queue. DBOS by itself would leave them for ever."""

    def __init__(self, tools: Tools, name: str) -> None:
        self._services = tools.services
        self._name = name
        self._in_touch_since = self._last_look = time.monotonic()

    async def look(self) -> None:
        workers, patience = self._services.store.workers, self._services.settings.takeover_seconds
        # In this order: a worker beats before it takes its first job.
        busy = await self._services.queue.busy_workers() - {self._name}
        living = await asyncio.to_thread(workers.living, patience)
        now = time.monotonic()
        if now - self._last_look > patience / 2:
            self._in_touch_since = now
        self._last_look = now
        if now - self._in_touch_since < patience:
            # After an outage every heartbeat is old. For now, only one that has left is dead.
            living = await asyncio.to_thread(workers.living, math.inf)
        if dead := sorted(busy - living):
            jobs = await DBOS.recover_workflows_async(dead)
            log.warning("took over", extra={"workers": ",".join(dead), "jobs": len(jobs)})


class _Forgetting:
    """One worker deletes a removed repository's data. Each must drop what it has kept of it."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._heeded: set[tuple[int, int, float]] = set()

    async def look(self) -> None:
        tools = self._tools
        tools.downloads.trim()
        tools.pool.trim()
        removals = await asyncio.to_thread(tools.services.store.removals)
        for installation, repository_id, _ in removals - self._heeded:
            tools.downloads.forget(installation, repository_id)
            tools.pool.forget()
            log.info(
                "downloads deleted", extra={"of": installation, "repository_id": repository_id}
            )
        self._heeded = removals


async def _prune(tools: Tools, name: str) -> None:
    store, settings = tools.services.store, tools.services.settings
    if await asyncio.to_thread(store.claims.take, "prune", name, _PRUNE_SECONDS):
        await asyncio.to_thread(store.prune, settings.retention_days)
        await tools.services.queue.prune()


async def _mask_stored(tools: Tools) -> None:
    after: str | None = ""
    while after is not None:
        after = await asyncio.to_thread(tools.services.store.scans.mask_stored, after)


async def _count_stored(tools: Tools) -> None:
    while await asyncio.to_thread(tools.services.store.scans.count_stored):
        pass


async def _survey(tools: Tools) -> None:
    """For pull requests whose opening or closing was never delivered."""
    period = int(time.time() // _SURVEY_SECONDS)
    installations = await asyncio.to_thread(tools.services.store.installations)
    for place, number in enumerate(sorted(installations)):
        job = Survey(delivery=f"periodic-{period}", installation=number)
        await tools.services.queue.put(job, delay=place)


async def _reconcile(tools: Tools) -> None:
    """For removals whose delivery never came. All workers give a period's jobs the same names."""
    period = int(time.time() // _RECONCILE_SECONDS)
    installations = await asyncio.to_thread(tools.services.store.installations)
    for place, number in enumerate(sorted(installations)):
        job = Forget(delivery=f"periodic-{period}-{number}", installation=number, repositories=())
        await tools.services.queue.put(job, delay=place)  # One a second leaves room for scans.


async def _measure(tools: Tools) -> None:
    metrics.JOBS_QUEUED.set(await tools.services.queue.count_waiting(_MOST_COUNTED))
