"""What became of each finding: a team's own measure of how precise each rule is."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, and_, func, select

from bot.store.database import Database, storable
from bot.store.pulls import Pull
from bot.store.tables import dismissals, outcomes
from detectors.model import Tier

#: Of one scan, so that no pull request can keep the database busy.
_MOST_COUNTED = 2_000


class Outcome(StrEnum):
    """A dismissal has a table of its own, and counts before any of these."""

    LEFT = "left"
    FIXED = "fixed"
    SUPPRESSED = "suppressed"


@dataclass(frozen=True, slots=True)
class RuleRecord:
    """A finding counts once for its pull request, however often it was scanned."""

    rule: str
    is_prompt: bool
    raised: int
    fixed: int
    dismissed: int
    suppressed: int
    latest_reason: str

    @property
    def left(self) -> int:
        return self.raised - self.fixed - self.dismissed - self.suppressed


def count_findings(
    database: Database, connection: Connection, pull: Pull, payload: Mapping[str, Any], at: float
) -> None:
    """Scans may be counted in any order, and twice. A merge group only repeats a pull request."""
    if not pull.number:
        return
    fixed = payload["since"]["fixed"] if payload["since"] else ()
    news = [(found | {"tier": Tier.PROMPT}, Outcome.FIXED) for found in fixed]
    news += [(found, Outcome.LEFT) for found in payload["findings"]]
    news += [
        (found, Outcome.SUPPRESSED if found["how"] == "suppressed" else Outcome.LEFT)
        for found in payload["hidden"]
    ]
    news.sort(key=lambda each: each[0]["tier"] != Tier.PROMPT)
    rows = {
        found["id"]: {
            **pull.columns(),
            "item": found["id"],
            "at": at,
            "rule": storable(found["rule"]),
            "is_prompt": found["tier"] == Tier.PROMPT,
            "outcome": outcome,
        }
        for found, outcome in news[:_MOST_COUNTED]
    }
    database.put_newer(connection, outcomes, list(rows.values()))


class Outcomes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_rule(self, repository_id: int | None = None) -> list[RuleRecord]:
        """The rule that fired most comes first. Its prompts and its signals are counted apart."""
        kept = dismissals.c.item.is_(None)
        same_finding = and_(*(dismissals.c[key.name] == key for key in outcomes.primary_key))
        counts = (
            select(
                outcomes.c.rule,
                outcomes.c.is_prompt,
                func.count().label("raised"),
                func.count().filter(kept, outcomes.c.outcome == Outcome.FIXED).label("fixed"),
                func.count(dismissals.c.item).label("dismissed"),
                func.count().filter(kept, outcomes.c.outcome == Outcome.SUPPRESSED),
            )
            .outerjoin_from(outcomes, dismissals, same_finding)
            .group_by(outcomes.c.rule, outcomes.c.is_prompt)
            .order_by(func.count().desc(), outcomes.c.rule)
        )
        newest_first = dismissals.c.at.desc()
        place = func.row_number().over(partition_by=dismissals.c.rule, order_by=newest_first)
        reasons = select(dismissals.c.rule, dismissals.c.reason, place.label("place"))
        if repository_id is not None:
            counts = counts.where(outcomes.c.repository_id == repository_id)
            reasons = reasons.where(dismissals.c.repository_id == repository_id)
        ranked = reasons.subquery()
        with self._database.read() as connection:
            newest = connection.execute(select(ranked).where(ranked.c.place == 1))
            latest = {row.rule: row.reason for row in newest}
            return [
                RuleRecord(*(*row, latest.get(row.rule, "") if row.dismissed else ""))
                for row in connection.execute(counts)
            ]
