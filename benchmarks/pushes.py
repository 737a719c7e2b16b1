"""What a real server spends on two pushes to one pull request. It reads Linux's `/proc`."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Cost
from bot.sources.git import commit_range, repository
from bot.sources.trees import CommitTree
from detectors.model import Found
from tests.end_to_end.harness import World, world
from tests.fake_github import Repo

Files = dict[str, bytes | None]


class Pushes(NamedTuple):
    costs: tuple[Cost, Cost]
    second_tarballs: int


async def measure_pushes(checkout: Path, last: str, other: Path) -> Pushes:
    """The change of a checkout's commit, with one path kept for the second push.

    The server is warmed with the commit of another checkout.
    """
    with tempfile.TemporaryDirectory() as folder:
        async with world(Path(folder), HUNKWISE_PARSERS="2") as w:
            server = (await w.serve()).pid
            await _cost(w, w.github.pull(*_change_at(other), "acme/other"), server)
            head, base = _change_at(checkout)
            held_back = {last: head.pop(last)}
            repo = w.github.pull(head, base)
            first = await _cost(w, repo, server)
            repo.push(held_back)
            w.github.requests.clear()
            second = await _cost(w, repo, server)
            return Pushes((first, second), sum("/tarball/" in each for each in w.github.requests))


def _change_at(checkout: Path) -> tuple[Files, Files]:
    """What the commit changes, and all of its parent's files."""
    git = repository(checkout)
    changes = commit_range(git, "HEAD^", "HEAD").compare().changes
    paths = sorted({path for change in changes for path in (change.path, change.base_path)})
    head, base = CommitTree(git, "HEAD"), CommitTree(git, "HEAD^")
    return _read(head, paths), _read(base, list(base.entries))


def _read(tree: CommitTree, paths: list[str]) -> Files:
    answers = zip(paths, tree.read(paths), strict=True)
    return {path: each.value if isinstance(each, Found) else None for path, each in answers}


async def _cost(w: World, repo: Repo, server: int) -> Cost:
    repo.warm(repo.pulls[1])
    (before, _), started = _usage(server), time.perf_counter()
    await w.done(await w.opened(repo))
    wall, (after, megabytes) = time.perf_counter() - started, _usage(server)
    return Cost(after - before, wall, megabytes)


def _usage(session: int) -> tuple[float, float]:
    """The CPU time of a session's processes, ended ones included, and the largest one's peak."""
    ticks, kilobytes = 0, 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has just ended.
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            if int(fields[3]) == session:
                ticks += sum(map(int, fields[11:15]))
                peak = (process / "status").read_text().partition("VmHWM:")[2].split() or ["0"]
                kilobytes = max(kilobytes, int(peak[0]))
    return ticks / os.sysconf("SC_CLK_TCK"), kilobytes / 1024
