"""What a running server makes of good and bad deliveries."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest
import yaml

from bot.jobs.model import JOBS, Forget
from bot.server import events
from tests.end_to_end.harness import comment_event, event_in, pull_event
from tests.fake_github import APP_ID

shared = pytest.mark.asyncio(loop_scope="session")
ROOT = Path(__file__).parents[2]


@shared
@pytest.mark.parametrize("signature", ["", "sha256=" + "0" * 64, "sha256=é", "sha1=" + "0" * 40])
async def test_a_bad_signature_starts_nothing(w, pull, signature):
    repo = pull()
    body = json.dumps(pull_event(repo)).encode()
    assert await w.post("pull_request", body, **{"X-Hub-Signature-256": signature}) == 401
    await w.done(await w.opened(repo))
    assert len(w.runs(repo)) == 1


@shared
@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"{}", b'{"action": "opened"}', b"\xff", b"[" * 9999]
)
async def test_a_malformed_payload_gets_400(w, body):
    assert await w.post("pull_request", body) == 400


@shared
async def test_a_field_that_goes_into_an_address_is_checked(w, pull):
    repo = pull()
    odd_head = repo.pulls[1] | {"head": {"sha": "../../other"}}
    await w.send("pull_request", pull_event(repo, pull_request=odd_head), status=400)
    odd_name = repo.as_json() | {"full_name": "a/b/c?"}
    await w.send("pull_request", pull_event(repo, repository=odd_name), status=400)
    await w.send("pull_request", pull_event(repo), "a/b", status=400)


@shared
async def test_what_needs_no_job_gets_200(w, pull):
    repo = pull()
    on_an_issue = comment_event(repo, "author", "/rescan")
    del on_an_issue["issue"]["pull_request"]
    foreign_run = {"head_sha": "a" * 40, "app": {"id": APP_ID + 1}}
    for event, payload in [
        ("ping", {"zen": "x" * 2_000_000}),
        ("star", {"action": "created"}),
        ("pull_request", pull_event(repo, "labeled")),
        ("pull_request", pull_event(repo, "edited", changes={})),
        ("pull_request", pull_event(repo, pull_request=repo.pulls[1] | {"state": "closed"})),
        ("check_suite", event_in(repo, "requested")),
        ("check_run", event_in(repo, "rerequested", check_run=foreign_run)),
        ("issue_comment", on_an_issue),
        ("issue_comment", comment_event(repo, "author", "/rescan") | {"action": "edited"}),
        ("issue_comment", comment_event(repo, "author", "What does /rescan do?")),
        ("issue_comment", comment_event(repo, "helper[bot]", "/rescan", "Bot")),
    ]:
        await w.send(event, payload, status=200)


@shared
async def test_a_form_encoded_delivery(w, pull):
    repo = pull()
    body = urlencode({"payload": json.dumps(pull_event(repo))}).encode()
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert await w.post("pull_request", body, **form) == 202
    assert (await w.completed(repo)).places == [("a.py", 4)]


@shared
async def test_a_repeated_delivery_makes_no_second_run(w, pull):
    repo = pull()
    delivery = await w.opened(repo)
    await w.opened(repo, delivery)
    await w.done(delivery)
    await w.opened(repo, delivery)
    await w.done(await w.opened(pull(name="later")))
    assert len(w.runs(repo)) == len(w.logged("job done", delivery)) == 1


@shared
async def test_no_secret_is_logged_or_stored(w, pull):
    await w.done(await w.opened(pull()))
    kept = w.log.encode() + b"".join(file.read_bytes() for file in w.data.iterdir())
    assert w.github.tokens and not any(token.encode() in kept for token in w.github.tokens)


def job_for(event, payload, owners=frozenset()):
    return events.job_for(events.Delivery("id", event, payload, APP_ID), owners)


async def test_the_allow_list_keeps_strangers_out(github):
    owners = frozenset({"acme"})
    assert job_for("pull_request", pull_event(github.pull({}, name="Acme/app")), owners)
    assert not job_for("pull_request", pull_event(github.pull({}, name="other/app")), owners)
    stranger = {"installation": {"id": 2, "account": {"login": "other"}}}
    assert not job_for("installation", stranger | {"action": "created"}, owners)
    assert isinstance(job_for("installation", stranger | {"action": "deleted"}, owners), Forget)
    nameless = {"action": "created", "installation": {"id": 3}}
    for name, welcome in (("acme/app", True), ("other/app", False)):
        listed = {"repositories": [{"id": 1, "full_name": name}]}
        assert bool(job_for("installation", nameless | listed, owners)) is welcome


async def test_a_job_survives_being_stored(github):
    job = job_for(
        "issue_comment", comment_event(github.pull({}), "a", "/hunkwise dismiss x \ud83d")
    )
    assert JOBS.validate_python(json.loads(job.model_dump_json())) == job


def test_the_manifest_asks_for_the_events_handled_and_no_more():
    manifest = yaml.safe_load((ROOT / "app.yml").read_text())
    unasked = {"installation", "installation_repositories"}
    assert set(manifest["default_events"]) == events.HANDLERS.keys() - unasked
    needed = {
        "check_run": "checks",
        "check_suite": "checks",
        "issue_comment": "issues",
        "merge_group": "merge_queues",
        "pull_request": "pull_requests",
    }
    permissions = manifest["default_permissions"]
    for_events = {needed[event] for event in manifest["default_events"]}
    assert permissions.keys() == for_events | {"contents", "metadata"}
    assert {name for name in permissions if permissions[name] == "write"} == {
        "checks",
        "pull_requests",
    }
