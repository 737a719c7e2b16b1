"""One go at one job, and what it has to work with."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from dbos import DBOS

from bot.github.auth import App, Installation
from bot.github.downloads import Downloads
from bot.jobs.model import AnyJob, Job
from bot.jobs.queue import Queue
from bot.scan.fetch import Registry
from bot.scan.pool import Pool
from bot.server.services import Services
from bot.store import Store

J = TypeVar("J", bound=Job, covariant=True)


@dataclass(frozen=True, slots=True)
class Tools:
    services: Services
    app: App
    pool: Pool
    registries: Registry | None
    downloads: Downloads


class Displaced(Exception):
    """The job is no longer this worker's: another has taken it over, or it was deleted."""


@dataclass(frozen=True, slots=True)
class Attempt(Generic[J]):
    job: J
    tools: Tools
    #: How often a worker has taken this very job. Above 1, the earlier ones were cut short.
    starts: int

    @staticmethod
    async def begin(job: AnyJob, tools: Tools) -> "Attempt[AnyJob]":
        return Attempt(job, tools, await _starts(job))

    @property
    def is_first(self) -> bool:
        return self.starts == 1 and not self.job.retries

    @property
    def gh(self) -> Installation:
        return self.tools.app.installation(self.job.installation)

    @property
    def store(self) -> Store:
        return self.tools.services.store

    @property
    def queue(self) -> Queue:
        return self.tools.services.queue

    async def hold(self) -> None:
        """Call before a write that must not happen twice. It waits while the database is down.

        A worker that was only frozen or cut off wakes up with jobs that are no longer its own.
        """
        if await _starts(self.job) != self.starts:
            raise Displaced


async def _starts(job: Job) -> int:
    status = await DBOS.get_workflow_status_async(job.id)
    if status is None or status.status != "PENDING" or status.executor_id != DBOS.executor_id:
        raise Displaced
    return status.recovery_attempts or 1
