"""The one DBOS workflow: try a job, and if it has to wait, store its successor.

Nothing sleeps in a worker's slot. A try may be cut short anywhere and run again, so each kind of
job is written to be repeated.
"""

import logging
from collections.abc import Awaitable, Callable
from typing import Any, cast

from dbos import DBOS
from sqlalchemy.exc import SQLAlchemyError

from bot.github.errors import GitHubError, InstallationGone, RateLimited, Refused, Unavailable
from bot.jobs import installations, open_pulls, requests, retries, scans
from bot.jobs.attempt import Attempt, Displaced, Tools
from bot.jobs.model import JOBS, AnyJob, RepositoryJob, Survey
from bot.jobs.queue import WORKFLOW
from bot.scan.process import Stopped
from bot.server import logs

log = logging.getLogger(__name__)

Json = dict[str, Any]

_HANDLERS: dict[str, Callable[[Attempt[Any]], Awaitable[None]]] = {
    "scan_pull": scans.scan_pull,
    "scan_merge_group": scans.scan_merge_group,
    "rerun": requests.rerun,
    "obey": requests.obey,
    "refresh_pull": open_pulls.refresh_pull,
    "survey": open_pulls.survey,
    "backfill": installations.backfill,
    "suspend": installations.suspend,
    "forget": installations.forget,
}


def register(tools: Tools, running: set[str]) -> None:
    """The names and the order of these steps are stored with running jobs.

    `running` is kept to the ids of the jobs that this process is at work on.
    """

    # Only `Attempt.begin` can raise here, and by then nothing has been sent to GitHub.
    @DBOS.step(name="try", retries_allowed=True, max_attempts=6)
    async def try_job(stored: Json) -> Json | None:
        job = JOBS.validate_python(stored)
        repository = stored.get("repository", {}).get("full_name")
        about = {"job": job.kind, "repository": repository, "pull": stored.get("number")}
        with logs.context(delivery=job.delivery, installation=job.installation, **about):
            try:
                return await _try(await Attempt.begin(job, tools))
            except (Displaced, InstallationGone) as reason:
                log.info("job dropped", extra={"reason": str(reason) or type(reason).__name__})
                return None

    # Once a second, for as long as the database is down.
    @DBOS.step(name="put_off", retries_allowed=True, max_attempts=10**6, backoff_rate=1.0)
    async def put_off(successor: Json) -> None:
        await tools.services.queue.put(JOBS.validate_python(successor["job"]), successor["delay"])

    @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=20)
    async def run(stored: Json) -> None:
        job_id = DBOS.workflow_id or ""
        running.add(job_id)
        try:
            if successor := await try_job(stored):
                await put_off(successor)
        finally:
            running.discard(job_id)


async def _try(attempt: Attempt[AnyJob]) -> Json | None:
    """The successor and its delay, or None once nothing is left to do."""
    job = attempt.job
    if attempt.starts > retries.INTERRUPTIONS:
        return await _give_up(attempt, f"its worker stopped {attempt.starts - 1} times")
    try:
        if isinstance(job, RepositoryJob):
            await installations.require_active(cast(Attempt[RepositoryJob], attempt))
        await _HANDLERS[job.kind](attempt)
    except (Displaced, InstallationGone):
        raise
    except RateLimited as limit:
        return _successor(job, limit)
    except Exception as error:
        expected = isinstance(error, GitHubError | Stopped)
        log.warning("job failed", extra={"reason": str(error)}, exc_info=not expected)
        if isinstance(error, Refused) and not attempt.gh.is_settling:
            attempt.gh.drop_token()
        # A survey need not: the next one is never far off.
        waits_it_out = _passes(error) and not isinstance(job, (*scans.KINDS, Survey))
        if job.failures + 1 < retries.FAILURES or waits_it_out:
            return _successor(job, error)
        # Only these errors are known to be fit for a public page.
        reason = str(error) if expected else f"an internal error ({type(error).__name__})"
        return await _give_up(attempt, reason)
    log.info("job done")
    return None


async def _give_up(attempt: Attempt[Any], reason: str) -> Json | None:
    """Where even that cannot be said on GitHub, the whole job is tried again later."""
    try:
        if isinstance(attempt.job, scans.KINDS):
            await scans.end_unfinished(attempt, reason)
    except (Displaced, InstallationGone):
        raise
    except Exception as error:
        if _passes(error) or not isinstance(error, Refused):
            return _successor(attempt.job, error)
        reason = f"{reason}; then {error}"
    log.error("job given up", extra={"reason": reason})
    return None


def _passes(error: Exception) -> bool:
    """An outage ends, and a revoked key or a wrong clock gets mended. No job is lost to them."""
    if isinstance(error, Refused):
        return error.status == 401
    return isinstance(error, Unavailable | SQLAlchemyError)


def _successor(job: AnyJob, error: Exception) -> Json | None:
    if job.retries >= retries.RETRIES:
        log.error("job given up", extra={"reason": str(error)})
        return None
    delay = retries.pause_after(error, job)
    failures = job.failures + (not isinstance(error, RateLimited))
    successor = job.model_copy(update={"retries": job.retries + 1, "failures": failures})
    log.info("job put off", extra={"seconds": round(delay, 1), "reason": type(error).__name__})
    return {"job": successor.model_dump(mode="json"), "delay": delay}
