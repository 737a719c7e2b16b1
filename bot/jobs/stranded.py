"""Jobs that DBOS let go of because it could not record their progress, as on a full disk.

Such a job stays PENDING with nothing running it, or ends as ERROR. Either way, it gets a successor.
"""

import logging

from sqlalchemy.exc import SQLAlchemyError

from bot.jobs import retries
from bot.jobs.queue import Queue

log = logging.getLogger(__name__)

#: Far longer than a job takes from leaving the queue to running, or from ending to being recorded.
LOOK_SECONDS = 5


class Stranded:
    def __init__(self, queue: Queue, worker: str, running: set[str]) -> None:
        self._queue = queue
        self._worker = worker
        self._running = running
        self._idle: set[str] = set()
        self._succeeded: set[str] = set()

    async def look(self) -> None:
        idle = await self._queue.taken_by(self._worker) - self._running
        abandoned, self._idle = idle & self._idle, idle
        for job_id in abandoned:
            await self._succeed(job_id)
            await self._queue.cancel(job_id)
        failed = await self._queue.failed()
        self._succeeded &= failed
        for job_id in failed - self._succeeded:
            self._succeeded.add(job_id)
            try:
                await self._succeed(job_id)
            except SQLAlchemyError:
                self._succeeded.remove(job_id)
                raise

    async def _succeed(self, job_id: str) -> None:
        """Doing this twice stores one successor. It finds its forerunner's check run, if any."""
        job = await self._queue.job(job_id)
        if job is not None and job.retries < retries.RETRIES:
            successor = job.model_copy(update={"retries": job.retries + 1})
            await self._queue.put(successor, delay=min(2.0 ** min(job.retries, 10), 600))
            log.warning("stranded job queued again", extra={"delivery": job.delivery})
