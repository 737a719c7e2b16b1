"""The queue: which pull request to open next."""

import asyncio
from collections.abc import Mapping
from functools import partial

from aiohttp import web

from bot.pages import links
from bot.pages.paging import Paging
from bot.pages.responses import render
from bot.store import Store
from bot.store.open_pulls import LEVEL_COLUMNS
from bot.store.review_queue import ORDERS, Selection, View

_PER_PAGE = 50
_PARAMETERS = ("view", "repository", "author", "q", "drafts", "sort", "page")
#: Before the name of an order, it puts the least first.
_LEAST = "least-"
_USUAL_SORT = {View.CLEAN: f"{_LEAST}minutes", View.UNKNOWN: "age"}


class QueuePage:
    def __init__(self, store: Store, link_secret: str) -> None:
        self._store = store
        self._link_secret = link_secret

    async def show(self, request: web.Request) -> web.Response:
        query = {name: request.query.get(name, "").strip() for name in _PARAMETERS}
        return await asyncio.to_thread(self._show, query)

    def _show(self, query: Mapping[str, str]) -> web.Response:
        queue, selection = self._store.review_queue, _selection(query)
        counts = queue.counts(selection)
        paging = Paging(query, counts[selection.view], _PER_PAGE)
        entries = queue.entries(selection, paging.skip, paging.size)
        keys = [(entry.repository_id, entry.number) for entry in entries]
        return render(
            "queue.html",
            selection=selection,
            sort=_LEAST * selection.least_first + selection.order,
            counts=counts,
            paging=paging,
            entries=entries,
            overlaps=self._store.footprints.shared(keys),
            orders={vector: column.name for vector, column in LEVEL_COLUMNS.items()},
            sign=partial(links.sign, self._link_secret),
        )


def _selection(query: Mapping[str, str]) -> Selection:
    """An unknown view or order is the usual one."""
    view = next((each for each in View if each == query["view"]), View.ALL)
    sort = query["sort"]
    if sort.removeprefix(_LEAST) not in ORDERS:
        sort = _USUAL_SORT.get(view, "concern")
    return Selection(
        view=view,
        repository=query["repository"],
        author=query["author"],
        search=query["q"],
        without_drafts=query["drafts"] == "hide",
        order=sort.removeprefix(_LEAST),
        least_first=sort.startswith(_LEAST),
    )
