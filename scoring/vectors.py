"""The four vectors, the breakdowns and the legacy figures."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from detectors.model import Analysis, ChangeFact, Finding, Severity, Tier, Vector
from scoring.weights import Weighted, weigh

SCORING_VERSION = "change-v2"
#: Density divides by at least this, so that one slip in a tiny change does not read as a crisis.
MINIMUM_LINES = 300
_SATURATION = 20.0
#: Each level has a quarter of the scale.
BAND = 25
_RAMP_START, _RAMP_END = datetime(2022, 11, 1, tzinfo=UTC), datetime(2024, 1, 1, tzinfo=UTC)
_EARLY_FACTOR = 0.05


@dataclass(frozen=True, slots=True)
class VectorScore:
    vector: Vector
    score: float
    level: Severity
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Share:
    """The findings and points of one directory or one category."""

    name: str
    findings: int
    points: float


@dataclass(frozen=True, slots=True)
class Legacy:
    raw_score: float
    adjusted_score: float
    time_factor: float
    hc_hit_rate: float


@dataclass(frozen=True, slots=True)
class Score:
    #: In the order of the analysis's findings.
    weighted: tuple[Weighted, ...]
    vectors: Mapping[Vector, VectorScore]
    overall: float
    level: Severity
    points: float
    minutes: float
    legacy: Legacy
    #: Most points first. A file at the top level is in ".".
    by_directory: tuple[Share, ...]
    by_category: tuple[Share, ...]


def score(analysis: Analysis, committed: datetime | None = None) -> Score:
    """Score an analysis. `committed` is the head's date, or None for work not yet committed."""
    weighted = weigh(analysis.findings)
    thousands = max(analysis.lines_scanned, MINIMUM_LINES) / 1000
    vectors = {vector: _by_density(vector, weighted, thousands) for vector in Vector}
    overall = round(sum(vector.score for vector in vectors.values()) / len(vectors), 2)
    level = _level_of(overall)
    minutes = sum(item.minutes for item in weighted)
    if not analysis.whole_tree:
        vectors = {v: _on_a_change(scored, analysis.facts) for v, scored in vectors.items()}
        level = _worst(vector.level for vector in vectors.values())
        overall = _inside(level, overall)
        asked = (item.minutes for item in weighted if item.finding.tier is Tier.PROMPT)
        minutes = analysis.reading_minutes + sum(asked)
    points = sum(item.points for item in weighted)
    factor = time_factor(committed)
    serious = sum(f.severity.rank >= Severity.HIGH.rank for f in analysis.findings)
    return Score(
        weighted=weighted,
        vectors=vectors,
        overall=overall,
        level=level,
        points=points,
        minutes=minutes,
        legacy=Legacy(
            raw_score=round(points / thousands, 1),
            adjusted_score=round(points / thousands * factor, 1),
            time_factor=round(factor, 4),
            hc_hit_rate=round(serious / max(analysis.files_scanned, 1), 2),
        ),
        by_directory=_shares(weighted, lambda f: f.path.rpartition("/")[0] or "."),
        by_category=_shares(weighted, lambda f: f.category.label),
    )


def time_factor(committed: datetime | None) -> float:
    if committed is None:
        return 1.0
    progress = (committed - _RAMP_START) / (_RAMP_END - _RAMP_START)
    return _EARLY_FACTOR + (1 - _EARLY_FACTOR) * min(max(progress, 0.0), 1.0)


def _by_density(vector: Vector, weighted: Sequence[Weighted], thousands: float) -> VectorScore:
    if vector is Vector.REVIEW_EFFORT:
        points = 2 * sum(item.minutes for item in weighted)
    else:
        weighted = [item for item in weighted if vector in item.finding.vectors]
        points = sum(item.points for item in weighted)
    value = round(100 * (1 - math.exp(-points / thousands / _SATURATION)), 2)
    findings = tuple(item.finding for item in weighted)
    return VectorScore(vector, value, _level_of(value), findings)


def _level_of(value: float) -> Severity:
    return max((s for s in Severity if value >= BAND * s.rank), key=lambda level: level.rank)


def _on_a_change(scored: VectorScore, facts: Iterable[ChangeFact]) -> VectorScore:
    """The level is that of the worst prompt or fact. Density only places the score within it."""
    levels = [fact.level for fact in facts if fact.vector is scored.vector]
    if scored.vector is not Vector.REVIEW_EFFORT:
        levels += (finding.severity for finding in scored.findings if finding.tier is Tier.PROMPT)
    level = _worst(levels)
    return VectorScore(scored.vector, _inside(level, scored.score), level, scored.findings)


def _worst(levels: Iterable[Severity]) -> Severity:
    return max(levels, key=lambda level: level.rank, default=Severity.LOW)


def _inside(level: Severity, value: float) -> float:
    """The top of one band is the foot of the next, so it stays just out of reach."""
    room = BAND if level is Severity.CRITICAL else BAND - 0.01
    return round(BAND * level.rank + min(value / len(Severity), room), 2)


def _shares(weighted: Iterable[Weighted], name: Callable[[Finding], str]) -> tuple[Share, ...]:
    groups: dict[str, list[float]] = defaultdict(list)
    for item in weighted:
        groups[name(item.finding)].append(item.points)
    shares = (Share(key, len(points), sum(points)) for key, points in groups.items())
    return tuple(sorted(shares, key=lambda share: (-share.points, share.name)))
