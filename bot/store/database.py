"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import sqlite3
import time
import uuid
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from bot.errors import InputError

_POSTGRESQL_SCHEMES = {"postgres", "postgresql", "postgresql+psycopg", "postgresql+psycopg2"}
#: Short enough that a webhook can be refused within the 10 s that GitHub waits.
_CONNECT_SECONDS = 3
_SQLITE_WAIT_SECONDS = 30
#: Each process names its connections, so that `doctor` can count the processes.
CLIENT_PREFIX = "hunkwise "
_CLIENT_NAME = CLIENT_PREFIX + uuid.uuid4().hex[:8]


def database_url(configured: str | None, data_dir: Path) -> str:
    """The SQLAlchemy URL for `DATABASE_URL`, or for SQLite in the data folder where it is unset."""
    url = _parse(configured) if configured else URL.create("sqlite")
    if url.drivername in _POSTGRESQL_SCHEMES:
        return url.set(drivername="postgresql+psycopg").render_as_string(hide_password=False)
    if url.drivername != "sqlite":
        raise InputError(f"DATABASE_URL must name PostgreSQL or SQLite, not {url.drivername}")
    if configured and url.database in (None, "", ":memory:"):
        raise InputError("DATABASE_URL must name a SQLite file: one in memory would lose its jobs")
    path = Path(url.database or data_dir / "hunkwise.db").absolute()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        setting = "DATABASE_URL" if configured else "HUNKWISE_DATA_DIR"
        raise InputError(f"{setting}: cannot create {path.parent}: {error.strerror}") from error
    return url.set(database=str(path)).render_as_string()


def _parse(configured: str) -> URL:
    try:
        return make_url(configured)
    except (ArgumentError, ValueError):
        # The cause would quote the URL, password included.
        raise InputError(
            "DATABASE_URL is not a URL such as postgresql://USER:PASSWORD@HOST:5432/NAME"
        ) from None


class Database:
    """Connects at first use, so it can be made while the database is down."""

    def __init__(self, url: str, connections: int = 1) -> None:
        self.is_sqlite = make_url(url).get_backend_name() == "sqlite"
        self.engine = (
            _sqlite_engine(url)
            if self.is_sqlite
            else postgresql_engine(url, connections, silent_seconds=15)
        )

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def write(self, lock: str | None = None) -> Iterator[Connection]:
        """One transaction. Those that name the same `lock` run one after another."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                # A transaction that reads first cannot wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock is not None:
                key = zlib.crc32(f"hunkwise {lock}".encode())
                connection.execute(select(func.pg_advisory_xact_lock(key)))
            yield connection

    def now(self, connection: Connection) -> float:
        """Epoch seconds by the database's clock, on which every machine agrees."""
        if self.is_sqlite:
            return time.time()
        return float(connection.scalar(select(func.extract("epoch", func.clock_timestamp()))) or 0)

    def put(self, connection: Connection, table: Table, **row: object) -> None:
        """Insert a row, or overwrite the one with the same primary key."""
        insert = (sqlite.insert if self.is_sqlite else postgresql.insert)(table).values(row)
        keys = table.primary_key.columns.keys()
        rest = {name: insert.excluded[name] for name in row if name not in keys}
        connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=rest))

    def put_newer(
        self, connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]
    ) -> None:
        """As `put`, for rows with the same columns. A stored row with a later `at` is kept."""
        if not rows:
            return
        insert = (sqlite.insert if self.is_sqlite else postgresql.insert)(table)
        keys = table.primary_key.columns.keys()
        rest = {name: insert.excluded[name] for name in rows[0] if name not in keys}
        is_newer = table.c.at <= insert.excluded.at
        upsert = insert.on_conflict_do_update(index_elements=keys, set_=rest, where=is_newer)
        connection.execute(upsert, list(rows))


def storable(text: str, limit: int = 1000) -> str:
    """Outside text without what PostgreSQL refuses: NUL characters and lone surrogates."""
    return text[:limit].replace("\0", "\ufffd").encode(errors="replace").decode()


def scrub(engine: Engine) -> None:
    """Empty SQLite's write-ahead log, which still holds the rows that were just deleted."""
    if engine.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def postgresql_engine(url: str, connections: int, silent_seconds: int) -> Engine:
    """It never opens more than `connections`, and drops one that is silent for `silent_seconds`."""
    defaults = {
        "application_name": _CLIENT_NAME,
        "connect_timeout": _CONNECT_SECONDS,
        "tcp_user_timeout": silent_seconds * 1000,
    }
    chosen = make_url(url).query
    return create_engine(
        url,
        connect_args={name: value for name, value in defaults.items() if name not in chosen},
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=connections,
        max_overflow=0,
        pool_timeout=15,
    )


def _sqlite_engine(url: str) -> Engine:
    engine = create_engine(
        url, connect_args={"timeout": _SQLITE_WAIT_SECONDS}, hide_parameters=True
    )
    event.listen(engine, "connect", prepare_sqlite)
    return engine


def prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `Database.write` begins transactions itself.
    connection.execute("PRAGMA secure_delete = ON")
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # The switch ignores the busy timeout, and processes that start together all try it.
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
