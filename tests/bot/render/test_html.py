"""The HTML report, in a real browser."""

import json
import re
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

from bot.render.html import page, render
from detectors.model import ChangeKind, FileSummary, Severity
from tests.bot.render.samples import BLOB_URL, busy, fact, finding, report, signal
from tests.browser import (
    chromium,  # noqa: F401
    tab,  # noqa: F401
)
from tests.support import scan_change, swallow

HOME = "https://github.example/acme/app"
ORIGIN = {
    "repository": "acme/app",
    "repository_url": HOME,
    "number": 7,
    "url": f"{HOME}/pull/7",
    "title": "Load the nightly import",
    "author": "mona",
    "scanned_at": "2026-03-01T16:10:00Z",
}
RELEASED = Path(__file__).parents[2] / "end_to_end" / "first_release" / "hunkwise.sql"


@pytest.fixture
def show(tab, tmp_path):  # noqa: F811
    def open_report(scanned, origin=ORIGIN, ending=""):
        file = tmp_path / "report.html"
        file.write_text(scanned if isinstance(scanned, str) else render(scanned, origin), "utf-8")
        requested = []
        tab.on("request", lambda request: requested.append(request.url))
        tab.goto(file.as_uri() + ending)
        assert all(url.startswith(file.as_uri()) for url in requested)
        return tab

    return open_report


def visible_places(shown):
    return shown.locator(".finding:visible .place").all_inner_texts()


def links(shown, within="main"):
    return shown.locator(f"{within} a").evaluate_all("all => all.map(a => a.getAttribute('href'))")


def test_it_names_the_pull_request_and_links_every_place(show):
    shown = show(busy())
    for words in ("acme/app", "Load the nightly import #7", "mona", "2026-03-01 16:10 UTC"):
        assert words in shown.inner_text("header")
    assert links(shown, "header")[:2] == [HOME, ORIGIN["url"]]
    places = {
        "#brief": "web/api.py#L2",
        "#questions": "app/jobs.py#L4",
        "#facts": "web/package.json#L7",
        "#reading": "README.md",
        "#signals": "app/jobs.py#L32",
        "#suppressed": "app/jobs.py#L70",
        "#gaps": "requirements.txt",
    }
    for part, place in places.items():
        assert f"{BLOB_URL}/{place}" in links(shown, part)
    assert links(shown, "#fixed") == [f"{HOME}/blob/{'c' * 40}/web/api.py"]


def test_a_place_that_a_message_names_is_a_link_and_a_look_alike_is_not(show):
    message = "`lib/user.py:12`, `node:18`, `db.example.com:5432`, `../../../x.py:1`, `/a.py:1`"
    shown = show(report(finding(message=message)))
    assert links(shown, ".finding > p:first-of-type") == [f"{BLOB_URL}/lib/user.py#L12"]


def test_links_reach_deleted_rendered_and_oddly_named_files(show):
    files = (FileSummary("old.py", ChangeKind.DELETED),)
    scanned = report(finding("a #1?.md"), files=files, facts=(fact(path="old.py", line=0),))
    shown = show(scanned)
    assert f"{BLOB_URL}/a%20%231%3F.md?plain=1#L4" in links(shown)
    assert f"{HOME}/blob/{'a' * 40}/old.py" in links(shown)


@pytest.mark.parametrize("origin", [None, ORIGIN | {"url": ""}])
def test_uncommitted_work_or_an_unknown_repository_links_to_no_code(show, origin):
    scanned = replace(busy(), head=None, since=None) if origin else busy()
    assert not [link for link in links(show(scanned, origin)) if "/blob/" in link]


@pytest.mark.parametrize(("width", "height"), [(1240, 800), (390, 844)])
def test_the_first_question_is_on_the_first_screen_with_its_diff(show, width, height):
    base = {"a.py": swallow().replace("pass", "raise")}
    shown = show(scan_change({"a.py": swallow()}, base))
    shown.set_viewport_size({"width": width, "height": height})
    assert shown.locator("#questions .diff").bounding_box()["y"] < height
    assert shown.inner_text(".diff .removed").strip() == "raise"
    assert shown.inner_text(".diff .added").strip() == "pass"
    assert shown.locator(".diff .here").count() == 1


def test_the_brief_leads_and_signals_and_figures_are_folded(show):
    shown = show(busy())
    vectors = shown.locator(".vector h2").all_inner_texts()
    assert vectors == ["Ownership", "Supply chain", "Over-engineering", "Review effort"]
    assert "Where is this defined?" in shown.inner_text("#brief")
    assert visible_places(shown) == ["web/api.py:2", "app/jobs.py:4", "The whole change"]
    assert not shown.is_visible("#legacy")
    for fold in ("#signals", "#figures"):
        shown.click(f"{fold} > summary")
    assert "A signal is" in shown.inner_text("#signals")
    assert shown.locator("#severities .MEDIUM .number").all_inner_texts() == ["0", "3"]
    widths = [bar.bounding_box()["width"] for bar in shown.locator("#directories rect").all()]
    assert widths[1] / widths[0] == pytest.approx(10 / 18.5, abs=0.01)
    assert "98.3" in shown.inner_text("#legacy")


def test_no_question_stands_under_no_questions(show):
    scanned = report(*(signal(line=n) for n in range(5)), facts=(fact(level=Severity.LOW),))
    shown = show(scanned)
    assert shown.inner_text("h1").startswith("No questions")
    assert "left-pad" in shown.inner_text("#brief") and "?" not in shown.inner_text("main")
    weights = "all => all.map(each => getComputedStyle(each).fontWeight)"
    assert set(shown.locator(".question").evaluate_all(weights)) == {"400"}


def test_many_facts_are_one_card_and_a_folded_list(show):
    shown = show(report(facts=tuple(fact(f"p{n}", line=n + 1) for n in range(40))))
    assert shown.locator(".fact").count() == 1 and shown.locator("#facts li").count() == 40


def test_filters_combine_and_survive_a_reload(show):
    shown = show(busy())
    shown.select_option("[name=vector]", label="Over-engineering")
    assert len(visible_places(shown)) == 4
    shown.select_option("[name=tier]", "prompt")
    shown.fill("[name=search]", "HANDLERS app/ except")
    shown.reload()
    assert visible_places(shown) == ["app/jobs.py:4"]
    assert shown.input_value("[name=search]") == "HANDLERS app/ except"
    shown.select_option("[name=severity]", "LOW")
    assert shown.inner_text("output") == "0 of 6 findings match."
    shown.get_by_role("button", name="Clear filters").click()
    assert shown.locator(".finding:not([hidden])").count() == 6 and "?" not in shown.url


def test_a_filter_that_the_page_does_not_offer_is_ignored(show):
    assert len(visible_places(show(busy(), ending="?tier=nonsense"))) == 3


def test_an_anchor_opens_its_finding_through_folds_and_filters(show):
    shown = show(busy(), ending=f"?tier=prompt#finding-{signal(line=32).id}")
    assert shown.inner_text(":target .place") == "app/jobs.py:32"
    assert 0 <= shown.locator(":target").bounding_box()["y"] < 900
    shown.locator(".finding .anchor").first.click()
    assert shown.inner_text(":target .place") == "web/api.py:2"


def test_a_report_that_the_first_release_stored_opens(show):
    stored = re.findall(r"X'(78[0-9A-Fa-f]+)'", RELEASED.read_text())
    payload = json.loads(zlib.decompress(bytes.fromhex(stored[0])))
    shown = show(page(payload | {"origin": ORIGIN | {"title": "", "author": ""}}))
    first = payload["findings"][0]
    assert "Pull request #7" in shown.inner_text("header")
    assert first["snippet"].split("\n")[0] in shown.inner_text("#questions")
    assert any(link.endswith(f"{first['file']}#L{first['line']}") for link in links(shown))
    assert "5 questions" in shown.inner_text("#brief")


def test_it_follows_the_colour_scheme_and_can_be_switched(show):
    shown = show(report())

    def background():
        return shown.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    shown.emulate_media(color_scheme="dark")
    assert background() != light
    shown.click("#theme")
    assert background() == light


def test_markup_is_shown_as_text_and_long_lines_fit_a_phone(show):
    text = "</pre></title><script>document.title = 'ran'</script>" + "x" * 300
    origin = ORIGIN | {"title": text, "author": text, "repository": text}
    shown = show(report(finding(text, snippet=text, message=text)), origin)
    shown.set_viewport_size({"width": 360, "height": 700})
    shown.click("#figures > summary")
    assert shown.title() != "ran"
    assert shown.inner_text("pre") == text and shown.inner_text("#change") == f"{text} #7"
    assert shown.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_chart_gathers_minor_directories_into_one_bar(show):
    shown = show(report(*(finding(f"d{number:02}/a.py") for number in range(30))))
    shown.click("#figures > summary")
    assert shown.locator("#directories tr").last.inner_text().split() == ["23", "others", "115"]
