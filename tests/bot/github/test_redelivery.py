import pytest

from bot.github import redelivery
from bot.github.errors import RateLimited
from bot.store import deliveries
from tests.bot.history import DAY
from tests.fake_github import Fault


@pytest.fixture
def run(app, store, monkeypatch):
    monkeypatch.setattr(redelivery, "_PAUSE_SECONDS", 0)
    return lambda: redelivery.redeliver(app, store, lambda event, _: event == "pull_request")


async def test_only_what_failed_and_could_succeed_is_asked_for_oldest_first(github, run):
    log = github.record.log
    log("beyond the window", 0, ago=8 * DAY)
    log("server down", 0, ago=5 * DAY)
    log("mended by hand", 502, ago=900)
    for index in range(120):
        log(f"accepted {index}", 202, ago=800)
    log("database down", 503, ago=700)
    log("database down", 503, ago=650)
    log("wrong secret", 401, ago=600)
    log("malformed", 400, ago=500)
    log("of no use", 0, ago=400, event="star.created")
    log("mended by hand", 202, ago=300)
    assert await run() == 3
    assert github.record.redelivered == ["server down", "database down", "wrong secret"]


async def test_a_redelivery_that_got_through_is_not_repeated(github, run, monkeypatch):
    monkeypatch.setattr(deliveries, "_FIRST_WAIT_SECONDS", 0)
    github.record.log("missed", 0, ago=60)
    assert [await run() for _ in range(3)] == [1, 0, 0]


async def test_one_that_fails_again_is_retried_until_it_gets_through(github, run, monkeypatch):
    monkeypatch.setattr(deliveries, "_FIRST_WAIT_SECONDS", 0)
    github.record.log("missed", 0, ago=DAY)
    github.record.redelivery_status = 503
    assert [await run(), await run()] == [1, 1]
    github.record.redelivery_status = 202
    assert [await run(), await run()] == [1, 0]


async def test_retries_back_off(github, run):
    github.record.log("missed", 0, ago=60)
    github.record.redelivery_status = 0
    assert [await run(), await run()] == [1, 0]


async def test_the_log_is_read_only_as_far_as_is_new(github, run):
    for index in range(250):
        github.record.log(f"accepted {index}", 202, ago=DAY)
    github.record.log("latest", 202)
    await run()
    github.requests.clear()
    await run()
    assert github.requests == ["GET /api/v3/app/hook/deliveries"]


async def test_a_rate_limit_loses_nothing_and_a_refusal_stops_nothing(github, run):
    for ago, guid in ((30, "refused"), (20, "limited"), (10, "last")):
        github.record.log(guid, 0, ago)
    github.faults = [Fault("POST", 422), Fault("POST", 429)]
    with pytest.raises(RateLimited):
        await run()
    await run()
    assert github.record.redelivered == ["limited", "last"]


async def test_one_process_does_the_work(github, store, run):
    github.record.log("missed", 0)
    store.claims.take("redelivery", "another process", 300)
    assert (await run(), github.requests) == (0, [])
