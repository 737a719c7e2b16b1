"""Keeping each open pull request's row true: what GitHub says of it, and how its scan stands.

News comes late and out of order. GitHub's own time decides between two descriptions, and a result
counts only while its scan is the one that began last on the present head.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, or_, select, update

from bot.store.database import Database, storable
from bot.store.pulls import Details, Pull
from bot.store.repositories import keep_name, removal_lock, removed_after
from bot.store.scans import VECTOR_COLUMNS, scan_id
from bot.store.tables import footprints, pulls, scans
from detectors.model import GapKind, Severity, Tier, Vector
from detectors.rules.effort.size import size
from scoring.verdict import Conclusion


class State(StrEnum):
    UNSCANNED = "unscanned"
    #: Its head was scanned before it was listed, as by an earlier release. Only `prompts` is set.
    EARLIER = "earlier"
    RUNNING = "running"
    FAILED = "failed"
    SKIPPED = "skipped"
    #: It has results, but lost a file or a rule.
    INCOMPLETE = "incomplete"
    DONE = "done"


class Level(IntEnum):
    """A vector's result, by how much attention it asks for. The numbers are stored."""

    NOTHING_FOUND = 0
    LOW = 1
    UNVERIFIED = 2
    MEDIUM = 3
    HIGH = 4
    CRITICAL = 5


LEVEL_COLUMNS = {vector: pulls.c[column.name] for vector, column in VECTOR_COLUMNS.items()}
_NO_RESULT = dict.fromkeys(
    ["level", "prompts", "minutes", "fails", "reason", *(c.name for c in LEVEL_COLUMNS.values())]
)
NO_SCAN: dict[str, Any] = {"state": State.UNSCANNED, "scan": None, "scan_at": None, **_NO_RESULT}


class Sighting(NamedTuple):
    pull: Pull
    details: Details
    #: When GitHub was asked. It decides between answers that GitHub dates to the same second.
    asked_at: float


@dataclass(frozen=True, slots=True)
class Standing:
    """What a pull request's labels follow."""

    head: str
    state: State
    effort: Level | None
    prompts: int


class OpenPulls:
    """`requested_at` is when the job was accepted: a removal since then stops the write."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, sightings: Iterable[Sighting], requested_at: float) -> None:
        """What GitHub said of some pull requests of one repository."""
        if not (sightings := list(sightings)):
            return
        repository = sightings[0].pull
        with self._database.write(removal_lock(repository.installation)) as connection:
            if not removed_after(connection, repository, requested_at):
                keep_name(self._database, connection, repository, requested_at)
                for sighting in sightings:
                    self._note(connection, sighting)

    def expect(self, pull: Pull, head: str, updated_at: float, requested_at: float) -> None:
        """A delivery has announced this head, and GitHub cannot be asked about it yet."""
        with self._database.write(removal_lock(pull.installation)) as connection:
            if removed_after(connection, pull, requested_at):
                return
            known = connection.execute(select(pulls).where(pull.rows_of(pulls))).first()
            if known is None or (not known.is_open and known.updated_at < updated_at):
                keep_name(self._database, connection, pull, requested_at)
                details = Details(head, updated_at=updated_at)
                self._note(connection, Sighting(pull, details, requested_at))
            elif known.updated_at < updated_at and known.head != head:
                news = {"head": head, "updated_at": updated_at, **NO_SCAN}
                connection.execute(delete(footprints).where(pull.rows_of(footprints)))
                connection.execute(update(pulls).where(pull.rows_of(pulls)).values(news))

    def begin(self, pull: Pull, key: str, head: str, requested_at: float) -> None:
        scan = {"state": State.RUNNING, "scan": scan_id(key), "scan_at": requested_at}
        self._update(pull, scan | _NO_RESULT, pulls.c.head == head)

    def finish(self, pull: Pull, key: str, payload: Mapping[str, Any]) -> None:
        self._update(pull, _result(payload), pulls.c.scan == scan_id(key))

    def skip(self, pull: Pull, key: str) -> None:
        self._update(pull, {"state": State.SKIPPED}, pulls.c.scan == scan_id(key))

    def fail(self, pull: Pull, key: str, head: str, requested_at: float, reason: str) -> None:
        """The scan need not have begun. One that stored its result has not failed here."""
        scan = {"state": State.FAILED, "scan": scan_id(key), "scan_at": requested_at}
        is_own = pulls.c.scan == scan_id(key)
        is_latest = or_(
            pulls.c.scan.is_(None),
            is_own & (pulls.c.state == State.RUNNING),
            ~is_own & (pulls.c.scan_at <= requested_at),
        )
        values = scan | _NO_RESULT | {"reason": storable(reason)}
        self._update(pull, values, pulls.c.head == head, is_latest)

    def standing(self, pull: Pull) -> Standing | None:
        query = select(pulls).where(pull.rows_of(pulls), pulls.c.is_open)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None:
            return None
        effort = None if row.review_effort is None else Level(row.review_effort)
        return Standing(row.head, State(row.state), effort, row.prompts or 0)

    def numbers(self, installation: int) -> dict[int, set[int]]:
        """The open pull requests, by repository id."""
        query = select(*pulls.c["repository_id", "number"]).where(pulls.c.is_open)
        found: dict[int, set[int]] = {}
        with self._database.read() as connection:
            for row in connection.execute(query.filter_by(installation=installation)):
                found.setdefault(row.repository_id, set()).add(row.number)
        return found

    def _note(self, connection: Connection, sighting: Sighting) -> None:
        pull, details, asked_at = sighting
        known = connection.execute(select(pulls).where(pull.rows_of(pulls))).first()
        # Where GitHub gave no time, as for one that it no longer has, the time of asking decides.
        updated_at = details.updated_at or (known.updated_at if known else 0)
        if known is not None and (updated_at, asked_at) < (known.updated_at, known.at):
            return
        if not details.is_open:
            details = Details("", is_open=False)
        row = {
            **pull.columns(),
            **details.shown(),
            "at": asked_at,
            "updated_at": updated_at,
            "is_open": details.is_open,
            "draft": details.draft,
            "head": details.head,
            "branch": storable(details.branch),
            "target": storable(details.target),
        }
        if known is None or (known.head, known.target) != (row["head"], row["target"]):
            connection.execute(delete(footprints).where(pull.rows_of(footprints)))
            earlier = _earlier_scan(connection, pull, details.head) if known is None else {}
            self._database.put(connection, pulls, **row, **NO_SCAN | earlier)
        else:
            connection.execute(update(pulls).where(pull.rows_of(pulls)).values(row))

    def _update(self, pull: Pull, values: Mapping[str, Any], *conditions: Any) -> None:
        row = update(pulls).where(pull.rows_of(pulls), *conditions)
        with self._database.write(removal_lock(pull.installation)) as connection:
            connection.execute(row.values(dict(values)))


def _earlier_scan(connection: Connection, pull: Pull, head: str) -> dict[str, Any]:
    """Its questions still stand. Its levels may be on another scale, and are not taken."""
    query = select(scans.c.at, scans.c.prompts).where(pull.rows_of(scans), scans.c.head == head)
    scan = connection.execute(query.order_by(scans.c.at.desc()).limit(1)).first()
    return {"state": State.EARLIER, "scan_at": scan.at, "prompts": scan.prompts} if scan else {}


def _result(payload: Mapping[str, Any]) -> dict[str, Any]:
    levels = {vector: _level(payload["vectors"][vector]) for vector in Vector}
    is_whole = all(gap["kind"] != GapKind.LOST for gap in payload["skipped"])
    return {
        **{LEVEL_COLUMNS[vector].name: int(level) for vector, level in levels.items()},
        "state": State.DONE if is_whole else State.INCOMPLETE,
        "level": int(max(levels.values())),
        "prompts": sum(found["tier"] == Tier.PROMPT for found in payload["findings"]),
        "minutes": payload["review_time"]["estimate_minutes"],
        "fails": payload["conclusion"] == Conclusion.FAILURE,
        "reason": storable(_reason(payload)),
    }


def _reason(payload: Mapping[str, Any]) -> str:
    """The size has a column of its own, so a raised level or a question is told before it."""
    sizes = {fact["message"] for fact in payload["facts"] if fact["kind"] == size.id}
    raised = [each for each in payload["vectors"].values() if _level(each) > Level.LOW]
    raised.sort(key=_level, reverse=True)
    prompts = [found for found in payload["findings"] if found["tier"] == Tier.PROMPT]
    prompts.sort(key=lambda found: Severity(found["severity"]).rank, reverse=True)
    top: str = payload["top_reason"]
    said = [top, *(each["reason"] for each in raised), *(found["message"] for found in prompts)]
    return next((text for text in said if text and text not in sizes), top)


def _level(vector: Mapping[str, Any]) -> Level:
    state = vector["state"]
    return Level[vector["severity"] if state == "found" else state.upper()]
