"""Authentication, injected faults, and the routes for pull requests and check runs."""

import asyncio
import random
import re
import secrets
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

import jwt
from aiohttp import web
from aiohttp.typedefs import Handler
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.server.credentials import Credentials
from tests.fake_github.answers import Json, failure, not_found, page
from tests.fake_github.checks import Run, breaches
from tests.fake_github.contents import Contents
from tests.fake_github.repos import Files, Repo, now

APP_ID = 4242
SECRET = "only-for-tests"
_READS = re.compile("/compare/|/files$|/graphql|/git/")


@cache
def _key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(65537, 2048)


def credentials() -> Credentials:
    """Those of the one App that the fake knows."""
    key = _key().private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    return Credentials(str(APP_ID), key.decode(), SECRET)


@dataclass
class Fault:
    """Answer `status` to the next `times` requests whose "METHOD path" matches `pattern`."""

    pattern: str
    #: 0 drops the connection.
    status: int
    times: int = 1
    #: The request takes effect, and only its answer is lost.
    applied: bool = False
    headers: dict[str, str] = field(default_factory=dict)
    body: Json = field(default_factory=lambda: {"message": "Error"})
    #: The share of the matching requests that it hits.
    chance: float = 1.0
    #: How many matching requests it lets through first.
    after: int = 0


class FakeGitHub:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.api_url = ""
        self.repos: dict[str, Repo] = {}
        #: By login. Anyone else may read.
        self.permissions: dict[str, str] = {}
        self.suspended: set[int] = set()
        self.tokens: dict[str, int] = {}
        self.runs: list[Run] = []
        #: By comment id.
        self.reactions: dict[int, set[str]] = defaultdict(set)
        #: By repository name and pull request number.
        self.comments: dict[tuple[str, int], list[Json]] = defaultdict(list)
        #: Each as "METHOD path".
        self.requests: list[str] = []
        self.violations: list[str] = []
        self.faults: list[Fault] = []
        #: Clear it to hold back every read of commits and files.
        self.reads_allowed = asyncio.Event()
        self.reads_allowed.set()
        self.contents = Contents(self.visible, self.repos)
        self._dice = random.Random(0)

    def add_repo(self, name: str, installation: int = 1, path: Path | None = None) -> Repo:
        self.repos[name] = Repo(name, path or self.folder / name, installation, len(self.repos) + 1)
        return self.repos[name]

    def pull(
        self, head: Files, base: Files | None = None, name: str = "acme/app", installation: int = 1
    ) -> Repo:
        """Make a repository whose pull request 1 lays `head` over `base`."""
        repo = self.add_repo(name, installation)
        start = repo.commit(base or {}, branch="main")
        repo.open_pull(1, start, repo.commit(head, start))
        return repo

    @asynccontextmanager
    async def running(self, routes: Iterable[web.RouteDef] = ()) -> AsyncIterator[Self]:
        """Serve on a free port. `routes` are added, behind the same authentication and faults."""
        app = web.Application(middlewares=[self._gate], client_max_size=2**24)
        app.add_routes([*routes, *self._routes()])
        runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.api_url = f"http://127.0.0.1:{runner.addresses[0][1]}/api/v3"
        try:
            yield self
        finally:
            await runner.cleanup()

    def visible(self, request: web.Request, name: str) -> Repo:
        repo = self.repos.get(name)
        if repo is None or repo.installation != self.tokens.get(_token(request)):
            raise not_found()
        return repo

    def repo(self, request: web.Request) -> Repo:
        """The repository that a request's `{owner}/{name}` names, if its token may see it."""
        return self.visible(request, "{owner}/{name}".format(**request.match_info))

    def refuse(self, message: str) -> web.HTTPError:
        self.violations.append(message)
        return failure(web.HTTPUnprocessableEntity, message)

    def _routes(self) -> list[web.RouteDef]:
        repo = "/api/v3/repos/{owner}/{name}"
        return [
            *self.contents.routes(repo),
            web.post("/api/v3/app/installations/{id}/access_tokens", self._mint),
            web.get("/api/v3/installation/repositories", self._repositories),
            web.get("/api/v3/app/installations/{id}", self._installation),
            web.get(repo + "/collaborators/{user}/permission", self._permission),
            web.get(repo + "/pulls", self._pulls),
            web.get(repo + "/pulls/{number}", self._pull),
            web.get(repo + "/pulls/{number}/files", self._pull_files),
            web.get(repo + "/pulls/{number}/commits", self._pull_commits),
            web.post(repo + "/check-runs", self._create_run),
            web.patch(repo + "/check-runs/{id}", self._update_run),
            web.get(repo + "/check-runs/{id}/annotations", self._annotations),
            web.get(repo + "/commits/{sha}/check-runs", self._list_runs),
            web.post(repo + "/issues/comments/{id}/reactions", self._react),
            web.post(repo + "/issues/{number}/comments", self._comment),
            web.get(repo + "/issues/{number}/comments", self._list_comments),
            web.post(repo + "/issues/{number}/labels", self._add_labels),
            web.delete(repo + "/issues/{number}/labels/{label}", self._remove_label),
        ]

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        line = f"{request.method} {request.path}"
        self.requests.append(line)
        if request.match_info.http_exception:
            raise not_found()
        self._authenticate(request)
        if _READS.search(request.path):
            await request.read()
            await self.reads_allowed.wait()
        fault = self._fault_for(line)
        if fault is None:
            return await handler(request)
        if fault.applied:
            with suppress(web.HTTPException):
                await handler(request)
        if not fault.status and request.transport:
            request.transport.abort()
        return web.json_response(fault.body, status=fault.status or 500, headers=fault.headers)

    def _fault_for(self, line: str) -> Fault | None:
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, line):
                fault.after -= 1
                if fault.after < 0 and self._dice.random() < fault.chance:
                    fault.times -= 1
                    return fault
        return None

    def _authenticate(self, request: web.Request) -> None:
        if not request.path.startswith("/api/") or "/app-manifests/" in request.path:
            return
        if not request.path.startswith("/api/v3/app"):
            if _token(request) not in self.tokens:
                raise failure(web.HTTPUnauthorized, "Bad credentials")
            return
        try:
            claims = jwt.decode(_token(request), _key().public_key(), ["RS256"], issuer=str(APP_ID))
        except jwt.PyJWTError as error:
            raise failure(web.HTTPUnauthorized, str(error)) from error
        if claims["exp"] > time.time() + 601:
            raise failure(web.HTTPUnauthorized, "The expiry is too far in the future")

    async def _mint(self, request: web.Request) -> web.Response:
        installation = int(request.match_info["id"])
        if installation in self.suspended:
            raise failure(web.HTTPForbidden, "This installation has been suspended")
        token = f"fake-token-{secrets.token_hex(8)}"
        self.tokens[token] = installation
        expiry = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3600))
        return web.json_response({"token": token, "expires_at": expiry}, status=201)

    async def _repositories(self, request: web.Request) -> web.Response:
        mine = [r for r in self.repos.values() if r.installation == self.tokens[_token(request)]]
        return page(request, [repo.as_json() for repo in mine], "repositories")

    async def _installation(self, request: web.Request) -> web.Response:
        number = int(request.match_info["id"])
        since = now() if number in self.suspended else None
        return web.json_response({"id": number, "suspended_at": since})

    async def _permission(self, request: web.Request) -> web.Response:
        self.repo(request)
        level = self.permissions.get(request.match_info["user"], "read")
        return web.json_response({"permission": level})

    async def _pulls(self, request: web.Request) -> web.Response:
        """Always the open ones, last updated first. A listed pull request has no counts."""
        pulls = [pull for pull in self.repo(request).pulls.values() if pull["state"] == "open"]
        pulls.sort(key=lambda pull: pull["updated_at"], reverse=True)
        return page(request, [{k: v for k, v in p.items() if k != "changed_files"} for p in pulls])

    def _pull_of(self, request: web.Request) -> Json:
        pull = self.repo(request).pulls.get(int(request.match_info["number"]))
        if pull is None:
            raise not_found()
        return pull

    async def _pull(self, request: web.Request) -> web.Response:
        return web.json_response(self._pull_of(request))

    async def _pull_files(self, request: web.Request) -> web.Response:
        pull = self._pull_of(request)
        files = self.repo(request).files(pull["base"]["sha"], pull["head"]["sha"])
        return page(request, files[:3000])

    async def _pull_commits(self, request: web.Request) -> web.Response:
        repo, pull = self.repo(request), self._pull_of(request)
        span = f"{pull['base']['sha']}..{pull['head']['sha']}"
        shas = repo.git("rev-list", "--reverse", span).decode().split()
        return page(request, [repo.commit_json(sha) for sha in shas[:250]])

    async def _run_request(self, request: web.Request) -> Json:
        body: Json = await request.json()
        for breach in breaches(body):
            raise self.refuse(breach)
        return body

    def _run_of(self, request: web.Request) -> Run:
        index = int(request.match_info["id"]) - 1
        if index >= len(self.runs) or self.runs[index].repo is not self.repo(request):
            raise not_found()
        return self.runs[index]

    async def _create_run(self, request: web.Request) -> web.Response:
        body = await self._run_request(request)
        run = Run(len(self.runs) + 1, self.repo(request), APP_ID, body["name"], body["head_sha"])
        run.apply(body)
        self.runs.append(run)
        return web.json_response(run.as_json(), status=201)

    async def _update_run(self, request: web.Request) -> web.Response:
        run = self._run_of(request)
        run.apply(await self._run_request(request))
        return web.json_response(run.as_json())

    async def _annotations(self, request: web.Request) -> web.Response:
        return page(request, self._run_of(request).annotations)

    async def _list_runs(self, request: web.Request) -> web.Response:
        place = (self.repo(request), request.match_info["sha"])
        runs = [run.as_json() for run in reversed(self.runs) if (run.repo, run.head_sha) == place]
        latest = request.query.get("filter", "latest") == "latest"
        return page(request, runs[:1] if latest else runs, "check_runs")

    async def _react(self, request: web.Request) -> web.Response:
        self.repo(request)
        self.reactions[int(request.match_info["id"])].add((await request.json())["content"])
        return web.json_response({"id": 1}, status=201)

    def _thread(self, request: web.Request) -> list[Json]:
        return self.comments[self.repo(request).full_name, int(request.match_info["number"])]

    async def _comment(self, request: web.Request) -> web.Response:
        author = {"user": {"type": "Bot"}, "performed_via_github_app": {"id": APP_ID}}
        self._thread(request).append(await request.json() | author)
        return web.json_response({"id": 1}, status=201)

    async def _list_comments(self, request: web.Request) -> web.Response:
        return page(request, self._thread(request))

    async def _add_labels(self, request: web.Request) -> web.Response:
        labels, names = self._pull_of(request)["labels"], (await request.json())["labels"]
        labels += [{"name": name} for name in names if {"name": name} not in labels]
        return web.json_response(labels)

    async def _remove_label(self, request: web.Request) -> web.Response:
        labels, label = self._pull_of(request)["labels"], {"name": request.match_info["label"]}
        if label not in labels:
            raise not_found()
        labels.remove(label)
        return web.json_response(labels)


def _token(request: web.Request) -> str:
    return request.headers.get("Authorization", "").rpartition(" ")[2]
