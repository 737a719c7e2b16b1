"""Set-up as Chromium shows it."""

import re

from aiohttp.test_utils import TestServer

from bot.pages.setup import Setup
from bot.server.credentials import stored
from bot.server.settings import Settings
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
