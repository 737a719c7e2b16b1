"""The one-time page that registers the App, served for as long as there are no credentials."""

import asyncio
import base64
import json
import logging
import secrets
import signal
from urllib.parse import urlencode, urlsplit

from aiohttp import web

from bot.github import manifest
from bot.github.errors import GitHubError
from bot.pages.access import matches
from bot.pages.registration import Registration
from bot.pages.responses import notice, render
from bot.server import credentials, platform
from bot.server.credentials import Credentials
from bot.server.listening import listening
from bot.server.settings import Settings

log = logging.getLogger(__name__)

_EVERY_ADDRESS = ("0.0.0.0", "::")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


async def run(settings: Settings) -> Credentials | None:
    """Serve the page until the App is registered, then free the port. None on a signal to stop."""
    setup = Setup(settings)
    loop = asyncio.get_running_loop()
    for number in _STOP_SIGNALS:
        loop.add_signal_handler(number, setup.finished.set)
    try:
        async with listening(setup.application(), settings):
            # Printed, not logged: a log line would have the link redacted.
            print(setup.invitation(), flush=True)
            await setup.finished.wait()
    finally:
        for number in _STOP_SIGNALS:
            loop.remove_signal_handler(number)
    return setup.credentials


async def closed(_request: web.Request) -> web.Response:
    return notice(404, "Set-up is closed", "This server already has its App.")


class Setup:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.finished = asyncio.Event()
        self.credentials: Credentials | None = None
        self._token = secrets.token_urlsafe(24)
        #: By the `state` that travels through GitHub, which the link's own token never does.
        self._sent: dict[str, Registration] = {}
        self._converting = asyncio.Lock()

    def application(self) -> web.Application:
        app = web.Application()
        app.router.add_get("/setup", self._form)
        app.router.add_post("/setup", self._review)
        app.router.add_get("/setup/callback", self._callback, allow_head=False)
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
        if self.credentials:
            return await closed(request)
        if not matches(request.query.get("token", ""), self._token):
            return await _needs_link(request)
        return None

    async def _form(self, request: web.Request) -> web.Response:
        if (refusal := await self._refusal(request)) is not None:
            return refusal
        defaults = Registration(
            webhook_url=f"{self.settings.public_url or self._origin(request)}/webhook",
            show_once=platform.wiping_platform(self.settings.data_dir) is not None,
        )
        return self._render_form(defaults, {})

    def _render_form(self, form: Registration, problems: dict[str, str]) -> web.Response:
        return render(
            "setup_form.html",
            status=422 if problems else 200,
            form=form,
            problems=problems,
            site=manifest.site_url(self.settings.github_api_url),
            path=(self.settings.data_dir / credentials.FILE_NAME).absolute(),
            fleeting=platform.why_fleeting(self.settings.data_dir),
        )

    async def _review(self, request: web.Request) -> web.Response:
        if (refusal := await self._refusal(request)) is not None:
            return refusal
        api_url = self.settings.github_api_url
        form = Registration.from_form(await request.post())
        if problems := form.problems(api_url):
            return self._render_form(form, problems)
        state = secrets.token_urlsafe(24)
        self._sent[state] = form
        callback = f"{self._origin(request)}/setup/callback"
        app = manifest.build(form.app_name, form.webhook_url, callback, form.public)
        action = f"{manifest.apps_url(api_url, form.organisation)}/new"
        review = render(
            "setup_review.html",
            form=form,
            app=app,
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
        async with self._converting:
            if self.credentials:
                return await closed(request)
            form = self._sent.get(request.query.get("state", ""))
            if form is None:
                return await _needs_link(request)
            if not (code := request.query.get("code")):
                return notice(400, "GitHub sent no code", "Open the set-up link and try again.")
            try:
                app = await manifest.convert(self.settings.github_api_url, code)
            except GitHubError as error:
                log.warning("set-up failed", extra={"reason": str(error)})
                apps = manifest.apps_url(self.settings.github_api_url, form.organisation)
                return render("setup_failed.html", status=502, error=error, apps=apps)
            return self._finish(form, app)

    def _finish(self, form: Registration, app: manifest.Registered) -> web.Response:
        """GitHub gives the key only once, so whatever cannot be stored is shown."""
        path = problem = None
        usable = bool(app.credentials.webhook_secret)
        if not usable:
            problem = "GitHub made no webhook secret. Choose one in the App's settings."
        elif not form.show_once:
            try:
                path = credentials.save(self.settings.data_dir, app.credentials).absolute()
            except OSError as error:
                problem = f"They could not be stored in {self.settings.data_dir}: {error.strerror}."
        if usable:
            self.credentials = app.credentials
            self.finished.set()
        log.info("App registered", extra={"app_id": app.credentials.app_id, "stored_in": path})
        return render(
            "setup_done.html",
            name=app.name,
            install_url=f"{app.url}/installations/new",
            path=path,
            problem=problem,
            running=usable,
            variables=None if path else _variables(app.credentials),
            needs_public_url=not self.settings.public_url,
        )


def _variables(secret: Credentials) -> dict[str, str]:
    return {
        "GITHUB_APP_ID": secret.app_id,
        "GITHUB_WEBHOOK_SECRET": secret.webhook_secret,
        "GITHUB_PRIVATE_KEY": base64.b64encode(secret.private_key.encode()).decode(),
    }


async def _needs_link(_request: web.Request) -> web.Response:
    return notice(
        403,
        "This needs the set-up link",
        "The server printed it when it started, and makes a new one at each start.",
    )


async def _alive(_request: web.Request) -> web.Response:
    return web.json_response({"status": "awaiting set-up"})


async def _unconfigured(_request: web.Request) -> web.Response:
    return web.json_response({"status": "awaiting set-up"}, status=503)
