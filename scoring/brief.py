"""What each vector tells the reviewer. It is decided here, once, for every output."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from detectors.model import Analysis, ChangeFact, Gap, Plural, Severity, Tier, Vector
from scoring.vectors import Score, VectorScore

#: This many facts of one kind become one line, which names the first few.
GROUP_AT, _NAMED = 3, 3
#: A whole tree is no change, so these are all that can be asked about it.
GENERAL_QUESTIONS = {
    Vector.OWNERSHIP: "Can the author explain the intent, assumptions and trade-offs?",
    Vector.SUPPLY_CHAIN: "Are the imports declared, and the package and API names verified?",
    Vector.OVER_ENGINEERING: "Are the wrappers, guards and repeated structure needed?",
    Vector.REVIEW_EFFORT: "Which changes need focused review?",
}


class State(StrEnum):
    FOUND = "found"
    NOTHING_FOUND = "nothing_found"
    UNVERIFIED = "unverified"


class FactGroup(NamedTuple):
    """One line of the brief. A group speaks through one fact, at its first member's place."""

    fact: ChangeFact
    members: tuple[ChangeFact, ...]


@dataclass(frozen=True, slots=True)
class VectorBrief:
    vector: Vector
    state: State
    level: Severity
    #: Plain text that may quote the change between backticks. Empty where there is nothing to say.
    reason: str = ""
    question: str = ""
    path: str = ""
    line: int = 0
    #: The group that gives the reason, unless a prompt or a gap does.
    group: FactGroup | None = None

    @property
    def status(self) -> str:
        """Such as "High" or "Nothing found"."""
        word = self.level if self.state is State.FOUND else self.state
        return word.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Brief:
    vectors: Mapping[Vector, VectorBrief]
    #: Worst first.
    groups: tuple[FactGroup, ...]

    @property
    def other_groups(self) -> list[FactGroup]:
        """Those that are no vector's reason."""
        told = [each.group for each in self.vectors.values()]
        return [group for group in self.groups if not any(group is each for each in told)]

    @property
    def is_quiet(self) -> bool:
        """Whether there is nothing to tell, but that the change is small."""
        effort = self.vectors[Vector.REVIEW_EFFORT]
        others = (each for each in self.vectors.values() if each is not effort)
        is_small = effort.level is Severity.LOW and effort.state is not State.UNVERIFIED
        is_clean = all(each.state is State.NOTHING_FOUND for each in others)
        return is_small and is_clean and not self.other_groups

    @property
    def top(self) -> VectorBrief | None:
        """The vector that sets the overall level. What is unverified comes before what is low."""
        return max(
            (each for each in self.vectors.values() if each.reason),
            key=lambda each: (each.level.rank, each.state is State.UNVERIFIED),
            default=None,
        )


def brief(analysis: Analysis, score: Score) -> Brief:
    if analysis.whole_tree:
        vectors = {
            vector: VectorBrief(vector, State.FOUND, scored.level, "", GENERAL_QUESTIONS[vector])
            for vector, scored in score.vectors.items()
        }
        return Brief(vectors, ())
    groups = grouped(analysis.facts)
    vectors = {
        vector: _qualified(_found(scored, groups), analysis.unverified.get(vector))
        for vector, scored in score.vectors.items()
    }
    return Brief(vectors, groups)


def grouped(facts: Iterable[ChangeFact]) -> tuple[FactGroup, ...]:
    alike: dict[tuple[str, Severity, Plural], list[ChangeFact]] = defaultdict(list)
    for fact in facts:
        alike[fact.kind, fact.level, fact.plural].append(fact)
    groups: list[FactGroup] = []
    for members in alike.values():
        is_many = len(members) >= GROUP_AT
        groups += [_together(members)] if is_many else [FactGroup(f, (f,)) for f in members]
    return tuple(sorted(groups, key=lambda group: (-group.fact.level.rank, -group.fact.weight)))


def _together(members: Sequence[ChangeFact]) -> FactGroup:
    names = list(dict.fromkeys(fact.subject for fact in members))
    if len(names) > _NAMED + 1:
        names[_NAMED:] = [f"{len(names) - _NAMED:,} more"]
    subjects = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    first = members[0]
    message, question = (
        text.format(count=f"{len(members):,}", subjects=subjects, first=first.subject)
        for text in first.plural
    )
    return FactGroup(replace(first, message=message, question=question), tuple(members))


def _found(scored: VectorScore, groups: Sequence[FactGroup]) -> VectorBrief:
    """The worst prompt or fact gives the reason; of equals, the prompt."""
    vector, level = scored.vector, scored.level
    groups = [group for group in groups if group.fact.vector is vector]
    findings = () if vector is Vector.REVIEW_EFFORT else scored.findings
    prompts = [finding for finding in findings if finding.tier is Tier.PROMPT]
    if prompt := next((each for each in prompts if each.severity is level), None):
        said = (prompt.message, prompt.question, prompt.path, prompt.line)
        return VectorBrief(vector, State.FOUND, level, *said)
    if not groups:
        return VectorBrief(vector, State.NOTHING_FOUND, level)
    fact = groups[0].fact
    said = (fact.message, fact.question, fact.path, fact.line)
    return VectorBrief(vector, State.FOUND, level, *said, groups[0])


def _qualified(found: VectorBrief, gap: Gap | None) -> VectorBrief:
    """A higher level stands whatever was missed. "Low" and "Nothing found" do not."""
    if gap is None or found.level is not Severity.LOW:
        return found
    if found.reason:
        return replace(found, state=State.UNVERIFIED)
    reason = f"{gap.reason[:1].upper()}{gap.reason[1:].removesuffix('.')}."
    return replace(found, state=State.UNVERIFIED, reason=reason, path=gap.path)
