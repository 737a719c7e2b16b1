"""Stored reports behind signed links."""

import asyncio
from datetime import UTC, datetime

from aiohttp import web

from bot.pages import links
from bot.pages.responses import html, not_found, notice
from bot.render.html import page
from bot.store import Store
from bot.store.scans import ScanSubject


class Reports:
    """Reading and rendering run in threads, so that no page delays a webhook's answer."""

    def __init__(self, store: Store, link_secret: str, site_url: str) -> None:
        self._site_url = site_url
        self._store = store
        self._link_secret = link_secret

    async def report(self, request: web.Request) -> web.Response:
        public_id = links.verify(self._link_secret, request.match_info["signed"])
        return await asyncio.to_thread(self._report, public_id) if public_id else not_found()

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

    def _described(self, origin: ScanSubject) -> dict[str, object]:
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


def _iso(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"
