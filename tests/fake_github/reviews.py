"""Pull request reviews, which GitHub refuses whole for one comment outside the diff."""

import re

from aiohttp import web

from tests.fake_github.answers import Json, page
from tests.fake_github.server import FakeGitHub

_HUNK = re.compile(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class Reviews:
    """Pass `routes()` to `FakeGitHub.running`."""

    def __init__(self, github: FakeGitHub) -> None:
        self._github = github
        #: As they were sent, each with its `pull`: the repository's name and the number.
        self.posted: list[Json] = []

    def routes(self) -> list[web.RouteDef]:
        path = "/api/v3/repos/{owner}/{name}/pulls/{number}/reviews"
        return [web.get(path, self._list), web.post(path, self._create)]

    def _pull(self, request: web.Request) -> tuple[str, int]:
        return self._github.repo(request).full_name, int(request.match_info["number"])

    async def _list(self, request: web.Request) -> web.Response:
        mine = [review for review in self.posted if review["pull"] == self._pull(request)]
        return page(request, [{"body": review["body"], "user": {"type": "Bot"}} for review in mine])

    async def _create(self, request: web.Request) -> web.Response:
        review, repo = await request.json(), self._github.repo(request)
        if review.get("event") != "COMMENT":
            raise self._github.refuse("a review with no COMMENT event stays pending, or judges")
        base = repo.pulls[int(request.match_info["number"])]["base"]["sha"]
        files = repo.files(base, review["commit_id"])
        patches = {file["filename"]: file.get("patch", "") for file in files}
        for comment in review["comments"]:
            if not _within_one_hunk(comment, patches.get(comment["path"], "")):
                raise self._github.refuse("a review comment's lines must be part of one hunk")
        self.posted.append(review | {"pull": self._pull(request)})
        return web.json_response({"id": len(self.posted)})


def _within_one_hunk(comment: Json, patch: str) -> bool:
    last = comment["line"]
    if comment.get("start_line", 0) >= last:
        return False
    first: int = comment.get("start_line") or last
    hunks = _HUNK.findall(patch)
    return any(int(start) <= first and last < int(start) + int(size or 1) for start, size in hunks)
