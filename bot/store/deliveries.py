"""Webhooks that GitHub failed to deliver, kept until one of their attempts gets through."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import delete, select, update

from bot.store.database import Database
from bot.store.tables import marks, missed

_MARK = "deliveries"
#: The wait before asking again, which doubles each time.
_FIRST_WAIT_SECONDS = 240


class Missed(NamedTuple):
    guid: str
    #: GitHub's number for the attempt, by which a redelivery is asked for.
    attempt: int
    at: float


class Deliveries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read_up_to(self) -> float:
        """The time of the newest entry seen in GitHub's log, or 0."""
        with self._database.read() as connection:
            return float(connection.scalar(select(marks.c.at).where(marks.c.name == _MARK)) or 0)

    def note(self, failed: Iterable[Missed], delivered: set[str], up_to: float) -> None:
        """Take in a stretch of GitHub's log. A delivery with any success is settled."""
        with self._database.write(_MARK) as connection:
            waiting = set(connection.scalars(select(missed.c.guid)))
            for guid in waiting & delivered:
                connection.execute(delete(missed).where(missed.c.guid == guid))
            for guid, attempt, at in failed:
                if guid not in waiting and guid not in delivered:
                    row = {"guid": guid, "item": attempt, "at": at, "asked": 0, "due": 0}
                    self._database.put(connection, missed, **row)
            self._database.put(connection, marks, name=_MARK, at=up_to)

    def due(self, not_before: float, limit: int) -> list[Missed]:
        """What to ask for now, in the order in which it happened."""
        with self._database.read() as connection:
            query = (
                select(missed.c.guid, missed.c.item, missed.c.at)
                .where(missed.c.at >= not_before, missed.c.due <= self._database.now(connection))
                .order_by(missed.c.at, missed.c.item)
                .limit(limit)
            )
            return [Missed(*row) for row in connection.execute(query)]

    def asked(self, guid: str) -> None:
        row = missed.c.guid == guid
        with self._database.write(_MARK) as connection:
            times = connection.scalar(select(missed.c.asked).where(row)) or 0
            due = self._database.now(connection) + _FIRST_WAIT_SECONDS * 2**times
            connection.execute(update(missed).where(row).values(asked=times + 1, due=due))
