"""Concurrent requests to the configured services, and to nothing else."""

import asyncio
import json
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from http import HTTPStatus

import aiohttp
from yarl import URL

from bot.proxy import proxy_for
from bot.registries.services import MISSHAPEN, Service
from detectors.model import Absent, Answer, Found, Unknown
from detectors.needs import Ecosystem, Package, PackageRecord

CONNECTIONS = 8
#: The documents of npm's busiest packages run to tens of megabytes.
ANSWER_BYTES = 48_000_000
_REDIRECTS = 3
_REDIRECTING = frozenset({301, 302, 303, 307, 308})
#: No part begins with a dot, so no name can climb out of a service's path.
_NAME = re.compile(r"@?\w[\w.~+-]*(?:[/:][\w~][\w.~+-]*)*", re.ASCII)
_NAME_LENGTH = 256


def ask(
    packages: Sequence[Package], services: Mapping[Ecosystem, Service], seconds: float
) -> dict[Package, Answer[PackageRecord]]:
    """Runs on a thread of its own, so it works whether or not the caller has an event loop."""
    with ThreadPoolExecutor(1, "registries") as thread:
        answers = thread.submit(asyncio.run, _ask_all(packages, services, seconds)).result()
    return dict(zip(packages, answers, strict=True))


async def _ask_all(
    packages: Sequence[Package], services: Mapping[Ecosystem, Service], seconds: float
) -> list[Answer[PackageRecord]]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=CONNECTIONS),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": "hunkwise"},
    ) as session:
        asked = (_ask_one(session, services[p.ecosystem], p, seconds) for p in packages)
        return await asyncio.gather(*asked)


async def _ask_one(
    session: aiohttp.ClientSession, service: Service, package: Package, seconds: float
) -> Answer[PackageRecord]:
    """An error's own text can hold the address and its password, so none is passed on."""
    if len(package.name) > _NAME_LENGTH or not _NAME.fullmatch(package.name):
        return Unknown("it is not a valid package name")
    try:
        async with asyncio.timeout(seconds):
            body = await _download(session, service, package)
    except TimeoutError:
        return Unknown(f"{service.label} did not answer in time")
    except ValueError:
        return Unknown(f"{service.label} has, or redirects to, an invalid address")
    except (aiohttp.ClientError, OSError):
        return Unknown(f"{service.label} could not be reached")
    if isinstance(body, Unknown):
        return body
    try:
        history = service.read(json.loads(body.value)) if isinstance(body, Found) else None
    except MISSHAPEN:
        return Unknown(f"{service.label} did not answer with a package's JSON document")
    now = datetime.now(UTC)
    if history is None:
        return Found(PackageRecord(service.label, exists=False, looked_up=now))
    record = PackageRecord(
        service.label,
        versions=history.versions,
        first_published=history.first_published,
        looked_up=now,
        authoritative=history.complete,
        describes_versions=history.describes_versions,
        licences=history.licences,
        advisories=history.advisories,
    )
    return Found(record)


async def _download(
    session: aiohttp.ClientSession, service: Service, package: Package
) -> Answer[bytes]:
    base = URL(service.address)
    url = base.with_path(f"{base.raw_path.rstrip('/')}/{service.path_of(package)}", encoded=True)
    headers, proxy = {"Accept": service.accept}, proxy_for(str(base.with_user(None)))
    for _ in range(_REDIRECTS + 1):
        async with session.get(
            url, headers=headers, proxy=proxy, allow_redirects=False
        ) as response:
            if response.status not in _REDIRECTING:
                return await _body(response, service)
            target = url.join(URL(response.headers.get("Location", ""), encoded=True))
        if (target.scheme, target.host, target.port) != (base.scheme, base.host, base.port):
            return Unknown(f"{service.label} redirected to another host, which is not followed")
        url = target.with_user(base.user).with_password(base.password)
    return Unknown(f"{service.label} redirected too many times")


async def _body(response: aiohttp.ClientResponse, service: Service) -> Answer[bytes]:
    if response.status == HTTPStatus.NOT_FOUND:
        return Absent()
    if response.status != HTTPStatus.OK:
        return Unknown(f"{service.label} answered with status {response.status}")
    body = bytearray()
    async for chunk in response.content.iter_chunked(2**16):
        body += chunk
        if len(body) > ANSWER_BYTES:
            return Unknown(f"{service.label} sent more than {ANSWER_BYTES // 10**6} MB")
    return Found(bytes(body))
