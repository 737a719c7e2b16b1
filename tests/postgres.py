"""A database of one's own, on the server that HUNKWISE_TEST_DATABASE_URL names."""

import asyncio
import os
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import psycopg
import pytest
from sqlalchemy import make_url

VARIABLE = "HUNKWISE_TEST_DATABASE_URL"


@contextmanager
def new_database() -> Iterator[str]:
    """Its URL starts with `postgres://`, as some platforms' do."""
    server = make_url(os.environ[VARIABLE]).set(drivername="postgres")
    name = f"hunkwise_{uuid.uuid4().hex}"

    def run(statement: str) -> None:
        with psycopg.connect(server.render_as_string(hide_password=False), autocommit=True) as db:
            db.execute(statement)

    run(f"CREATE DATABASE {name}")
    try:
        yield server.set(database=name).render_as_string(hide_password=False)
    finally:
        run(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url() -> Iterator[str]:
    if not os.environ.get(VARIABLE):
        pytest.skip(f"needs PostgreSQL: set {VARIABLE}, or run the tests through .ci/postgres")
    with new_database() as url:
        yield url


class Cable:
    """A way to the database that a test can cut, without disturbing other tests."""

    def __init__(self, url: str) -> None:
        self._target = make_url(url)
        self._ends: list[asyncio.StreamWriter] = []
        self._cut = False
        self._flowing = asyncio.Event()
        self._flowing.set()
        self.url = ""

    @asynccontextmanager
    async def laid(self) -> AsyncIterator["Cable"]:
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        here = self._target.set(host="127.0.0.1", port=server.sockets[0].getsockname()[1])
        self.url = here.render_as_string(hide_password=False)
        try:
            yield self
        finally:
            server.close()
            self.cut()

    def cut(self) -> None:
        self._cut = True
        self._flowing.set()
        while self._ends:
            self._ends.pop().transport.abort()

    def stall(self) -> None:
        """Connections stay open, but nothing gets through."""
        self._flowing.clear()

    def mend(self) -> None:
        self._cut = False
        self._flowing.set()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._cut:
            writer.transport.abort()
            return
        answers, server = await asyncio.open_connection(
            self._target.host, self._target.port or 5432
        )
        self._ends += [writer, server]
        await asyncio.gather(self._carry(reader, server), self._carry(answers, writer))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await reader.read(2**16):
                await self._flowing.wait()
                writer.write(data)
        writer.close()
