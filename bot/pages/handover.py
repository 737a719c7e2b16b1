"""The last step of set-up. GitHub gives the App's key once, so no step here may drop it."""

import asyncio
import base64
import logging

from aiohttp import web

from bot.github import manifest
from bot.github.errors import GitHubError
from bot.pages.registration import Registration
from bot.pages.responses import render
from bot.server import credentials
from bot.server.credentials import Credentials
from bot.server.settings import Settings

log = logging.getLogger(__name__)


class Handover:
    """Set-up is finished once the credentials are on disk, or the operator has copied them."""

    def __init__(self, settings: Settings, token: str) -> None:
        self.settings = settings
        self._token = token
        self.finished = asyncio.Event()
        #: Held while GitHub is being asked.
        self.exchanging = asyncio.Lock()
        self.app: manifest.Registered | None = None
        self._problem = ""

    @property
    def credentials(self) -> Credentials | None:
        return self.app.credentials if self.app and self.finished.is_set() else None

    async def exchange(self, code: str, form: Registration) -> web.Response | None:
        """None if another request got there first. It goes on when the browser hangs up."""
        return await asyncio.shield(self._exchange(code, form))

    async def _exchange(self, code: str, form: Registration) -> web.Response | None:
        api_url = self.settings.github_api_url
        async with self.exchanging:
            if self.app:
                return None
            try:
                self.app = await manifest.convert(api_url, code, form.public_url)
            except GitHubError as error:
                log.warning("set-up failed", extra={"reason": str(error)})
                apps = manifest.apps_url(api_url, form.organisation)
                return render("setup_failed.html", status=502, error=error, apps=apps)
            return self._keep(self.app, form.show_once)

    def _keep(self, app: manifest.Registered, show_once: bool) -> web.Response:
        about = {"app_id": app.credentials.app_id, "install_at": app.install_url}
        if not app.credentials.webhook_secret:
            self._problem = "GitHub made no webhook secret. Choose one in the App's settings."
        elif not show_once:
            folder = self.settings.data_dir
            try:
                path = credentials.save(folder, app.credentials).absolute()
            except OSError as error:
                self._problem = f"They could not be stored in {folder}: {error.strerror}."
            else:
                log.info("App registered", extra=about | {"stored_in": path})
                return self._finish(app, str(path))
        log.warning(
            "The App is registered, but its key is stored nowhere. Copy it from the set-up link "
            "before this process stops. Otherwise, generate a new key and webhook secret in the "
            "App's settings on GitHub, and set them and GITHUB_APP_ID here.",
            extra=about,
        )
        return self.show(app)

    def show(self, app: manifest.Registered) -> web.Response:
        secret = app.credentials
        variables = {
            "HUNKWISE_PUBLIC_URL": self.settings.public_url or secret.public_url,
            "GITHUB_APP_ID": secret.app_id,
            "GITHUB_WEBHOOK_SECRET": secret.webhook_secret,
            "GITHUB_PRIVATE_KEY": base64.b64encode(secret.private_key.encode()).decode(),
        }
        return render(
            "setup_copy.html",
            app=app,
            problem=self._problem,
            variables=variables,
            token=self._token,
        )

    def copied(self, app: manifest.Registered) -> web.Response:
        return self._finish(app, "") if app.credentials.webhook_secret else self.show(app)

    def _finish(self, app: manifest.Registered, path: str) -> web.Response:
        self.finished.set()
        has_token = bool(self.settings.operator_token)
        return render("setup_done.html", app=app, path=path, has_token=has_token)
