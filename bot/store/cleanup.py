"""Deleting what is no longer wanted: on removal, and once it is older than the retention."""

from sqlalchemy import delete, exists, select, union

from bot.store import tables
from bot.store.database import Database, scrub
from bot.store.scans import removal_lock

_DAY = 86_400
#: Longer than GitHub redelivers for, so that no job is still waiting on such a row.
_BOOKKEEPING_DAYS = 8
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
    if not retention_days:
        return 0
    cutoff = now - retention_days * _DAY
    deleted = _prune_scans(database, cutoff)
    _prune_feedback(database, cutoff)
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
    """A dismissal or a suggestion outlives the retention while its pull request has scans."""
    scans = tables.scans
    with database.write("prune") as connection:
        for table in (tables.dismissals, tables.suggestions):
            active = exists().where(
                scans.c.repository_id == table.c.repository_id, scans.c.number == table.c.number
            )
            connection.execute(delete(table).where(table.c.at < cutoff, ~active))
