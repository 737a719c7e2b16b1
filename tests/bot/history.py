"""Scans to store, and the pages that show them."""

import time
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.pages.routes import add_routes
from bot.render.payload import payload
from bot.server.settings import Settings
from bot.store import Pull

PULL = Pull(installation=1, repository_id=10, repository="acme/app", number=7)
DAY = 86_400
TOKEN = "the-operators-token"
SECRET = "signs-links"


def record(store, key, report, pull=PULL, ago=0):
    document = payload(report)
    store.scans.record(pull, key, document, time.time() - ago)
    return document


@asynccontextmanager
async def serving(store, token=TOKEN):
    app = web.Application()
    add_routes(app, store, Settings(operator_token=token), SECRET)
    async with TestClient(TestServer(app)) as client:
        yield client
