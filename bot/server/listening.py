"""Serving an application at HOST and PORT."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.errors import InputError
from bot.server.settings import Settings


@asynccontextmanager
async def listening(app: web.Application, settings: Settings) -> AsyncIterator[None]:
    """There is no access log, since a path can hold a signed link or the set-up token."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1.5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=1024).start()
        except OSError as error:
            cause = os.strerror(error.errno or 0) if (error.errno or 0) > 0 else error.strerror
            raise InputError(
                f"cannot listen on {settings.host}:{settings.port}: {cause}. Check HOST and PORT."
            ) from error
        yield
    finally:
        await runner.cleanup()
