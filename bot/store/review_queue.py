"""The open pull requests, filtered and sorted for a maintainer who must choose the next one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, and_, case, func, or_, select, true, tuple_

from bot.store.database import Database, storable
from bot.store.open_pulls import LEVEL_COLUMNS, Level, State
from bot.store.tables import pulls, repositories, scans
from detectors.model import Vector


class View(StrEnum):
    ALL = "all"
    CARE = "care"
    CLEAN = "clean"
    UNKNOWN = "unknown"


_IS_DONE = pulls.c.state == State.DONE
_BROKE_OFF = pulls.c.state.in_((State.FAILED, State.INCOMPLETE))
_VIEWS: dict[View, ColumnElement[bool]] = {
    View.ALL: true(),
    View.CARE: or_(
        pulls.c.prompts > 0,
        pulls.c.level >= Level.HIGH.value,
        pulls.c.fails,
        _BROKE_OFF,
    ),
    View.CLEAN: and_(
        _IS_DONE,
        pulls.c.prompts == 0,
        pulls.c.level <= Level.LOW.value,
        ~pulls.c.fails,
        ~pulls.c.draft,
    ),
    View.UNKNOWN: ~_IS_DONE,
}
#: Above every level comes a failing check. A broken scan or a question ranks at least unverified.
_CONCERN = case(
    (pulls.c.fails, len(Level)),
    (pulls.c.level > Level.UNVERIFIED.value, pulls.c.level),
    (_BROKE_OFF | (pulls.c.prompts > 0), Level.UNVERIFIED.value),
    else_=pulls.c.level,
)
#: What each order puts first, from the most to the least.
ORDERS: Mapping[str, tuple[ColumnElement[Any], ...]] = {
    "concern": (_CONCERN, pulls.c.prompts, pulls.c.minutes),
    "questions": (pulls.c.prompts, _CONCERN),
    "minutes": (pulls.c.minutes,),
    "age": (-pulls.c.opened_at,),
    **{
        column.name: (column, pulls.c.prompts, pulls.c.minutes) for column in LEVEL_COLUMNS.values()
    },
}


@dataclass(frozen=True, slots=True)
class Selection:
    view: View = View.ALL
    #: `owner/name`.
    repository: str = ""
    author: str = ""
    #: Each word must be in the title, the author or the repository's name, or be the number.
    search: str = ""
    without_drafts: bool = False
    #: A key of `ORDERS`.
    order: str = "concern"
    least_first: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    repository_id: int
    repository: str
    repository_url: str
    number: int
    title: str
    author: str
    opened_at: float | None
    draft: bool
    state: State
    #: Empty where there is no result of this release.
    levels: Mapping[Vector, Level]
    prompts: int | None
    minutes: float | None
    fails: bool
    reason: str
    #: The id of the newest stored scan of its head.
    scan: str | None


@dataclass(frozen=True, slots=True)
class Backlog:
    """One repository's open pull requests, in sum."""

    open: int = 0
    care: int = 0
    clean: int = 0
    unknown: int = 0
    prompts: int = 0
    minutes: float = 0
    oldest: float | None = None
    worst: Level | None = None


class ReviewQueue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def counts(self, selection: Selection) -> dict[View, int]:
        """How many each view holds, under the selection's other filters."""
        query = _matching(selection, *(func.count().filter(each) for each in _VIEWS.values()))
        with self._database.read() as connection:
            return dict(zip(_VIEWS, connection.execute(query).one(), strict=True))

    def entries(self, selection: Selection, skip: int, limit: int) -> list[Entry]:
        query = (
            _matching(selection, pulls, *repositories.c["name", "url"])
            .where(_VIEWS[selection.view])
            .order_by(*_order(selection))
            .offset(skip)
            .limit(limit)
        )
        with self._database.read() as connection:
            rows = connection.execute(query).all()
            stored = connection.execute(
                select(*scans.c["repository_id", "number", "head", "id"])
                .where(scans.c.repository_id.in_({row.repository_id for row in rows}))
                .where(tuple_(*scans.c["repository_id", "number"]).in_([r[:2] for r in rows]))
                .order_by(scans.c.at)
            )
            newest = {tuple(scan[:3]): scan.id for scan in stored}
        return [_entry(row, newest.get((row.repository_id, row.number, row.head))) for row in rows]

    def backlogs(self, repository_id: int | None = None) -> dict[int, Backlog]:
        """By repository id, for those that have an open pull request."""
        query = (
            select(
                pulls.c.repository_id,
                *(func.count().filter(each) for each in _VIEWS.values()),
                func.coalesce(func.sum(pulls.c.prompts), 0),
                func.coalesce(func.sum(pulls.c.minutes), 0),
                func.min(pulls.c.opened_at),
                func.max(pulls.c.level),
            )
            .where(pulls.c.is_open)
            .group_by(pulls.c.repository_id)
        )
        if repository_id is not None:
            query = query.where(pulls.c.repository_id == repository_id)
        with self._database.read() as connection:
            rows: Sequence[Sequence[Any]] = connection.execute(query).all()
        return {
            repository: replace(Backlog(*figures), worst=None if worst is None else Level(worst))
            for repository, *figures, worst in rows
        }


def _matching(selection: Selection, *columns: Any) -> Select[Any]:
    named = pulls.join(repositories, pulls.c.repository_id == repositories.c.repository_id)
    query: Select[Any] = select(*columns).select_from(named).where(pulls.c.is_open)
    exact = ((repositories.c.name, selection.repository), (pulls.c.author, selection.author))
    for column, wanted in exact:
        if wanted:
            query = query.where(func.lower(column) == func.lower(storable(wanted)))
    for word in storable(selection.search, 200).split()[:10]:
        texts = (pulls.c.title, pulls.c.author, repositories.c.name)
        matches = [text.icontains(word, autoescape=True) for text in texts]
        if (digits := word.removeprefix("#")).isdecimal() and len(digits) < 10:
            matches.append(pulls.c.number == int(digits))
        query = query.where(or_(*matches))
    return query.where(~pulls.c.draft) if selection.without_drafts else query


def _order(selection: Selection) -> list[ColumnElement[Any]]:
    keys = ORDERS[selection.order]
    order: list[ColumnElement[Any]] = [
        (key.asc() if selection.least_first else key.desc()).nulls_last() for key in keys
    ]
    if selection.least_first and selection.order != "age":
        order.insert(0, _IS_DONE.desc())  # A partial result is too low, and must not come first.
    return [*order, pulls.c.opened_at.asc().nulls_last(), pulls.c.repository_id, pulls.c.number]


def _entry(row: Row[Any], scan: str | None) -> Entry:
    stored = {vector: getattr(row, column.name) for vector, column in LEVEL_COLUMNS.items()}
    return Entry(
        repository_id=row.repository_id,
        repository=row.name,
        repository_url=row.url,
        number=row.number,
        title=row.title,
        author=row.author,
        opened_at=row.opened_at,
        draft=row.draft,
        state=State(row.state),
        levels={vector: Level(level) for vector, level in stored.items() if level is not None},
        prompts=row.prompts,
        minutes=row.minutes,
        fails=bool(row.fails),
        reason=row.reason or "",
        scan=scan,
    )
