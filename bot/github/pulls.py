"""Pull requests, and the conversation on them."""

from typing import Literal

from bot.github.auth import Installation
from bot.github.client import persist
from bot.github.errors import Refused
from bot.github.models import PullRequest, RepositoryName

Reaction = Literal["eyes", "+1", "confused"]


async def get_pull(gh: Installation, repository: RepositoryName, number: int) -> PullRequest:
    return PullRequest.model_validate(await gh.getitem(f"{repository.api}/pulls/{number}"))


async def open_pulls_at(gh: Installation, repository: RepositoryName, head: str) -> list[int]:
    """GitHub's own look-up by commit leaves out pull requests from forks."""
    listed = gh.getiter(f"{repository.api}/pulls?state=open&per_page=100")
    return [pull["number"] async for pull in listed if pull["head"]["sha"] == head]


async def may_write(gh: Installation, repository: RepositoryName, login: str) -> bool:
    """A comment's `author_association` says nothing about permission, so this asks."""
    url = repository.api + "/collaborators/{login}/permission"
    try:
        answer = await gh.getitem(url, {"login": login})
    except Refused as error:
        if error.status == 404:
            return False
        raise
    return answer["permission"] in ("admin", "maintain", "write")


async def react(
    gh: Installation, repository: RepositoryName, comment: int, reaction: Reaction
) -> None:
    """GitHub keeps one of each reaction, so this is safe to repeat."""
    url = f"{repository.api}/issues/comments/{comment}/reactions"
    await persist(lambda: gh.post(url, data={"content": reaction}))


async def add_labels(
    gh: Installation, repository: RepositoryName, number: int, names: list[str]
) -> None:
    """The pull request keeps its other labels. GitHub makes any that the repository lacks."""
    url = f"{repository.api}/issues/{number}/labels"
    await persist(lambda: gh.post(url, data={"labels": names}))


async def remove_label(
    gh: Installation, repository: RepositoryName, number: int, name: str
) -> None:
    url = f"{repository.api}/issues/{number}/labels/{{name}}"
    try:
        await persist(lambda: gh.delete(url, {"name": name}))
    except Refused as error:
        if error.status != 404:  # It is off already.
            raise


async def comment_once(
    gh: Installation, repository: RepositoryName, number: int, marker: str, text: str
) -> None:
    """Post a comment, unless a bot has already left one with this hidden marker."""
    url = f"{repository.api}/issues/{number}/comments"
    hidden = f"<!-- {marker} -->"

    async def post() -> None:
        async for comment in gh.getiter(f"{url}?per_page=100"):
            by_bot = (comment.get("user") or {}).get("type") == "Bot"
            if by_bot and hidden in (comment.get("body") or ""):
                return
        await gh.post(url, data={"body": f"{text}\n{hidden}"})

    await persist(post)
