"""What processes on different machines must agree on."""

from sqlalchemy import delete, func, select

from bot.store.database import Database
from bot.store.pulls import Pull
from bot.store.tables import claims, rescans, workers

RESCAN_BURST = 5
RESCAN_REFILL_SECONDS = 120


class Workers:
    """Heartbeats, by which a dead worker is told from a busy one."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, worker: str) -> None:
        with self._database.write() as connection:
            self._database.put(connection, workers, id=worker, at=self._database.now(connection))

    def leave(self, worker: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(workers).where(workers.c.id == worker))

    def living(self, seconds: float) -> set[str]:
        """The workers heard from within the last `seconds`."""
        with self._database.read() as connection:
            recent = workers.c.at >= self._database.now(connection) - seconds
            return set(connection.scalars(select(workers.c.id).where(recent)))


class Claims:
    """Leases: work that only one process should do, or that should be done only once."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, name: str, holder: str, seconds: float) -> bool:
        """Hold `name` for `seconds` from now. False while another holder has it."""
        with self._database.write(f"claim {name}") as connection:
            now = self._database.now(connection)
            held = connection.execute(select(claims).where(claims.c.name == name)).first()
            if held is not None and held.holder != holder and held.until > now:
                return False
            self._database.put(connection, claims, name=name, holder=holder, until=now + seconds)
            return True

    def release(self, name: str, holder: str) -> None:
        with self._database.write(f"claim {name}") as connection:
            connection.execute(delete(claims).filter_by(name=name, holder=holder))


class Rescans:
    """A token bucket for each pull request."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def allow(self, pull: Pull, key: str) -> float:
        """0 to go ahead, or the seconds until a rescan would be allowed. A key is counted once."""
        mine = pull.rows_of(rescans)
        with self._database.write(f"rescan {pull.repository_id} {pull.number}") as connection:
            answered = connection.scalar(select(rescans.c.wait).where(mine, rescans.c.item == key))
            if answered is not None:
                return float(answered)
            now = self._database.now(connection)
            latest = connection.scalar(select(func.max(rescans.c.full_at)).where(mine))
            full_at = max(now, float(latest or 0))
            wait = max(0.0, full_at - now - (RESCAN_BURST - 1) * RESCAN_REFILL_SECONDS)
            if not wait:
                full_at += RESCAN_REFILL_SECONDS
            self._database.put(
                connection, rescans, **pull.columns(), item=key, at=now, full_at=full_at, wait=wait
            )
            return wait
