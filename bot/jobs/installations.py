"""The App coming to repositories, and leaving them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from bot.github.auth import Installation
from bot.github.client import for_each
from bot.github.errors import InstallationGone, Refused, Unavailable
from bot.github.models import PullRequest, Repository, RepositoryName
from bot.jobs.attempt import Attempt
from bot.jobs.model import (
    Backfill,
    Forget,
    RepositoryJob,
    ScanPull,
    Survey,
    Suspend,
    installation_scope,
    scope_of,
    suspension_scope,
)

log = logging.getLogger(__name__)

#: Each one that is looked into costs a request, out of the budget that live work needs.
_MOST_REPOSITORIES = 50
#: The pull requests that a backfill leaves are listed once its scans are in line.
_SURVEY_AFTER_SECONDS = 120
#: This long after a suspension no token is left, and GitHub refuses a new one.
_TOKEN_LIFE = timedelta(hours=1)


async def backfill(attempt: Attempt[Backfill]) -> None:
    """Queue scans of the open pull requests that were last updated."""
    job, limit = attempt.job, attempt.tools.services.settings.backfill
    if attempt.is_first:
        attempt.gh.drop_token()
    # Choosing repositories in place of all can be delivered as an addition.
    name = f"{job.delivery}-reconcile"
    await attempt.queue.put(Forget(delivery=name, installation=job.installation, repositories=()))
    survey = Survey(delivery=f"{job.delivery}-survey", installation=job.installation)
    await attempt.queue.put(survey, delay=_SURVEY_AFTER_SECONDS)
    if not limit:
        return
    repositories = await _most_active(attempt.gh, job.repositories)
    listings = await for_each(repositories, partial(_recent_pulls, attempt.gh, limit))
    rows = [row for listing in listings for row in listing]
    rows = sorted(rows, key=lambda row: row["updated_at"], reverse=True)[:limit]
    for row in rows:
        pull = PullRequest.model_validate(row)
        scan = ScanPull(
            delivery=job.delivery,
            installation=job.installation,
            repository=Repository.model_validate(row["base"]["repo"]),
            number=pull.number,
            head=pull.head.sha,
            backfill=True,
        )
        await attempt.hold()
        await attempt.queue.put(scan)
    log.info("backfill queued", extra={"pulls": len(rows)})


async def _most_active(
    gh: Installation, named: Sequence[RepositoryName]
) -> Sequence[RepositoryName]:
    if 0 < len(named) <= _MOST_REPOSITORIES:
        return named
    ids = {repository.id for repository in named}
    try:
        # The count of open issues includes pull requests.
        rows = [
            row
            async for row in repositories_of(gh)
            if (not ids or row["id"] in ids) and row["open_issues_count"] and not row["archived"]
        ]
    except Refused:
        return named[:_MOST_REPOSITORIES]
    rows.sort(key=lambda row: row["pushed_at"] or "", reverse=True)
    return [RepositoryName.model_validate(row) for row in rows[:_MOST_REPOSITORIES]]


def repositories_of(gh: Installation) -> AsyncIterator[Any]:
    return gh.getiter("/installation/repositories?per_page=100", iterable_key="repositories")


async def _recent_pulls(gh: Installation, limit: int, repository: RepositoryName) -> list[Any]:
    query = f"state=open&sort=updated&direction=desc&per_page={min(limit, 100)}"
    try:
        return list(await gh.getitem(f"{repository.api}/pulls?{query}"))
    except Refused as error:
        log.info("no backfill", extra={"of": repository.full_name, "reason": str(error)})
        return []


async def suspend(attempt: Attempt[Suspend]) -> None:
    """History stays. The other jobs end by themselves, in `require_active`."""
    attempt.gh.drop_token()


async def require_active(attempt: Attempt[RepositoryJob]) -> None:
    """Stop at a suspension, even in a worker that still holds a token.

    Its delivery may have come after that of its end, so GitHub has the last word.
    """
    number = attempt.job.installation
    latest = await attempt.queue.newest_in(installation_scope(number), within=_TOKEN_LIFE)
    if latest is None or not latest.startswith(suspension_scope(number)):
        return
    try:
        installation = await attempt.tools.app.getitem(f"/app/installations/{number}")
    except Refused as error:
        if error.status == 404:
            raise InstallationGone(str(error)) from error
        raise
    if installation.get("suspended_at"):
        raise InstallationGone("the installation is suspended")


async def forget(attempt: Attempt[Forget]) -> None:
    """Delete what is stored about all that the installation no longer includes."""
    job = attempt.job
    if job.repositories is None:
        attempt.tools.app.forget(job.installation)
        await _erase(attempt, None)
        return
    # The event is only a cue. It names nothing when "all repositories" is narrowed, and it can
    # come after a repository was added again. What is stored is read first, for that reason too.
    removed = {repository.id for repository in job.repositories}
    removed |= await asyncio.to_thread(attempt.store.repositories, job.installation)
    removed |= await attempt.queue.repositories(job.installation)
    # Twice, since a change between two pages can hide a repository and leave the count right.
    for _ in range(2):
        if removed:
            removed -= await _included(attempt.gh)
    if removed:  # The backfills name their repositories.
        await attempt.queue.delete_finished(installation_scope(job.installation))
    for repository_id in sorted(removed):
        await _erase(attempt, repository_id)


async def _included(gh: Installation) -> set[int]:
    """The ids of all the installation's repositories. Anything less than all raises."""
    gh.drop_token()
    ids: set[int] = set()
    page = 0
    while True:
        page += 1
        listing = await gh.getitem(f"/installation/repositories?per_page=100&page={page}")
        before = len(ids)
        ids.update(row["id"] for row in listing["repositories"])
        if len(ids) >= listing["total_count"]:
            return ids
        if len(ids) == before:
            raise Unavailable("GitHub listed only some of the installation's repositories")


async def _erase(attempt: Attempt[Forget], repository_id: int | None) -> None:
    installation = attempt.job.installation
    await attempt.queue.delete(scope_of(installation, repository_id))
    await asyncio.to_thread(attempt.store.forget, installation, repository_id)
    log.info("stored data deleted", extra={"repository_id": repository_id})
