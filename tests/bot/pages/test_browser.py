"""Set-up and the homepage, as Chromium shows them."""

import re
from contextlib import closing

from aiohttp.test_utils import TestServer

from bot.pages.setup import Setup
from bot.server.credentials import stored
from bot.server.settings import Settings
from bot.store import Store
from bot.store.database import database_url
from tests.bot.history import TOKEN, serving
from tests.browser import (
    chromium,  # noqa: F401
    enter,  # noqa: F401
    tab,  # noqa: F401
)
from tests.fake_github import FakeGitHub, credentials
from tests.fake_github.registration import AppRecord


def test_set_up_leads_through_github_to_installation(tab, enter, tmp_path):  # noqa: F811
    github = FakeGitHub(tmp_path)
    app = AppRecord(github)
    enter(github.running(app.routes()))
    setup = Setup(Settings(data_dir=tmp_path, github_api_url=github.api_url))
    server = enter(TestServer(setup.application()))
    tab.goto(str(server.make_url(re.search(r"/setup\S+", setup.invitation())[0])))
    tab.get_by_label("Organisation").fill("acme inc")
    tab.get_by_role("button", name="Continue").click()
    assert "as it appears" in tab.get_by_role("alert").inner_text()
    tab.get_by_label("Organisation").fill("acme")
    tab.get_by_role("button", name="Continue").click()
    tab.get_by_role("button", name="Create the App on GitHub").click()
    tab.get_by_role("link", name="Install the App").click()
    tab.wait_for_url("**/installations/new")
    assert (app.organisation, app.manifest["name"]) == ("acme", "hunkwise acme")
    assert stored(tmp_path) == credentials()


def test_a_key_that_is_only_shown_survives_a_reload(tab, enter, tmp_path):  # noqa: F811
    github = FakeGitHub(tmp_path)
    enter(github.running(AppRecord(github).routes()))
    setup = Setup(Settings(data_dir=tmp_path, github_api_url=github.api_url))
    server = enter(TestServer(setup.application()))
    link = str(server.make_url(re.search(r"/setup\S+", setup.invitation())[0]))
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(link)
    tab.get_by_label("Webhook address").fill("https://review.acme.dev/hook")
    tab.get_by_label("Public address").fill("https://review.acme.dev")
    tab.get_by_label("Show me the credentials").check()
    tab.get_by_role("button", name="Continue").click()
    assert "does not end in /webhook" in tab.get_by_role("alert").inner_text()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.get_by_role("button", name="Create the App on GitHub").click()
    shown = tab.input_value("textarea")
    assert shown.startswith("HUNKWISE_PUBLIC_URL=https://review.acme.dev\n")
    tab.reload()
    tab.get_by_label("Set-up link").fill(link)
    tab.get_by_role("button", name="Continue").click()
    assert tab.input_value("textarea") == shown
    tab.get_by_role("button", name="I have copied them").click()
    tab.get_by_role("link", name="Install the App").wait_for()
    assert setup.handover.credentials == credentials() and stored(tmp_path) is None


def test_the_homepage_leads_to_the_queue_or_says_how_to_have_one(tab, enter, tmp_path):  # noqa: F811
    with closing(Store(database_url(None, tmp_path))) as store:
        store.migrate()
        assert tab.goto(str(enter(serving(store, token=None)).make_url("/"))).status == 200
        assert "HUNKWISE_OPERATOR_TOKEN" in tab.inner_text("main")
        home = str(enter(serving(store)).make_url("/"))
        tab.goto(home)
        assert tab.get_by_role("link", name="Open the queue").get_attribute("href") == "queue"
        tab.set_extra_http_headers({"Authorization": f"Bearer {TOKEN}"})
        assert (tab.goto(home).status, tab.url) == (200, f"{home}queue")
