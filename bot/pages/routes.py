"""Every route of a configured server but the webhook and health checks, with who may use it."""

import logging
from functools import partial

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy.exc import SQLAlchemyError

from bot.github.manifest import site_url
from bot.pages import setup
from bot.pages.access import is_operator
from bot.pages.overview import Overview
from bot.pages.queue import QueuePage
from bot.pages.reports import Reports
from bot.pages.responses import not_found, notice, render
from bot.server.settings import Settings
from bot.store import Store

log = logging.getLogger(__name__)


def add_routes(app: web.Application, store: Store, settings: Settings, link_secret: str) -> None:
    site = site_url(settings.github_api_url)
    overview = Overview(store, link_secret, site)
    token = settings.operator_token
    routes: dict[str, Handler] = {
        "/": partial(_home, token),
        "/reports/{signed}": _stored(Reports(store, link_secret, site).report),
        "/queue": _guarded(_stored(QueuePage(store, link_secret).show), token),
        "/overview": _guarded(_stored(overview.organisation), token),
        "/overview/{id:[0-9]{1,18}}": _guarded(_stored(overview.repository), token),
        "/metrics": _guarded(_metrics, token),
    }
    app.add_routes(web.get(path, handler) for path, handler in routes.items())
    app.add_routes(web.route("*", path, setup.closed) for path in ("/setup", "/setup/callback"))


async def _home(token: str | None, request: web.Request) -> web.Response:
    """The App's homepage, so reviewers land here too. It shows nothing of any repository."""
    if token and is_operator(request, token):
        raise web.HTTPFound("queue")
    return render("home.html", has_token=token is not None)


def _guarded(handler: Handler, token: str | None) -> Handler:
    async def guard(request: web.Request) -> web.StreamResponse:
        if token is None:
            return not_found()
        if is_operator(request, token):
            return await handler(request)
        response = notice(
            401, "This needs the operator's token", "Give it as the password, with any user name."
        )
        response.headers[hdrs.WWW_AUTHENTICATE] = 'Basic realm="hunkwise", charset="UTF-8"'
        return response

    return guard


def _stored(handler: Handler) -> Handler:
    async def attempt(request: web.Request) -> web.StreamResponse:
        try:
            return await handler(request)
        except SQLAlchemyError:
            log.exception("a page could not be read from the database")
            return notice(503, "History is unavailable", "The database did not answer. Try again.")

    return attempt


async def _metrics(_request: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
