"""Checks of the database. They change nothing in it."""

import os
from pathlib import Path

from sqlalchemy import Connection, func, make_url, select
from sqlalchemy.exc import DBAPIError

from bot.doctor.connections import TOO_MANY, check_connections
from bot.doctor.results import Health, Result
from bot.errors import InputError
from bot.server import platform
from bot.server.settings import Settings
from bot.store import migrations
from bot.store.database import Database, database_url
from detectors.files.text import count


def check_database(settings: Settings) -> list[Result]:
    try:
        url = database_url(settings.database_url, settings.data_dir)
        results = _inspect(url, settings.database_connections)
    except InputError as error:
        return [Result("database", Health.FAILED, str(error))]
    risk = platform.sqlite_risk(url)
    return [*results, Result("disk", Health.WARNING, risk)] if risk else results


def _inspect(url: str, connections: int) -> list[Result]:
    database, parts = Database(url), make_url(url)
    if database.is_sqlite:
        path = Path(parts.database or "")
        name = f"SQLite at {path}"
        remedy = "Restore the file from a backup, or move it away to start with no history."
        if not all(os.access(part, os.W_OK) for part in (path.parent, path) if part.exists()):
            remedy = "Give this user write access, or set HUNKWISE_DATA_DIR to another folder."
            return [Result("database", Health.FAILED, f"{name} is read-only", remedy)]
        if not path.exists():
            return [Result("database", Health.OK, f"{name}, which the server will create")]
    else:
        name = f"PostgreSQL database {parts.database} on {parts.host or 'this machine'}"
        remedy = "Check that PostgreSQL runs, and DATABASE_URL's host, port, user and password."
    try:
        with database.read() as connection:
            schema = _schema(connection, name, database.is_sqlite)
            if database.is_sqlite:
                return [schema]
            return [schema, check_connections(connection, connections)]
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        if "too many" in cause:
            remedy = TOO_MANY
        return [Result("database", Health.FAILED, f"{name}: {cause}", remedy)]
    finally:
        database.engine.dispose()


def _schema(connection: Connection, name: str, is_sqlite: bool) -> Result:
    pending = migrations.pending(connection)
    if not pending:
        return Result("database", Health.OK, f"{name}, up to date")
    if not (is_sqlite or _may_create(connection)):
        remedy = "Make DATABASE_URL's user the owner of the database."
        return Result("database", Health.FAILED, f"{name}: the user may not create tables", remedy)
    waiting = count(len(pending), "migration")
    return Result("database", Health.OK, f"{name}; the server will apply {waiting} as it starts")


def _may_create(connection: Connection) -> bool:
    """The history's tables go in the current schema, and the queue makes a schema of its own."""
    tables = func.has_schema_privilege(func.current_schema(), "CREATE")
    schemas = func.has_database_privilege(func.current_database(), "CREATE")
    return all(connection.execute(select(tables, schemas)).one())
