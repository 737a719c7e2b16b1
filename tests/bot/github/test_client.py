import asyncio
import math
import time

import pytest

from bot.github.client import PAUSES
from bot.github.errors import InstallationGone, RateLimited, Refused, Unavailable, error_for
from bot.proxy import proxy_for
from tests.fake_github import Fault

PULL = "/repos/acme/app/pulls/1"
QUERY = '{ repository(owner: "acme", name: "app") { object(expression: "main:a") { oid } } }'


@pytest.fixture
def gh(github, app):
    github.pull({"a": "1"})
    return app.installation(1)


async def test_concurrent_requests_share_one_token(github, app, gh):
    await asyncio.gather(*(app.installation(1).getitem(PULL) for _ in range(10)))
    assert list(github.tokens.values()) == [1]


async def test_an_installation_cannot_use_anothers_token(app, gh):
    await gh.getitem(PULL)
    with pytest.raises(Refused, match="404"):
        await app.installation(2).getitem(PULL)


async def test_an_expired_token_is_renewed(github, gh, monkeypatch):
    monkeypatch.setattr("bot.github.auth._SETTLES_IN", 0)
    await gh.getitem(PULL)
    github.tokens.clear()
    assert (await gh.getitem(PULL))["number"] == 1
    assert len(github.tokens) == 1


async def test_a_token_is_renewed_before_it_expires(github, gh, monkeypatch):
    await gh.getitem(PULL)
    monkeypatch.setattr("bot.github.auth._RENEW_AFTER", 0)
    await gh.getitem(PULL)
    assert len(github.tokens) == 2


@pytest.mark.parametrize("status", [401, 403])
async def test_a_fresh_token_is_given_time(github, gh, monkeypatch, status):
    monkeypatch.setattr("bot.github.auth._SETTLES_IN", math.inf)
    github.faults = [Fault("/pulls/", status)]
    await gh.getitem(PULL)
    assert len(github.tokens) == 1


async def test_a_missing_permission_renews_no_token(github, gh, monkeypatch):
    monkeypatch.setattr("bot.github.auth._SETTLES_IN", 0)
    github.faults = [Fault("/pulls/", 403)]
    with pytest.raises(Refused, match="403"):
        await gh.getitem(PULL)
    assert len(github.tokens) == 1


async def test_a_token_is_renewed_only_once(github, gh, monkeypatch):
    monkeypatch.setattr("bot.github.auth._SETTLES_IN", 0)
    github.faults = [Fault("/pulls/", 401, times=99)]
    with pytest.raises(Refused, match="401"):
        await gh.getitem(PULL)
    assert len(github.tokens) == 2


async def test_a_suspended_installation_is_gone(github, gh):
    github.suspended.add(1)
    with pytest.raises(InstallationGone):
        await gh.getitem(PULL)


@pytest.mark.parametrize("status", [500, 502, 520, 0])
async def test_a_read_is_retried(github, gh, status):
    github.faults = [Fault("/access_tokens", status), Fault("/pulls/", status)]
    assert (await gh.getitem(PULL))["number"] == 1


async def test_retries_do_not_multiply(github, gh):
    github.faults = [Fault("/access_tokens", 502, times=99)]
    with pytest.raises(Unavailable):
        await gh.getitem(PULL)
    assert len(github.requests) == len(PAUSES) + 1


def test_only_https_goes_through_a_proxy(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.example:3128")
    monkeypatch.setenv("no_proxy", "inside.example")
    assert proxy_for("https://github.example/api/v3") == "http://proxy.example:3128"
    assert proxy_for("https://git.inside.example/api/v3") is None
    assert proxy_for("http://127.0.0.1:8000/api/v3") is None


async def test_a_write_is_sent_once(github, gh):
    github.faults = [Fault("POST .*/comments", 502, applied=True)]
    with pytest.raises(Unavailable):
        await gh.post("/repos/acme/app/issues/1/comments", data={"body": "Hello"})
    assert len(github.comments["acme/app", 1]) == 1


@pytest.mark.parametrize("status", [403, 429])
def test_every_form_of_rate_limit(status):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 900)}
    assert error_for(status, {"retry-after": "7"} | spent, b"").seconds == 7
    assert 800 < error_for(status, spent, b"").seconds < 902
    unnamed = error_for(status, {}, b'{"message": "You have exceeded a secondary rate limit"}')
    assert isinstance(unnamed, RateLimited) and unnamed.seconds is None


def test_a_missing_permission_is_no_rate_limit():
    headers = {"x-ratelimit-remaining": "4000", "x-ratelimit-reset": "1"}
    assert isinstance(error_for(403, headers, b'{"message": "Not accessible"}'), Refused)


async def test_nothing_is_sent_while_a_limit_lasts(github, app, gh):
    github.pull({}, name="other/app", installation=2)
    github.faults = [Fault("/pulls/", 429, headers={"retry-after": "60"})]
    for _ in range(3):
        with pytest.raises(RateLimited):
            await gh.getitem(PULL)
    assert github.requests.count(f"GET /api/v3{PULL}") == 1
    assert await app.installation(2).getitem("/repos/other/app/pulls/1")


async def test_graphql_reports_its_limit_with_200(github, gh):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 900)}
    body = {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}
    github.faults = [Fault("/graphql", 200, headers=spent, body=body)]
    with pytest.raises(RateLimited) as caught:
        await gh.query(QUERY, {})
    assert caught.value.seconds > 800


async def test_a_partial_graphql_answer_is_not_believed(github, gh):
    body = {"data": {"repository": {"object": None}}, "errors": [{"message": "Timeout"}]}
    github.faults = [Fault("/graphql", 200, body=body)]
    with pytest.raises(Unavailable):
        await gh.query(QUERY, {})
    assert await gh.query(QUERY, {}) == {"repository": {"object": None}}
