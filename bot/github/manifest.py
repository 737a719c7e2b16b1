"""Registering the App from `app.yml`, through GitHub's manifest flow."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from bot.github.client import Client, new_session, persist
from bot.github.errors import Unavailable
from bot.server.credentials import Credentials

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, slots=True)
class Registered:
    name: str
    install_url: str
    credentials: Credentials


def load() -> dict[str, Any]:
    """`app.yml`, which a wheel holds inside the package and a checkout holds beside it."""
    packaged = _PACKAGE / "app.yml"
    path = packaged if packaged.exists() else _PACKAGE.parent / "app.yml"
    return dict(yaml.safe_load(path.read_bytes()))


def build(
    name: str, public_url: str, webhook_url: str, redirect_url: str, public: bool
) -> dict[str, Any]:
    return load() | {
        "name": name,
        "url": public_url,
        "public": public,
        "hook_attributes": {"url": webhook_url, "active": True},
        "redirect_url": redirect_url,
    }


def is_cloud(api_url: str) -> bool:
    """False for Enterprise Server."""
    host = urlsplit(api_url).hostname or ""
    return host == "api.github.com" or host.endswith(".ghe.com")


def site_url(api_url: str) -> str:
    """Where people see the GitHub whose API is at `api_url`."""
    if is_cloud(api_url):
        return api_url.replace("://api.", "://", 1)
    return api_url.removesuffix("/api/v3")


def apps_url(api_url: str, organisation: str | None) -> str:
    """The settings page that lists an organisation's Apps, or the signed-in user's."""
    owner = f"/organizations/{organisation}" if organisation else ""
    return f"{site_url(api_url)}{owner}/settings/apps"


async def convert(api_url: str, code: str, public_url: str) -> Registered:
    """Exchange the code that GitHub sent the browser back with. It works once, within an hour.

    Where a restart has lost `public_url`, the App's homepage still holds it.
    """
    async with new_session() as session:
        github = Client(session, api_url)
        path = "/app-manifests/{code}/conversions"
        app = await persist(lambda: github.post(path, {"code": code}, data=b""))
    try:
        secret = app.get("webhook_secret") or ""
        public_url = public_url or (app.get("external_url") or "").rstrip("/")
        credentials = Credentials(str(app["id"]), app["pem"], secret, public_url)
        url = app.get("html_url") or f"{site_url(api_url)}/apps/{app['slug']}"
        return Registered(app.get("name") or "hunkwise", f"{url}/installations/new", credentials)
    except (KeyError, TypeError):
        raise Unavailable("GitHub's answer holds no credentials") from None
