"""Remember repositories, their open pull requests, and what became of each finding.

The findings of stored scans are counted later, in the background: see `Scans.count_stored`.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("hunkwise_scans", sa.Column("title", sa.Text))
    op.add_column("hunkwise_scans", sa.Column("author", sa.Text))
    op.add_column("hunkwise_scans", sa.Column("opened_at", sa.Double))
    op.add_column("hunkwise_scans", sa.Column("counted", sa.Boolean))
    op.create_index("hunkwise_scans_by_counted", "hunkwise_scans", ["counted"])
    _create_repositories()
    vectors = ("ownership", "supply_chain", "over_engineering", "review_effort")
    _create_of_pull(
        "hunkwise_pulls",
        *_required(sa.Double, "updated_at"),
        *_required(sa.Boolean, "is_open", "draft"),
        *_required(sa.Text, "title", "author", "head", "branch", "target", "state"),
        *(sa.Column(name, sa.Double) for name in ("opened_at", "scan_at", "minutes")),
        *(sa.Column(name, sa.Integer) for name in ("level", *vectors, "prompts")),
        *(sa.Column(name, sa.Text) for name in ("scan", "reason")),
        sa.Column("fails", sa.Boolean),
    )
    _create_of_pull("hunkwise_footprints", sa.Column("item", sa.Text, primary_key=True))
    by_item = ["repository_id", "item", "number"]
    op.create_index("hunkwise_footprints_by_item", "hunkwise_footprints", by_item)
    _create_of_pull(
        "hunkwise_outcomes",
        sa.Column("item", sa.Text, primary_key=True),
        *_required(sa.Text, "rule", "outcome"),
        *_required(sa.Boolean, "is_prompt"),
    )


def _create_repositories() -> None:
    op.create_table(
        "hunkwise_repositories",
        sa.Column("repository_id", sa.BigInteger, primary_key=True, autoincrement=False),
        *_required(sa.BigInteger, "installation"),
        *_required(sa.Double, "at"),
        *_required(sa.Text, "name", "url"),
        sa.Column("listed_at", sa.Double),
    )
    op.execute(
        """
        INSERT INTO hunkwise_repositories (repository_id, installation, at, name, url)
        SELECT repository_id, installation, at, repository, '' FROM (
            SELECT repository_id, installation, at, repository,
                row_number() OVER (PARTITION BY repository_id ORDER BY at DESC) AS place
            FROM hunkwise_scans
        ) AS ranked WHERE place = 1
        """
    )


def _create_of_pull(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("repository_id", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(sa.BigInteger, "installation"),
        *_required(sa.Double, "at"),
        *columns,
    )


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]
