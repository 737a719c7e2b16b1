"""The queue and the overview as Chromium shows them."""

# ruff: noqa: F401, F811

import re
import time
from dataclasses import replace

import pytest

from bot.store import Store, tables
from bot.store.database import database_url
from bot.store.scans import scan_id
from detectors.model import Gap, GapKind, Severity
from tests.bot.history import DAY, PULL, TOKEN, queued, record, serving, sighted
from tests.bot.render.samples import busy, finding, report
from tests.browser import chromium, enter

HOSTILE = "<img src=x onerror=alert(1)></svg>"
APP = replace(PULL, url="https://git.example/acme/app")
LIBRARY = replace(PULL, repository_id=11, repository="acme/a-library")


@pytest.fixture
def site(enter, tmp_path):
    store = Store(database_url(None, tmp_path / "data"))
    store.migrate()
    record(store, "quiet", report(), ago=9 * DAY)
    record(store, "loud", report(finding()), ago=5 * DAY)
    with store.engine.begin() as connection:
        old = tables.scans.update().filter_by(id=scan_id("quiet"))
        connection.execute(old.values(scoring_version="hunk-density-v1"))

    def add(number, title, made, pull=APP, **details):
        opened = time.time() - number * DAY
        pull = replace(pull, number=number)
        queued(store, pull, title, made, title=title, opened_at=opened, **details)

    add(2, "Fix a typo", report(reading_minutes=1), names=["#5"])
    add(3, "Rework jobs", busy(), names=["#5"], author="hubot")
    add(4, "Lost a file", report(gaps=(Gap("a.py", "it crashed", GapKind.LOST),)))
    add(5, "Under way", None)
    add(6, HOSTILE * 6, report(finding(severity=Severity.LOW, message=HOSTILE)), author=HOSTILE)
    add(8, "Tidy the library", report(reading_minutes=5), LIBRARY)
    store.dismissals.dismiss(PULL, finding().id, "mona", HOSTILE)
    yield str(enter(serving(store)).make_url(""))
    store.close()


@pytest.fixture
def operator(chromium):
    """A page that answers the browser's password prompt. A blocked script or style fails it."""
    page = chromium.new_page(http_credentials={"username": "", "password": TOKEN})
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    yield page
    page.close()
    assert not complaints


def titles(page):
    return page.locator(".listing .title").all_inner_texts()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def test_each_view_is_one_click_and_an_unfinished_scan_is_never_clean(operator, site):
    operator.goto(f"{site}/queue")
    assert titles(operator)[0] == "Rework jobs"
    assert operator.locator("img").count() == 0
    for title, mark in (("Lost a file", "Incomplete scan"), ("Under way", "Scanning")):
        assert operator.locator("tr", has_text=title).locator(".mark").inner_text() == mark
    follow(operator, "Quick and clean 2")
    assert titles(operator) == ["Fix a typo", "Tidy the library"]
    follow(operator, "Needs care 3")
    assert titles(operator) == ["Rework jobs", HOSTILE * 6, "Lost a file"]
    follow(operator, "Not fully scanned 2")
    assert titles(operator) == ["Under way", "Lost a file"]


def test_filters_and_order_combine_and_lead_to_the_pull_request_and_its_report(operator, site):
    operator.goto(f"{site}/queue")
    follow(operator, "acme/app")
    follow(operator, "Age")
    assert titles(operator)[1:] == ["Under way", "Lost a file", "Rework jobs", "Fix a typo"]
    follow(operator, "Age")
    assert titles(operator)[0] == "Fix a typo"
    assert operator.locator(".overlaps").all_inner_texts() == ["Overlaps #3", "Overlaps #2"]
    operator.get_by_role("searchbox").fill("JOBS hubot")
    with operator.expect_navigation():
        operator.get_by_role("button", name="Apply").click()
    assert operator.locator("h1").inner_text() == "Queue of acme/app"
    assert operator.locator(".title").get_attribute("href") == f"{APP.url}/pull/3"
    follow(operator, "Report")
    assert "run_all" in operator.locator("body").inner_text()


def test_the_overview_ranks_repositories_counts_outcomes_and_loads_nothing(operator, site):
    requested = set()
    operator.on("request", lambda request: requested.add(request.url))
    operator.goto(f"{site}/overview")
    assert requested == {f"{site}/overview"}
    assert titles(operator) == ["acme/app", "acme/a-library"]
    cells = operator.locator("#rules tr", has_text=finding().rule).locator("td").all_inner_texts()
    assert HOSTILE in cells[0] and cells[1:6] == ["4", "0 0%", "1 25%", "1 25%", "2 50%"]
    assert operator.locator("img").count() == 0
    with operator.expect_navigation():
        operator.locator("td.care a").click()
    assert len(titles(operator)) == 3


def test_a_repository_keeps_its_old_scans_and_marks_the_change_of_scoring(operator, site):
    operator.goto(f"{site}/overview")
    operator.get_by_role("searchbox").fill("ACME/APP")
    with operator.expect_navigation():
        operator.keyboard.press("Enter")
    assert titles(operator) == ["acme/app"]
    follow(operator, "acme/app")
    figure = operator.locator("figure").first
    assert "Scoring changed" in figure.text_content()
    marks = (".earlier circle", ".change", ".present circle")
    old, change, new = (figure.locator(mark).first.bounding_box()["x"] for mark in marks)
    assert old < change < new
    assert "Earlier scoring" in operator.locator("#scans tr").last.inner_text()
    with operator.expect_navigation(url="**/reports/*") as navigation:
        operator.locator("#scans .title").last.click()
    assert navigation.value.ok


def test_they_follow_the_colour_scheme_and_never_scroll_sideways(operator, site):
    overflows = "[document.documentElement, ...document.querySelectorAll('.card')]"
    overflows += ".some((each) => each.scrollWidth > each.clientWidth)"
    for path in ("/queue", "/overview", f"/overview/{PULL.repository_id}"):
        operator.goto(site + path)
        for width in (360, 800, 1024):
            operator.set_viewport_size({"width": width, "height": 700})
            assert not operator.evaluate(overflows), (path, width)
    reds = {}
    for scheme in ("light", "dark"):
        operator.emulate_media(color_scheme=scheme)
        colour = operator.evaluate("getComputedStyle(document.body).backgroundColor")
        reds[scheme] = int(re.search(r"\d+", colour)[0])
    assert reds["dark"] < 50 < 200 < reds["light"]
