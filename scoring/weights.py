"""What each finding contributes: its points, and the minutes it takes to review."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from detectors.model import Context, Finding, Severity

POINTS = {Severity.CRITICAL: 10.0, Severity.HIGH: 5.0, Severity.MEDIUM: 2.0, Severity.LOW: 1.0}
MINUTES = {Severity.CRITICAL: 5.0, Severity.HIGH: 3.0, Severity.MEDIUM: 1.5, Severity.LOW: 0.5}
CONTEXT_FACTORS = {Context.CODE: 1.0, Context.COMMENT: 1.5, Context.STRING: 0.5}
CLUSTER_FACTOR = 1.5
CLUSTER_SIZE = 3
CLUSTER_REACH = 10
FULL_WEIGHT_PER_FILE = 20


@dataclass(frozen=True, slots=True)
class Weighted:
    finding: Finding
    points: float
    clustered: bool

    @property
    def minutes(self) -> float:
        return MINUTES[self.finding.severity]


def weigh(findings: Sequence[Finding]) -> tuple[Weighted, ...]:
    """Each finding's contribution, in the order given."""
    by_file: dict[str, list[int]] = defaultdict(list)
    for index, finding in enumerate(findings):
        by_file[finding.path].append(index)
    weighted: dict[int, Weighted] = {}
    for indexes in by_file.values():
        weighted.update(zip(indexes, _weigh_file([findings[i] for i in indexes]), strict=True))
    return tuple(weighted[index] for index in range(len(findings)))


def _weigh_file(findings: Sequence[Finding]) -> Iterator[Weighted]:
    dense = _clustered_lines(sorted(f.line for f in findings if not f.category.is_block))
    clustered = [not f.category.is_block and f.line in dense for f in findings]
    points = [
        POINTS[finding.severity]
        * (1.0 if finding.category.is_block else CONTEXT_FACTORS[finding.context])
        * (CLUSTER_FACTOR if in_cluster else 1.0)
        for finding, in_cluster in zip(findings, clustered, strict=True)
    ]
    for index in sorted(range(len(points)), key=lambda i: -points[i])[FULL_WEIGHT_PER_FILE:]:
        points[index] /= 2
    return map(Weighted, findings, points, clustered)


def _clustered_lines(lines: Sequence[int]) -> set[int]:
    clustered: set[int] = set()
    done = 0
    for line in lines:
        low = bisect_left(lines, line - CLUSTER_REACH)
        high = bisect_right(lines, line + CLUSTER_REACH)
        if high - low >= CLUSTER_SIZE:
            clustered.update(lines[max(low, done) : high])
            done = high
    return clustered
