"""The set-up form: what the operator chooses, and what is wrong or doubtful in it."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from bot.github import manifest

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")
_LONGEST_NAME = 34
_PRIVATE_DOMAINS = ("localhost", "local", "localdomain", "internal", "lan", "home.arpa")
_RESERVED_DOMAINS = ("example", "invalid", "test", "example.com", "example.net", "example.org")
#: These pass webhooks on, and serve none of this server's pages.
_RELAYS = ("smee.io", "hkdk.events", "webhookrelay.com")


@dataclass(frozen=True, slots=True)
class Registration:
    webhook_url: str
    #: Where reviewers reach the server. Empty until it is given or worked out.
    public_url: str = ""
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
            public_url=text("public_url").rstrip("/"),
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

    @property
    def webhook_server(self) -> str:
        """The address of the server that the webhook names. Empty where it may be a relay's."""
        parts = urlsplit(self.webhook_url)
        if _within(_host(self.webhook_url), _RELAYS) or not parts.path.endswith("/webhook"):
            return ""
        host = parts.netloc.rpartition("@")[2]
        return f"{parts.scheme}://{host}{parts.path.removesuffix('/webhook')}"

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
        host = _host(self.public_url)
        if self.public_url and (not host or set("?#@") & set(self.public_url)):
            found["public_url"] = "Give a plain, whole address, such as https://example.com."
        elif _within(host, _RELAYS):
            found["public_url"] = f"{host} carries only webhooks. Give this server's own address."
        elif self.public_url.endswith("/webhook"):
            found["public_url"] = "Leave out /webhook."
        return found

    def warnings(self, api_url: str) -> list[str]:
        """What will not work, unless a proxy or a network that is unknown here makes it."""
        found = []
        host = _host(self.webhook_url)
        if not (self.webhook_server or _within(host, _RELAYS)):
            found.append(
                "The webhook address does not end in /webhook, the only path at which this server "
                "takes deliveries. Unless a relay forwards them there, nothing will be scanned."
            )
        if _is_loopback(host):
            found.append(f"To GitHub, {host} is its own machine, so no delivery will arrive.")
        elif _within(host, _RESERVED_DOMAINS):
            found.append(f"{host} is a name reserved for examples, so no delivery will arrive.")
        elif manifest.is_cloud(api_url) and urlsplit(self.webhook_url).scheme == "http":
            found.append("Deliveries will cross the internet unencrypted. Use https if you can.")
        if _is_loopback(_host(self.public_url)):
            found.append("Links to reports will open only on the machine that runs this server.")
        return found


def _host(url: str) -> str:
    """Empty for anything but a whole web address."""
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.port != 0 and len(url.split()) == 1
    except ValueError:
        return ""
    return (parts.hostname or "").rstrip(".") if is_whole else ""


def _within(host: str, domains: tuple[str, ...]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or _within(host, _PRIVATE_DOMAINS)


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return _within(host, ("localhost",))
    return address.is_loopback or address.is_unspecified
