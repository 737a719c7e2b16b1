"""The App as GitHub knows it: its registration from a manifest, its settings and its deliveries."""

import json
import secrets
import time
from datetime import UTC, datetime

from aiohttp import web

from tests.fake_github.answers import Json, failure, not_found, page
from tests.fake_github.server import APP_ID, FakeGitHub, credentials


class AppRecord:
    """Pass `routes()` to `FakeGitHub.running`."""

    def __init__(self, github: FakeGitHub) -> None:
        self._github = github
        #: What the App was registered with, and under which organisation.
        self.manifest: Json = {}
        self.organisation: str | None = None
        self.webhook_secret: str | None = credentials().webhook_secret
        self.installations: list[Json] = []
        #: Oldest first.
        self.deliveries: list[Json] = []
        #: The GUID of each delivery that was asked for again, and how such a one ends.
        self.redelivered: list[str] = []
        self.redelivery_status = 202
        self._codes: set[str] = set()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/settings/apps/new", self._register),
            web.post("/organizations/{organisation}/settings/apps/new", self._register),
            web.get("/github-apps/{slug}/installations/new", self._install),
            web.post("/api/v3/app-manifests/{code}/conversions", self._convert),
            web.get("/api/v3/app", self._app),
            web.get("/api/v3/app/installations", self._installations),
            web.get("/api/v3/app/hook/config", self._hook),
            web.get("/api/v3/app/hook/deliveries", self._deliveries),
            web.post("/api/v3/app/hook/deliveries/{id}/attempts", self._redeliver),
        ]

    def log(
        self, guid: str, status: int, ago: float = 0, event: str = "pull_request.opened"
    ) -> None:
        """Record one attempt at a delivery. Status 0 is a timeout or a refused connection."""
        name, _, action = event.partition(".")
        moment = datetime.fromtimestamp(time.time() - ago, UTC)
        self.deliveries.append(
            {
                "id": 2**55 + len(self.deliveries),
                "guid": guid,
                "status_code": status,
                "delivered_at": moment.strftime("%Y-%m-%dT%H:%M:%SZ"),
                "event": name,
                "action": action or None,
            }
        )

    def _as_json(self) -> Json:
        site = self._github.api_url.removesuffix("/api/v3")
        kind = "Organization" if self.organisation else "User"
        return {
            "id": APP_ID,
            "slug": "hunkwise-test",
            "name": self.manifest.get("name"),
            "html_url": f"{site}/github-apps/hunkwise-test",
            "external_url": self.manifest.get("url"),
            "owner": {"login": self.organisation or "mona", "type": kind},
            "permissions": self.manifest.get("default_permissions", {}),
            "events": self.manifest.get("default_events", []),
        }

    async def _register(self, request: web.Request) -> web.Response:
        """As if the user had confirmed at once."""
        manifest = json.loads(str((await request.post())["manifest"]))
        if not (manifest.get("url") and manifest["hook_attributes"].get("url")):
            raise self._github.refuse("a manifest needs url and hook_attributes.url")
        if "?" in manifest["redirect_url"]:
            raise self._github.refuse("redirect_url takes no query")
        self.manifest, self.organisation = manifest, request.match_info.get("organisation")
        self._codes.add(code := secrets.token_hex(20))
        raise web.HTTPFound(
            f"{manifest['redirect_url']}?code={code}&state={request.query['state']}"
        )

    async def _install(self, _request: web.Request) -> web.Response:
        return web.Response(text="<h1>Install</h1>", content_type="text/html")

    async def _convert(self, request: web.Request) -> web.Response:
        if request.match_info["code"] not in self._codes:
            raise not_found()
        self._codes.remove(request.match_info["code"])
        secret = {"pem": credentials().private_key, "webhook_secret": self.webhook_secret}
        return web.json_response(self._as_json() | secret, status=201)

    async def _app(self, _request: web.Request) -> web.Response:
        return web.json_response(self._as_json())

    async def _installations(self, request: web.Request) -> web.Response:
        return page(request, self.installations)

    async def _hook(self, _request: web.Request) -> web.Response:
        secret = {"secret": "********"} if self.webhook_secret else {}
        return web.json_response({"url": self.manifest["hook_attributes"]["url"]} | secret)

    async def _deliveries(self, request: web.Request) -> web.Response:
        return page(request, self.deliveries[::-1])

    async def _redeliver(self, request: web.Request) -> web.Response:
        for attempt in self.deliveries:
            if str(attempt["id"]) == request.match_info["id"]:
                self.redelivered.append(attempt["guid"])
                self.log(attempt["guid"], self.redelivery_status)
                return web.json_response({}, status=202)
        raise failure(web.HTTPUnprocessableEntity, "No such delivery")
