"""Runs the kinds of fact, and says which vectors a scan's silence does not cover."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from detectors.engine.suppressions import Suppression, comment_lines
from detectors.fact_kind import FactKind, Observation
from detectors.files.paths import PathKind, is_kind
from detectors.files.skips import GENERATED
from detectors.model import ChangeFact, ChangeKind, Finding, Gap, GapKind, Hidden, Role, Vector
from detectors.packages.privileges import is_workflow
from detectors.repo import Repo
from detectors.rules.suppressions.added import suppression_added

_NEED_THE_CODE = (Vector.OWNERSHIP, Vector.SUPPLY_CHAIN, Vector.OVER_ENGINEERING)


def observe(repo: Repo, kind: FactKind) -> list[ChangeFact | Gap]:
    """A fact never fails a check, so even a crash only leaves its vector unverified."""
    try:
        seen = list(kind.check(repo)) if kind.check else []
    except Exception as error:
        return [Gap("", f"the check for {kind.id} crashed ({type(error).__name__})")]
    facts = kind.facts((each for each in seen if isinstance(each, Observation)), repo.config)
    return [*facts, *(Gap(each.path, each.reason) for each in seen if isinstance(each, Gap))]


def added_suppressions(
    suppressions: Mapping[str, Sequence[Suppression]], hidden: Iterable[Hidden]
) -> Iterator[Observation]:
    """Each comment that the change adds, with the findings that it hides."""
    at: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for finding in (each.finding for each in hidden if not each.dismissed):
        for line in comment_lines(finding):
            at[finding.path, line].append(finding)
    for path, comments in suppressions.items():
        for lines, rules, reason, is_new in comments:
            near = (finding for line in lines for finding in at.get((path, line), ()))
            hides = [finding for finding in dict.fromkeys(near) if finding.rule.lower() in rules]
            if is_new:
                yield suppression_added(path, lines.start, rules, reason, hides)


def unverified_vectors(
    repo: Repo, gaps: Iterable[Gap], concerns: Mapping[Gap, Iterable[Vector]]
) -> dict[Vector, Gap]:
    """The first gap of each vector. `concerns` holds the vectors of the check that gave a gap."""
    first: dict[Vector, Gap] = {}
    lost_first = sorted(gaps, key=lambda gap: gap.kind is not GapKind.LOST)
    for gap in (*lost_first, *_generated_workflows(lost_first), *_without_grammar(repo)):
        for vector in concerns.get(gap, _concerned(gap)):
            first.setdefault(vector, gap)
    return first


def _concerned(gap: Gap) -> Iterable[Vector]:
    if gap.kind is GapKind.SKIPPED:
        return ()
    # The size is known from the edits alone, unless whole files are missing from the change.
    return Vector if gap.kind is GapKind.LOST and not gap.path else _NEED_THE_CODE


def _generated_workflows(gaps: Iterable[Gap]) -> Iterator[Gap]:
    """A header keeps one from being read, and not from running."""
    for gap in gaps:
        if gap.reason == GENERATED.reason and is_workflow(gap.path):
            yield Gap(gap.path, "a workflow that is marked as generated was not read")


def _without_grammar(repo: Repo) -> Iterator[Gap]:
    for file in repo.files.values():
        is_program = file.kind is ChangeKind.CODE and file.role is Role.SOURCE
        is_text = file.language.grammar is None and not is_kind(file.path, PathKind.COMMANDS)
        if is_program and is_text and file.lines.added:
            yield Gap(file.path, f"{file.language.label} is read as text, not parsed")
