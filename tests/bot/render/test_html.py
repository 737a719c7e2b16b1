"""The HTML report, in a real browser."""

import pytest

from bot.render import render
from tests.bot.render.samples import busy, finding, report
from tests.browser import (
    chromium,  # noqa: F401
    tab,  # noqa: F401
)


@pytest.fixture
def show(tab, tmp_path):  # noqa: F811
    def open_report(scanned):
        file = tmp_path / "report.html"
        file.write_text(render(scanned, "html"), "utf-8")
        requested = []
        tab.on("request", lambda request: requested.append(request.url))
        tab.goto(file.as_uri())
        assert requested == [file.as_uri()]
        return tab

    return open_report


def visible_places(page):
    return page.locator(".finding:visible .place").all_inner_texts()


def test_it_shows_the_vectors_figures_and_findings(show):
    page = show(busy())
    vectors = page.locator(".vector h2").all_inner_texts()
    assert vectors == ["Ownership", "Supply chain", "Over-engineering", "Review effort"]
    assert page.locator("#severities .MEDIUM .number").all_inner_texts() == ["0", "3"]
    widths = [bar.bounding_box()["width"] for bar in page.locator("#directories rect").all()]
    assert widths[1] / widths[0] == pytest.approx(10 / 18.5, abs=0.01)
    assert "98.3" in page.inner_text("#legacy")
    assert page.locator(".category h3").first.inner_text() == "Hallucination Indicators"
    banner = page.locator(".finding").last
    assert banner.locator(".tag").all_inner_texts() == ["signal", "comment", "clustered"]
    assert banner.locator("pre").inner_text() == "# ======"


def test_filters_combine(show):
    page = show(busy())
    page.select_option("[name=vector]", label="Over-engineering")
    assert len(visible_places(page)) == 4
    page.select_option("[name=tier]", "prompt")
    assert visible_places(page) == ["app/jobs.py:4"]
    assert page.inner_text("output") == "1 of 6"
    page.select_option("[name=severity]", "LOW")
    assert page.is_visible("#no-match")


def test_search_looks_at_the_category_the_path_and_the_code(show):
    page = show(busy())
    page.fill("[name=search]", "INDICATORS web/ run_all")
    assert visible_places(page) == ["web/api.py:2"]
    assert page.locator(".category:visible").count() == 1


def test_it_follows_the_colour_scheme_and_can_be_switched(show):
    page = show(report())

    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.click("#theme")
    assert background() == light


def test_markup_is_shown_as_text_and_long_lines_fit_a_phone(show):
    text = "</pre><script>document.title = 'ran'</script>" + "x" * 300
    page = show(report(finding(text, snippet=text, message=text)))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.title() != "ran"
    assert page.inner_text("pre") == text
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_chart_gathers_minor_directories_into_one_bar(show):
    page = show(report(*(finding(f"d{number:02}/a.py") for number in range(30))))
    assert page.locator("#directories tr").last.inner_text().split() == ["23", "others", "115"]
