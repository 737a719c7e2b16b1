"""The pull request that a stored row belongs to, and what GitHub says of it."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, and_

from bot.store.database import storable
from detectors.engine.secrets import mask


@dataclass(frozen=True, slots=True)
class Pull:
    installation: int
    #: Rows are found by this, since a repository can be renamed.
    repository_id: int
    #: `owner/name`.
    repository: str
    #: 0 for a scan of no pull request, such as a merge group's.
    number: int
    #: The repository's address on the web.
    url: str = ""

    def rows_of(self, table: Table) -> ColumnElement[bool]:
        return and_(table.c.repository_id == self.repository_id, table.c.number == self.number)

    def columns(self) -> dict[str, int]:
        return {
            "installation": self.installation,
            "repository_id": self.repository_id,
            "number": self.number,
        }


@dataclass(frozen=True, slots=True)
class Details:
    """A pull request as GitHub described it."""

    head: str
    title: str = ""
    #: Empty once the account is deleted.
    author: str = ""
    opened_at: float | None = None
    #: By GitHub's clock.
    updated_at: float = 0
    is_open: bool = True
    draft: bool = False
    #: The branch that it comes from. Empty for a fork's, on which nothing here can be stacked.
    branch: str = ""
    #: The branch that it goes to.
    target: str = ""

    def shown(self) -> dict[str, object]:
        """The columns that pages show, with no secret in them."""
        return {
            "title": storable(mask(self.title)),
            "author": storable(mask(self.author)),
            "opened_at": self.opened_at,
        }
