"""`/readyz`: whether a delivery would be accepted now, and its result stored."""

import asyncio
import math
import time

from aiohttp import web
from sqlalchemy.exc import SQLAlchemyError

from bot.server.services import Services

_PATIENCE_SECONDS = 4
#: Anyone may ask, so an answer is reused for this long.
_FRESH_SECONDS = 1


class Readiness:
    """It writes, since a database that is full or read-only still answers reads."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._probe: asyncio.Task[bool] | None = None
        self._started = -math.inf

    async def answer(self, _request: web.Request) -> web.Response:
        is_old = time.monotonic() - self._started > _FRESH_SECONDS
        if self._probe is None or (self._probe.done() and is_old):
            self._probe, self._started = asyncio.create_task(self._can_write()), time.monotonic()
        probe = self._probe
        await asyncio.wait([probe], timeout=_PATIENCE_SECONDS)
        if probe.done() and probe.result():
            return web.json_response({"status": "ready"})
        return web.json_response({"status": "the database does not take writes"}, status=503)

    async def _can_write(self) -> bool:
        try:
            await self._services.queue.probe()
            await asyncio.to_thread(self._services.store.probe)
        except SQLAlchemyError:
            return False
        return True
