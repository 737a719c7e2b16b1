"""Starting, stopping and killing the server, on SQLite."""

import asyncio
import resource
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from bot.jobs import retries
from tests.end_to_end.harness import pull_event, swallow
from tests.fake_github import Fault

HEAD = {"a.py": swallow("a")}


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


async def readiness(world):
    await asyncio.sleep(1.1)  # An answer is reused for a second.
    async with world.http.get(f"{world.url}/readyz") as reply:
        return reply.status


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit a process")
async def test_after_a_full_disk_an_acknowledged_run_ends_with_no_restart(world):
    repo = world.github.pull(HEAD)
    server = await world.serve()
    await under_way(world, repo)
    usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    world.github.reads_allowed.set()
    assert await readiness(world) == 503
    await world.send("pull_request", pull_event(repo), status=503)
    await asyncio.sleep(6)
    assert not world.runs(repo)[0].conclusion

    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
    assert await readiness(world) == 200
    assert (await world.completed(repo)).places == [("a.py", 4)]
    assert world.logged("stranded job queued again")


async def test_a_job_that_the_queue_ended_in_error_is_run_again(world):
    repo = world.github.pull(HEAD)
    server = await world.serve()
    await under_way(world, repo)
    world.kill(server)
    with closing(sqlite3.connect(world.data / "jobs.db")) as db, db:
        db.execute("UPDATE workflow_status SET status = 'ERROR'")
    world.github.reads_allowed.set()
    await world.serve()
    assert (await world.completed(repo)).places == [("a.py", 4)]


async def test_a_refused_token_is_logged_and_the_job_waits(world):
    repo = world.github.pull(HEAD)
    refusal = Fault("/access_tokens", 403, times=99, body={"message": "acme has an IP allow list"})
    world.github.faults = [refusal]
    await world.serve()
    await world.opened(repo)
    await world.until(lambda: world.logged("job put off"))
    assert "acme has an IP allow list" in world.logged("job failed")[0]["reason"]
    world.github.faults = []
    assert (await world.completed(repo)).places == [("a.py", 4)]


async def test_a_removal_that_was_never_delivered_is_found_by_itself(world):
    gone, kept = (world.github.pull(HEAD, name=f"acme/{name}") for name in ("gone", "kept"))
    server = await world.serve()
    for repo in (gone, kept):
        await world.done(await world.opened(repo))
    world.kill(server)
    del world.github.repos[gone.full_name]
    await world.serve()
    await world.until(lambda: world.logged("stored data deleted"))
    with closing(sqlite3.connect(world.data / "hunkwise.db")) as db:
        assert db.execute("SELECT repository FROM hunkwise_scans").fetchall() == [("acme/kept",)]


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
