"""What each open pull request touches, from which overlap is found with no request to GitHub."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Row, and_, delete, insert, select, tuple_

from bot.store.database import Database
from bot.store.pulls import Pull
from bot.store.repositories import removal_lock
from bot.store.scans import scan_id
from bot.store.tables import footprints, pulls

#: A repository's id, and a pull request's number.
Key = tuple[int, int]

_COMMIT = "c"


def item_of(name: str) -> str:
    """What is stored for a function or an issue. It spells out nothing of the code."""
    return "n" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:20]


class Footprints:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, pull: Pull, key: str, names: Iterable[str], commits: Iterable[str]) -> None:
        """Replace a pull request's footprint, unless it has closed or has a later scan."""
        items = {*map(item_of, names), *(_COMMIT + commit[:20] for commit in commits)}
        is_latest = select(pulls.c.at).where(pull.rows_of(pulls), pulls.c.scan == scan_id(key))
        with self._database.write(removal_lock(pull.installation)) as connection:
            if (at := connection.scalar(is_latest)) is None:
                return
            connection.execute(delete(footprints).where(pull.rows_of(footprints)))
            if rows := [{**pull.columns(), "item": item, "at": at} for item in sorted(items)]:
                connection.execute(insert(footprints), rows)

    def shared(self, keys: Collection[Key]) -> dict[Key, dict[int, set[str]]]:
        """For each of these pull requests, the others that it overlaps, with the items in common.

        Those of one stack are left out, and so are those bound for another branch: backports.
        """
        own, other = footprints.alias(), footprints.alias()
        same_item = and_(
            other.c.repository_id == own.c.repository_id,
            other.c.item == own.c.item,
            other.c.number != own.c.number,
        )
        query = (
            select(own.c.repository_id, own.c.number, other.c.number, own.c.item)
            .join_from(own, other, same_item)
            .where(own.c.repository_id.in_({repository for repository, _ in keys}))
            .where(tuple_(own.c.repository_id, own.c.number).in_(keys))
        )
        common: dict[tuple[int, int, int], set[str]] = defaultdict(set)
        with self._database.read() as connection:
            for repository, number, other_number, item in connection.execute(query).all():
                common[repository, number, other_number].add(item)
            branches = _branches(connection, {repository for repository, _, _ in common})
        found: dict[Key, dict[int, set[str]]] = defaultdict(dict)
        for (repository, number, other_number), items in sorted(common.items()):
            named = {item for item in items if not item.startswith(_COMMIT)}
            if named and branches[repository].compete(number, other_number, named != items):
                found[repository, number][other_number] = named
        return dict(found)


class _Branches:
    """How one repository's open pull requests build on each other."""

    def __init__(self, rows: Collection[Row[Any]]) -> None:
        self._by_number = {row.number: row for row in rows}
        self._by_branch = {row.branch: row for row in rows if row.branch}

    def compete(self, one: int, other: int, share_commits: bool) -> bool:
        if one not in self._by_number or other not in self._by_number:
            return False
        first, second = self._by_number[one], self._by_number[other]
        if share_commits and first.head != second.head:
            return False
        ours, theirs = self._way_down(first), self._way_down(second)
        is_stack = first.branch in theirs or second.branch in ours
        return not is_stack and ours[-1] == theirs[-1]

    def _way_down(self, row: Row[Any]) -> list[str]:
        """The branches that a pull request's change passes through, its own target first."""
        way = {row.target: None}
        while (row := self._by_branch.get(row.target, row)).target not in way:
            way[row.target] = None
        return list(way)


def _branches(connection: Connection, repositories: set[int]) -> Mapping[int, _Branches]:
    query = select(*pulls.c["repository_id", "number", "head", "branch", "target"])
    rows: dict[int, list[Row[Any]]] = {repository: [] for repository in repositories}
    wanted = query.where(pulls.c.is_open, pulls.c.repository_id.in_(repositories))
    for row in connection.execute(wanted):
        rows[row.repository_id].append(row)
    return {repository: _Branches(each) for repository, each in rows.items()}
