"""Many processes on one PostgreSQL."""

import asyncio
import os
import signal

import psycopg
import pytest

from tests.end_to_end.harness import pull_event, swallow
from tests.postgres import Cable

HEAD = {"a.py": swallow("a")}


@pytest.fixture
def w(postgres_url, world):
    world.settings |= {"DATABASE_URL": postgres_url, "HUNKWISE_TAKEOVER_SECONDS": "3"}
    return world


async def with_a_job_under_way(w):
    repo = w.github.pull(HEAD)
    _, worker = await asyncio.gather(w.serve("--no-worker"), w.worker())
    w.github.reads_allowed.clear()
    delivery = await w.opened(repo)
    await w.until(lambda: w.runs(repo))
    return repo, worker, delivery


async def test_a_dead_workers_job_is_taken_over(w):
    repo, worker, _ = await with_a_job_under_way(w)
    w.kill(worker)
    w.github.reads_allowed.set()
    await w.worker()
    assert (await w.completed(repo)).places == [("a.py", 4)]


async def test_a_worker_that_was_only_frozen_repeats_nothing(w):
    repo, frozen, delivery = await with_a_job_under_way(w)
    os.killpg(frozen.pid, signal.SIGSTOP)
    other = await w.worker()
    await w.until(lambda: any("/commits/" in request for request in w.github.requests))
    os.killpg(frozen.pid, signal.SIGCONT)
    w.github.reads_allowed.set()
    await w.until(lambda: w.logged("job dropped", delivery))
    assert (await w.completed(repo)).places == [("a.py", 4)]

    w.kill(other)
    await w.opened(repo)
    await w.completed(repo, 2)


async def test_a_busy_installation_cannot_starve_another(w):
    busy, quiet = w.github.pull(HEAD), w.github.pull(HEAD, name="quiet/app", installation=2)
    await w.serve(HUNKWISE_JOBS="4")
    w.github.reads_allowed.clear()
    await asyncio.gather(*(w.opened(busy) for _ in range(12)))
    await w.until(lambda: len(w.runs(busy)) == 2)
    await w.opened(quiet)
    await w.until(lambda: w.runs(quiet))
    assert len(w.runs(busy)) == 2
    w.github.reads_allowed.set()
    await w.completed(busy, 12)


@pytest.mark.parametrize("trouble", [Cable.cut, Cable.stall])
async def test_with_the_database_down_a_delivery_gets_503(w, postgres_url, trouble):
    repo = w.github.pull(HEAD)
    async with Cable(postgres_url).laid() as cable:
        await w.serve(DATABASE_URL=cable.url)
        w.github.reads_allowed.clear()
        await w.opened(repo)
        await w.until(lambda: w.runs(repo))
        trouble(cable)
        w.github.reads_allowed.set()
        # The sender gives up after 10 s, as GitHub does.
        refused = await w.send("pull_request", pull_event(repo), status=503)
        cable.mend()
        await w.opened(repo, refused)
        await w.completed(repo, 2)
    assert [run.places for run in w.runs(repo)] == [[("a.py", 4)]] * 2


async def test_a_web_process_and_two_workers_fit_in_twenty_connections(w, postgres_url):
    repos = [w.github.pull(HEAD, name=f"owner{n}/app", installation=n) for n in range(1, 25)]
    query = (
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE datname = current_database() AND backend_type = 'client backend'"
    )
    counts = []
    with psycopg.connect(postgres_url, autocommit=True) as db:

        def all_done():
            counts.append(db.execute(query).fetchone()[0] - 1)
            return sum(bool(run.conclusion) for run in w.github.runs) == len(repos)

        watching = asyncio.create_task(w.until(all_done))
        for start in (w.serve, w.worker, w.worker):
            await start(HUNKWISE_TAKEOVER_SECONDS="30")
        await asyncio.gather(*(w.opened(repo) for repo in repos))
        await watching
    # The server goes on listing a closed connection for a moment.
    assert max(counts) <= 20 and max(map(min, counts, counts[1:], counts[2:])) <= 15
