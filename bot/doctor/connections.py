"""Whether PostgreSQL allows as many connections as the running processes may open."""

from sqlalchemy import Connection, text

from bot.doctor.results import Health, Result
from bot.store.database import CLIENT_PREFIX
from detectors.files.text import count

TOO_MANY = "Run fewer processes, lower HUNKWISE_DATABASE_CONNECTIONS, or raise PostgreSQL's limit."
_SESSIONS = text("""
    SELECT application_name, usename = current_user, datname = current_database()
    FROM pg_stat_activity
    WHERE datname IS NOT NULL AND usename IS NOT NULL AND pid <> pg_backend_pid()
""")
#: For the server, the user and the database. -1 is none.
_LIMITS = text("""
    SELECT current_setting('max_connections')::int
             - current_setting('superuser_reserved_connections')::int,
           (SELECT rolconnlimit FROM pg_roles WHERE rolname = current_user),
           (SELECT datconnlimit FROM pg_database WHERE datname = current_database())
""")


def check_connections(connection: Connection, each: int) -> Result:
    """`each` is the most that one process opens. One more is kept for `doctor` or `psql`."""
    processes, others = set(), []
    for name, is_user, is_database in connection.execute(_SESSIONS):
        if is_database and (name or "").startswith(CLIENT_PREFIX):
            processes.add(name)
        else:
            others.append((True, is_user, is_database))
    room = min(
        limit - sum(counts_to[scope] for counts_to in others)
        for scope, limit in enumerate(connection.execute(_LIMITS).one())
        if limit >= 0
    )
    fitting = max(room - 1, 0) // each
    seen = (
        f"{count(room, 'connection')} left to hunkwise, at {each} a process: "
        f"enough for {fitting}, with {len(processes)} running"
    )
    if max(len(processes), 1) <= fitting:
        return Result("connections", Health.OK, seen)
    return Result("connections", Health.FAILED, seen, TOO_MANY)
