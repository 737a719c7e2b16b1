"""Deleting what is no longer wanted: on removal, and once it is older than the retention."""

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, select, union, update

from bot.store import tables
from bot.store.database import Database, scrub
from bot.store.open_pulls import NO_SCAN, State
from bot.store.repositories import removal_lock

_DAY = 86_400
#: Longer than GitHub redelivers for, so that no job is still waiting on such a row.
_BOOKKEEPING_DAYS = 8
#: GitHub has not listed such a pull request for so long that the App must have lost its access.
_UNCONFIRMED_DAYS = 30
#: SQLite has one writer, which must not keep the others waiting.
_BATCH = 500


def stored(database: Database, column: str, **where: int) -> set[int]:
    """The values of a column, in all the tables that `forget` deletes from."""
    each = (select(table.c[column]).filter_by(**where) for table in tables.OF_REPOSITORY)
    with database.read() as connection:
        return set(connection.scalars(union(*each)))


def forget(database: Database, installation: int, repository_id: int | None) -> None:
    with database.write(removal_lock(installation)) as connection:
        for table in tables.OF_REPOSITORY:
            rows = delete(table).where(table.c.installation == installation)
            if repository_id is not None:
                rows = rows.where(table.c.repository_id == repository_id)
            connection.execute(rows)
        database.put(
            connection,
            tables.removals,
            installation=installation,
            repository_id=repository_id or 0,
            at=database.now(connection),
        )
    scrub(database.engine)


def prune(database: Database, retention_days: float) -> int:
    with database.write("prune") as connection:
        now = database.now(connection)
        connection.execute(delete(tables.claims).where(tables.claims.c.until < now))
        for table in (tables.rescans, tables.removals, tables.missed, tables.workers):
            connection.execute(delete(table).where(table.c.at < now - _BOOKKEEPING_DAYS * _DAY))
    deleted, cutoff = 0, 0.0
    if retention_days:
        cutoff = now - retention_days * _DAY
        deleted = _prune_scans(database, cutoff)
        _prune_feedback(database, cutoff)
    with database.write("prune") as connection:
        _prune_pulls(connection, now, cutoff)
        _prune_repositories(connection, now)
    return deleted


def _prune_scans(database: Database, cutoff: float) -> int:
    scans = tables.scans
    batch = delete(scans).where(
        scans.c.id.in_(select(scans.c.id).where(scans.c.at < cutoff).limit(_BATCH))
    )
    total = 0
    while True:
        with database.write("prune") as connection:
            deleted = connection.execute(batch).rowcount
        total += deleted
        if deleted < _BATCH:
            return total


def _prune_feedback(database: Database, cutoff: float) -> None:
    """What a pull request remembers outlives the retention while it has scans."""
    with database.write("prune") as connection:
        for table in (tables.dismissals, tables.suggestions, tables.outcomes):
            active = exists().where(_same_pull(tables.scans, table))
            connection.execute(delete(table).where(table.c.at < cutoff, ~active))


def _prune_pulls(connection: Connection, now: float, cutoff: float) -> None:
    """An open pull request stays when its scan expires, and is then one that is not scanned."""
    pulls, footprints = tables.pulls, tables.footprints
    closed = ~pulls.c.is_open & (pulls.c.at < now - _BOOKKEEPING_DAYS * _DAY)
    connection.execute(delete(pulls).where(closed | (pulls.c.at < now - _UNCONFIRMED_DAYS * _DAY)))
    connection.execute(update(pulls).where(pulls.c.scan_at < cutoff).values(NO_SCAN))
    abandoned = (pulls.c.state == State.RUNNING) & (pulls.c.scan_at < now - _DAY)
    connection.execute(update(pulls).where(abandoned).values(state=State.FAILED))
    scanned = exists().where(_same_pull(pulls, footprints), pulls.c.scan.is_not(None))
    connection.execute(delete(footprints).where(~scanned))


def _prune_repositories(connection: Connection, now: float) -> None:
    names = tables.repositories
    unused = (
        ~exists().where(table.c.repository_id == names.c.repository_id)
        for table in (tables.scans, tables.pulls)
    )
    connection.execute(delete(names).where(names.c.at < now - _BOOKKEEPING_DAYS * _DAY, *unused))


def _same_pull(one: Table, other: Table) -> ColumnElement[bool]:
    return (one.c.repository_id == other.c.repository_id) & (one.c.number == other.c.number)
