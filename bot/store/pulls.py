"""The pull request that a stored row belongs to."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, and_


@dataclass(frozen=True, slots=True)
class Pull:
    installation: int
    #: Rows are found by this, since a repository can be renamed.
    repository_id: int
    #: `owner/name`.
    repository: str
    #: 0 for a scan of no pull request, such as a merge group's.
    number: int

    def rows_of(self, table: Table) -> ColumnElement[bool]:
        return and_(table.c.repository_id == self.repository_id, table.c.number == self.number)

    def columns(self) -> dict[str, int]:
        return {
            "installation": self.installation,
            "repository_id": self.repository_id,
            "number": self.number,
        }
