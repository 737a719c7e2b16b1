"""The pages as Chromium shows them."""

import asyncio
import re
import threading
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from aiohttp.test_utils import TestServer

from bot.pages.setup import Setup
from bot.server.credentials import stored
from bot.server.settings import Settings
from bot.store import Store
from bot.store.database import database_url
from tests.bot.history import DAY, PULL, TOKEN, record, serving
from tests.bot.render.samples import busy, finding, report
from tests.browser import (
    chromium,  # noqa: F401
    tab,  # noqa: F401
)
from tests.fake_github import FakeGitHub, credentials
from tests.fake_github.registration import AppRecord

HOSTILE = "<img src=x onerror=alert(1)></svg>"


@pytest.fixture
def enter():
    """Enters an asynchronous context on a thread of its own, since the browser's calls block."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def wait(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result(60)

    yield lambda manager: wait(stack.enter_async_context(manager))
    wait(stack.aclose())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def overview(enter, tmp_path):
    store = Store(database_url(None, tmp_path / "data"))
    store.migrate()
    record(store, "quiet", report(), ago=9 * DAY)
    record(store, "loud", report(finding()), ago=5 * DAY)
    record(store, "busy", busy(), ago=DAY)
    record(store, "other", report(), replace(PULL, repository_id=11, repository=HOSTILE), 2 * DAY)
    store.dismissals.dismiss(PULL, finding().id, "mona", HOSTILE)
    yield str(enter(serving(store)).make_url("/overview"))
    store.close()


@pytest.fixture
def operator(chromium):  # noqa: F811
    """A page that answers the browser's password prompt. A blocked script or style fails it."""
    page = chromium.new_page(http_credentials={"username": "", "password": TOKEN})
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    yield page
    page.close()
    assert not complaints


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


def test_the_overview_charts_each_repository_and_loads_nothing(operator, overview):
    requested = set()
    operator.on("request", lambda request: requested.add(request.url))
    operator.goto(overview)
    assert requested == {overview}
    assert operator.locator(".repository h2").all_inner_texts() == ["acme/app", HOSTILE]
    figures = operator.locator(".repository").first.locator("figure")
    captions = [text.split("\n")[0] for text in figures.locator("figcaption").all_inner_texts()]
    vectors = ["Ownership", "Supply chain", "Over-engineering", "Review effort"]
    assert captions == [*vectors, "Legacy signal"]
    quiet, loud, worst = (dot.bounding_box() for dot in figures.last.locator("circle").all())
    assert quiet["x"] < loud["x"] < worst["x"] and quiet["y"] > loud["y"] > worst["y"]
    cells = operator.locator("#dismissed td").all_inner_texts()
    assert [cell.strip() for cell in cells] == [finding().rule, "1", "1", HOSTILE]
    assert operator.locator("img").count() == 0


def test_an_operator_gets_from_a_search_to_a_report_whose_filter_works(operator, overview):
    operator.goto(overview)
    operator.get_by_role("searchbox").fill("ACME")
    with operator.expect_navigation():
        operator.keyboard.press("Enter")
    assert operator.locator(".repository").count() == 1
    operator.get_by_role("link", name="acme/app").click()
    operator.locator("#scans a").first.click()
    operator.wait_for_url("**/reports/*")
    assert operator.locator(".finding:visible").count() > 1
    operator.locator("#filters input").first.fill("run_all")
    assert operator.locator(".finding:visible").count() == 1


def test_it_follows_the_colour_scheme_and_fits_a_phone(operator, overview):
    operator.set_viewport_size({"width": 375, "height": 700})
    for url in (overview, f"{overview}/{PULL.repository_id}"):
        operator.goto(url)
        assert operator.evaluate("document.documentElement.scrollWidth") <= 375
    reds = {}
    for scheme in ("light", "dark"):
        operator.emulate_media(color_scheme=scheme)
        colour = operator.evaluate("getComputedStyle(document.body).backgroundColor")
        reds[scheme] = int(re.search(r"\d+", colour)[0])
    assert reds["dark"] < 50 < 200 < reds["light"]
