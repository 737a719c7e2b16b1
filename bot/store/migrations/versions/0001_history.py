"""Create the history and coordination tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _columns(kind: Any, *names: str, key: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, primary_key=key) for name in names]


def _create_of_pull(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        *_columns(sa.BigInteger, "repository_id", key=True),
        *_columns(sa.Integer, "number", key=True),
        *_columns(sa.Text, "item", key=True),
        *_columns(sa.BigInteger, "installation"),
        *_columns(sa.Double, "at"),
        *columns,
    )


def upgrade() -> None:
    op.create_table(
        "hunkwise_scans",
        *_columns(sa.Text, "id", key=True),
        *_columns(sa.BigInteger, "installation", "repository_id"),
        *_columns(sa.Text, "repository", "head", "scoring_version"),
        *_columns(sa.Integer, "number", "prompts", "payload_format"),
        *_columns(sa.Double, "at", "legacy_signal"),
        *_columns(sa.Double, "ownership", "supply_chain", "over_engineering", "review_effort"),
        *_columns(sa.LargeBinary, "payload"),
    )
    op.create_index("hunkwise_scans_by_pull", "hunkwise_scans", ["repository_id", "number", "at"])
    op.create_index("hunkwise_scans_by_installation", "hunkwise_scans", ["installation"])
    op.create_index("hunkwise_scans_by_time", "hunkwise_scans", ["at"])
    _create_of_pull("hunkwise_dismissals", *_columns(sa.Text, "rule", "login", "reason"))
    _create_of_pull("hunkwise_suggestions")
    _create_of_pull("hunkwise_rescans", *_columns(sa.Double, "full_at", "wait"))
    op.create_table(
        "hunkwise_removals",
        *_columns(sa.BigInteger, "installation", "repository_id", key=True),
        *_columns(sa.Double, "at"),
    )
    op.create_table(
        "hunkwise_workers", *_columns(sa.Text, "id", key=True), *_columns(sa.Double, "at")
    )
    op.create_table(
        "hunkwise_claims",
        *_columns(sa.Text, "name", key=True),
        *_columns(sa.Text, "holder"),
        *_columns(sa.Double, "until"),
    )
