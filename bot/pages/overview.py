"""The overview: which repositories need attention, and which rules earn their place."""

import asyncio
from collections.abc import Mapping
from functools import partial

from aiohttp import web

from bot.pages import links
from bot.pages.charts import charts
from bot.pages.paging import Paging
from bot.pages.responses import not_found, render
from bot.store import Store
from bot.store.review_queue import Backlog
from bot.store.trends import Repository
from scoring.vectors import SCORING_VERSION

_REPOSITORIES_PER_PAGE = 20
_SCANS_PER_PAGE = 50


class Overview:
    def __init__(self, store: Store, link_secret: str, site_url: str) -> None:
        self._store = store
        self._link_secret = link_secret
        self._site_url = site_url

    async def organisation(self, request: web.Request) -> web.Response:
        query = {name: request.query.get(name, "").strip() for name in ("q", "page")}
        return await asyncio.to_thread(self._organisation, query)

    async def repository(self, request: web.Request) -> web.Response:
        query = {"page": request.query.get("page", "")}
        return await asyncio.to_thread(self._repository, int(request.match_info["id"]), query)

    def _organisation(self, query: Mapping[str, str]) -> web.Response:
        store = self._store
        backlogs = store.review_queue.backlogs()
        ranked = [
            (each, backlogs.get(each.id, Backlog()))
            for each in store.trends.repositories()
            if each.scans or each.id in backlogs
        ]
        ranked.sort(key=lambda row: _need_of_attention(*row), reverse=True)
        found = [row for row in ranked if query["q"].lower() in row[0].name.lower()]
        paging = Paging(query, len(found), _REPOSITORIES_PER_PAGE)
        return render(
            "overview.html",
            repositories=len(ranked),
            backlogs=list(backlogs.values()),
            rows=found[paging.skip : paging.skip + paging.size],
            paging=paging,
            rules=store.outcomes.by_rule(),
            charts=charts(store.trends.periods()),
        )

    def _repository(self, repository_id: int, query: Mapping[str, str]) -> web.Response:
        store = self._store
        found = store.trends.repositories(repository_id)
        if not found:
            return not_found()
        (repository,) = found
        paging = Paging(query, repository.scans, _SCANS_PER_PAGE)
        return render(
            "repository.html",
            repository=repository,
            url=repository.url or f"{self._site_url}/{repository.name}",
            backlog=store.review_queue.backlogs(repository_id).get(repository_id, Backlog()),
            charts=charts(store.trends.periods(repository_id)),
            rules=store.outcomes.by_rule(repository_id),
            scans=store.trends.latest_scans(repository_id, paging.size, paging.skip),
            paging=paging,
            scoring_version=SCORING_VERSION,
            sign=partial(links.sign, self._link_secret),
        )


def _need_of_attention(repository: Repository, backlog: Backlog) -> tuple[float, ...]:
    """Where nothing open needs care, the record of past scans decides."""
    worst = (backlog.worst or 0) if backlog.care else 0
    return backlog.care, worst, backlog.prompts, repository.prompts_per_scan or 0, backlog.open
