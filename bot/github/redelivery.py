"""GitHub never retries a webhook, so after downtime the App asks for what it missed."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable
from datetime import datetime
from typing import Any

from bot.github.client import Client
from bot.github.errors import Refused
from bot.github.manifest import is_cloud
from bot.server import logs, metrics
from bot.store import Store
from bot.store.deliveries import Missed

log = logging.getLogger(__name__)

#: How often `redeliver` should be called.
INTERVAL_SECONDS = 300
#: GitHub asks for a second between writes. A round of this many ends before the next begins.
_PER_ROUND = 200
_PAUSE_SECONDS = 1.0
#: An attempt can enter GitHub's log after later ones.
_OVERLAP_SECONDS = 600
_MOST_ENTRIES = 50_000
#: The payload itself was refused, and would be again.
_HOPELESS = (400, 413, 415, 422)
_DAY = 86_400

#: Whether an event with an action is one that the App acts on.
Handles = Callable[[str, str | None], bool]


async def redeliver(app: Client, store: Store, handles: Handles) -> int:
    """Ask again for each failed delivery that is due, and count them.

    Any process may call this: one at a time does the work. After a `GitHubError`, the next call
    carries on. Asking twice is harmless, since a redelivery keeps its delivery id.
    """
    holder = uuid.uuid4().hex
    if not await asyncio.to_thread(store.claims.take, "redelivery", holder, INTERVAL_SECONDS):
        return 0
    try:
        oldest = time.time() - (3 if is_cloud(app.base_url) else 7) * _DAY
        await _read_log(app, store, handles, oldest)
        due = await asyncio.to_thread(store.deliveries.due, oldest, _PER_ROUND)
        for index, missed in enumerate(due):
            await asyncio.sleep(_PAUSE_SECONDS if index else 0)
            await _ask(app, missed)
            await asyncio.to_thread(store.deliveries.asked, missed.guid)
        return len(due)
    finally:
        await asyncio.to_thread(store.claims.release, "redelivery", holder)


async def _read_log(app: Client, store: Store, handles: Handles, oldest: float) -> None:
    """Read what is new in the log. Its `status=failure` filter would hide timeouts and outages."""
    newest = await asyncio.to_thread(store.deliveries.read_up_to)
    stop = max(oldest, newest - _OVERLAP_SECONDS)
    failed: dict[str, Missed] = {}
    delivered: set[str] = set()
    entries = 0
    async for entry in app.getiter("/app/hook/deliveries?per_page=100"):
        at = datetime.fromisoformat(entry["delivered_at"]).timestamp()
        if at < stop:
            break
        if (entries := entries + 1) > _MOST_ENTRIES:
            log.warning("too many deliveries to go through: the oldest are not redelivered")
            break
        newest = max(newest, at)
        if _is_settled(entry):
            delivered.add(entry["guid"])
        elif handles(entry["event"], entry.get("action")):
            failed[entry["guid"]] = Missed(entry["guid"], entry["id"], at)
    await asyncio.to_thread(store.deliveries.note, failed.values(), delivered, newest)


def _is_settled(entry: dict[str, Any]) -> bool:
    status = entry.get("status_code") or 0
    return 200 <= status < 300 or status in _HOPELESS


async def _ask(app: Client, missed: Missed) -> None:
    with logs.context(delivery=missed.guid):
        try:
            await app.post(f"/app/hook/deliveries/{missed.attempt}/attempts", data=b"")
        except Refused as error:
            log.warning("GitHub will not redeliver", extra={"reason": str(error)})
        else:
            metrics.REDELIVERIES.inc()
            log.info("asked GitHub to redeliver")
