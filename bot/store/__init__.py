"""What the server remembers, on SQLite or PostgreSQL.

Every method blocks, and every write may safely be repeated, as an interrupted job step is.
"""

from bot.store import cleanup, migrations, tables
from bot.store.configs import Configs
from bot.store.coordination import Claims, Rescans, Workers
from bot.store.database import Database
from bot.store.deliveries import Deliveries
from bot.store.feedback import Dismissals, Suggestions
from bot.store.footprints import Footprints
from bot.store.open_pulls import OpenPulls
from bot.store.outcomes import Outcomes
from bot.store.pulls import Details, Pull
from bot.store.repositories import Listings
from bot.store.review_queue import ReviewQueue
from bot.store.scans import Scans
from bot.store.trends import Trends

__all__ = ["Details", "Pull", "Store"]


class Store:
    def __init__(self, url: str, connections: int = 2) -> None:
        self._database = database = Database(url, connections)
        self.engine = database.engine
        self.scans = Scans(database)
        self.configs = Configs(database)
        self.trends = Trends(database)
        self.outcomes = Outcomes(database)
        self.pulls = OpenPulls(database)
        self.review_queue = ReviewQueue(database)
        self.listings = Listings(database)
        self.footprints = Footprints(database)
        self.dismissals = Dismissals(database, self.scans)
        self.suggestions = Suggestions(database)
        self.rescans = Rescans(database)
        self.workers = Workers(database)
        self.claims = Claims(database)
        self.deliveries = Deliveries(database)

    def migrate(self) -> None:
        """Bring the schema up to date. Any number of processes may do so at once."""
        migrations.upgrade(self._database)

    def probe(self) -> None:
        """Raise `SQLAlchemyError` unless the database takes a write."""
        with self._database.write() as connection:
            now = self._database.now(connection)
            self._database.put(connection, tables.marks, name="probe", at=now)

    def installations(self) -> set[int]:
        """Those about which anything is stored."""
        return cleanup.stored(self._database, "installation")

    def repositories(self, installation: int) -> set[int]:
        """The ids of an installation's repositories about which anything is stored."""
        return cleanup.stored(self._database, "repository_id", installation=installation)

    def forget(self, installation: int, repository_id: int | None = None) -> None:
        """Delete all that is stored about one repository, or about the whole installation."""
        cleanup.forget(self._database, installation, repository_id)

    def removals(self) -> set[tuple[int, int, float]]:
        """What `forget` was lately told: the installation, the repository or 0, and the time."""
        with self._database.read() as connection:
            return set(connection.execute(tables.removals.select()).tuples())

    def prune(self, retention_days: float) -> int:
        """Delete what has expired, and count the scans among it. 0 days keeps history for ever."""
        return cleanup.prune(self._database, retention_days)

    def close(self) -> None:
        self.engine.dispose()
