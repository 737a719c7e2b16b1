"""A bounded load run on PostgreSQL, with a killed worker, a database crash and a failing GitHub.

    .ci/postgres python -m benchmarks.load [--deliveries N] [--rate PER_SECOND] [--calm]

It exits 1 unless every acknowledged delivery for a current head ended in exactly one completed
run with exactly its annotations.
"""

import argparse
import asyncio
import json
import os
import random
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psycopg

from tests.end_to_end.harness import Process, World, pull_event, swallow, world
from tests.fake_github import Fault, Repo, Run
from tests.fake_github.answers import Json
from tests.postgres import new_database

INSTALLATIONS = 20
#: One pull request in this many is pushed to again, so that its first head goes out of date.
PUSHED_AGAIN = 10
#: One in this many has more findings than one request can carry.
LARGE = 50
FAILING = 0.10
OUTAGE_SECONDS = 3
LIMIT_SECONDS = 1500


@dataclass
class Delivery:
    id: str
    repo: Repo
    pull: Json
    places: list[tuple[str, int]]
    #: Of each try, in order. 0 is no answer.
    statuses: list[int]
    seconds: list[float]

    @property
    def is_current(self) -> bool:
        return self.repo.pulls[self.pull["number"]] is self.pull

    @property
    def acknowledged(self) -> bool:
        return 202 in self.statuses


def prepare(w: World, count: int) -> list[Delivery]:
    repos = [w.github.add_repo(f"org{n}/app", n + 1) for n in range(INSTALLATIONS)]
    bases = {repo: repo.commit({"README.md": "# App\n"}, branch="main") for repo in repos}
    deliveries: list[Delivery] = []
    number = 0
    while len(deliveries) < count:
        number += 1
        repo = repos[number % INSTALLATIONS]
        head = bases[repo]
        places: list[tuple[str, int]] = []
        for push in range(1 if number % PUSHED_AGAIN else 2):
            names = [f"job{number}x{push}x{n}" for n in range(60 if number % LARGE == 1 else 2)]
            head = repo.commit({f"{name}.py": swallow(name) for name in names}, head)
            places = sorted([*places, *((f"{name}.py", 4) for name in names)])
            pull = repo.open_pull(number, bases[repo], head)
            deliveries.append(Delivery(f"load-{len(deliveries)}", repo, pull, places, [], []))
    for delivery in deliveries:
        delivery.repo.warm(delivery.pull)
    return deliveries[:count]


async def send(w: World, delivery: Delivery) -> None:
    repo, pull = delivery.repo, delivery.pull
    repo.pulls[pull["number"]] = max(repo.pulls.get(pull["number"], pull), pull, key=updated)
    body = json.dumps(pull_event(repo, "synchronize", pull["number"], pull_request=pull)).encode()
    started = time.perf_counter()
    try:
        status = await w.post("pull_request", body, delivery.id)
    except (aiohttp.ClientError, TimeoutError):
        status = 0
    delivery.statuses.append(status)
    delivery.seconds.append(time.perf_counter() - started)


def updated(pull: Json) -> str:
    return str(pull["updated_at"])


async def send_all(w: World, deliveries: list[Delivery], rate: float) -> None:
    """On a fixed schedule, whether or not earlier ones have been answered."""
    started = time.monotonic()
    async with asyncio.TaskGroup() as group:
        for index, delivery in enumerate(deliveries):
            await asyncio.sleep(started + index / rate - time.monotonic())
            group.create_task(send(w, delivery))


async def make_trouble(w: World, victim: Process, seconds: float) -> None:
    await asyncio.sleep(seconds * 0.3)
    w.kill(victim)
    await asyncio.sleep(seconds * 0.3)
    restart = os.environ["HUNKWISE_TEST_DATABASE_RESTART"]
    process = await asyncio.create_subprocess_exec(restart, str(OUTAGE_SECONDS))
    assert await process.wait() == 0


def unfinished_jobs(url: str) -> int:
    query = "SELECT count(*) FROM dbos.workflow_status WHERE status = ANY(%s)"
    with psycopg.connect(url) as database:
        [(count,)] = database.execute(query, [["ENQUEUED", "DELAYED", "PENDING"]])
    return int(count)


def judge(deliveries: list[Delivery], runs: list[Run]) -> dict[str, int]:
    """Each count must be zero."""
    by_delivery: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_delivery[run.external_id.rpartition(":")[2]].append(run)
    due = [one for one in deliveries if one.acknowledged and one.is_current]
    return {
        "never acknowledged": sum(not one.acknowledged for one in deliveries),
        "current heads with no run": sum(not by_delivery[one.id] for one in due),
        "deliveries with two runs": sum(len(mine) > 1 for mine in by_delivery.values()),
        "runs left open": sum(run.status != "completed" for run in runs),
        "duplicate annotations": sum(len(run.places) - len(set(run.places)) for run in runs),
        "runs with wrong annotations": sum(
            run.places != one.places for one in due for run in by_delivery[one.id]
        ),
    }


def describe(w: World, deliveries: list[Delivery], elapsed: float) -> dict[str, object]:
    first = sorted(one.seconds[0] for one in deliveries if one.statuses[0] == 202)
    percentiles = statistics.quantiles(first, n=100, method="inclusive")
    refused = [one.seconds[0] for one in deliveries if one.statuses[0] != 202]
    return {
        "deliveries": len(deliveries),
        "first answers": dict(Counter(one.statuses[0] for one in deliveries)),
        "acknowledged in, p50": f"{percentiles[49] * 1000:.0f} ms",
        "acknowledged in, p99": f"{percentiles[98] * 1000:.0f} ms",
        "slowest refusal": f"{max(refused, default=0) * 1000:.0f} ms",
        "for a current head": sum(one.is_current for one in deliveries),
        "runs": dict(Counter(run.conclusion for run in w.github.runs)),
        "requests to GitHub": len(w.github.requests),
        "of which failed": sum(sys.maxsize - fault.times for fault in w.github.faults),
        "jobs taken over": sum(record["jobs"] for record in w.logged("took over")),
        "jobs put off": len(w.logged("job put off")),
        "until the queue was empty": f"{elapsed:.0f} s",
    }


async def run_load(w: World, url: str, count: int, rate: float, calm: bool) -> bool:
    deliveries = prepare(w, count)
    for delivery in deliveries:
        delivery.repo.pulls.clear()
    await w.serve("--no-worker")
    victim, _ = await w.worker(), await w.worker()
    started = time.monotonic()
    if calm:
        await send_all(w, deliveries, rate)
    else:
        half = FAILING / 2
        w.github.faults = [
            Fault("", 502, sys.maxsize, chance=half, applied=True),
            Fault("", 500, sys.maxsize, chance=half / (1 - half)),
        ]
        await asyncio.gather(send_all(w, deliveries, rate), make_trouble(w, victim, count / rate))
    # As GitHub would on request: those that were refused, and some that were not.
    repeats = random.Random(0).sample(deliveries, count // 20)
    await send_all(w, [one for one in deliveries if not one.acknowledged] + repeats, rate)
    while await asyncio.to_thread(unfinished_jobs, url):
        if time.monotonic() - started > LIMIT_SECONDS:
            break
        await asyncio.sleep(1)
    faults = judge(deliveries, w.github.runs)
    for name, value in (describe(w, deliveries, time.monotonic() - started) | faults).items():
        print(f"{name:<28} {value}")
    return not any(faults.values())


async def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=1000)
    parser.add_argument("--rate", type=float, default=20)
    parser.add_argument("--calm", action="store_true", help="inject no faults")
    parser.add_argument("--log", type=Path, help="keep the processes' log here")
    options = parser.parse_args()
    if "HUNKWISE_TEST_DATABASE_RESTART" not in os.environ:
        parser.error("run this through .ci/postgres, which provides the database")
    with tempfile.TemporaryDirectory() as folder, new_database() as url:
        async with world(Path(folder), DATABASE_URL=url) as w:
            held = await run_load(w, url, options.deliveries, options.rate, options.calm)
            if options.log:
                options.log.write_text(w.log)
    return 0 if held else 1


if __name__ == "__main__":
    # Unwind as for Ctrl-C, so that no server outlives the run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(asyncio.run(main()))
