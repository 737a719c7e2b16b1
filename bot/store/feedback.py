"""What a pull request remembers across pushes: dismissals, and the suggestions already made."""

from collections.abc import Collection, Iterable

from sqlalchemy import select

from bot.store.database import Database, storable
from bot.store.pulls import Pull
from bot.store.scans import Scans
from bot.store.tables import dismissals, suggestions

_SHORTEST_PREFIX = 6


class Dismissals:
    def __init__(self, database: Database, scans: Scans) -> None:
        self._database = database
        self._scans = scans

    def dismiss(self, pull: Pull, typed_id: str, login: str, reason: str) -> str | None:
        """Dismiss the finding with this id, or this unique prefix of one, and return its id.

        None if no recent scan of the pull request has such a finding.
        """
        if already := _resolve(typed_id, self.of(pull)):
            return already
        for rules in self._scans.recent_rules(pull):
            if finding := _resolve(typed_id, rules):
                with self._database.write() as connection:
                    self._database.put(
                        connection,
                        dismissals,
                        **pull.columns(),
                        item=finding,
                        at=self._database.now(connection),
                        rule=storable(rules[finding]),
                        login=storable(login),
                        reason=storable(reason),
                    )
                return finding
        return None

    def of(self, pull: Pull) -> dict[str, str]:
        """The reason for each dismissed finding, by id."""
        query = select(dismissals.c.item, dismissals.c.reason).where(pull.rows_of(dismissals))
        with self._database.read() as connection:
            return {row.item: row.reason for row in connection.execute(query)}


def _resolve(typed: str, ids: Collection[str]) -> str | None:
    if typed in ids:
        return typed
    matches = [known for known in ids if known.lower().startswith(typed.lower())]
    return matches[0] if len(matches) == 1 and len(typed) >= _SHORTEST_PREFIX else None


class Suggestions:
    """The findings whose fix has been offered."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def made(self, pull: Pull) -> set[str]:
        query = select(suggestions.c.item).where(pull.rows_of(suggestions))
        with self._database.read() as connection:
            return set(connection.scalars(query))

    def add(self, pull: Pull, finding_ids: Iterable[str]) -> None:
        with self._database.write() as connection:
            now = self._database.now(connection)
            for finding in sorted(finding_ids):
                self._database.put(connection, suggestions, **pull.columns(), item=finding, at=now)
