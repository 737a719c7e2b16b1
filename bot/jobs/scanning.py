"""One scan through GitHub's API, in a thread, for as long as it is wanted."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.config import Loaded
from bot.github.changes import Range
from bot.github.models import PullRequest
from bot.jobs.attempt import Attempt
from bot.jobs.model import RepositoryJob
from bot.scan.pipeline import scan
from bot.scan.report import Report
from bot.sources.github import GitHubSource

#: How often a scan under way asks whether it is still wanted.
_WATCH_SECONDS = 1.0


class Scanned(NamedTuple):
    report: Report
    #: GitHub's own patch for each path.
    patches: dict[str, str]
    commits: tuple[str, ...]


class Scanner:
    """`check` raises once the job's scans are no longer wanted."""

    def __init__(
        self, attempt: Attempt[RepositoryJob], loaded: Loaded, check: Callable[[], Awaitable[None]]
    ) -> None:
        self.attempt = attempt
        self.loaded = loaded
        self._check = check

    def skips(self, pull: PullRequest) -> bool:
        """A skipped run passes, so nobody is skipped while `fail_on` is unknown."""
        login = pull.user.login.lower() if pull.user else ""
        is_listed = {login, login.removesuffix("[bot]")} & set(self.loaded.config.skip_authors)
        return bool(is_listed) and not self.loaded.gate_problem

    async def scan(self, span: Range, number: int) -> Scanned:
        """`number` is the pull request whose dismissals count."""
        downloads = self.attempt.tools.downloads
        kept = downloads.of(self.attempt.job.installation, span.repository.id)
        source = GitHubSource(self.attempt.gh, span, kept)
        scanning = asyncio.create_task(asyncio.to_thread(self._scan, source, span, number))
        try:
            while not scanning.done():
                await asyncio.wait([scanning], timeout=_WATCH_SECONDS)
                await self._check()
        finally:
            source.abandon()
            scanning.cancel()
            downloads.trim()
        return Scanned(scanning.result(), source.patches, source.commits)

    def _scan(self, source: GitHubSource, span: Range, number: int) -> Report:
        attempt, job = self.attempt, self.attempt.job
        return scan(
            source,
            attempt.tools.pool,
            self.loaded.config,
            config_problems=self.loaded.problems,
            gate_unknown=self.loaded.gate_problem is not None,
            proposal=span.pull.proposal if span.pull else None,
            dismissed=attempt.store.dismissals.of(job.pull(number)),
            registries=attempt.tools.registries,
            public=not job.repository.private,
        )
