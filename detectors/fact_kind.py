"""How a kind of fact about a change is declared. Scans, tests, docs and `explain` all read it.

A rule says that something looks wrong. A `ChangeFact` says what the change does, and is simply
true. The records in `detectors.facts` are another thing: they describe one file, not a change.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Required, TypedDict, Unpack

from detectors.files.text import quote
from detectors.model import ChangeFact, Config, Gap, Plural, Severity, Vector
from detectors.repo import Repo
from detectors.rule import Example


class Observation(NamedTuple):
    """One thing that the change does. The summary groups them, so a check never needs to."""

    #: One short sentence. Quote the change with `detectors.files.text.quote`.
    message: str
    #: What a reviewer should ask about this very change.
    question: str
    #: Empty for the change as a whole.
    path: str = ""
    #: A line of the head, or 0 for the file as a whole.
    line: int = 0
    #: What a list of several calls it, such as a quoted package name. By default, the quoted path.
    subject: str = ""
    #: These two replace the kind's own.
    level: Severity | None = None
    plural: Plural | None = None


#: Gives the most important first, and a `Gap` for whatever an `Unknown` kept it from settling.
Check = Callable[[Repo], Iterable[Observation | Gap]]


@dataclass(frozen=True, eq=False, kw_only=True)
class FactKind:
    id: str
    vector: Vector
    level: Severity
    #: One line on what it tells.
    summary: str
    why: str
    plural: Plural
    #: When an observation has another level, as a phrase: "low for development only".
    levels: str = ""
    #: Of a vector's facts at one level, that of the kind with the most weight gives its reason.
    weight: int = 0
    #: Changes that give the fact at exactly their `lines`, and changes that do not give it.
    shows: Sequence[Example] = ()
    omits: Sequence[Example] = ()
    #: What it leaves out, each as a plain phrase. `explain` lists them.
    exceptions: Sequence[str] = ()
    #: The records to gather in advance from each changed file, as for a rule across files.
    requires: tuple[type, ...] = ()
    requires_base: tuple[type, ...] = ()
    reads_comments: bool = False
    #: None where the repository cannot tell, so that the engine or the App observes it instead.
    check: Check | None = field(default=None, repr=False)

    def facts(self, observations: Iterable[Observation], config: Config) -> list[ChangeFact]:
        """The observations as facts, unless the team has switched this kind off."""
        if self.id in config.rules_off:
            return []
        return [
            ChangeFact(
                kind=self.id,
                vector=self.vector,
                level=config.severities.get(self.id, each.level or self.level),
                message=each.message,
                question=each.question,
                path=each.path,
                line=each.line,
                subject=each.subject or quote(each.path),
                plural=each.plural or self.plural,
                weight=self.weight,
            )
            for each in dict.fromkeys(observations)
        ]


class Declaration(TypedDict, total=False):
    """The fields of `FactKind` that a kind's author gives."""

    id: Required[str]
    vector: Required[Vector]
    level: Required[Severity]
    summary: Required[str]
    why: Required[str]
    plural: Required[Plural]
    shows: Required[Sequence[Example]]
    omits: Required[Sequence[Example]]
    levels: str
    weight: int
    exceptions: Sequence[str]
    requires: tuple[type, ...]
    requires_base: tuple[type, ...]
    reads_comments: bool


def fact_kind(**fields: Unpack[Declaration]) -> Callable[[Check], FactKind]:
    """Declare a kind of fact. Its check runs in rounds, as a `repo_rule` does, on changes only."""
    return lambda check: FactKind(check=check, **fields)
