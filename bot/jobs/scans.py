"""A scan job: from opening its check run to completing it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import replace

from bot.config import Loaded
from bot.github.changes import Range
from bot.github.checks import SUMMARY_BYTES, CheckRun, runs_on
from bot.github.config_files import load_config
from bot.github.errors import RateLimited, Unavailable
from bot.github.models import PullRequest
from bot.github.pulls import get_pull
from bot.github.suggestions import suggest
from bot.jobs.attempt import Attempt
from bot.jobs.model import ScanMergeGroup, ScanPull
from bot.pages.links import report_url
from bot.render import check_run
from bot.render.check_run import Output
from bot.render.payload import payload
from bot.scan.pipeline import scan
from bot.scan.report import Report
from bot.server import metrics
from bot.sources.github import GitHubSource
from detectors.model import Config
from scoring.verdict import unfinished

log = logging.getLogger(__name__)

KINDS = (ScanPull, ScanMergeGroup)
ScanAttempt = Attempt[ScanPull | ScanMergeGroup]

#: How often a scan under way asks whether it is still wanted.
_WATCH_SECONDS = 1.0
_SUPERSEDED = Output("Superseded", "A newer push replaced this commit, and has a run of its own.")
_CUT_OFF = Output("Interrupted", "The App lost its access during this scan, and has started again.")
_SKIPPED = Output("Skipped", "The author is listed under `skip_authors` in the configuration.")


class _Superseded(Exception):
    """The pull request has another head now."""


async def scan_pull(attempt: Attempt[ScanPull]) -> None:
    job, gh = attempt.job, attempt.gh
    run = _run_of(attempt, may_exist=not attempt.is_first)
    await run.catch_up()
    if job.backfill and run.id is None and not await _make_way_for_backfill(attempt):
        return
    head = _Head(attempt)
    try:
        pull = await head.pull()
        await run.open()
        loaded = await load_config(gh, job.repository)
        if _is_skipped(pull, loaded.config):
            await _end(run, "skipped", _SKIPPED)
        elif not run.completed or loaded.config.suggestions:
            span = Range(job.repository, pull.base.sha, job.head, pull)
            report, patches = await _scan_and_publish(attempt, run, span, loaded, head.check)
            if loaded.config.suggestions:
                await attempt.hold()
                await suggest(gh, attempt.store, job.pull(job.number), job.key, report, patches)
    except _Superseded:
        log.info("superseded")
        if run.id is not None:
            await _end(run, "cancelled", _SUPERSEDED)


async def scan_merge_group(attempt: Attempt[ScanMergeGroup]) -> None:
    """What let the pull request into the queue, such as a dismissal, lets it through here."""
    job, gh = attempt.job, attempt.gh
    run = _run_of(attempt, may_exist=not attempt.is_first)
    await run.open()
    if run.completed:
        return
    loaded = await load_config(gh, job.repository)
    names_authors = job.number and loaded.config.skip_authors
    if names_authors and _is_skipped(await get_pull(gh, job.repository, job.number), loaded.config):
        await _end(run, "skipped", _SKIPPED)
    else:
        span = Range(job.repository, job.base, job.head)
        await _scan_and_publish(attempt, run, span, loaded, attempt.hold)


async def end_unfinished(attempt: ScanAttempt, reason: str) -> None:
    try:
        config = (await load_config(attempt.gh, attempt.job.repository)).config
    except RateLimited:
        raise
    except Exception:  # This may be the very failure that is being reported.
        config = Config()
    run = _run_of(attempt, may_exist=True)
    await run.catch_up()
    await _end(run, unfinished(config), check_run.unfinished(reason))


class _Head:
    """Deliveries come late and out of order, so only GitHub can say which head is current."""

    def __init__(self, attempt: Attempt[ScanPull]) -> None:
        self._attempt = attempt
        self._newest_job: str | None = attempt.job.id

    async def pull(self) -> PullRequest:
        job = self._attempt.job
        pull = await get_pull(self._attempt.gh, job.repository, job.number)
        if pull.head.sha == job.head:
            return pull
        if pull.updated_at and job.updated_at and pull.updated_at < job.updated_at:
            raise Unavailable("GitHub's API did not yet show the push that it had announced")
        raise _Superseded

    async def check(self) -> None:
        """Asking costs a request, so it waits until another job for this pull request shows up."""
        await self._attempt.hold()
        newest = await self._attempt.queue.newest_in(self._attempt.job.scope)
        if newest != self._newest_job:
            self._newest_job = newest
            await self.pull()


def _run_of(attempt: ScanAttempt, may_exist: bool, external_id: str = "") -> CheckRun:
    job = attempt.job
    return CheckRun(
        attempt.gh,
        job.repository,
        job.head,
        external_id or job.external_id,
        may_exist=may_exist,
        before_write=attempt.hold,
    )


async def _make_way_for_backfill(attempt: Attempt[ScanPull]) -> bool:
    """False where the head has a result, or another job is to give it one.

    A run that is open with no job behind it was cut off from GitHub, and is closed here.
    """
    job = attempt.job
    if await attempt.queue.first_in_line(job.scope) != job.id:
        return False
    runs = await runs_on(attempt.gh, job.repository, job.head)
    if await attempt.queue.first_in_line(job.scope) != job.id:  # One came in meanwhile.
        return False
    for run in runs:
        if run["status"] != "completed" and job.is_of_same_pull(run["external_id"] or ""):
            orphan = _run_of(attempt, may_exist=True, external_id=run["external_id"])
            await _end(orphan, "cancelled", _CUT_OFF)
    return not runs or runs[0]["status"] != "completed"


def _is_skipped(pull: PullRequest, config: Config) -> bool:
    login = pull.user.login.lower() if pull.user else ""
    return not {login, login.removesuffix("[bot]")}.isdisjoint(config.skip_authors)


async def _scan_and_publish(
    attempt: ScanAttempt,
    run: CheckRun,
    span: Range,
    loaded: Loaded,
    check: Callable[[], Awaitable[None]],
) -> tuple[Report, dict[str, str]]:
    """`check` raises once the scan is no longer wanted."""
    started = time.perf_counter()
    source = GitHubSource(attempt.gh, span)
    scanning = asyncio.create_task(asyncio.to_thread(_scan, attempt, source, span, loaded))
    try:
        while not scanning.done():
            await asyncio.wait([scanning], timeout=_WATCH_SECONDS)
            await check()
    finally:
        source.abandon()
        scanning.cancel()
    report, output = await asyncio.to_thread(_record, attempt, span, scanning.result())
    services = attempt.tools.services
    public_url = services.settings.public_url
    link = report_url(public_url, services.link_secret, attempt.job.key) if public_url else None
    await _end(run, report.verdict.conclusion, output, link)
    metrics.SCAN_SECONDS.observe(time.perf_counter() - started)
    return report, source.patches


def _scan(attempt: ScanAttempt, source: GitHubSource, span: Range, loaded: Loaded) -> Report:
    job = attempt.job
    with closing(source):
        return scan(
            source,
            attempt.tools.pool,
            loaded.config,
            config_problems=loaded.problems,
            proposal=span.pull.proposal if span.pull else None,
            dismissed=attempt.store.dismissals.of(job.pull(job.number)),
            registries=attempt.tools.registries,
            public=not job.repository.private,
        )


def _record(attempt: ScanAttempt, span: Range, report: Report) -> tuple[Report, Output]:
    """Stored before the run is completed, so that its link and its finding ids work at once."""
    job, scans = attempt.job, attempt.store.scans
    pull = job.pull(span.pull.number if span.pull else 0)
    report = replace(report, since=scans.since(pull, job.key, report))
    scans.record(pull, job.key, payload(report), job.accepted_at)
    blob_url = f"{job.repository.html_url}/blob/{job.head}"
    return report, check_run.output(report, blob_url, SUMMARY_BYTES)


async def _end(run: CheckRun, conclusion: str, output: Output, link: str | None = None) -> None:
    if run.completed:
        return
    await run.complete(conclusion, output, link)
    metrics.SCANS.labels(conclusion).inc()
    log.info("check run completed", extra={"conclusion": conclusion, "check_run": run.id})
