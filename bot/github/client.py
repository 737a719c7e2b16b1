"""gidgethub's client, with timeouts, retries and errors that say what to do next."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

import aiohttp
from gidgethub.aiohttp import GitHubAPI

from bot import __version__
from bot.github.errors import RateLimited, Unavailable, error_for, names_a_limit, wait_in
from bot.proxy import proxy_for
from bot.server import metrics

T = TypeVar("T")
R = TypeVar("R")
Reply = tuple[int, Mapping[str, str], bytes]

AGENT = f"hunkwise/{__version__}"
TIMEOUT = aiohttp.ClientTimeout(total=60, sock_connect=10, sock_read=20)
_JSON = "application/json; charset=utf-8"
#: Pauses between tries. Longer trouble is left to the queue, where waiting holds no worker.
PAUSES = (0.2, 0.6, 1.5)


def new_session() -> aiohttp.ClientSession:
    # GitHub allows 100 requests at once. Installations share the session, so it keeps no cookies.
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=64),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=TIMEOUT,
    )


async def persist(call: Callable[[], Awaitable[T]], pauses: tuple[float, ...] = PAUSES) -> T:
    """Try again while GitHub is unavailable. The call must be safe to repeat."""
    for pause in pauses:
        try:
            return await call()
        except Unavailable:
            await asyncio.sleep(pause)
    return await call()


async def for_each(
    items: Iterable[T], call: Callable[[T], Awaitable[R]], width: int = 4
) -> list[R]:
    """The results in order, from a few calls at a time. The first failure ends the rest."""
    slots = asyncio.Semaphore(width)

    async def one(item: T) -> R:
        async with slots:
            return await call(item)

    tasks = [asyncio.create_task(one(item)) for item in items]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


class Client(GitHubAPI):
    """Raises only `GitHubError`. A GET is retried; a write is sent once, since it may have landed.

    Given `app_id` and `private_key`, it signs as the App. With neither, it is anonymous.
    """

    def __init__(
        self,
        session: aiohttp.ClientSession,
        api_url: str,
        *,
        app_id: str | None = None,
        private_key: str | None = None,
    ) -> None:
        super().__init__(session, AGENT, base_url=api_url, app_id=app_id, private_key=private_key)
        self._proxy = proxy_for(api_url)

    async def query(self, query: str, variables: Mapping[str, str]) -> dict[str, Any]:
        """A GraphQL answer's `data`, in which a repository that cannot be seen is None.

        gidgethub's own `graphql` drops the headers that say when a rate limit ends.
        """
        url = self.base_url.removesuffix("/v3") + "/graphql"
        body = json.dumps({"query": query, "variables": variables}).encode()
        _, headers, raw = await self._request("POST", url, {"content-type": _JSON}, body)
        try:
            answer = json.loads(raw)
        except ValueError:
            raise Unavailable("GitHub's GraphQL answer was cut short") from None
        errors = answer.get("errors") or ()
        kinds = {error.get("type") for error in errors}
        if "RATE_LIMITED" in kinds or any(names_a_limit(e.get("message", "")) for e in errors):
            raise RateLimited(wait_in(headers))
        # Any other error leaves nulls behind, which would read as files that do not exist.
        within_repository = any(len(error.get("path") or ()) > 1 for error in errors)
        if kinds - {"NOT_FOUND"} or within_repository or not answer.get("data"):
            raise Unavailable("GitHub could not finish a GraphQL query")
        return dict(answer["data"])

    async def download(self, path: str, write: Callable[[bytes], object], limit: int) -> bool:
        """Stream an answer into `write`. False if it was abandoned at `limit` bytes."""
        timeout = aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=60)
        async with self._open("GET", self.base_url + path, {}, b"", timeout) as response:
            async for chunk in response.content.iter_chunked(2**16):
                limit -= len(chunk)
                if limit < 0:
                    return False
                write(chunk)
        return True

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> Reply:
        async def once() -> Reply:
            async with self._open(method, url, headers, body, TIMEOUT) as response:
                return response.status, response.headers, await response.read()

        return await (persist(once) if method == "GET" else once())

    @asynccontextmanager
    async def _open(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        timeout: aiohttp.ClientTimeout,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        headers = {"user-agent": AGENT, "x-github-api-version": "2022-11-28", **headers}
        with _network_errors():
            async with await self._send(method, url, headers, body, timeout) as response:
                yield response

    async def _send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes,
        timeout: aiohttp.ClientTimeout,
    ) -> aiohttp.ClientResponse:
        """A successful answer, with its body still to be read."""
        response = await self._session.request(
            method, url, headers=headers, data=body or None, timeout=timeout, proxy=self._proxy
        )
        metrics.GITHUB_REQUESTS.labels(response.status).inc()
        if response.status < 300:
            return response
        async with response:
            raise error_for(response.status, response.headers, await response.read())


@contextmanager
def _network_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        metrics.GITHUB_REQUESTS.labels("timeout").inc()
        raise Unavailable("GitHub did not answer in time") from error
    except aiohttp.ClientError as error:
        metrics.GITHUB_REQUESTS.labels("error").inc()
        # aiohttp's errors can show the request's headers, so the cause is named but not chained.
        raise Unavailable(f"the connection to GitHub failed ({type(error).__name__})") from None
