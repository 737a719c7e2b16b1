"""A scan job: from opening its check run to completing it."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import cast

from sqlalchemy.exc import SQLAlchemyError

from bot.config import Loaded
from bot.github.changes import Range
from bot.github.checks import CheckRun, runs_on
from bot.github.errors import GitHubError, Refused, Unavailable
from bot.github.models import PullRequest
from bot.github.pulls import get_pull
from bot.github.suggestions import suggest
from bot.jobs import retries
from bot.jobs.attempt import Attempt
from bot.jobs.configuration import load_config
from bot.jobs.current import Current, Superseded, has_later_edit
from bot.jobs.labels import keep_labels
from bot.jobs.model import ScanMergeGroup, ScanPull, Target, target_of
from bot.jobs.open_pulls import details_of
from bot.jobs.overlap import with_overlap
from bot.jobs.scanning import Scanned, Scanner
from bot.jobs.shared_head import failing_twin
from bot.pages.links import report_url
from bot.render import check_run
from bot.render.check_run import Output
from bot.render.payload import payload
from bot.scan.report import Report
from bot.server import metrics
from detectors.model import Config
from scoring.verdict import Conclusion, unfinished

log = logging.getLogger(__name__)

KINDS = (ScanPull, ScanMergeGroup)
ScanAttempt = Attempt[ScanPull | ScanMergeGroup]

_CUT_OFF = Output("Interrupted", "The App lost its access during this scan, and has started again.")
_SKIPPED = Output("Skipped", "The author is listed under `skip_authors` in the configuration.")
_NO_CONFIG = "The configuration could not be loaded, so `fail_on` is not known"


async def scan_pull(attempt: Attempt[ScanPull]) -> None:
    job = attempt.job
    if await has_later_edit(attempt):
        log.info("left to a later edit")
        return
    run = _run_of(attempt, may_exist=not attempt.is_first)
    await run.catch_up()
    if job.backfill and run.id is None and not await _make_way_for_backfill(attempt):
        return
    current = Current(attempt)
    try:
        pull = await current.pull()
        run.subject = _subject(pull)
        stored, pulls = job.pull(job.number), attempt.store.pulls
        if not run.completed:
            await asyncio.to_thread(pulls.begin, stored, job.key, job.head, job.accepted_at)
        await run.open()
        scanner = Scanner(attempt, await _configuration(attempt), current.check)
        suggests = scanner.loaded.config.suggestions
        if scanner.skips(pull):
            await asyncio.to_thread(pulls.skip, stored, job.key)
            await _conclude(scanner, run, pull, "skipped", _SKIPPED)
        elif not run.completed or suggests:
            span = Range(job.repository, pull.base.sha, job.head, pull)
            report, patches, _ = await _scan_and_publish(attempt, scanner, run, span)
            if suggests:
                await attempt.hold()
                await suggest(attempt.gh, attempt.store, stored, job.key, report, patches)
        if scanner.loaded.config.labels:
            await keep_labels(attempt)
    except Superseded as reason:
        log.info("superseded", extra={"reason": str(reason)})
        if run.id is not None:
            await _end(run, "cancelled", reason.output)


async def scan_merge_group(attempt: Attempt[ScanMergeGroup]) -> None:
    """What let the pull request into the queue, such as a dismissal, lets it through here."""
    job = attempt.job
    run = _run_of(attempt, may_exist=not attempt.is_first)
    await run.open()
    if run.completed:
        return
    scanner = Scanner(attempt, await _configuration(attempt), attempt.hold)
    names_authors = job.number and scanner.loaded.config.skip_authors
    if names_authors and scanner.skips(await get_pull(attempt.gh, job.repository, job.number)):
        await _end(run, "skipped", _SKIPPED)
    else:
        await _scan_and_publish(attempt, scanner, run, Range(job.repository, job.base, job.head))


async def end_unfinished(attempt: ScanAttempt, reason: str) -> None:
    job = attempt.job
    if isinstance(job, ScanPull):  # First, since GitHub may be what is failing.
        fail, pull = attempt.store.pulls.fail, job.pull(job.number)
        await asyncio.to_thread(fail, pull, job.key, job.head, job.accepted_at, reason)
    try:
        loaded = await load_config(attempt, must_read=False)
    except (GitHubError, SQLAlchemyError):  # These pass, and the job is tried again.
        raise
    except Exception:  # This may be the very failure that is being reported.
        loaded = Loaded(Config(), (_NO_CONFIG,), _NO_CONFIG)
    run = _run_of(attempt, may_exist=True)
    if isinstance(job, ScanPull):
        with suppress(Refused, Unavailable):
            run.subject = _subject(await get_pull(attempt.gh, job.repository, job.number))
    await run.catch_up()
    conclusion = unfinished(loaded.config, gate_unknown=loaded.gate_problem is not None)
    await _end(run, conclusion, check_run.unfinished(reason, loaded.problems))
    if isinstance(job, ScanPull) and loaded.config.labels:
        await keep_labels(cast(Attempt[ScanPull], attempt))


async def _configuration(attempt: ScanAttempt) -> Loaded:
    """Only the job's last try makes do with the files that were read before."""
    return await load_config(attempt, must_read=attempt.job.failures + 1 < retries.FAILURES)


def _run_of(attempt: ScanAttempt, may_exist: bool, external_id: str = "") -> CheckRun:
    job = attempt.job
    page = f"pull/{job.number}/files" if job.number else f"commit/{job.head}"
    run = CheckRun(
        attempt.gh,
        job.repository,
        job.head,
        external_id or job.external_id,
        details_url=f"{job.repository.html_url}/{page}",
        may_exist=may_exist,
        before_write=attempt.hold,
    )
    if isinstance(job, ScanMergeGroup):
        run.subject = check_run.subject(job.number, base=job.base, queued=True)
    else:
        run.subject = check_run.subject(job.number)
    return run


def _subject(pull: PullRequest) -> str:
    return check_run.subject(pull.number, pull.base.ref, pull.base.sha)


async def _make_way_for_backfill(attempt: Attempt[ScanPull]) -> bool:
    """False where the pull request has a result on this head, or another job is to give it one.

    A run that is open with no job behind it was cut off from GitHub, and is closed here.
    """
    job = attempt.job
    if await attempt.queue.first_in_line(job.scope) != job.id:
        return False
    on_head = await runs_on(attempt.gh, job.repository, job.head)
    runs = [run for run in on_head if target_of(run["external_id"]) == Target(job.number)]
    if await attempt.queue.first_in_line(job.scope) != job.id:  # One came in meanwhile.
        return False
    for run in runs:
        if run["status"] != "completed":
            orphan = _run_of(attempt, may_exist=True, external_id=run["external_id"])
            await _end(orphan, "cancelled", _CUT_OFF)
    return not runs or runs[0]["status"] != "completed"


async def _scan_and_publish(
    attempt: ScanAttempt, scanner: Scanner, run: CheckRun, span: Range
) -> Scanned:
    started = time.perf_counter()
    scanned = await scanner.scan(span, attempt.job.number)
    report, output = await asyncio.to_thread(_record, attempt, span, scanned, run.room)
    services = attempt.tools.services
    public_url = services.public_url
    link = report_url(public_url, services.link_secret, attempt.job.key) if public_url else None
    await _conclude(scanner, run, span.pull, report.verdict.conclusion, output, link)
    metrics.SCAN_SECONDS.observe(time.perf_counter() - started)
    return scanned._replace(report=report)


def _record(
    attempt: ScanAttempt, span: Range, scanned: Scanned, room: int
) -> tuple[Report, Output]:
    """Stored before the run is completed, so that its link and its finding ids work at once."""
    job, store, report = attempt.job, attempt.store, scanned.report
    pull = job.pull(span.pull.number if span.pull else 0)
    if span.pull:
        report = with_overlap(store, job, span.pull, report, scanned.commits)
    report = replace(report, since=store.scans.since(pull, job.key, report))
    document, details = payload(report), details_of(span.pull) if span.pull else None
    store.scans.record(pull, job.key, document, job.accepted_at, details)
    store.pulls.finish(pull, job.key, document)
    blob_url = f"{job.repository.html_url}/blob/{job.head}"
    return report, check_run.output(report, blob_url, room - check_run.NOTE_BYTES)


async def _conclude(
    scanner: Scanner,
    run: CheckRun,
    pull: PullRequest | None,
    conclusion: str,
    output: Output,
    link: str | None = None,
) -> None:
    """End a run with its own result, unless that would pass over another's failure."""
    passes = conclusion != Conclusion.FAILURE and not run.completed
    if passes and pull and (twin := await failing_twin(scanner, pull)):
        conclusion, output = Conclusion.FAILURE, check_run.failing_for(twin, output)
    await _end(run, conclusion, output, link)


async def _end(run: CheckRun, conclusion: str, output: Output, link: str | None = None) -> None:
    if run.completed:
        return
    await run.complete(conclusion, output, link)
    metrics.SCANS.labels(conclusion).inc()
    log.info("check run completed", extra={"conclusion": conclusion, "check_run": run.id})
