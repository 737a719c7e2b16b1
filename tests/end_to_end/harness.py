"""Real `hunkwise` processes, the fake GitHub that they talk to, and its webhooks."""

import asyncio
import hmac
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiohttp

from tests.fake_github import SECRET, FakeGitHub, Repo, Run, credentials
from tests.fake_github.answers import Json
from tests.fake_github.registration import AppRecord
from tests.fake_github.reviews import Reviews

_HUNKWISE = str(Path(sys.executable).parent / "hunkwise")
_COMMENT_IDS = itertools.count(1)
Process = subprocess.Popen[bytes]


def swallow(name: str) -> str:
    """Five lines of Python whose fourth is an empty error handler."""
    return (
        f"def {name}(job):\n    try:\n        job.{name}()\n    except Exception:\n        pass\n"
    )


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class World:
    def __init__(self, folder: Path, http: aiohttp.ClientSession, settings: dict[str, str]) -> None:
        self.folder = folder
        self.http = http
        self.github = FakeGitHub(folder / "github")
        self.reviews = Reviews(self.github)
        self.record = AppRecord(self.github)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = folder / "data"
        self.settings = settings
        self.processes: list[Process] = []

    def start(self, *command: str, **settings: str) -> Process:
        """The process finds no `git`: its path is empty."""
        app = credentials()
        environment = {
            "PATH": "",
            "GITHUB_APP_ID": app.app_id,
            "GITHUB_PRIVATE_KEY": app.private_key,
            "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
            "GITHUB_API_URL": self.github.api_url,
            "HOST": "127.0.0.1",
            "PORT": str(self.port),
            "HUNKWISE_DATA_DIR": str(self.data),
            "HUNKWISE_OFFLINE": "1",
            "HUNKWISE_PARSERS": "1",
        }
        with (self.folder / "app.log").open("ab") as log:
            process = subprocess.Popen(
                [_HUNKWISE, *command],
                env=environment | self.settings | settings,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    async def serve(self, *options: str, **settings: str) -> Process:
        return await self._started("listening", "serve", *options, **settings)

    async def worker(self, **settings: str) -> Process:
        return await self._started("working", "worker", **settings)

    async def _started(self, message: str, *command: str, **settings: str) -> Process:
        before = len(self.logged(message))
        process = self.start(*command, **settings)
        await self.until(lambda: len(self.logged(message)) > before or process.poll() is not None)
        assert process.poll() is None, self.log
        return process

    def kill(self, process: Process) -> None:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    async def exit_of(self, process: Process) -> int:
        await self.until(lambda: process.poll() is not None)
        return process.returncode

    @property
    def log(self) -> str:
        with suppress(FileNotFoundError):
            return (self.folder / "app.log").read_text(errors="replace")
        return ""

    def logged(self, message: str, delivery: str | None = None) -> list[Json]:
        lines = self.log.split("\n")[:-1]
        records = [json.loads(line) for line in lines if f'"message": "{message}"' in line]
        return [record for record in records if delivery in (None, record["delivery"])]

    async def until(self, holds: Callable[[], object], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, f"still waiting; the log ends:\n{self.log[-3000:]}"
            await asyncio.sleep(0.02)

    def runs(self, repo: Repo) -> list[Run]:
        return [run for run in self.github.runs if run.repo is repo]

    async def completed(self, repo: Repo, count: int = 1) -> Run:
        """Wait for exactly `count` runs in a repository, all complete, and return the last."""
        await self.until(
            lambda: len(runs := self.runs(repo)) >= count and all(run.conclusion for run in runs)
        )
        assert len(self.runs(repo)) == count
        return self.runs(repo)[-1]

    async def done(self, delivery: str, jobs: int = 1) -> None:
        """Wait until this many of a delivery's jobs have ended."""
        await self.until(lambda: len(self.logged("job done", delivery)) >= jobs)

    async def post(self, event: str, body: bytes, delivery: str = "", **headers: str) -> int:
        """Send a signed webhook. `headers` override the usual ones."""
        usual = {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": delivery or str(uuid.uuid4()),
            "X-Hub-Signature-256": "sha256="
            + hmac.new(SECRET.encode(), body, "sha256").hexdigest(),
        }
        limit = aiohttp.ClientTimeout(total=10)
        url = f"{self.url}/webhook"
        async with self.http.post(url, data=body, headers=usual | headers, timeout=limit) as reply:
            return reply.status

    async def send(self, event: str, payload: Json, delivery: str = "", status: int = 202) -> str:
        """Returns the delivery's id."""
        delivery = delivery or str(uuid.uuid4())
        answer = await self.post(event, json.dumps(payload).encode(), delivery)
        assert answer == status, f"{event} was answered {answer}"
        return delivery

    async def opened(self, repo: Repo, delivery: str = "", **fields: Any) -> str:
        return await self.send("pull_request", pull_event(repo, **fields), delivery)

    async def comment(self, repo: Repo, login: str, body: str) -> set[str]:
        """Wait until a comment's commands have been dealt with, and return its reactions."""
        payload = comment_event(repo, login, body)
        delivery = await self.send("issue_comment", payload)
        await self.until(lambda: any(j["job"] == "obey" for j in self.logged("job done", delivery)))
        return self.github.reactions[payload["comment"]["id"]]


def event_in(repo: Repo, action: str, **fields: Any) -> Json:
    common = {"repository": repo.as_json(), "installation": {"id": repo.installation}}
    return {"action": action} | common | fields


def pull_event(repo: Repo, action: str = "opened", number: int = 1, **fields: Any) -> Json:
    return event_in(repo, action, pull_request=repo.pulls[number]) | fields


def comment_event(repo: Repo, login: str, body: str, kind: str = "User") -> Json:
    issue = {"number": 1, "user": repo.pulls[1]["user"], "pull_request": {"url": ""}}
    comment = {"id": next(_COMMENT_IDS), "body": body, "user": {"login": login, "type": kind}}
    return event_in(repo, "created", issue=issue, comment=comment)


@asynccontextmanager
async def world(folder: Path, **settings: str) -> AsyncIterator[World]:
    """`settings` go to every process. All that are left are killed at the end."""
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        made = World(folder, http, settings)
        async with made.github.running([*made.reviews.routes(), *made.record.routes()]):
            try:
                yield made
            finally:
                for process in made.processes:
                    made.kill(process)
    assert not made.github.violations
