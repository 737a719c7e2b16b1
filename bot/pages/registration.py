"""The set-up form: what the operator chooses, and what GitHub would refuse."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from bot.github import manifest

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")
_LONGEST_NAME = 34


@dataclass(frozen=True, slots=True)
class Registration:
    webhook_url: str
    #: Empty for the signed-in user's own account.
    organisation: str = ""
    name: str = ""
    public: bool = False
    #: Show the credentials, and store nothing.
    show_once: bool = False

    @classmethod
    def from_form(cls, form: Mapping[str, object]) -> "Registration":
        def text(field: str) -> str:
            return str(form.get(field, "")).strip()

        return cls(
            webhook_url=text("webhook_url"),
            organisation=text("organisation").removeprefix("@"),
            name=text("name"),
            public="public" in form,
            show_once="show_once" in form,
        )

    @property
    def app_name(self) -> str:
        """Names are unique across GitHub, so the default holds the owner's."""
        default = f"{manifest.load()['name']} {self.organisation}".strip()
        return self.name or default[:_LONGEST_NAME]

    def problems(self, api_url: str) -> dict[str, str]:
        """What is wrong, by field."""
        found = {}
        if self.organisation and not _LOGIN.fullmatch(self.organisation):
            found["organisation"] = "Give the name as it appears in the organisation's address."
        if len(self.name) > _LONGEST_NAME:
            found["name"] = f"GitHub allows at most {_LONGEST_NAME} characters."
        if not (host := _host(self.webhook_url)):
            found["webhook_url"] = "Give a whole address, such as https://example.com/webhook."
        elif manifest.is_cloud(api_url) and _is_private(host):
            found["webhook_url"] = (
                f"GitHub cannot reach {host}. Give this server's public address, or a tunnel's."
            )
        return found


def _host(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return parts.hostname if parts.scheme in ("http", "https") else None


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local"))
