"""Acting as the App, and as each of its installations."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

import aiohttp

from bot.github.client import Client
from bot.github.errors import InstallationGone, RateLimited, Refused, Unavailable
from bot.server.credentials import Credentials

#: A token lasts an hour. Counting from its arrival keeps this machine's clock out of it.
_RENEW_AFTER = 55 * 60
#: GitHub can refuse a token, with 401 or 403, for its first few seconds.
_SETTLES_IN = 5.0
_SETTLING_PAUSES = (0.3, 1.0)
_DEFAULT_WAIT = 60.0


class App(Client):
    """Signs as the App itself, and keeps one client for each installation."""

    def __init__(
        self, session: aiohttp.ClientSession, api_url: str, credentials: Credentials
    ) -> None:
        super().__init__(
            session, api_url, app_id=credentials.app_id, private_key=credentials.private_key
        )
        self.id = int(credentials.app_id)
        self._installations: dict[int, Installation] = {}

    def installation(self, number: int) -> "Installation":
        if number not in self._installations:
            self._installations[number] = Installation(self._session, self, number)
        return self._installations[number]

    def forget(self, number: int) -> None:
        self._installations.pop(number, None)


class Installation(Client):
    """Holds one installation's token, and sends nothing while its rate limit lasts."""

    def __init__(self, session: aiohttp.ClientSession, app: App, number: int) -> None:
        super().__init__(session, app.base_url)
        self.app = app
        self.number = number
        self._token: str | None = None
        self._minted = 0.0
        self._minting = asyncio.Lock()
        self._paused_until = 0.0

    @property
    def is_settling(self) -> bool:
        """Whether the token is so new that a refusal of it means nothing yet."""
        return time.monotonic() - self._minted < _SETTLES_IN

    def drop_token(self) -> None:
        """A token keeps the rights that it was minted with, and they may have changed since."""
        self._token = None

    async def query(self, query: str, variables: Mapping[str, str]) -> dict[str, Any]:
        try:
            return await super().query(query, variables)
        except RateLimited as limit:
            self._pause(limit)
            raise

    async def _send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        timeout: aiohttp.ClientTimeout,
    ) -> aiohttp.ClientResponse:
        pauses = list(_SETTLING_PAUSES)
        refused: str | None = None
        while True:
            token = None
            if (left := self._paused_until - time.monotonic()) > 0:
                raise RateLimited(left)
            try:
                token = await self._token_other_than(refused)
                signed = {**headers, "authorization": f"token {token}"}
                return await super()._send(method, url, signed, body, timeout)
            except RateLimited as limit:
                self._pause(limit)
                raise
            except Refused as error:
                if error.status not in (401, 403) or token is None:
                    raise
                if pauses and self.is_settling:
                    await asyncio.sleep(pauses.pop(0))
                elif error.status == 401 and refused is None:
                    refused = token
                else:
                    raise

    def _pause(self, limit: RateLimited) -> None:
        until = time.monotonic() + (limit.seconds or _DEFAULT_WAIT)
        self._paused_until = max(self._paused_until, until)

    async def _token_other_than(self, refused: str | None) -> str:
        async with self._minting:
            stale = time.monotonic() - self._minted > _RENEW_AFTER
            if self._token is None or self._token == refused or stale:
                self._token = None
                self._token = await self.mint()
                self._minted = time.monotonic()
            return self._token

    async def mint(self) -> str:
        """One try: the request that needs the token is itself retried."""
        url = f"/app/installations/{self.number}/access_tokens"
        try:
            return str((await self.app.post(url, data=b""))["token"])
        except Refused as error:
            if error.status == 404 or (error.status == 403 and "suspended" in str(error).lower()):
                raise InstallationGone(str(error)) from error
            if error.status == 403:  # Such as from an IP allow list, which its owner can mend.
                raise Unavailable(f"no token for the installation: {error}") from error
            raise
