"""`hunkwise serve`: verify a webhook, store its job, and only then answer."""

import asyncio
import json
import logging
import re
import time
from contextlib import AsyncExitStack
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from aiohttp import web
from gidgethub import ValidationFailure
from gidgethub.sansio import validate_event
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError

from bot.github import redelivery
from bot.github.auth import App
from bot.github.client import new_session
from bot.jobs.chores import Chore, repeating
from bot.pages import setup
from bot.pages.routes import add_routes
from bot.server import events, logs, metrics
from bot.server.listening import listening
from bot.server.readiness import Readiness
from bot.server.services import Services, begin, open_services, stop_signal
from bot.server.settings import Settings
from bot.server.worker import working

log = logging.getLogger(__name__)

#: GitHub sends nothing over 25 MB.
_PAYLOAD_BYTES = 26 * 2**20
#: GitHub gives up on a delivery after 10 s.
_STORE_SECONDS = 8
_DELIVERY_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)


def serve(with_worker: bool) -> int:
    asyncio.run(_serve(begin(), with_worker))
    return 0


async def _serve(settings: Settings, with_worker: bool) -> None:
    credentials = settings.credentials() or await setup.run(settings)
    if credentials is None:
        return
    stop = stop_signal()
    async with AsyncExitStack() as stack:
        services = stack.enter_context(open_services(settings, credentials))
        if with_worker:
            await stack.enter_async_context(working(services))
        await stack.enter_async_context(listening(application(services), settings))
        log.info("listening", extra={"host": settings.host, "port": settings.port})
        app = App(
            await stack.enter_async_context(new_session()), settings.github_api_url, credentials
        )
        ask_again = partial(redelivery.redeliver, app, services.store, events.is_handled)
        stack.enter_context(repeating(Chore("redelivery", redelivery.INTERVAL_SECONDS, ask_again)))
        await stop.wait()


def application(services: Services) -> web.Application:
    app = web.Application(client_max_size=_PAYLOAD_BYTES)
    app.router.add_post("/webhook", _Receiver(services).receive)
    app.router.add_get("/healthz", _healthy)
    app.router.add_get("/readyz", Readiness(services).answer)
    add_routes(app, services.store, services.settings, services.link_secret)
    return app


async def _healthy(_: web.Request) -> web.Response:
    return web.Response(text="ok\n")


class _Rejected(Exception):
    """`text` is shown to the App's owner, in GitHub's list of deliveries."""

    def __init__(self, status: int, outcome: str, text: str) -> None:
        super().__init__(text)
        self.status = status
        self.outcome = outcome


class _Receiver:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def receive(self, request: web.Request) -> web.Response:
        started = time.perf_counter()
        event = request.headers.get("X-GitHub-Event", "")
        delivery = request.headers.get("X-GitHub-Delivery", "")
        with logs.context(delivery=delivery[:100], event=event[:100]):
            try:
                queued = await self._accept(request, event, delivery)
            except _Rejected as rejection:
                status, outcome, text = rejection.status, rejection.outcome, str(rejection)
                log.warning("webhook rejected", extra={"status": status, "reason": text})
            else:
                status, outcome = (202, "queued") if queued else (200, "ignored")
                text = outcome
                log.log(logging.INFO if queued else logging.DEBUG, "webhook %s", outcome)
        metrics.WEBHOOKS.labels(event if event in events.HANDLERS else "other", outcome).inc()
        metrics.ACKNOWLEDGE_SECONDS.observe(time.perf_counter() - started)
        return web.Response(status=status, text=f"{text}\n")

    async def _accept(self, request: web.Request, event: str, delivery: str) -> bool:
        services = self._services
        body = await _verified_body(request, services.credentials.webhook_secret)
        if not event or not _DELIVERY_ID.fullmatch(delivery):
            raise _Rejected(400, "malformed", "X-GitHub-Event or X-GitHub-Delivery is missing")
        payload = _payload(body, request.content_type)
        try:
            job = events.job_for(
                events.Delivery(delivery, event, payload, int(services.credentials.app_id)),
                services.settings.allowed_owners,
            )
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise _Rejected(400, "malformed", f"{field}: {first['msg']}") from None
        if job is None:
            return False
        try:
            await asyncio.wait_for(services.queue.put(job), _STORE_SECONDS)
        except (SQLAlchemyError, TimeoutError) as error:
            text = f"the job could not be stored ({type(error).__name__}); redeliver it later"
            raise _Rejected(503, "unavailable", text) from error
        return True


async def _verified_body(request: web.Request, secret: str) -> bytes:
    signature = request.headers.get("X-Hub-Signature-256", "")
    if not (signature.isascii() and signature.startswith("sha256=")):
        raise _Rejected(
            401, "unsigned", "the delivery is not signed: give the App a webhook secret"
        )
    body = await request.read()
    try:
        validate_event(body, signature=signature, secret=secret)
    except ValidationFailure:
        raise _Rejected(
            401, "unsigned", "the signature does not match GITHUB_WEBHOOK_SECRET"
        ) from None
    return body


def _payload(body: bytes, content_type: str) -> dict[str, Any]:
    try:
        if content_type == "application/x-www-form-urlencoded":
            payload = json.loads(parse_qs(body.decode())["payload"][0])
        else:
            payload = json.loads(body)
    except (ValueError, KeyError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise _Rejected(400, "malformed", "the payload is not a JSON object")
    return payload
