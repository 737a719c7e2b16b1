"""A GitHub that fails, limits, and loses its answers."""

from contextlib import closing

import pytest

from bot.github.errors import RateLimited, Unavailable
from bot.jobs import retries
from bot.jobs.model import ScanPull, Suspend
from bot.jobs.queue import Queue
from bot.store.database import database_url
from tests.end_to_end.harness import swallow
from tests.fake_github import Fault

shared = pytest.mark.asyncio(loop_scope="session")
SEVENTY = {f"j{n:02}.py": swallow(f"j{n}") for n in range(70)}
IN_A_SECOND = {"retry-after": "1"}


@shared
@pytest.mark.parametrize(
    "faults",
    [
        [Fault("POST .*/check-runs$", 502, applied=True), Fault("PATCH", 502, 2, applied=True)],
        [Fault("POST .*/check-runs$", 0, applied=True), Fault("PATCH", 0, applied=True)],
        [Fault("POST .*/check-runs$", 500), Fault("PATCH", 503, 2), Fault("/annotations", 500)],
        [Fault("PATCH", 429, after=1, headers=IN_A_SECOND)],
    ],
    ids=["lost answers", "dropped connections", "refusals", "a limit between batches"],
)
async def test_no_fault_repeats_a_run_or_an_annotation(w, pull, faults):
    repo = pull(SEVENTY)
    w.github.faults = faults
    await w.done(await w.opened(repo))
    assert (await w.completed(repo)).places == [(path, 4) for path in SEVENTY]
    assert not any(fault.times for fault in faults)


@shared
async def test_waiting_out_a_limit_holds_no_worker(w, pull):
    limited = pull(name="limited")
    w.github.faults = [Fault(limited.full_name, 403, headers={"retry-after": "3600"})]
    deliveries = [await w.opened(limited)]
    await w.until(lambda: w.logged("job put off", deliveries[0]))
    deliveries += [await w.opened(limited) for _ in range(10)]
    await w.until(lambda: all(w.logged("job put off", delivery) for delivery in deliveries))
    assert all(w.logged("job put off", one)[0]["seconds"] > 3400 for one in deliveries)
    assert sum(limited.full_name in request for request in w.github.requests) == 1

    other = w.github.pull({"a.py": swallow("a")}, name="unlimited/app", installation=9)
    await w.opened(other)
    await w.completed(other)


async def put_on_its_last_try(w, repo):
    job = ScanPull(
        delivery=f"last-try-{repo.id}",
        installation=repo.installation,
        repository=repo.as_json(),
        number=1,
        head=repo.pulls[1]["head"]["sha"],
        retries=retries.FAILURES - 1,
        failures=retries.FAILURES - 1,
    )
    with closing(Queue(database_url(None, w.data))) as queue:
        await queue.put(job)
    return job.delivery


@shared
@pytest.mark.parametrize(("config", "conclusion"), [("", "neutral"), ("fail_on: high", "failure")])
async def test_a_job_that_keeps_failing_ends_its_run_with_the_reason(w, pull, config, conclusion):
    repo = pull(base={".github/hunkwise.yml": config})
    w.github.faults = [Fault("/compare/", 404, times=99, body={"message": "No common ancestor"})]
    await put_on_its_last_try(w, repo)
    run = await w.completed(repo)
    assert run.conclusion == conclusion
    assert "No common ancestor" in run.summary and "/rescan" in run.summary


@shared
async def test_fail_on_holds_while_graphql_is_down(w, pull):
    repo = pull(base={".github/hunkwise.yml": "fail_on: critical"})
    w.github.faults = [Fault("/graphql", 500, times=99)]
    await put_on_its_last_try(w, repo)
    run = await w.completed(repo)
    assert run.conclusion == "failure" and "500" in run.summary


@shared
@pytest.mark.parametrize("status", [503, 401], ids=["an outage", "a revoked key"])
async def test_a_job_outlasts_losing_github(w, pull, status):
    repo = pull()
    w.github.faults = [Fault(f"/{repo.installation}/access_tokens", status, times=99)]
    delivery = await put_on_its_last_try(w, repo)
    await w.until(lambda: w.logged("job put off", delivery))
    assert not w.logged("job given up", delivery)
    # Its next try would otherwise meet the faults of a later test.
    deleted = {"action": "deleted", "installation": {"id": repo.installation}}
    await w.done(await w.send("installation", deleted))


def test_pauses_grow_and_are_bounded():
    def pause(error, **counts):
        return retries.pause_after(error, Suspend(delivery="d", installation=1, **counts))

    assert 2 <= pause(Unavailable()) < 3
    assert 18 <= pause(Unavailable(), retries=2, failures=2) < 20
    assert 600 <= pause(Unavailable(), retries=400, failures=400) <= 630
    assert 60 <= pause(RateLimited(None)) <= 66
    assert 240 <= pause(RateLimited(None), retries=2) <= 264
    assert 900 <= pause(RateLimited(900), retries=2) <= 930
