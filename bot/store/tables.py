"""The schema. Every change here needs a migration; times are epoch seconds."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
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
    # The pull request as it stood. A merge group has none, nor has a scan by the first release.
    Column("title", Text),
    Column("author", Text),
    Column("opened_at", Double),
    # Null until its findings are counted in `outcomes`.
    Column("counted", Boolean),
    Index("hunkwise_scans_by_counted", "counted"),
    Index("hunkwise_scans_by_pull", "repository_id", "number", "at"),
    Index("hunkwise_scans_by_installation", "installation"),
    Index("hunkwise_scans_by_time", "at"),
)

#: `at` is when the name was learnt, and `listed_at` when GitHub last listed its pull requests.
repositories = Table(
    "hunkwise_repositories",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    _required("installation", BigInteger),
    _required("at", Double),
    _required("name", Text),
    # Empty where only the first release has seen the repository.
    _required("url", Text),
    Column("listed_at", Double),
)

#: Each open pull request. A closed one stays a few days, emptied, so that late news cannot open it.
pulls = Table(
    "hunkwise_pulls",
    metadata,
    Column("repository_id", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("installation", BigInteger),
    # When GitHub was asked, and then GitHub's own time for what it answered.
    _required("at", Double),
    _required("updated_at", Double),
    _required("is_open", Boolean),
    _required("title", Text),
    _required("author", Text),
    Column("opened_at", Double),
    _required("draft", Boolean),
    _required("head", Text),
    # The branches that it comes from (empty for a fork's) and goes to.
    _required("branch", Text),
    _required("target", Text),
    # The scan of `head` that began last. Its results are null until it has ended.
    _required("state", Text),
    Column("scan", Text),
    Column("scan_at", Double),
    Column("level", Integer),
    Column("ownership", Integer),
    Column("supply_chain", Integer),
    Column("over_engineering", Integer),
    Column("review_effort", Integer),
    Column("prompts", Integer),
    Column("minutes", Double),
    Column("fails", Boolean),
    Column("reason", Text),
)

#: `item` is a hash of a function that an open pull request changes, an issue that it closes, or
#: one of its commits.
footprints = _of_pull("hunkwise_footprints")
# Without `number`, SQLite prefers the primary key, and reads a whole repository for each item.
Index("hunkwise_footprints_by_item", *footprints.c["repository_id", "item", "number"])

#: `item` is a finding's id, and `at` the time of the scan that last had news of it.
outcomes = _of_pull(
    "hunkwise_outcomes",
    _required("rule", Text),
    _required("is_prompt", Boolean),
    _required("outcome", Text),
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
OF_REPOSITORY = (
    scans,
    dismissals,
    suggestions,
    rescans,
    configs,
    repositories,
    pulls,
    footprints,
    outcomes,
)
