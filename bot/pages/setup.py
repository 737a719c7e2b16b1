"""The one-time page that registers the App, served for as long as there are no credentials."""

import asyncio
import json
import secrets
import signal
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

from aiohttp import web

from bot.github import manifest
from bot.pages.access import matches
from bot.pages.handover import Handover
from bot.pages.registration import Registration
from bot.pages.responses import notice, render
from bot.server import credentials, platform
from bot.server.credentials import Credentials
from bot.server.listening import listening
from bot.server.settings import Settings

_EVERY_ADDRESS = ("0.0.0.0", "::")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


async def run(settings: Settings) -> Credentials | None:
    """Serve the page until the App is registered, then free the port. None on a signal to stop."""
    setup = Setup(settings)
    handover, loop = setup.handover, asyncio.get_running_loop()
    stop = asyncio.Event()
    for number in _STOP_SIGNALS:
        loop.add_signal_handler(number, stop.set)
    endings = [asyncio.create_task(event.wait()) for event in (stop, handover.finished)]
    try:
        async with listening(setup.application(), settings):
            # Printed, not logged: a log line would have the link redacted.
            print(setup.invitation(), flush=True)
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            async with handover.exchanging:  # A key that is on its way is stored first.
                return None if stop.is_set() else handover.credentials
    finally:
        for ending in endings:
            ending.cancel()
        for number in _STOP_SIGNALS:
            loop.remove_signal_handler(number)


async def closed(_request: web.Request) -> web.Response:
    return render("setup_closed.html", 404)


class Setup:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._token = secrets.token_urlsafe(24)
        self.handover = Handover(settings, self._token)
        #: By the `state` that travels through GitHub, which the link's own token never does.
        self._sent: dict[str, Registration] = {}

    def application(self) -> web.Application:
        app = web.Application()
        app.router.add_get("/setup", self._form)
        app.router.add_post("/setup", self._review)
        app.router.add_get("/setup/callback", self._callback, allow_head=False)
        app.router.add_post("/setup/callback", self._resume)
        app.router.add_get("/", _needs_link)
        app.router.add_get("/healthz", _alive)
        app.router.add_get("/readyz", _unconfigured)
        app.router.add_post("/webhook", _unconfigured)
        return app

    def invitation(self) -> str:
        host = self.settings.host
        host = "localhost" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        path = f"/setup?token={self._token}"
        local = f"http://{host}:{self.settings.port}"
        places = filter(None, dict.fromkeys((self.settings.public_url, local)))
        links = "\n  or\n".join(f"    {place}{path}" for place in places)
        return (
            f"hunkwise has no GitHub App yet. Register one at this one-time link:\n\n{links}\n\n"
            "If you already have one, set GITHUB_APP_ID, GITHUB_PRIVATE_KEY (or "
            "GITHUB_PRIVATE_KEY_PATH)\nand GITHUB_WEBHOOK_SECRET instead, and start again."
        )

    async def _refusal(self, request: web.Request) -> web.Response | None:
        if self.handover.credentials:
            return await closed(request)
        if not matches(request.query.get("token", ""), self._token):
            return await _needs_link(request)
        return self.handover.show(self.handover.app) if self.handover.app else None

    async def _form(self, request: web.Request) -> web.Response:
        if (refusal := await self._refusal(request)) is not None:
            return refusal
        defaults = Registration(
            webhook_url=f"{self.settings.public_url or self._origin(request)}/webhook",
            show_once=self._is_wiped,
        )
        return self._render_form(defaults, {})

    @property
    def _is_wiped(self) -> bool:
        return platform.wiping_platform(self.settings.data_dir) is not None

    def _render_form(self, form: Registration, problems: dict[str, str]) -> web.Response:
        return render(
            "setup_form.html",
            status=422 if problems else 200,
            form=form,
            problems=problems,
            public_url=self.settings.public_url,
            site=manifest.site_url(self.settings.github_api_url),
            path=(self.settings.data_dir / credentials.FILE_NAME).absolute(),
            fleeting=platform.why_fleeting(self.settings.data_dir),
        )

    async def _review(self, request: web.Request) -> web.Response:
        if self.handover.app and "copied" in await request.post():
            return await self._resume(request)
        if (refusal := await self._refusal(request)) is not None:
            return refusal
        api_url = self.settings.github_api_url
        form = Registration.from_form(await request.post())
        if problems := form.problems(api_url):
            return self._render_form(form, problems)
        origin = self._origin(request)
        public_url = self.settings.public_url or form.public_url or form.webhook_server or origin
        state = secrets.token_urlsafe(24)
        self._sent[state] = form = replace(form, public_url=public_url)
        callback = f"{origin}/setup/callback"
        app = manifest.build(form.app_name, public_url, form.webhook_url, callback, form.public)
        action = f"{manifest.apps_url(api_url, form.organisation)}/new"
        review = render(
            "setup_review.html",
            form=form,
            app=app,
            warnings=form.warnings(api_url),
            manifest=json.dumps(app),
            action=f"{action}?{urlencode({'state': state})}",
        )
        # Under `no-referrer` the form would reach GitHub with `Origin: null`.
        review.headers["Referrer-Policy"] = "strict-origin"
        return review

    def _origin(self, request: web.Request) -> str:
        """The address at which this browser reached the server, and so can again."""
        public_url = self.settings.public_url
        if public_url and urlsplit(public_url).netloc == request.host:
            return public_url
        secure = request.headers.get("X-Forwarded-Proto", request.scheme).startswith("https")
        host = request.headers.get("X-Forwarded-Host", request.host).partition(",")[0]
        return f"{'https' if secure else 'http'}://{host}"

    async def _callback(self, request: web.Request) -> web.Response:
        """A `state` opens the credentials once: it stays in histories and in proxies' logs."""
        form = self._sent.get(request.query.get("state", ""))
        if form and not self.handover.app:
            return await self._exchange(request, form)
        return await self._ask_for_link(request)

    async def _resume(self, request: web.Request) -> web.Response:
        """The last step again, after a restart or a cut connection, or its confirmation."""
        given = await request.post()
        token = str(given.get("link", "")).rpartition("token=")[2].strip()
        if self.handover.credentials or not matches(token, self._token):
            return await self._ask_for_link(request)
        if app := self.handover.app:
            return self.handover.copied(app) if "copied" in given else self.handover.show(app)
        return await self._exchange(request, Registration("", show_once="show_once" in given))

    async def _exchange(self, request: web.Request, form: Registration) -> web.Response:
        if not (code := request.query.get("code")):
            return notice(400, "GitHub sent no code", "Open the set-up link and try again.")
        page = await self.handover.exchange(code, form)
        return await self._ask_for_link(request) if page is None else page

    async def _ask_for_link(self, request: web.Request) -> web.Response:
        if self.handover.credentials:
            return await closed(request)
        return render(
            "setup_resume.html",
            403,
            is_held=self.handover.app is not None,
            is_wrong=request.method == "POST",
            show_once=self._is_wiped,
        )


async def _needs_link(_request: web.Request) -> web.Response:
    return notice(
        403,
        "This needs the set-up link",
        "hunkwise is running, and has no GitHub App yet. The link that registers one is in the "
        "server's output: look in its terminal, or in its logs. Each start makes a new link.",
    )


async def _alive(_request: web.Request) -> web.Response:
    return web.json_response({"status": "awaiting set-up"})


async def _unconfigured(_request: web.Request) -> web.Response:
    return web.json_response({"status": "awaiting set-up"}, status=503)
