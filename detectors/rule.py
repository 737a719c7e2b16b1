"""A rule is declared once. Scans, tests, docs and `hunkwise explain` all read that declaration."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Required, TypedDict, Unpack

from detectors.examination import FileSide
from detectors.facts import Facts, exists_in
from detectors.languages import Language
from detectors.model import (
    Category,
    Context,
    Fix,
    Gap,
    Proposal,
    Role,
    Severity,
    Span,
    Tier,
    Vector,
)
from detectors.needs import Package, PackageRecord
from detectors.repo import Repo

#: The usual choices for a rule's `roles`.
SOURCE_ONLY = frozenset({Role.SOURCE})
SOURCE_AND_TESTS = frozenset({Role.SOURCE, Role.TEST})


class Doubt(NamedTuple):
    """A named reason to think that a hit is meant. It turns a prompt into a signal."""

    name: str
    #: One plain sentence. The finding's message ends with it, and `explain` lists it.
    sentence: str


class Cause(NamedTuple):
    """The edit that would have broken a line which the change did not touch.

    The hit is reported there. If that file was deleted or moved, it stays on its own line.
    """

    #: The changed file that holds the edit. By default, the hit's own.
    path: str = ""
    #: The edit is at this line of the head, or else is the last that removed this word.
    line: int = 0
    word: str = ""


class Hit(NamedTuple):
    """What a rule saw. The engine decides whether the change is to blame."""

    span: Span
    #: What was seen, as a sentence. Quote the change with `detectors.files.text.quote`.
    message: str
    context: Context = Context.CODE
    #: These two replace the rule's own.
    question: str | None = None
    severity: Severity | None = None
    #: Those of its rule's doubts that apply.
    doubts: Sequence[Doubt] = ()
    #: What makes it the same fault across edits. By default, the span's text.
    key: str | None = None
    #: Without one, a hit on lines that the change did not touch is dropped.
    cause: Cause | None = None
    fix: Fix | None = None
    #: A comment that answers the hit, provided that the change wrote it.
    excuse: Span | None = None
    #: For a `repo_rule` only. It stays empty, with `Span(0, 0)`, for the change as a whole.
    path: str = ""


class Example(NamedTuple):
    """A small change. It runs as a test, and the docs show it."""

    path: str
    text: str
    #: Where the rule reports, exactly. Empty for an allowed example.
    lines: Sequence[int] = ()
    #: The file before the change; None if the change adds it.
    base: str | None = None
    #: Other files of the repository, the same on both sides.
    siblings: Mapping[str, str] | None = None
    registry: Mapping[Package, PackageRecord] | None = None
    proposal: Proposal | None = None
    title_pattern: str | None = None
    #: Other files that the change writes, and those of `siblings` that it deletes.
    also: Mapping[str, str] | None = None
    delete: Sequence[str] = ()


class Reach(Enum):
    """What a rule's function is given."""

    FILE = auto()
    SIDE = auto()
    REPO = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule:
    id: str
    category: Category
    tier: Tier
    severity: Severity
    vectors: tuple[Vector, ...]
    #: One line on what it finds.
    summary: str
    question: str
    why: str
    flags: Sequence[Example]
    allows: Sequence[Example]
    reach: Reach
    check: Callable[..., Iterable[Hit | Gap]] = field(repr=False)
    #: Every doubt that its hits may carry.
    doubts: Sequence[Doubt] = ()
    #: What it leaves alone, each as a plain phrase. `explain` lists them.
    exceptions: Sequence[str] = ()
    #: It runs wherever these facts exist. Rules across files get them with each changed file.
    requires: tuple[type, ...] = ()
    #: For a rule across files: the facts to gather in advance from each changed file's base.
    requires_base: tuple[type, ...] = ()
    #: For a rule across files: it also reads files where only prose, comments or layout changed.
    reads_comments: bool = False
    #: For a `side_rule`: the other files of the head that the change may have broken,
    #: and a `Gap` where there may be more.
    affected: Callable[[Repo], Iterable[str | Gap]] | None = None
    #: Narrows it further by the language's table, such as to one `kind` or `family`.
    where: Callable[[Language], bool] | None = None
    roles: frozenset[Role] = frozenset(Role)
    #: Overlapping hits of different rules with the same `fault` are one finding: the strongest.
    fault: str | None = None
    #: Any edit can bring the fault to an old line of its file. It is reported at the nearest.
    indirect: bool = False
    #: The fault travels with its lines, so lines that were only moved are not reported again.
    movable: bool = True
    #: An edit that keeps most of a faulty line's words keeps its fault, even if the key changes.
    rewordable: bool = True
    #: With this many hits in the file already, one more follows its custom, and is a signal.
    habit: int | None = None
    #: With this many prompts in one change, they are one sweep, and only the first is asked.
    crowd: int | None = None

    @property
    def looks_across(self) -> bool:
        """Whether it is given the repository, and so runs outside the parser's process."""
        return self.reach in (Reach.SIDE, Reach.REPO)

    def reads(self, language: Language, role: Role) -> bool:
        return role in self.roles and self.runs_on(language)

    def runs_on(self, language: Language) -> bool:
        if language not in self._support:
            has_facts = all(exists_in(kind, language) for kind in self.requires)
            self._support[language] = has_facts and (self.where is None or self.where(language))
        return self._support[language]

    @cached_property
    def _support(self) -> dict[Language, bool]:
        return {}


class Declaration(TypedDict, total=False):
    """The fields of `Rule` that a rule's author gives. `severity` defaults to the category's."""

    id: Required[str]
    category: Required[Category]
    tier: Required[Tier]
    summary: Required[str]
    question: Required[str]
    why: Required[str]
    flags: Required[Sequence[Example]]
    allows: Required[Sequence[Example]]
    severity: Severity
    doubts: Sequence[Doubt]
    exceptions: Sequence[str]
    requires: tuple[type, ...]
    requires_base: tuple[type, ...]
    reads_comments: bool
    affected: Callable[[Repo], Iterable[str | Gap]]
    where: Callable[[Language], bool]
    roles: frozenset[Role]
    fault: str
    indirect: bool
    movable: bool
    rewordable: bool
    habit: int
    crowd: int


def rule(**fields: Unpack[Declaration]) -> Callable[[Callable[[Facts], Iterable[Hit | Gap]]], Rule]:
    """Declare a rule about one whole file. The engine keeps the hits that the change brought."""
    return lambda check: _declare(Reach.FILE, check, fields)


def side_rule(
    **fields: Unpack[Declaration],
) -> Callable[[Callable[[Repo, FileSide], Iterable[Hit | Gap]]], Rule]:
    """Declare a rule that needs the repository to say what is wrong in one file on one side.

    The engine asks about each changed file's head, and about the base only where the head has hits.
    """
    return lambda check: _declare(Reach.SIDE, check, fields)


def repo_rule(
    **fields: Unpack[Declaration],
) -> Callable[[Callable[[Repo], Iterable[Hit | Gap]]], Rule]:
    """Declare a rule about the change itself, such as what it removes. Its hits are on the head."""
    return lambda check: _declare(Reach.REPO, check, fields)


def _declare(reach: Reach, check: Callable[..., Iterable[Hit | Gap]], fields: Declaration) -> Rule:
    fields.setdefault("severity", fields["category"].severity)
    return Rule(reach=reach, check=check, vectors=fields["category"].vectors, **fields)
