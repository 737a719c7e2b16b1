"""What the server remembers, on SQLite or PostgreSQL.

Every method blocks, and every write may safely be repeated, as an interrupted job step is.
"""

from sqlalchemy import select

from bot.store import cleanup, migrations
from bot.store.coordination import Claims, Rescans, Workers
from bot.store.database import Database
from bot.store.deliveries import Deliveries
from bot.store.feedback import Dismissals, Suggestions
from bot.store.pulls import Pull
from bot.store.scans import Scans
from bot.store.trends import Trends

__all__ = ["Pull", "Store"]


class Store:
    def __init__(self, url: str) -> None:
        self._database = database = Database(url)
        self.engine = database.engine
        self.scans = Scans(database)
        self.trends = Trends(database)
        self.dismissals = Dismissals(database, self.scans)
        self.suggestions = Suggestions(database)
        self.rescans = Rescans(database)
        self.workers = Workers(database)
        self.claims = Claims(database)
        self.deliveries = Deliveries(database)

    def migrate(self) -> None:
        """Bring the schema up to date. Any number of processes may do so at once."""
        migrations.upgrade(self._database)

    def ping(self) -> None:
        """Raise `SQLAlchemyError` unless the database answers."""
        with self._database.read() as connection:
            connection.execute(select(1))

    def forget(self, installation: int, repository_id: int | None = None) -> None:
        """Delete all that is stored about one repository, or about the whole installation."""
        cleanup.forget(self._database, installation, repository_id)

    def prune(self, retention_days: float) -> int:
        """Delete what has expired, and count the scans among it. 0 days keeps history for ever."""
        return cleanup.prune(self._database, retention_days)

    def close(self) -> None:
        self.engine.dispose()
