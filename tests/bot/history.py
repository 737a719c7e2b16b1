"""Scans to store, and the pages that show them."""

import time
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.pages.routes import add_routes
from bot.render.payload import payload
from bot.server.settings import Settings
from bot.store import Details, Pull
from bot.store.open_pulls import Sighting

PULL = Pull(installation=1, repository_id=10, repository="acme/app", number=7)
DAY = 86_400
TOKEN = "the-operators-token"
SECRET = "signs-links"


def record(store, key, report, pull=PULL, ago=0):
    document = payload(report)
    store.scans.record(pull, key, document, time.time() - ago)
    return document


def sighted(store, pull=PULL, ago=0, **details):
    """GitHub has just described a pull request."""
    usual = {"head": "b" * 40, "title": f"Change {pull.number}", "author": "mona", "target": "main"}
    described = Details(**usual | details)
    store.pulls.note([Sighting(pull, described, time.time())], time.time() - ago)
    return described


def queued(store, pull, key, report=None, names=(), commits=(), ago=0, **details):
    """An open pull request, as its scan leaves it. Without a report, the scan is still running."""
    described, at = sighted(store, pull, ago, **details), time.time() - ago
    store.pulls.begin(pull, key, described.head, at)
    if report is not None:
        store.footprints.keep(pull, key, names, commits)
        store.scans.record(pull, key, payload(report), at, described)
        store.pulls.finish(pull, key, payload(report))


@asynccontextmanager
async def serving(store, token=TOKEN, **settings):
    app = web.Application()
    add_routes(app, store, Settings(operator_token=token, **settings), SECRET)
    async with TestClient(TestServer(app)) as client:
        yield client
