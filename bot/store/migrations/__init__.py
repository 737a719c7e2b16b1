"""Alembic migrations, which every server process applies as it starts."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.errors import InputError
from bot.store.database import Database

#: DBOS, or another application, may keep its own versions in the same database.
VERSION_TABLE = "hunkwise_version"
#: Alembic holds the running migration in module state.
_ALEMBIC = threading.Lock()


def upgrade(database: Database) -> None:
    """Apply what is pending in one transaction, so that a crash leaves the old schema whole."""
    with _ALEMBIC, database.write("migrations") as connection:
        if pending(connection):
            command.upgrade(alembic_config(connection), "head")


def pending(connection: Connection) -> list[str]:
    """The revisions that the database has yet to get."""
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    current = context.get_current_revision()
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    newest_first = [script.revision for script in scripts.walk_revisions()]
    if current is None:
        return newest_first
    if current not in newest_first:
        raise InputError(
            f"the database has schema {current}, from a newer hunkwise: upgrade this one, "
            "or restore a backup from before that upgrade"
        )
    return newest_first[: newest_first.index(current)]


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
