"""Each repository's last readable configuration, which counts while its files cannot be read."""

from collections.abc import Sequence

from sqlalchemy import select

from bot.store.database import Database
from bot.store.pulls import Pull
from bot.store.repositories import removal_lock, removed_after
from bot.store.tables import configs


class Configs:
    """Contents are the owner's file and then the repository's own, with None for a missing one."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def last(self, repository_id: int) -> tuple[bytes | None, bytes | None] | None:
        query = select(configs).where(configs.c.repository_id == repository_id)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return None if row is None else (row.shared, row.own)

    def keep(self, pull: Pull, contents: Sequence[bytes | None], requested_at: float) -> None:
        """Store them, unless the repository has been removed since the scan was requested."""
        shared, own = contents
        with self._database.write(removal_lock(pull.installation)) as connection:
            if not removed_after(connection, pull, requested_at):
                self._database.put(
                    connection,
                    configs,
                    repository_id=pull.repository_id,
                    installation=pull.installation,
                    at=self._database.now(connection),
                    shared=shared,
                    own=own,
                )
