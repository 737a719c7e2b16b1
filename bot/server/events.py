"""Which job a webhook asks for. Nothing here does I/O, so that a delivery is answered at once."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import Field

from bot.github.models import (
    Id,
    Identified,
    Model,
    PullRequest,
    Repository,
    RepositoryName,
    Sha,
    Text,
    User,
)
from bot.jobs.model import (
    AnyJob,
    Backfill,
    Forget,
    Obey,
    RefreshPull,
    Rerun,
    ScanMergeGroup,
    ScanPull,
    Suspend,
)
from bot.server.comments import commands_in

_QUEUED_PULL = re.compile(r"/pr-(\d{1,15})-[0-9a-f]+$")


class _Action(Model):
    action: str


class _Event(_Action):
    installation: Identified

    @property
    @abstractmethod
    def owner(self) -> str:
        """The login that the allow-list is checked for."""


class _RepositoryEvent(_Event):
    repository: Repository

    @property
    def owner(self) -> str:
        return self.repository.owner


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    event: str
    payload: Mapping[str, Any]
    app_id: int


E = TypeVar("E", bound=_Event)
Handler = Callable[[E, Delivery], AnyJob | None]
#: By event, then by action.
HANDLERS: dict[str, dict[str, tuple[type[_Event], Handler[Any]]]] = {}


def is_handled(event: str, action: str | None) -> bool:
    return action in HANDLERS.get(event, ())


def job_for(delivery: Delivery, allowed_owners: frozenset[str]) -> AnyJob | None:
    """None if there is nothing to do. A malformed payload raises `ValidationError`."""
    if delivery.event not in HANDLERS:
        return None
    entry = HANDLERS[delivery.event].get(_Action.model_validate(delivery.payload).action)
    if entry is None:
        return None
    model, handler = entry
    event = model.model_validate(delivery.payload)
    job = handler(event, delivery)
    welcome = not allowed_owners or event.owner.lower() in allowed_owners
    # An owner who has been taken off the list still gets their data deleted.
    return job if welcome or isinstance(job, Forget) else None


def _on(event: str, actions: str, model: type[E]) -> Callable[[Handler[E]], Handler[E]]:
    def register(handler: Handler[E]) -> Handler[E]:
        HANDLERS.setdefault(event, {}).update(dict.fromkeys(actions.split(), (model, handler)))
        return handler

    return register


def _origin(event: _Event, delivery: Delivery) -> dict[str, Any]:
    origin: dict[str, Any] = {"delivery": delivery.id, "installation": event.installation.id}
    if isinstance(event, _RepositoryEvent):
        origin["repository"] = event.repository
    return origin


class _PullRequestEvent(_RepositoryEvent):
    pull_request: PullRequest
    changes: dict[str, Any] | None = None


@_on("pull_request", "opened synchronize reopened ready_for_review edited", _PullRequestEvent)
def _pull_request(event: _PullRequestEvent, delivery: Delivery) -> ScanPull | None:
    pull = event.pull_request
    matters = event.action != "edited" or {"base", "title", "body"} & set(event.changes or ())
    if pull.state != "open" or not matters:
        return None
    return ScanPull(
        **_origin(event, delivery),
        number=pull.number,
        head=pull.head.sha,
        updated_at=pull.updated_at,
        edited=event.action == "edited" and "base" not in (event.changes or ()),
    )


@_on("pull_request", "closed converted_to_draft", _PullRequestEvent)
def _pull_request_set_aside(event: _PullRequestEvent, delivery: Delivery) -> RefreshPull:
    pull = event.pull_request
    return RefreshPull(**_origin(event, delivery), number=pull.number, updated_at=pull.updated_at)


class _Issue(Model):
    number: Id
    user: User | None = None
    pull_request: dict[str, Any] | None = None


class _Comment(Identified):
    body: Text
    user: User | None = None


class _CommentEvent(_RepositoryEvent):
    issue: _Issue
    comment: _Comment


@_on("issue_comment", "created", _CommentEvent)
def _comment(event: _CommentEvent, delivery: Delivery) -> Obey | None:
    issue, user = event.issue, event.comment.user
    if issue.pull_request is None or user is None or user.is_bot:
        return None
    if not (commands := commands_in(event.comment.body)):
        return None
    return Obey(
        **_origin(event, delivery),
        number=issue.number,
        comment=event.comment.id,
        login=user.login,
        by_author=issue.user is not None and issue.user.login == user.login,
        commands=tuple(commands),
    )


class _Suite(Model):
    head_sha: Sha


class _Run(_Suite):
    app: Identified
    external_id: Text = ""


class _RunEvent(_RepositoryEvent):
    check_run: _Run


class _SuiteEvent(_RepositoryEvent):
    check_suite: _Suite


@_on("check_run", "rerequested", _RunEvent)
def _run(event: _RunEvent, delivery: Delivery) -> Rerun | None:
    run = event.check_run
    if run.app.id != delivery.app_id:
        return None
    return Rerun(**_origin(event, delivery), head=run.head_sha, external_id=run.external_id)


@_on("check_suite", "rerequested", _SuiteEvent)
def _suite(event: _SuiteEvent, delivery: Delivery) -> Rerun:
    return Rerun(**_origin(event, delivery), head=event.check_suite.head_sha)


class _Group(Model):
    base_sha: Sha
    head_sha: Sha
    head_ref: str = ""


class _GroupEvent(_RepositoryEvent):
    merge_group: _Group


@_on("merge_group", "checks_requested", _GroupEvent)
def _merge_group(event: _GroupEvent, delivery: Delivery) -> ScanMergeGroup:
    group = event.merge_group
    named = _QUEUED_PULL.search(group.head_ref)
    return ScanMergeGroup(
        **_origin(event, delivery),
        base=group.base_sha,
        head=group.head_sha,
        number=int(named[1]) if named else 0,
    )


class _Account(Model):
    #: An enterprise has none.
    login: str = ""


class _Installation(Identified):
    account: _Account | None = None


class _InstallationEvent(_Event):
    installation: _Installation
    repositories: tuple[RepositoryName, ...] | None = None
    added: tuple[RepositoryName, ...] = Field(default=(), alias="repositories_added")
    removed: tuple[Identified, ...] = Field(default=(), alias="repositories_removed")

    @property
    def owner(self) -> str:
        account, named = self.installation.account, self.repositories or self.added
        return (account.login if account else "") or (named[0].owner if named else "")


@_on("installation", "created unsuspend", _InstallationEvent)
@_on("installation_repositories", "added", _InstallationEvent)
def _installed(event: _InstallationEvent, delivery: Delivery) -> Backfill:
    return Backfill(**_origin(event, delivery), repositories=event.repositories or event.added)


@_on("installation", "suspend", _InstallationEvent)
def _suspended(event: _InstallationEvent, delivery: Delivery) -> Suspend:
    return Suspend(**_origin(event, delivery))


@_on("installation", "deleted", _InstallationEvent)
def _deleted(event: _InstallationEvent, delivery: Delivery) -> Forget:
    return Forget(**_origin(event, delivery))


@_on("installation_repositories", "removed", _InstallationEvent)
def _removed(event: _InstallationEvent, delivery: Delivery) -> Forget:
    return Forget(**_origin(event, delivery), repositories=event.removed)
