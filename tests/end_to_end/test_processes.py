"""Starting, stopping and killing the server, on SQLite."""

import signal
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.jobs import retries
from tests.end_to_end.harness import swallow

HEAD = {"a.py": swallow("a")}
FIRST_RELEASE = Path(__file__).with_name("first_release")


async def under_way(world, repo):
    world.github.reads_allowed.clear()
    delivery = await world.opened(repo)
    await world.until(lambda: world.runs(repo))
    return delivery


async def test_kill_9_loses_nothing_and_leaves_no_run_open(world):
    repo = world.github.pull(HEAD)
    server = await world.serve()
    await under_way(world, repo)
    world.kill(server)
    world.github.reads_allowed.set()
    await world.serve()
    assert (await world.completed(repo)).places == [("a.py", 4)]


async def test_a_job_that_keeps_killing_its_worker_ends_its_run(world):
    repo = world.github.pull(HEAD)
    server = await world.serve()
    await under_way(world, repo)
    world.kill(server)
    with closing(sqlite3.connect(world.data / "jobs.db")) as db, db:
        db.execute("UPDATE workflow_status SET recovery_attempts = ?", [retries.INTERRUPTIONS])
    world.github.reads_allowed.set()
    await world.serve()
    run = await world.completed(repo)
    assert run.conclusion == "neutral"
    assert f"worker stopped {retries.INTERRUPTIONS} times" in run.summary


async def test_sigterm_lets_a_running_job_finish(world):
    repo = world.github.pull(HEAD)
    server = await world.serve()
    await under_way(world, repo)
    server.send_signal(signal.SIGTERM)
    await world.until(lambda: world.logged("stopping"))
    world.github.reads_allowed.set()
    assert await world.exit_of(server) == 0
    assert world.runs(repo)[0].places == [("a.py", 4)]
    assert "Traceback" not in world.log


async def test_jobs_wait_for_a_worker_and_sqlite_takes_only_one(world):
    repo = world.github.pull(HEAD)
    await world.serve("--no-worker")
    await world.opened(repo)
    await world.worker()
    assert (await world.completed(repo)).places == [("a.py", 4)]
    assert len(world.github.requests) <= 11
    assert await world.exit_of(world.start("worker")) == 2
    assert "SQLite allows only one" in world.log


async def test_a_database_and_a_job_from_the_first_release_still_work(world):
    repo = world.github.pull(HEAD)
    world.data.mkdir()
    for dump in FIRST_RELEASE.glob("*.sql"):
        with closing(sqlite3.connect(world.data / f"{dump.stem}.db")) as db:
            db.executescript(dump.read_text().replace("f" * 40, repo.pulls[1]["head"]["sha"]))
    await world.serve()
    assert (await world.completed(repo)).places == [("a.py", 4)]
    await world.opened(repo, "queued-by-the-first-release")
    await world.done(await world.opened(repo))
    assert "1 still open" in (await world.completed(repo, 2)).summary


async def test_deliveries_missed_while_down_are_asked_for_again(world):
    world.record.log("missed", 502)
    await world.serve("--no-worker")
    await world.until(lambda: world.record.redelivered)
    assert len(world.record.redelivered) == 1


@pytest.mark.parametrize(
    ("variable", "value"),
    [("GITHUB_WEBHOOK_SECRET", ""), ("DATABASE_URL", "postgres://u:hush@127.0.0.1:{port}/db")],
)
async def test_a_bad_setting_is_named_in_one_line(world, variable, value):
    process = world.start("serve", **{variable: value.format(port=world.port)})
    assert await world.exit_of(process) == 2
    [line] = world.log.splitlines()
    assert variable in line and "hush" not in line


async def test_a_port_in_use_is_named(world):
    with socket.create_server(("127.0.0.1", world.port)):
        assert await world.exit_of(world.start("serve", "--no-worker")) == 2
    assert "PORT" in world.log.splitlines()[-1]
