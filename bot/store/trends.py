"""The stored scans, in sum and over time."""

from dataclasses import dataclass

from sqlalchemy import BigInteger, ColumnElement, cast, func, select

from bot.store.database import Database
from bot.store.scans import VECTOR_COLUMNS
from bot.store.tables import repositories, scans
from detectors.model import Vector

#: A history is averaged over this many equal periods.
PERIODS = 48


@dataclass(frozen=True, slots=True)
class Repository:
    id: int
    name: str
    #: Empty where only the first release has seen it.
    url: str
    scans: int
    #: None without a scan.
    prompts_per_scan: float | None
    last: float | None


@dataclass(frozen=True, slots=True)
class Period:
    """The mean figures of the scans that one stretch of time has under one way of scoring."""

    at: float
    scans: int
    legacy_signal: float
    vectors: dict[Vector, float]
    scoring_version: str


@dataclass(frozen=True, slots=True)
class ScanSummary:
    id: str
    number: int
    title: str | None
    head: str
    at: float
    prompts: int
    legacy_signal: float
    scoring_version: str
    vectors: dict[Vector, float]


class Trends:
    def __init__(self, database: Database) -> None:
        self._database = database

    def repositories(self, repository_id: int | None = None) -> list[Repository]:
        """Every repository that is known, or just one; by name."""
        totals = (
            select(
                scans.c.repository_id,
                func.count().label("scans"),
                func.sum(scans.c.prompts).label("prompts"),
                func.max(scans.c.at).label("last"),
            )
            .where(*_of(repository_id))
            .group_by(scans.c.repository_id)
            .subquery()
        )
        query = (
            select(*repositories.c["repository_id", "name", "url"], *totals.c[1:])
            .outerjoin(totals, totals.c.repository_id == repositories.c.repository_id)
            .order_by(repositories.c.name)
        )
        if repository_id is not None:
            query = query.where(repositories.c.repository_id == repository_id)
        with self._database.read() as connection:
            return [
                Repository(number, name, url, count or 0, prompts / count if count else None, last)
                for number, name, url, count, prompts, last in connection.execute(query)
            ]

    def periods(self, repository_id: int | None = None) -> list[Period]:
        """Of one repository or of all. Oldest first, without the periods that had no scan."""
        ends = select(func.min(scans.c.at), func.max(scans.c.at)).where(*_of(repository_id))
        with self._database.read() as connection:
            first, last = connection.execute(ends).one()
            if first is None:
                return []
            # In whole milliseconds, because SQLite truncates a fraction that PostgreSQL rounds.
            width = round((last - first) * 1000) // PERIODS + 1
            period = (cast((scans.c.at - first) * 1000, BigInteger) // width).label("period")
            figures = (scans.c.at, scans.c.legacy_signal, *VECTOR_COLUMNS.values())
            query = (
                select(period, scans.c.scoring_version, func.count(), *map(func.avg, figures))
                .where(*_of(repository_id))
                .group_by(period, scans.c.scoring_version)
                .order_by(func.avg(scans.c.at))
            )
            return [
                Period(at, count, legacy, dict(zip(VECTOR_COLUMNS, scores, strict=True)), version)
                for _, version, count, at, legacy, *scores in connection.execute(query)
            ]

    def latest_scans(self, repository_id: int, limit: int, skip: int = 0) -> list[ScanSummary]:
        columns = scans.c[
            "id", "number", "title", "head", "at", "prompts", "legacy_signal", "scoring_version"
        ]
        query = (
            select(*columns, *VECTOR_COLUMNS.values())
            .where(*_of(repository_id))
            .order_by(scans.c.at.desc(), scans.c.id)
            .offset(skip)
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


def _of(repository_id: int | None) -> list[ColumnElement[bool]]:
    """A merge group only repeats its pull requests."""
    own = [] if repository_id is None else [scans.c.repository_id == repository_id]
    return [scans.c.number > 0, *own]
