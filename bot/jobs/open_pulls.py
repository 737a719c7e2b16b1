"""Keeping the stored list of open pull requests true to GitHub, whatever deliveries were lost."""

import asyncio
import logging
import time
from collections.abc import Collection, Mapping
from typing import Any

from bot.github.errors import Refused, Unavailable
from bot.github.models import PullRequest, Repository
from bot.github.pulls import get_pull
from bot.jobs.attempt import Attempt
from bot.jobs.installations import repositories_of
from bot.jobs.model import RefreshPull, RepositoryJob, Survey, pull_in
from bot.store import Details, Pull
from bot.store.open_pulls import Sighting

log = logging.getLogger(__name__)

#: In one survey. Each costs a request, out of the budget that scans need.
_MOST_LISTED = 100
_PAGE = 100
_GONE = Details("", is_open=False)


def details_of(pull: PullRequest) -> Details:
    is_local = pull.head.repo is not None and pull.head.repo == pull.base.repo
    return Details(
        head=pull.head.sha,
        title=pull.title,
        author=pull.user.login if pull.user else "",
        opened_at=pull.created_at.timestamp() if pull.created_at else None,
        updated_at=pull.updated_at.timestamp() if pull.updated_at else 0,
        is_open=pull.state == "open",
        draft=pull.draft,
        branch=pull.head.ref if is_local else "",
        target=pull.base.ref,
    )


async def look_up(attempt: Attempt[RepositoryJob], number: int) -> PullRequest:
    """Ask GitHub how a pull request stands, and store the answer."""
    job, asked_at = attempt.job, time.time()
    pull = await get_pull(attempt.gh, job.repository, number)
    sighting = Sighting(job.pull(number), details_of(pull), asked_at)
    await asyncio.to_thread(attempt.store.pulls.note, [sighting], job.accepted_at)
    return pull


async def refresh_pull(attempt: Attempt[RefreshPull]) -> None:
    """The delivery is only a cue, since it can come after that of a reopening."""
    job = attempt.job
    pull = await look_up(attempt, job.number)
    if pull.updated_at and job.updated_at and pull.updated_at < job.updated_at:
        raise Unavailable("GitHub's API did not yet show the change that it had announced")


async def survey(attempt: Attempt[Survey]) -> None:
    """Compare the repositories that have gone longest without it with GitHub's own lists."""
    job, store = attempt.job, attempt.store
    owners = attempt.tools.services.settings.allowed_owners
    listed_at = await asyncio.to_thread(store.listings.times, job.installation)
    stored = await asyncio.to_thread(store.pulls.numbers, job.installation)

    def is_served(row: Mapping[str, Any]) -> bool:
        owner = row["full_name"].partition("/")[0].lower()
        return not row["archived"] and (not owners or owner in owners)

    # The count of open issues includes pull requests.
    rows = [
        row
        async for row in repositories_of(attempt.gh)
        if row["id"] in stored or (row["open_issues_count"] and is_served(row))
    ]
    rows.sort(key=lambda row: listed_at.get(row["id"], 0))
    for row in rows[:_MOST_LISTED]:
        repository = Repository.model_validate(row)
        numbers = stored.get(repository.id, set())
        await attempt.hold()
        try:
            sightings = await _sightings(attempt, repository, numbers, is_served(row))
        except Refused as error:
            log.info("not listed", extra={"of": repository.full_name, "reason": str(error)})
            sightings = []
        await asyncio.to_thread(store.pulls.note, sightings, job.accepted_at)
        whole = pull_in(job.installation, repository, 0)
        await asyncio.to_thread(store.listings.note, whole, job.accepted_at)


async def _sightings(
    attempt: Attempt[Survey], repository: Repository, stored: Collection[int], is_served: bool
) -> list[Sighting]:
    def pull(number: int) -> Pull:
        return pull_in(attempt.job.installation, repository, number)

    asked_at = time.time()
    if not is_served:
        return [Sighting(pull(number), _GONE, asked_at) for number in stored]
    rows = attempt.gh.getiter(f"{repository.api}/pulls?state=open&per_page={_PAGE}")
    listed = [PullRequest.model_validate(row) async for row in rows]
    found = {each.number: details_of(each) for each in listed}
    # A list of several pages can skip one, when another closes meanwhile.
    may_skip = len(listed) >= _PAGE
    for number in set(stored) - found.keys():
        found[number] = await _asked(attempt, repository, number) if may_skip else _GONE
    return [Sighting(pull(number), details, asked_at) for number, details in found.items()]


async def _asked(attempt: Attempt[Survey], repository: Repository, number: int) -> Details:
    try:
        return details_of(await get_pull(attempt.gh, repository, number))
    except Refused as error:
        if error.status == 404:
            return _GONE
        raise
