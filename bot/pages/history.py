"""Stored reports behind signed links, and the overview behind the operator's token."""

import asyncio
import math
from datetime import UTC, datetime

from aiohttp import web

from bot.pages import links
from bot.pages.charts import charts
from bot.pages.responses import html, not_found, notice, render
from bot.render.html import page
from bot.store import Store
from bot.store.scans import Origin

_REPOSITORIES_PER_PAGE = 20
_RULES_SHOWN = 10
_SCANS_SHOWN = 50


class History:
    """Reading and rendering run in threads, so that no page delays a webhook's answer."""

    def __init__(self, store: Store, link_secret: str, site_url: str) -> None:
        self._site_url = site_url
        self._store = store
        self._link_secret = link_secret

    async def report(self, request: web.Request) -> web.Response:
        public_id = links.verify(self._link_secret, request.match_info["signed"])
        return await asyncio.to_thread(self._report, public_id) if public_id else not_found()

    async def overview(self, request: web.Request) -> web.Response:
        wanted = request.query.get("page", "")
        number = int(wanted) if wanted.isdecimal() and len(wanted) < 9 else 1
        return await asyncio.to_thread(self._overview, request.query.get("q", "").strip(), number)

    async def repository(self, request: web.Request) -> web.Response:
        return await asyncio.to_thread(self._repository, int(request.match_info["id"]))

    def _report(self, public_id: str) -> web.Response:
        scans = self._store.scans
        if (payload := scans.payload(public_id)) and (origin := scans.origin(public_id)):
            return html(page(payload | {"origin": self._described(origin)}))
        return notice(
            404,
            "There is no report here",
            "The scan is still running, did not finish, or is older than this server keeps. "
            "Comment /rescan on the pull request for a new one.",
        )

    def _described(self, origin: Origin) -> dict[str, object]:
        url = origin.url or f"{self._site_url}/{origin.repository}"
        return {
            "repository": origin.repository,
            "repository_url": url,
            "number": origin.number,
            "url": f"{url}/pull/{origin.number}" if origin.number else "",
            "title": origin.title or "",
            "author": origin.author or "",
            "opened_at": _iso(origin.opened_at) if origin.opened_at else "",
            "scanned_at": _iso(origin.at),
        }

    def _overview(self, search: str, number: int) -> web.Response:
        trends = self._store.trends
        everything = trends.repositories()
        found = [item for item in everything if search.lower() in item.name.lower()]
        pages = max(math.ceil(len(found) / _REPOSITORIES_PER_PAGE), 1)
        number = min(max(number, 1), pages)
        shown = found[(number - 1) * _REPOSITORIES_PER_PAGE : number * _REPOSITORIES_PER_PAGE]
        return render(
            "overview.html",
            everything=everything,
            rows=[(item, charts(trends.periods(item))) for item in shown],
            dismissed=trends.most_dismissed(_RULES_SHOWN),
            search=search,
            page=number,
            pages=pages,
        )

    def _repository(self, repository_id: int) -> web.Response:
        trends = self._store.trends
        found = trends.repositories(repository_id)
        if not found:
            return not_found()
        scans = trends.latest_scans(repository_id, _SCANS_SHOWN)
        return render(
            "repository.html",
            repository=found[0],
            charts=charts(trends.periods(found[0])),
            scans=[(scan, links.sign(self._link_secret, scan.id)) for scan in scans],
            dismissed=trends.most_dismissed(_RULES_SHOWN, repository_id),
        )


def _iso(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"
