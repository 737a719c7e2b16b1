"""Whether a queued scan of a pull request is still wanted."""

import asyncio

from bot.github.errors import GitHubError, Unavailable
from bot.github.models import PullRequest
from bot.jobs.attempt import Attempt
from bot.jobs.model import ScanPull
from bot.jobs.open_pulls import look_up
from bot.render.check_run import Output

_REPLACED = Output("Superseded", "A newer push or another base has a run of its own.")
_CLOSED = Output("Closed", "The pull request was closed before its scan could finish.")


class Superseded(Exception):
    """The pull request has moved on. `output` ends the run, if one was opened."""

    def __init__(self, output: Output) -> None:
        super().__init__(output.title)
        self.output = output


class Current:
    """Deliveries come late and out of order, so only GitHub can say how a pull request stands."""

    def __init__(self, attempt: Attempt[ScanPull]) -> None:
        self._attempt = attempt
        self._newest_job: str | None = attempt.job.id
        self._base: str | None = None

    async def pull(self) -> PullRequest:
        job = self._attempt.job
        try:
            return await self._confirmed()
        except GitHubError:
            # While the job waits, an earlier push's result must not pass for this one's.
            announced = job.updated_at.timestamp() if job.updated_at else 0
            expect = self._attempt.store.pulls.expect
            pull = job.pull(job.number)
            await asyncio.to_thread(expect, pull, job.head, announced, job.accepted_at)
            raise

    async def _confirmed(self) -> PullRequest:
        job = self._attempt.job
        pull = await look_up(self._attempt, job.number)
        if self._base is None:
            self._base = pull.base.ref
        is_same = (pull.head.sha, pull.base.ref) == (job.head, self._base)
        if is_same and (pull.state == "open" or job.requested):
            return pull
        if pull.updated_at and job.updated_at and pull.updated_at < job.updated_at:
            raise Unavailable("GitHub's API did not yet show the change that it had announced")
        raise Superseded(_CLOSED if is_same else _REPLACED)

    async def check(self) -> None:
        """Asking costs a request, so it waits until another job for this pull request shows up."""
        await self._attempt.hold()
        newest = await self._attempt.queue.newest_in(self._attempt.job.scope)
        if newest != self._newest_job:
            self._newest_job = newest
            await self.pull()


async def has_later_edit(attempt: Attempt[ScanPull]) -> bool:
    """Whether another job will read this edit too. A retry may not: its run can be complete."""
    job = attempt.job
    if not (job.edited and attempt.is_first):
        return False
    newest = await attempt.queue.newest_in(job.edits_scope)
    return newest is not None and newest != job.id and not ScanPull.is_retry(newest)
