"""What people ask for: with a Re-run button, or with a command in a comment."""

import asyncio
import logging

from bot.github.checks import runs_on
from bot.github.errors import Refused
from bot.github.pulls import Reaction, comment_once, get_pull, may_write, open_pulls_at, react
from bot.jobs.attempt import Attempt
from bot.jobs.model import Obey, RepositoryJob, Rerun, ScanMergeGroup, ScanPull, Target, target_of
from bot.server.comments import HELP, Command

log = logging.getLogger(__name__)

_HELP_REMEMBERED_SECONDS = 30 * 86_400


async def rerun(attempt: Attempt[Rerun]) -> None:
    job, gh = attempt.job, attempt.gh
    names = [job.external_id]
    if target_of(job.external_id) is None:
        names = [run["external_id"] for run in await runs_on(gh, job.repository, job.head)]
    targets = set(filter(None, map(target_of, names)))
    if not targets:
        targets = set(map(Target, await open_pulls_at(gh, job.repository, job.head)))
    for number, base in targets:
        if base is None:
            await _scan_current_head(attempt, number)
        else:
            group = ScanMergeGroup(**job.origin, base=base, head=job.head, number=number)
            await attempt.queue.put(group)


async def obey(attempt: Attempt[Obey]) -> None:
    """One comment gets at most one scan. Someone without permission gets no reaction at all."""
    job = attempt.job
    verbs = {command.verb for command in job.commands}
    needs_permission = "dismiss" in verbs or ("rescan" in verbs and not job.by_author)
    is_writer = needs_permission and await may_write(attempt.gh, job.repository, job.login)
    reactions: set[Reaction] = set()
    for command in job.commands:
        if command.verb == "dismiss" and is_writer:
            reactions.add("+1" if await _dismiss(attempt, command) else "confused")
        elif command.verb == "rescan" and (is_writer or job.by_author):
            reactions.add("eyes" if await _within_rate(attempt) else "confused")
        elif command.verb != "help":
            log.info("command refused", extra={"verb": command.verb, "login": job.login})
    if reactions - {"confused"}:
        await _scan_current_head(attempt, job.number)
    try:
        for reaction in sorted(reactions):
            await react(attempt.gh, job.repository, job.comment, reaction)
        if "help" in verbs:
            await _help(attempt)
    except Refused as error:  # As in a locked conversation. The scan goes ahead.
        log.warning("could not answer a command", extra={"reason": str(error)})


async def _scan_current_head(attempt: Attempt[RepositoryJob], number: int) -> None:
    """The head is fixed here, so that a scan that is run again finds its own check run."""
    job = attempt.job
    pull = await get_pull(attempt.gh, job.repository, number)
    scan = ScanPull(
        **job.origin, number=number, head=pull.head.sha, updated_at=pull.updated_at, requested=True
    )
    await attempt.queue.put(scan)


async def _dismiss(attempt: Attempt[Obey], command: Command) -> bool:
    job = attempt.job
    if not (command.finding and command.reason):
        return False
    dismiss = attempt.store.dismissals.dismiss
    pull = job.pull(job.number)
    return bool(await asyncio.to_thread(dismiss, pull, command.finding, job.login, command.reason))


async def _within_rate(attempt: Attempt[Obey]) -> bool:
    job = attempt.job
    wait = await asyncio.to_thread(attempt.store.rescans.allow, job.pull(job.number), job.key)
    if wait:
        log.info("rescan over its limit", extra={"seconds": round(wait)})
    return not wait


async def _help(attempt: Attempt[Obey]) -> None:
    """The claim settles a race between two comments; the marker, an answer that was lost."""
    job = attempt.job
    name = f"help {job.repository.id} {job.number}"
    take = attempt.store.claims.take
    if await asyncio.to_thread(take, name, str(job.comment), _HELP_REMEMBERED_SECONDS):
        await attempt.hold()
        await comment_once(attempt.gh, job.repository, job.number, "hunkwise help", HELP)
