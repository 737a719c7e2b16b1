"""Checks of the App as GitHub has it registered. They change nothing."""

from collections.abc import Mapping
from typing import Any

from bot.doctor.results import Health, Result
from bot.github import manifest
from bot.github.auth import App
from bot.github.client import for_each, new_session
from bot.github.errors import GitHubError, Refused
from bot.server.credentials import Credentials
from detectors.files.text import count

Json = Mapping[str, Any]

_LEVELS = {"read": 1, "write": 2, "admin": 3}
_NAMED = 5
_MOST_MINTED = 50
_DELIVERY_REMEDIES = {
    401: "Set GITHUB_WEBHOOK_SECRET to the App's webhook secret.",
    404: "The App's webhook address must end in /webhook.",
    503: "The server could not store it: see the database check, and the server's log.",
}


async def check_app(api_url: str, credentials: Credentials) -> list[Result]:
    async with new_session() as session:
        github = App(session, api_url, credentials)
        try:
            app = await github.getitem("/app")
        except (GitHubError, ValueError) as error:
            return [_unauthenticated(error, api_url, credentials), *unchecked()]
        if not isinstance(app, dict):
            return [_unauthenticated(ValueError("no App"), api_url, credentials), *unchecked()]
        page = _settings_page(api_url, app)
        name = app.get("name") or app.get("slug")
        results = [
            Result("key", Health.OK, f"GitHub accepts it for App {github.id} ({name})"),
            _permissions(app, page),
            _events(app, page),
        ]
        for subject, check in (("installations", _installations), ("webhook", _webhook)):
            try:
                results += await check(github, app)
            except GitHubError as error:
                results.append(Result(subject, Health.WARNING, f"not checked: {error}"))
        return results


def unchecked() -> list[Result]:
    subjects = ("permissions", "events", "installations", "token", "webhook")
    return [Result(name, Health.SKIPPED, "needs a key that GitHub accepts") for name in subjects]


def _unauthenticated(error: Exception, api_url: str, credentials: Credentials) -> Result:
    if isinstance(error, Refused) and error.status in (401, 404):
        remedy = (
            f"Check that GITHUB_APP_ID ({credentials.app_id}) is an App on "
            f"{manifest.site_url(api_url)} and that this machine's clock is right. Then generate "
            "a private key on that App's page, and set GITHUB_PRIVATE_KEY to it."
        )
    else:
        remedy = (
            f"Check that GITHUB_API_URL ({api_url}) can be reached from here. Enterprise Server's "
            "ends in /api/v3, and SSL_CERT_FILE names a private certificate authority."
        )
    return Result("key", Health.FAILED, f"not accepted: {error}", remedy)


def _settings_page(api_url: str, app: Json) -> str:
    owner = app.get("owner") or {}
    organisation = owner.get("login") if owner.get("type") == "Organization" else None
    return f"{manifest.apps_url(api_url, organisation)}/{app.get('slug', '')}"


def _lacking(granted: Mapping[str, str]) -> list[str]:
    return [
        f"{name}: {level}"
        for name, level in manifest.load()["default_permissions"].items()
        if _LEVELS.get(granted.get(name, ""), 0) < _LEVELS[level]
    ]


def _permissions(app: Json, page: str) -> Result:
    if lacking := _lacking(app.get("permissions") or {}):
        remedy = f"Grant them at {page}/permissions. Each installation's owner must then approve."
        return Result("permissions", Health.FAILED, f"lacks {', '.join(lacking)}", remedy)
    return Result("permissions", Health.OK, "all that app.yml asks for")


def _events(app: Json, page: str) -> Result:
    subscribed = set(app.get("events") or ())
    if (app.get("permissions") or {}).get("checks") == "write":
        subscribed |= {"check_run", "check_suite"}  # These come with the permission.
    if missing := [name for name in manifest.load()["default_events"] if name not in subscribed]:
        remedy = f"Subscribe to them at {page}/permissions."
        return Result("events", Health.FAILED, f"not subscribed to {', '.join(missing)}", remedy)
    return Result("events", Health.OK, "all that app.yml asks for")


async def _installations(github: App, app: Json) -> list[Result]:
    found = [item async for item in github.getiter("/app/installations?per_page=100")]
    if not found:
        remedy = f"Install it at {_settings_page(github.base_url, app)}/installations."
        return [Result("installations", Health.WARNING, "the App is not installed", remedy)]
    results = []
    if suspended := [item for item in found if item.get("suspended_at")]:
        remedy = "Unsuspend it in the owner's settings, under GitHub Apps."
        seen = f"suspended on {_owners(suspended)}"
        results.append(Result("installations", Health.WARNING, seen, remedy))
    requested = set(_lacking({})) - set(_lacking(app.get("permissions") or {}))
    if behind := [i for i in found if requested.intersection(_lacking(i.get("permissions", {})))]:
        remedy = "An owner must accept the request in their settings, under GitHub Apps."
        seen = f"new permissions await approval on {_owners(behind)}"
        results.append(Result("installations", Health.FAILED, seen, remedy))
    results = results or [Result("installations", Health.OK, _owners(found))]
    active = [item for item in found if not item.get("suspended_at")][:_MOST_MINTED]
    return [*results, *await _tokens(github, active)]


async def _tokens(github: App, installations: list[Json]) -> list[Result]:
    """An owner's IP allow list lets the App's own requests through, and refuses these."""
    refused: dict[str, list[Json]] = {}

    async def mint(item: Json) -> None:
        try:
            await github.installation(item["id"]).mint()
        except GitHubError as error:
            refused.setdefault(str(error), []).append(item)

    await for_each(installations, mint)
    remedy = "If the owner has an IP allow list, add this server's address. Jobs wait meanwhile."
    if installations and not refused:
        return [Result("token", Health.OK, f"minted for {_owners(installations)}")]
    return [
        Result("token", Health.FAILED, f"{_owners(items)}: {reason}", remedy)
        for reason, items in refused.items()
    ]


def _owners(installations: list[Json]) -> str:
    names = [str((item.get("account") or {}).get("login", item["id"])) for item in installations]
    more = f" and {count(len(names) - _NAMED, 'other')}" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


async def _webhook(github: App, app: Json) -> list[Result]:
    page = _settings_page(github.base_url, app)
    hook = await github.getitem("/app/hook/config")
    if not hook.get("url"):
        return [Result("webhook", Health.FAILED, "it has no address", f"Give it one at {page}.")]
    if not hook.get("secret"):
        remedy = f"Set one at {page}, the same as GITHUB_WEBHOOK_SECRET."
        return [Result("webhook", Health.FAILED, "it has no secret", remedy)]
    latest = await github.getitem("/app/hook/deliveries?per_page=1")
    status = (latest[0].get("status_code") or 0) if latest else None
    if status is None or 200 <= status < 300:
        outcome = "the last delivery was accepted" if latest else "nothing delivered lately"
        return [Result("webhook", Health.OK, f"{hook['url']}; {outcome}")]
    seen = f"the last delivery to {hook['url']} got {status or 'no answer'}"
    remedy = f"Check that the server runs, and that GitHub can reach it. See {page}/advanced."
    return [Result("webhook", Health.WARNING, seen, _DELIVERY_REMEDIES.get(status, remedy))]
