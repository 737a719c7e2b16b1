"""The operator's side of real `hunkwise` processes."""

import json
import re

import pytest

from tests.bot.history import TOKEN
from tests.bot.pages.registering import confirm_on_github
from tests.end_to_end import harness
from tests.fake_github import credentials

UNSET = dict.fromkeys(("GITHUB_APP_ID", "GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"), "")


@pytest.fixture
async def world(tmp_path):
    async with harness.world(tmp_path) as made:
        yield made


async def get(world, url, **headers):
    async with world.http.get(url, headers=headers) as reply:
        return reply.status, await reply.text()


async def setup_link(world):
    await world.until(lambda: "start again" in world.log)
    return re.search(r"http://\S+/setup\?\S+", world.log)[0]


async def test_from_no_credentials_to_a_report_with_no_restart(world):
    world.settings |= UNSET | {"HUNKWISE_PUBLIC_URL": "", "HUNKWISE_OPERATOR_TOKEN": TOKEN}
    server = world.start("serve", DYNO="web.1")
    link = await setup_link(world)
    assert await world.post("ping", b"{}") == 503
    callback = await confirm_on_github(world.http, link, public_url=world.url)
    assert (await get(world, callback))[0] == 200
    await world.until(lambda: world.logged("listening"))
    assert (await get(world, link))[0] == 404
    assert (await get(world, f"{world.url}/readyz"))[0] == 200

    repo = world.github.pull({"jobs/a.py": harness.swallow("a")})
    delivery = await world.opened(repo)
    details = (await world.completed(repo)).details_url
    await world.done(delivery)
    status, page = await get(world, details)
    assert status == 200 and "jobs/a.py" in page
    operator = {"Authorization": f"Bearer {TOKEN}"}
    assert "acme/app" in (await get(world, f"{world.url}/overview", **operator))[1]
    _, metrics = await get(world, f"{world.url}/metrics", **operator)
    assert 'hunkwise_scans_total{conclusion="neutral"} 1.0' in metrics

    records = [json.loads(line) for line in world.log.partition("again.\n")[2].splitlines()]
    assert any("Heroku wipes" in record["message"] for record in records)
    assert {record["delivery"] for record in records if "pull" in record} == {delivery}
    secrets = [TOKEN, credentials().webhook_secret, details.rpartition(".")[2]]
    assert not [secret for secret in (*secrets, *world.github.tokens) if secret in world.log]

    server.terminate()
    assert await world.exit_of(server) == 0
    await world.serve()
    assert (await get(world, details))[0] == 200
    assert world.log.count("/setup?token=") == 1


async def test_with_no_public_address_a_run_links_to_its_change_and_not_to_a_homepage(world):
    await world.serve(HUNKWISE_PUBLIC_URL="")
    repo = world.github.pull({"a.py": harness.swallow("a")})
    await world.opened(repo)
    assert re.search(r"/acme/app/pull/\d+/files$", (await world.completed(repo)).details_url)


async def test_waiting_for_set_up_ends_cleanly_on_sigterm(world):
    server = world.start("serve", **UNSET)
    await setup_link(world)
    server.terminate()
    assert await world.exit_of(server) == 0


async def test_a_worker_has_a_port_for_its_metrics(world):
    await world.worker(HUNKWISE_METRICS_PORT=str(world.port))
    assert "hunkwise_jobs_queued 0.0" in (await get(world, f"{world.url}/metrics"))[1]
