"""The server's settings, from the environment or a `.env` file."""

import base64
import binascii
import os
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.errors import InputError
from bot.server.credentials import Credentials, stored
from bot.server.environment import PREFIX, near_misses, variables


def _web_address(value: str) -> str:
    parts = urlsplit(value.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("it must be an address that starts with https:// or http://")
    return value.strip().rstrip("/")


def _logins(value: Any) -> Any:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


WebAddress = Annotated[str, AfterValidator(_web_address)]
Port = Annotated[int, Field(ge=1, le=65535)]
Logins = Annotated[frozenset[str], BeforeValidator(_logins)]
LogFormat = Annotated[Literal["json", "text"], BeforeValidator(str.lower)]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseModel):
    """A field's variable is its alias, or else `HUNKWISE_` and its name. Blank means unset."""

    model_config = ConfigDict(frozen=True, validate_by_name=True)

    app_id: str | None = Field(default=None, validation_alias="GITHUB_APP_ID")
    private_key: str | None = Field(default=None, validation_alias="GITHUB_PRIVATE_KEY", repr=False)
    private_key_path: Path | None = Field(default=None, validation_alias="GITHUB_PRIVATE_KEY_PATH")
    webhook_secret: str | None = Field(
        default=None, validation_alias="GITHUB_WEBHOOK_SECRET", repr=False
    )
    github_api_url: WebAddress = Field(
        default="https://api.github.com", validation_alias="GITHUB_API_URL"
    )
    host: str = Field(default="0.0.0.0", validation_alias="HOST")
    port: Port = Field(default=3000, validation_alias="PORT")
    database_url: str | None = Field(default=None, validation_alias="DATABASE_URL", repr=False)
    #: The most that one process opens to PostgreSQL.
    database_connections: int = Field(default=5, ge=3, le=256)

    data_dir: Path = Path(".hunkwise")
    public_url: WebAddress | None = None
    #: Empty lets every owner in.
    allowed_owners: Logins = frozenset()
    #: Jobs that one worker runs at once, and the parser processes that they share.
    jobs: int = Field(default=8, ge=1, le=256)
    parsers: int = Field(default=min(os.cpu_count() or 1, 4), ge=1, le=256)
    #: How many open pull requests a new installation gets scanned.
    backfill: int = Field(default=25, ge=0, le=1000)
    #: How long a worker may be silent before another takes its jobs.
    takeover_seconds: float = Field(default=30, ge=2)

    offline: bool = False
    python_index: WebAddress | None = Field(default=None, repr=False)
    npm_registry: WebAddress | None = Field(default=None, repr=False)
    deps_dev_url: WebAddress | None = None

    operator_token: str | None = Field(default=None, min_length=16, repr=False)
    link_secret: str | None = Field(default=None, repr=False)
    retention_days: int = Field(default=90, ge=0)
    log_format: LogFormat | None = None
    log_level: LogLevel = "INFO"
    metrics_port: Port | None = None

    @classmethod
    def load(cls) -> "Settings":
        given = variables()
        # `HUNKWISE_PORT` serves as well as `PORT`, and so on.
        sources = {
            field: variable if variable in given else PREFIX + field.upper()
            for field, variable in VARIABLES.items()
        }
        try:
            return cls.model_validate({f: given[v] for f, v in sources.items() if v in given})
        except ValidationError as error:
            first = error.errors()[0]
            problem = first["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
            raise InputError(f"{sources[str(first['loc'][0])]} is not valid: {problem}.") from None

    def credentials(self) -> Credentials | None:
        """The App's credentials: those set, or else those that the set-up page stored."""
        given = {
            "GITHUB_APP_ID": self.app_id,
            "GITHUB_PRIVATE_KEY (or GITHUB_PRIVATE_KEY_PATH)": (
                self.private_key or self.private_key_path
            ),
            "GITHUB_WEBHOOK_SECRET": self.webhook_secret,
        }
        if not any(given.values()):
            return stored(self.data_dir)
        if missing := [name for name, value in given.items() if not value]:
            raise InputError(
                f"Missing setting: {', '.join(missing)}. Copy it from the App's page on GitHub "
                "into the environment or .env."
            )
        assert self.app_id and self.webhook_secret
        app_id = self.app_id.strip()
        if not (app_id.isascii() and app_id.isdigit()):
            raise InputError("GITHUB_APP_ID must be the number shown as App ID on the App's page.")
        return Credentials(app_id, self._key(), self.webhook_secret)

    def _key(self) -> str:
        if self.private_key_path is None or self.private_key:
            return _as_pem(self.private_key or "", "GITHUB_PRIVATE_KEY")
        try:
            text = self.private_key_path.expanduser().read_text("utf-8-sig", "replace")
        except OSError as error:
            # The value is not shown: it may be the key itself, put in the wrong variable.
            raise InputError(
                f"GITHUB_PRIVATE_KEY_PATH names a file that cannot be read: {error.strerror}."
            ) from None
        return _as_pem(text, "GITHUB_PRIVATE_KEY_PATH")


#: By field.
VARIABLES = {
    name: str(field.validation_alias or PREFIX + name.upper())
    for name, field in Settings.model_fields.items()
}


def misspelt() -> list[str]:
    """A sentence about each variable that seems meant as a setting, and is none."""
    unread = variables().keys() - {PREFIX + field.upper() for field in VARIABLES}
    return list(near_misses(unread, VARIABLES.values()))


def _as_pem(text: str, variable: str) -> str:
    """Accept PEM, PEM on one line with a literal `\\n` for each break, or PEM in base64."""
    text = text.strip().strip("\"'")
    try:
        pem = text if "-----BEGIN" in text else base64.b64decode(text).decode()
        pem = pem.replace("\\r", "").replace("\\n", "\n").strip() + "\n"
        key = load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, binascii.Error, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise InputError(
            f"{variable} does not hold an RSA private key. Use the whole .pem file that the App's "
            "page generates: as it is, on one line with \\n for each break, or in base64."
        )
    return pem
