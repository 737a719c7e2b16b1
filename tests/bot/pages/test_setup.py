import asyncio
import base64
import json
import re
import stat
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from bot.github import manifest
from bot.pages.registration import Registration
from bot.pages.setup import Setup
from bot.server.credentials import FILE_NAME, stored
from bot.server.settings import Settings
from tests.bot.pages.registering import HOOK, attribute, confirm_on_github
from tests.fake_github import Fault, credentials


@pytest.fixture
async def server(github, tmp_path):
    async with started(github, tmp_path / "data") as running:
        yield running


@asynccontextmanager
async def started(github, data_dir, **more):
    settings = Settings(data_dir=data_dir, github_api_url=github.api_url, **more)
    setup = Setup(settings)
    async with TestClient(TestServer(setup.application())) as client:
        link = re.search(r"/setup\?\S+", setup.invitation())[0]
        yield SimpleNamespace(setup=setup, client=client, link=link, data=settings.data_dir)


def confirm(server, **form):
    return confirm_on_github(server.client.session, server.client.make_url(server.link), **form)


async def visit(server, url):
    async with server.client.session.get(url) as reply:
        return reply.status, await reply.text()


@pytest.mark.parametrize("organisation", ["acme", ""])
async def test_the_app_is_registered_from_app_yml_and_stored_privately(
    server, github, organisation
):
    status, page = await visit(server, await confirm(server, organisation=organisation))
    sent, wanted = github.record.manifest, manifest.load()
    assert (status, github.record.organisation) == (200, organisation or None)
    for key in ("default_permissions", "default_events"):
        assert sent[key] == wanted[key]
    assert (sent["hook_attributes"]["url"], sent["public"]) == (HOOK, False)
    assert server.link.partition("=")[2] not in json.dumps(sent)
    assert stored(server.data) == server.setup.handover.credentials == credentials()
    assert stat.S_IMODE((server.data / FILE_NAME).stat().st_mode) == 0o600
    assert "/github-apps/hunkwise-test/installations/new" in page
    assert credentials().webhook_secret not in page


async def test_without_the_link_nothing_opens_and_no_webhook_is_accepted(server, github):
    for path in ("/", "/setup", "/setup?token=", "/setup?token=%C3%A9", server.link + "x"):
        assert (await server.client.get(path)).status == 403
    assert (await server.client.post("/setup", data={"webhook_url": HOOK})).status == 403
    assert (await server.client.post("/webhook", data=b"{}")).status == 503
    assert (await server.client.get("/readyz")).status == 503
    assert (await server.client.get("/healthz")).status == 200


async def test_a_code_without_its_state_is_never_exchanged(server, github):
    callback = await confirm(server)
    for forged in (callback + "x", callback.partition("&")[0]):
        assert (await visit(server, forged))[0] == 403
    assert (await visit(server, re.sub("code=[^&]*&", "", callback)))[0] == 400
    assert not any("conversions" in line for line in github.requests)


async def test_it_closes_after_one_registration(server):
    first, second = await confirm(server), await confirm(server)
    answers = await asyncio.gather(visit(server, first), visit(server, second))
    assert sorted(status for status, _ in answers) == [200, 404]
    assert (await server.client.get(server.link)).status == 404
    assert (await server.client.post(server.link, data={"webhook_url": HOOK})).status == 404


async def test_shown_once_they_are_stored_nowhere_and_work_as_settings(server):
    callback = await confirm(server, show_once="on")
    _, page = await visit(server, callback)
    shown = dict(re.findall(r"(GITHUB_\w+)=(\S+)", page))
    assert Settings(**shown).credentials() == credentials()
    assert not server.data.exists()
    assert "HUNKWISE_PUBLIC_URL=https://hunkwise.example\n" in page
    assert shown["GITHUB_PRIVATE_KEY"] not in (await visit(server, callback))[1]


async def test_an_unstored_key_waits_behind_the_link_until_it_is_copied(server, caplog):
    callback = await confirm(server, show_once="on")
    await visit(server, callback)
    assert "stored nowhere" in caplog.text and server.setup.handover.credentials is None
    post = server.client.session.post
    assert (await post(callback, data={"link": "wrong", "copied": ""})).status == 403
    assert (await server.client.post("/setup", data={"copied": ""})).status == 403
    for again in (server.client.get(server.link), post(callback, data={"link": server.link})):
        assert credentials().webhook_secret in await (await again).text()
    done = await server.client.post(server.link, data={"link": server.link, "copied": ""})
    assert "installations/new" in await done.text()
    assert server.setup.handover.credentials == credentials()
    for late in (server.client.get(server.link), post(callback, data={"link": server.link})):
        assert (await late).status == 404


async def test_a_browser_that_hangs_up_does_not_lose_the_key(server, monkeypatch):
    asked, answer, convert = asyncio.Event(), asyncio.Event(), manifest.convert

    async def slowly(*arguments):
        app = await convert(*arguments)
        asked.set()
        await answer.wait()
        return app

    monkeypatch.setattr(manifest, "convert", slowly)
    browser = asyncio.create_task(visit(server, await confirm(server)))
    await asked.wait()
    browser.cancel()
    await server.client.get("/healthz")
    answer.set()
    await asyncio.wait_for(server.setup.handover.finished.wait(), 30)
    assert stored(server.data) == credentials()


async def test_after_a_restart_the_new_link_finishes_what_the_old_one_began(server, github):
    callback = URL(await confirm(server, public_url="https://reports.example")).path_qs
    async with started(github, server.data) as restarted:
        assert "has restarted" in await (await restarted.client.get(callback)).text()
        assert (await restarted.client.post(callback, data={"link": server.link})).status == 403
        assert not any("conversions" in line for line in github.requests)
        assert (await restarted.client.post(callback, data={"link": restarted.link})).status == 200
    assert stored(server.data) == credentials()
    assert stored(server.data).public_url == "https://reports.example"


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ({}, "https://hunkwise.example"),
        ({"webhook_url": "https://u:p@a.example:8443/hw/webhook?k=1"}, "https://a.example:8443/hw"),
        ({"public_url": "https://reports.example/"}, "https://reports.example"),
        ({"webhook_url": "https://smee.io/webhook"}, None),
        ({"webhook_url": "https://relay.example/channel"}, None),
    ],
)
async def test_the_operators_address_is_the_homepage_and_is_kept(server, github, form, expected):
    await visit(server, await confirm(server, **form))
    expected = expected or str(server.client.make_url(""))
    assert github.record.manifest["url"] == stored(server.data).public_url == expected


async def test_a_public_url_that_is_set_is_not_asked_for(github, tmp_path):
    async with started(github, tmp_path, public_url="https://set.example") as server:
        assert 'name="public_url"' not in await (await server.client.get(server.link)).text()
        await confirm(server)
    assert github.record.manifest["url"] == "https://set.example"


async def test_showing_them_is_the_default_where_no_disk_lasts(server, monkeypatch):
    assert 'show_once" checked' not in await (await server.client.get(server.link)).text()
    monkeypatch.setenv("DYNO", "web.1")
    assert 'show_once" checked' in await (await server.client.get(server.link)).text()


async def test_a_key_that_cannot_be_stored_is_not_lost(server):
    server.data.write_text("a file, where the folder should be")
    _, page = await visit(server, await confirm(server))
    assert "could not be stored" in page
    assert base64.b64encode(credentials().private_key.encode()).decode() in page


async def test_an_app_with_no_webhook_secret_never_starts_the_server(server, github):
    github.record.webhook_secret = None
    _, page = await visit(server, await confirm(server))
    assert "no webhook secret" in page and "GITHUB_PRIVATE_KEY=" in page
    assert server.setup.handover.credentials is None


async def test_a_failed_exchange_can_be_tried_again(server, github):
    github.faults = [Fault("conversions", 429)]
    callback = await confirm(server)
    status, page = await visit(server, callback)
    assert status == 502 and "rate limit" in page
    assert (await visit(server, callback))[0] == 200


async def test_bad_input_comes_back_as_text_with_its_problem(server):
    form = {"webhook_url": "javascript:x", "organisation": '../"><img src=x>', "name": "n" * 35}
    reply = await server.client.post(server.link, data=form)
    page = await reply.text()
    assert (reply.status, page.count('role="alert"')) == (422, 3) and "<img" not in page


async def test_behind_a_proxy_github_returns_to_the_outer_address(server):
    outer = {"X-Forwarded-Proto": "https", aiohttp.hdrs.HOST: "hunkwise.example"}
    reply = await server.client.post(server.link, data={"webhook_url": HOOK}, headers=outer)
    sent = json.loads(attribute(await reply.text(), 'name="manifest" value'))
    assert sent["redirect_url"] == "https://hunkwise.example/setup/callback"


@pytest.mark.parametrize(
    ("webhook", "warned"),
    [
        ("https://review.acme.dev/webhook", None),
        ("https://smee.io/channel", None),
        ("https://review.acme.dev", "does not end in /webhook"),
        ("https://review.acme.dev/webhook/", "does not end in /webhook"),
        ("https://hunkwise.example.com/webhook", "reserved"),
        ("http://review.acme.dev/webhook", "unencrypted"),
        ("https://localhost:3000/webhook", "its own machine"),
    ],
)
def test_a_webhook_address_that_will_hardly_work_gets_a_warning(webhook, warned):
    warnings = Registration(webhook).warnings("https://api.github.com")
    assert [warned in warning for warning in warnings] == ([True] if warned else [])


@pytest.mark.parametrize(
    "url", ["acme.dev", "https://a b.dev", "https://a.dev:port", "https://smee.io/x", HOOK]
)
def test_a_public_address_that_can_open_no_report_is_refused(url):
    assert list(Registration(HOOK, url).problems("https://api.github.com")) == ["public_url"]


@pytest.mark.parametrize(
    "host", ["localhost:3000", "127.0.0.1", "10.0.0.5", "[::1]", "mac.local", "ci.internal."]
)
def test_only_enterprise_server_can_reach_a_private_address(host):
    form = Registration(f"http://{host}/webhook")
    assert "tunnel" in form.problems("https://api.github.com")["webhook_url"]
    assert not form.problems("https://github.example/api/v3")


@pytest.mark.parametrize(
    ("api", "site"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com"),
        ("https://api.example:8443/api/v3", "https://api.example:8443"),
    ],
)
def test_each_kind_of_github_has_its_own_site(api, site):
    assert manifest.apps_url(api, "acme") == f"{site}/organizations/acme/settings/apps"
