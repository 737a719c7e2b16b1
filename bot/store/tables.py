"""The schema. Every change here needs a migration; times are epoch seconds."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _of_pull(name: str, *columns: Column[Any]) -> Table:
    """A table with at most one row for each pull request and `item`."""
    return Table(
        name,
        metadata,
        Column("repository_id", BigInteger, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("item", Text, primary_key=True),
        _required("installation", BigInteger),
        _required("at", Double),
        *columns,
    )


scans = Table(
    "hunkwise_scans",
    metadata,
    Column("id", Text, primary_key=True),
    _required("installation", BigInteger),
    _required("repository_id", BigInteger),
    _required("repository", Text),
    _required("number", Integer),
    _required("head", Text),
    _required("at", Double),
    # Copied out of the payload, so that the overview never has to open one.
    _required("scoring_version", Text),
    _required("ownership", Double),
    _required("supply_chain", Double),
    _required("over_engineering", Double),
    _required("review_effort", Double),
    _required("legacy_signal", Double),
    _required("prompts", Integer),
    _required("payload_format", Integer),
    _required("payload", LargeBinary),
    Index("hunkwise_scans_by_pull", "repository_id", "number", "at"),
    Index("hunkwise_scans_by_installation", "installation"),
    Index("hunkwise_scans_by_time", "at"),
)

#: `item` is a finding's id.
dismissals = _of_pull(
    "hunkwise_dismissals",
    _required("rule", Text),
    _required("login", Text),
    _required("reason", Text),
)

#: `item` is a finding's id.
suggestions = _of_pull("hunkwise_suggestions")

#: `item` names one request for a rescan. `full_at` is when its bucket will have refilled.
rescans = _of_pull("hunkwise_rescans", _required("full_at", Double), _required("wait", Double))

#: The last configuration files that could be read: the owner's, and the repository's own.
configs = Table(
    "hunkwise_configs",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    _required("installation", BigInteger),
    _required("at", Double),
    Column("shared", LargeBinary),
    Column("own", LargeBinary),
)

#: Keeps a scan that was under way from storing its result. `repository_id` 0 means all.
removals = Table(
    "hunkwise_removals",
    metadata,
    Column("installation", BigInteger, primary_key=True),
    Column("repository_id", BigInteger, primary_key=True),
    _required("at", Double),
)

workers = Table(
    "hunkwise_workers",
    metadata,
    Column("id", Text, primary_key=True),
    _required("at", Double),
)

claims = Table(
    "hunkwise_claims",
    metadata,
    Column("name", Text, primary_key=True),
    _required("holder", Text),
    _required("until", Double),
)

#: Deliveries that GitHub could not make. `item` is GitHub's number for the attempt that failed.
missed = Table(
    "hunkwise_missed",
    metadata,
    Column("guid", Text, primary_key=True),
    _required("item", BigInteger),
    _required("at", Double),
    _required("asked", Integer),
    _required("due", Double),
)

#: How far a log kept elsewhere has been read.
marks = Table(
    "hunkwise_marks",
    metadata,
    Column("name", Text, primary_key=True),
    _required("at", Double),
)

#: All that is stored about a repository.
OF_REPOSITORY = (scans, dismissals, suggestions, rescans, configs)
