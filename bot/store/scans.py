"""Each scan's Risk Payload, from which its report is shown and the next scan is compared."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import select, update

from bot.scan.report import Report, Since
from bot.store import since
from bot.store.database import Database, scrub, storable
from bot.store.outcomes import count_findings
from bot.store.payloads import MASKED, UNMASKED, decode, encode
from bot.store.pulls import Details, Pull
from bot.store.repositories import keep_name, removal_lock, removed_after
from bot.store.tables import repositories, scans
from detectors.model import Tier, Vector

VECTOR_COLUMNS = {
    Vector.OWNERSHIP: scans.c.ownership,
    Vector.SUPPLY_CHAIN: scans.c.supply_chain,
    Vector.OVER_ENGINEERING: scans.c.over_engineering,
    Vector.REVIEW_EFFORT: scans.c.review_effort,
}
#: How far back a finding's id is looked for, since a reviewer may be reading an older run.
_RECENT_SCANS = 10
_AT_ONCE = 20
_READABLE = scans.c.payload_format.in_((UNMASKED, MASKED))
_STORED = (scans.c.payload, scans.c.payload_format)


def scan_id(key: str) -> str:
    """The public name of a scan. Its key may spell out a repository; this reveals nothing."""
    return hashlib.sha256(key.encode()).hexdigest()[:32]


class ScanSubject(NamedTuple):
    """What a scan was of. The repository has its present name, so that links outlive a rename."""

    repository: str
    url: str
    number: int
    at: float
    title: str | None
    author: str | None
    opened_at: float | None


class Scans:
    """A `key` is any name that stays the same when the scan's job runs again."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        pull: Pull,
        key: str,
        payload: Mapping[str, Any],
        requested_at: float,
        details: Details | None = None,
    ) -> None:
        """Store a scan, unless its repository has been removed since it was requested."""
        vectors = payload["vectors"]
        row = {
            **pull.columns(),
            **{column.name: vectors[vector]["score"] for vector, column in VECTOR_COLUMNS.items()},
            **(details.shown() if details else {}),
            "id": scan_id(key),
            "repository": storable(pull.repository),
            "head": storable(payload["scan_metadata"].get("head") or ""),
            "at": requested_at,
            "scoring_version": payload["scoring_version"],
            "legacy_signal": payload["legacy"]["raw_score"],
            "prompts": sum(found["tier"] == Tier.PROMPT for found in payload["findings"]),
            "payload_format": MASKED,
            "payload": encode(payload),
            "counted": True,
        }
        with self._database.write(removal_lock(pull.installation)) as connection:
            if not removed_after(connection, pull, requested_at):
                self._database.put(connection, scans, **row)
                keep_name(self._database, connection, pull, requested_at)
                count_findings(self._database, connection, pull, payload, requested_at)

    def payload(self, public_id: str) -> dict[str, Any] | None:
        query = select(*_STORED).where(scans.c.id == public_id, _READABLE)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return None if row is None else decode(*row)

    def origin(self, public_id: str) -> ScanSubject | None:
        own = scans.c["number", "at", "title", "author", "opened_at"]
        query = (
            select(repositories.c.name, repositories.c.url, *own)
            .join_from(scans, repositories, scans.c.repository_id == repositories.c.repository_id)
            .where(scans.c.id == public_id)
        )
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return None if row is None else ScanSubject(*row)

    def since(self, pull: Pull, key: str, report: Report) -> Since | None:
        """How `report` differs from the pull request's last scan. None if this is the first."""
        if not pull.number:
            return None
        query = select(scans.c.head, *_STORED).where(pull.rows_of(scans), _READABLE)
        with self._database.read() as connection:
            # A step that runs again must not compare the scan with itself, or with a later one.
            own_time = connection.scalar(select(scans.c.at).where(scans.c.id == scan_id(key)))
            if own_time is not None:
                query = query.where(scans.c.at < own_time)
            last = connection.execute(query.order_by(scans.c.at.desc()).limit(1)).first()
        return (
            None
            if last is None
            else since.compare(
                last.head, decode(last.payload, last.payload_format)["findings"], report
            )
        )

    def recent_rules(self, pull: Pull) -> Iterator[dict[str, str]]:
        """The rule behind each finding id, for the pull request's latest scans, newest first."""
        query = select(*_STORED).where(pull.rows_of(scans), _READABLE)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(scans.c.at.desc()).limit(_RECENT_SCANS)).all()
        return ({found["id"]: found["rule"] for found in decode(*row)["findings"]} for row in rows)

    def mask_stored(self, after: str = "") -> str | None:
        """Rewrite a few payloads that may hold secrets. Call again with the result until None."""
        query = select(scans.c.id, scans.c.payload).where(
            scans.c.id > after, scans.c.payload_format == UNMASKED
        )
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(scans.c.id).limit(_AT_ONCE)).all()
        if not rows:
            if after:
                scrub(self._database.engine)
            return None
        masked = {row.id: encode(decode(row.payload, UNMASKED)) for row in rows}
        with self._database.write() as connection:
            for public_id, stored in masked.items():
                row = update(scans).filter_by(id=public_id, payload_format=UNMASKED)
                connection.execute(row.values(payload=stored, payload_format=MASKED))
        return str(rows[-1].id)

    def count_stored(self) -> bool:
        """Count the findings of a few scans that an earlier release stored. False once done."""
        query = select(scans).where(scans.c.counted.is_(None), _READABLE).limit(_AT_ONCE)
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        for row in rows:
            pull = Pull(row.installation, row.repository_id, row.repository, row.number)
            payload = decode(row.payload, row.payload_format)
            with self._database.write(removal_lock(pull.installation)) as connection:
                counted = update(scans).filter_by(id=row.id).values(counted=True)
                if connection.execute(counted).rowcount:
                    count_findings(self._database, connection, pull, payload, row.at)
        return bool(rows)
