"""The figures behind the operator's overview."""

from dataclasses import dataclass

from sqlalchemy import BigInteger, cast, func, select

from bot.store.database import Database
from bot.store.scans import VECTOR_COLUMNS
from bot.store.tables import dismissals, scans
from detectors.model import Vector
from scoring.vectors import SCORING_VERSION

#: A repository's history is averaged over this many equal periods.
PERIODS = 48
#: A merge group repeats its pull requests, and scores of another version are on another scale.
_COMPARABLE = (scans.c.number > 0, scans.c.scoring_version == SCORING_VERSION)


@dataclass(frozen=True, slots=True)
class Repository:
    id: int
    name: str
    scans: int
    pulls: int
    first: float
    last: float


@dataclass(frozen=True, slots=True)
class Period:
    """The mean figures of the scans in one stretch of time."""

    at: float
    scans: int
    legacy_signal: float
    vectors: dict[Vector, float]


@dataclass(frozen=True, slots=True)
class ScanSummary:
    id: str
    number: int
    head: str
    at: float
    prompts: int
    legacy_signal: float
    vectors: dict[Vector, float]


@dataclass(frozen=True, slots=True)
class DismissedRule:
    rule: str
    dismissals: int
    repositories: int
    latest_reason: str


class Trends:
    def __init__(self, database: Database) -> None:
        self._database = database

    def repositories(self, repository_id: int | None = None) -> list[Repository]:
        """Every repository with a stored scan, or just one; the most recently scanned first."""
        totals = select(
            scans.c.repository_id,
            func.count().label("scans"),
            func.count(scans.c.number.distinct()).label("pulls"),
            func.min(scans.c.at).label("first"),
            func.max(scans.c.at).label("last"),
        ).where(*_COMPARABLE)
        if repository_id is not None:
            totals = totals.where(scans.c.repository_id == repository_id)
        each = totals.group_by(scans.c.repository_id).subquery()
        newest_name = (
            select(scans.c.repository)
            .where(scans.c.repository_id == each.c.repository_id, scans.c.at == each.c.last)
            .limit(1)
            .scalar_subquery()
        )
        query = select(each, newest_name.label("name")).order_by(each.c.last.desc())
        with self._database.read() as connection:
            return [
                Repository(row.repository_id, row.name, row.scans, row.pulls, row.first, row.last)
                for row in connection.execute(query)
            ]

    def periods(self, repository: Repository) -> list[Period]:
        """Oldest first, without the periods that had no scan."""
        # In whole milliseconds, because SQLite truncates a fraction that PostgreSQL rounds.
        width = round((repository.last - repository.first) * 1000) // PERIODS + 1
        elapsed = cast((scans.c.at - repository.first) * 1000, BigInteger)
        period = (elapsed // width).label("period")
        figures = (scans.c.at, scans.c.legacy_signal, *VECTOR_COLUMNS.values())
        query = (
            select(period, func.count(), *map(func.avg, figures))
            .where(scans.c.repository_id == repository.id, *_COMPARABLE)
            .where(scans.c.at.between(repository.first, repository.last))
            .group_by(period)
            .order_by(period)
        )
        with self._database.read() as connection:
            return [
                Period(at, count, legacy, dict(zip(VECTOR_COLUMNS, scores, strict=True)))
                for _, count, at, legacy, *scores in connection.execute(query)
            ]

    def latest_scans(self, repository_id: int, limit: int) -> list[ScanSummary]:
        columns = scans.c["id", "number", "head", "at", "prompts", "legacy_signal"]
        query = (
            select(*columns, *VECTOR_COLUMNS.values())
            .where(scans.c.repository_id == repository_id, *_COMPARABLE)
            .order_by(scans.c.at.desc())
            .limit(limit)
        )
        with self._database.read() as connection:
            rows = connection.execute(query).mappings().all()
        return [
            ScanSummary(
                **{column.name: row[column] for column in columns},
                vectors={vector: row[column] for vector, column in VECTOR_COLUMNS.items()},
            )
            for row in rows
        ]

    def most_dismissed(self, limit: int, repository_id: int | None = None) -> list[DismissedRule]:
        rows = select(dismissals)
        if repository_id is not None:
            rows = rows.where(dismissals.c.repository_id == repository_id)
        counted, other = rows.subquery(), rows.subquery()
        latest_reason = (
            select(other.c.reason)
            .where(other.c.rule == counted.c.rule)
            .order_by(other.c.at.desc())
            .limit(1)
            .scalar_subquery()
        )
        repositories = func.count(counted.c.repository_id.distinct())
        query = (
            select(counted.c.rule, func.count(), repositories, latest_reason)
            .group_by(counted.c.rule)
            .order_by(func.count().desc(), counted.c.rule)
            .limit(limit)
        )
        with self._database.read() as connection:
            return [DismissedRule(*row) for row in connection.execute(query)]
