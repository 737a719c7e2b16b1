import base64
import json
import re
from dataclasses import replace

import pytest

from bot.pages import links, reports
from bot.pages.charts import charts
from bot.store import Store
from bot.store.scans import scan_id
from bot.store.trends import Period
from detectors.model import Vector
from scoring.vectors import SCORING_VERSION
from tests.bot.history import DAY, PULL, SECRET, TOKEN, queued, record, serving, sighted
from tests.bot.render.samples import finding, report

BEARER = {"Authorization": f"Bearer {TOKEN}"}
LINK = links.report_url("", SECRET, "acme/app#7")


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


@pytest.fixture
async def client(store):
    record(store, "acme/app#7", report(finding("private/plan.py")))
    record(store, "other", report(finding("other/file.py")), replace(PULL, number=8))
    async with serving(store) as client:
        yield client


async def get(client, path, **headers):
    reply = await client.get(path, headers=headers)
    return reply.status, await reply.text()


async def test_a_link_opens_its_own_report_and_reveals_nothing_else(client):
    reply = await client.get(LINK)
    page = await reply.text()
    assert reply.status == 200 and "private/plan.py" in page
    assert not any(text in page for text in ("other/file.py", "/overview", "/reports/"))
    assert "acme" not in LINK
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.headers["Referrer-Policy"] == "no-referrer"


async def test_a_wrong_link_is_answered_alike_whether_or_not_the_scan_exists(client):
    own, signature = LINK.removeprefix("/reports/").split(".")
    wrong = [own, f"{own}.", f"{own}.{signature[:-1]}", f"{own}.é", f"{'0' * 32}.{signature}"]
    wrong += [f"{scan_id('other')}.{signature}", links.sign("another secret", own)]
    ((status, page),) = {await get(client, f"/reports/{signed}", **BEARER) for signed in wrong}
    assert status == 404 and ".py" not in page


async def test_a_link_ends_with_its_scan(client, store):
    store.forget(PULL.installation)
    status, page = await get(client, LINK)
    assert status == 404 and "/rescan" in page


async def test_the_overview_and_metrics_need_the_token(client):
    wrong = ["", "Bearer", "Bearer x", f"Bearer {TOKEN}x", f"Other {TOKEN}", "Basic !", "Basic é"]
    wrong += [basic(TOKEN, ""), f"Bearer {LINK.rpartition('/')[2]}"]
    for path in ("/queue", "/overview", "/overview/10", "/overview/11", "/metrics"):
        for header in wrong:
            status, page = await get(client, f"{path}?token={TOKEN}", Authorization=header)
            assert status == 401 and "acme" not in page
    for header in (BEARER["Authorization"], basic("anyone", TOKEN)):
        assert "acme/app" in (await get(client, "/overview", Authorization=header))[1]
    assert (await get(client, "/overview/11", **BEARER))[0] == 404
    assert "hunkwise_build_info" in (await get(client, "/metrics", **BEARER))[1]


async def test_with_no_token_set_there_is_no_overview_and_no_metrics(store):
    record(store, "key", report())
    async with serving(store, token=None) as client:
        for header in ("", "Bearer ", "Bearer None", basic("", "")):
            assert (await get(client, "/overview", Authorization=header))[0] == 404
            assert (await get(client, "/queue", Authorization=header))[0] == 404
            assert (await get(client, "/metrics", Authorization=header))[0] == 404
        assert (await get(client, "/setup?token=x"))[0] == 404


async def test_many_repositories_are_paged_and_searched(client, store):
    for index in range(25):
        pull = replace(PULL, repository_id=100 + index, repository=f"acme/Lib{index:02}")
        record(store, f"{index}", report(), pull, ago=100 + index)

    async def names(query):
        _, page = await get(client, f"/overview?{query}", **BEARER)
        return re.findall(r">acme/(\w+)</a>", page)

    first = await names("")
    assert first[:2] == ["app", "Lib00"] and len(first) == 20
    assert await names("page=2") == await names("page=99") == [f"Lib{n}" for n in range(19, 25)]
    assert await names("page=-1") == await names("page=%C2%B2") == first
    assert await names("q=lib24") == ["Lib24"]
    assert await names("q=%25%00") == []


async def test_scans_are_paged(client, store):
    for index in range(60):
        record(store, f"{index}", report(), replace(PULL, number=100 + index), ago=100 + index)
    pages = [(await get(client, f"/overview/10?page={n}", **BEARER))[1] for n in (1, 2)]
    first, second = (re.findall(r'/pull/(\d+)"', page) for page in pages)
    assert len(first) == 50 and second == [str(number) for number in range(148, 160)]


async def test_the_queue_is_paged_and_takes_any_query(client, store):
    for number in range(1, 56):
        sighted(store, replace(PULL, number=number), head="c" * 40, opened_at=number)

    async def numbers(query):
        status, page = await get(client, f"/queue?{query}", **BEARER)
        assert status == 200
        return [int(number) for number in re.findall(r'/pull/(\d+)"', page)]

    assert await numbers("page=2") == await numbers("page=99999") == [51, 52, 53, 54, 55]
    assert (await numbers("sort=least-age"))[:2] == [55, 54]
    assert await numbers("view=x&sort=least-&page=%C2%B2&drafts=") == list(range(1, 51))
    for query in ("q=%00%25", "q=%ff", "q=" + "9" * 40, "author=%27;--", "repository=%00", "q=_"):
        assert await numbers(query) == []


@pytest.mark.parametrize(
    ("home", "api", "expected"),
    [
        ("https://git.example/acme/app", "https://api.github.com", "https://git.example/acme/app"),
        ("", "https://ghes.example/api/v3", "https://ghes.example/acme/app"),
        ("", "https://api.github.com", "https://github.com/acme/app"),
    ],
)
async def test_a_report_is_told_where_it_comes_from(store, monkeypatch, home, api, expected):
    monkeypatch.setattr(reports, "page", lambda payload: json.dumps(payload["origin"]))
    title = "Use ghp_" + "a1B2" * 9
    queued(store, replace(PULL, url=home), "acme/app#7", report(), title=title, opened_at=1e9)
    async with serving(store, GITHUB_API_URL=api) as client:
        origin = json.loads((await get(client, LINK))[1])
    assert (origin["repository_url"], origin["url"]) == (expected, f"{expected}/pull/7")
    assert (origin["title"], origin["author"]) == ("Use [masked]", "mona")
    assert origin["opened_at"] == "2001-09-09T01:46:40Z"


async def test_pages_follow_the_database(tmp_path):
    async with serving(Store(f"sqlite:///{tmp_path}/gone/hunkwise.db")) as client:
        for path in (LINK, "/overview", "/queue"):
            assert (await get(client, path, **BEARER))[0] == 503


def period(day, value, version=SCORING_VERSION):
    return Period(day * DAY, 1, value * 3, dict.fromkeys(Vector, value), version)


def test_a_change_of_scoring_breaks_the_lines_but_that_of_the_legacy_signal():
    vector, *_, legacy = charts([period(0, 5, "old"), period(4, 5, "old"), period(10, 50)])
    assert [[point.is_earlier for point in line] for line in vector.lines] == [[True] * 2, [False]]
    assert (vector.changes, legacy.changes, len(legacy.lines[0])) == ([70], [], 3)


def test_a_chart_is_to_scale_in_time_and_value():
    *vectors, legacy = charts([period(0, 0), period(1, 25), period(10, 50)])
    assert [chart.vector for chart in vectors] == list(Vector)
    assert [(point.x, point.y) for point in vectors[0].points] == [(0, 100), (10, 75), (100, 50)]
    assert (legacy.top, legacy.points[-1].y, legacy.points[-1].when) == (200, 25, "11 Jan 1970")
    assert [(point.x, point.y) for point in charts([period(3, 0)])[-1].points] == [(50, 100)]
