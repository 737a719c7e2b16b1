"""Mask the secrets in the reasons given for dismissals.

Payloads are too many to rewrite while a server waits to start: see `Scans.mask_stored`.
"""

import sqlalchemy as sa
from alembic import op

from detectors.engine.secrets import mask

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    dismissals = sa.table("hunkwise_dismissals", sa.column("reason"))
    connection = op.get_bind()
    for reason in connection.scalars(sa.select(dismissals.c.reason).distinct()).all():
        if (masked := mask(reason)) != reason:
            rows = dismissals.update().where(dismissals.c.reason == reason)
            connection.execute(rows.values(reason=masked))
