"""The two labels by which GitHub's own list of pull requests can be filtered."""

import asyncio
import logging

from bot.github.errors import Refused
from bot.github.pulls import add_labels, get_pull, remove_label
from bot.jobs.attempt import Attempt
from bot.jobs.model import ScanPull
from bot.store.open_pulls import Level, Standing, State

log = logging.getLogger(__name__)

QUESTIONS = "hunkwise: open questions"
EFFORT = {
    level: f"hunkwise: {level.name.lower()} effort"
    for level in (Level.LOW, Level.MEDIUM, Level.HIGH, Level.CRITICAL)
}
_OURS = {QUESTIONS, *EFFORT.values()}


def labels_for(standing: Standing) -> set[str]:
    """Only a whole scan gives an effort label, so no filter takes any other for quick and clean."""
    labels = {QUESTIONS} if standing.prompts else set()
    effort = Level.LOW if standing.effort is Level.NOTHING_FOUND else standing.effort
    if standing.state is State.DONE and effort in EFFORT:
        labels.add(EFFORT[effort])
    return labels


async def keep_labels(attempt: Attempt[ScanPull]) -> None:
    """They follow the stored result and not this job's, so that a late job sets no old ones."""
    job, gh = attempt.job, attempt.gh
    try:
        pull = await get_pull(gh, job.repository, job.number)
        standing = await asyncio.to_thread(attempt.store.pulls.standing, job.pull(job.number))
        if standing is None or standing.head != pull.head.sha or standing.state is State.RUNNING:
            return
        wanted = labels_for(standing)
        # To GitHub, names that differ only in letter case are one label.
        present = {label.name.lower(): label.name for label in pull.labels}
        await attempt.hold()
        if missing := sorted(wanted - present.keys()):
            await add_labels(gh, job.repository, job.number, missing)
        for name in sorted(present.keys() & _OURS - wanted):
            await remove_label(gh, job.repository, job.number, present[name])
    except Refused as error:  # As in an archived repository. The check run stands.
        log.warning("could not set the labels", extra={"reason": str(error)})
