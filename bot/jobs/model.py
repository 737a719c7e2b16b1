"""What the queue holds.

A job outlives the release that stored it. So a `kind` or a field is never renamed, and a new
field has a default. A job holds no token and no file contents.
"""

import re
import time
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AwareDatetime, Field, TypeAdapter

from bot.github.models import Identified, Model, Repository, RepositoryName
from bot.server.comments import Command
from bot.store import Pull

#: An edit waits this many seconds for the next one.
_EDIT_PAUSE = 4.0
_EXTERNAL_ID = re.compile(r"(?:group:(?P<base>[0-9a-f]{40,64}):)?(?P<number>\d{1,15}):.+")


class Job(Model):
    #: The delivery that caused it, directly or through other jobs.
    delivery: str
    installation: int
    accepted_at: float = Field(default_factory=time.time)
    #: How often it has been put off, and how often of those for a failure.
    retries: int = 0
    failures: int = 0

    @property
    def key(self) -> str:
        """Its name, which a repeated delivery and every retry share."""
        return f"{self.scope}{self.delivery}"

    @property
    def id(self) -> str:
        return f"{self.key}+{self.retries}" if self.retries else self.key

    @staticmethod
    def is_retry(job_id: str) -> bool:
        return "+" in job_id

    @property
    def scope(self) -> str:
        """The start of the key, by which related jobs are found."""
        return installation_scope(self.installation)

    @property
    def in_backlog(self) -> bool:
        return False

    @property
    def delay(self) -> float:
        """The seconds for which a new delivery waits before its first try."""
        return 0


def scope_of(installation: int, repository_id: int | None = None) -> str:
    return f"{installation}/" if repository_id is None else f"{installation}/{repository_id}/"


def installation_scope(installation: int) -> str:
    """That of the jobs about the installation itself."""
    return f"{scope_of(installation)}installation/"


def suspension_scope(installation: int) -> str:
    return f"{installation_scope(installation)}suspended/"


def pull_in(installation: int, repository: Repository, number: int) -> Pull:
    return Pull(installation, repository.id, repository.full_name, number, repository.html_url)


class RepositoryJob(Job):
    repository: Repository

    @property
    def scope(self) -> str:
        return f"{scope_of(self.installation, self.repository.id)}request/"

    @property
    def origin(self) -> dict[str, Any]:
        """What the jobs that it leads to inherit."""
        return {name: getattr(self, name) for name in ("delivery", "installation", "repository")}

    def pull(self, number: int) -> Pull:
        return pull_in(self.installation, self.repository, number)


class ScanPull(RepositoryJob):
    kind: Literal["scan_pull"] = "scan_pull"
    number: int
    head: str
    #: When the pull request had this head, by GitHub's clock.
    updated_at: AwareDatetime | None = None
    #: For a new installation: it waits behind live work, and yields to a run that is there.
    backfill: bool = False
    #: Only the title or the description changed. Of a burst of these, the last is scanned.
    edited: bool = False
    #: Somebody asked for it, so it runs even if the pull request is closed.
    requested: bool = False

    @property
    def key(self) -> str:
        return f"{self.edits_scope if self.edited else self.scope}{self.delivery}"

    @property
    def edits_scope(self) -> str:
        return f"{self.scope}edit/{self.head}/"

    @property
    def delay(self) -> float:
        return _EDIT_PAUSE if self.edited else 0

    @property
    def scope(self) -> str:
        return f"{scope_of(self.installation, self.repository.id)}pull/{self.number}/"

    @property
    def in_backlog(self) -> bool:
        return self.backfill

    @property
    def external_id(self) -> str:
        """Its check run's own name. A Re-run event gives no other clue to a fork's number."""
        return f"{self.number}:{self.delivery}"


class ScanMergeGroup(RepositoryJob):
    kind: Literal["scan_merge_group"] = "scan_merge_group"
    base: str
    head: str
    #: The pull request that the group adds to its base, or 0 if that is not known.
    number: int = 0

    @property
    def scope(self) -> str:
        return f"{scope_of(self.installation, self.repository.id)}group/{self.base}/"

    @property
    def external_id(self) -> str:
        return f"group:{self.base}:{self.number}:{self.delivery}"


class Target(NamedTuple):
    """What a check run scanned."""

    number: int
    #: Set for a merge group.
    base: str | None = None


def target_of(external_id: str | None) -> Target | None:
    """The inverse of the scan jobs' `external_id`."""
    match = _EXTERNAL_ID.fullmatch(external_id or "")
    return Target(int(match["number"]), match["base"]) if match else None


class Rerun(RepositoryJob):
    """A Re-run button. Without `external_id`, it is for whatever this commit is the head of."""

    kind: Literal["rerun"] = "rerun"
    head: str
    external_id: str = ""


class Obey(RepositoryJob):
    """The commands in one comment. Their author's permission is still to be checked."""

    kind: Literal["obey"] = "obey"
    number: int
    comment: int
    login: str
    by_author: bool
    commands: tuple[Command, ...]


class RefreshPull(RepositoryJob):
    """The pull request changed in a way that needs no scan, as by closing."""

    kind: Literal["refresh_pull"] = "refresh_pull"
    number: int
    #: When it changed, by GitHub's clock.
    updated_at: AwareDatetime | None = None


class Survey(Job):
    """Compares the stored open pull requests with GitHub's."""

    kind: Literal["survey"] = "survey"

    @property
    def scope(self) -> str:
        return f"{scope_of(self.installation)}survey/"

    @property
    def in_backlog(self) -> bool:
        return True


class Backfill(Job):
    kind: Literal["backfill"] = "backfill"
    #: Empty where GitHub did not list them.
    repositories: tuple[RepositoryName, ...] = ()

    @property
    def in_backlog(self) -> bool:
        return True


class Suspend(Job):
    kind: Literal["suspend"] = "suspend"

    @property
    def scope(self) -> str:
        return suspension_scope(self.installation)


class Forget(Job):
    kind: Literal["forget"] = "forget"
    #: None for the whole installation. No names: this job outlasts what it deletes.
    repositories: tuple[Identified, ...] | None = None

    @property
    def scope(self) -> str:
        return "forget/"  # Outside the installation's scope, all of which it deletes.


AnyJob = (
    ScanPull | ScanMergeGroup | Rerun | Obey | RefreshPull | Survey | Backfill | Suspend | Forget
)
JOBS: TypeAdapter[AnyJob] = TypeAdapter(Annotated[AnyJob, Field(discriminator="kind")])
