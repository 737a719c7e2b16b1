import asyncio
import base64
import json
import re
import stat
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer

from bot.github import manifest
from bot.pages.registration import Registration
from bot.pages.setup import Setup
from bot.server.credentials import FILE_NAME, stored
from bot.server.settings import Settings
from tests.bot.pages.registering import HOOK, attribute, confirm_on_github
from tests.fake_github import Fault, credentials


@pytest.fixture
async def server(github, tmp_path):
    settings = Settings(data_dir=tmp_path / "data", github_api_url=github.api_url)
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
    assert stored(server.data) == server.setup.credentials == credentials()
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
    assert shown["GITHUB_PRIVATE_KEY"] not in (await visit(server, callback))[1]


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
    assert server.setup.credentials is None and not server.setup.finished.is_set()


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


@pytest.mark.parametrize("host", ["localhost:3000", "127.0.0.1", "10.0.0.5", "[::1]", "mac.local"])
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
