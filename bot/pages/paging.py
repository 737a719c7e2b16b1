"""One page of a long list."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True, slots=True)
class Paging:
    """A page number that is out of range, or no number at all, gives the nearest page."""

    query: Mapping[str, str]
    total: int
    size: int

    @property
    def pages(self) -> int:
        return max(math.ceil(self.total / self.size), 1)

    @property
    def number(self) -> int:
        wanted = self.query.get("page", "")
        number = int(wanted) if wanted.isdecimal() and len(wanted) < 10 else 1
        return min(max(number, 1), self.pages)

    @property
    def skip(self) -> int:
        return (self.number - 1) * self.size

    def link(self, **changes: object) -> str:
        """This list's address with some parameters changed, and an empty one left out.

        It leads to the first page, unless it names another.
        """
        query = {**self.query, "page": "", **changes}
        kept = {name: value for name, value in query.items() if value}
        return "?" + urlencode(kept, safe="/", errors="replace")
