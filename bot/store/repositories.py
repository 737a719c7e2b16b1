"""Each repository's present name, when it was last listed, and whether it has been removed."""

from sqlalchemy import Connection, select, update

from bot.store.database import Database, storable
from bot.store.pulls import Pull
from bot.store.tables import removals, repositories


def removal_lock(installation: int) -> str:
    return f"installation {installation}"


def removed_after(connection: Connection, pull: Pull, moment: float) -> bool:
    query = select(removals.c.at).where(
        removals.c.installation == pull.installation,
        removals.c.repository_id.in_((0, pull.repository_id)),
        removals.c.at >= moment,
    )
    return connection.execute(query).first() is not None


def keep_name(database: Database, connection: Connection, pull: Pull, learnt_at: float) -> None:
    row = {
        "repository_id": pull.repository_id,
        "installation": pull.installation,
        "at": learnt_at,
        "name": storable(pull.repository),
        "url": storable(pull.url),
    }
    database.put_newer(connection, repositories, [row])


class Listings:
    """When each repository's open pull requests were last compared with GitHub's list."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def times(self, installation: int) -> dict[int, float]:
        """By repository id. 0 is never."""
        query = select(*repositories.c["repository_id", "listed_at"])
        with self._database.read() as connection:
            rows = connection.execute(query.filter_by(installation=installation))
            return {row.repository_id: row.listed_at or 0 for row in rows}

    def note(self, repository: Pull, requested_at: float) -> None:
        with self._database.write(removal_lock(repository.installation)) as connection:
            if not removed_after(connection, repository, requested_at):
                keep_name(self._database, connection, repository, requested_at)
                row = update(repositories).filter_by(repository_id=repository.repository_id)
                connection.execute(row.values(listed_at=self._database.now(connection)))
