"""The geometry of a line chart. The template draws it as inline SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from bot.store.trends import Period
from detectors.model import Vector
from scoring.vectors import SCORING_VERSION

_TWO_DAYS = 2 * 86_400


@dataclass(frozen=True, slots=True)
class Point:
    """`x` and `y` run from 0 to 100, with `y` downwards."""

    x: float
    y: float
    value: float
    when: str
    scans: int
    #: It was scored on another scale than today's.
    is_earlier: bool


@dataclass(frozen=True, slots=True)
class Chart:
    #: None for the legacy signal.
    vector: Vector | None
    top: int
    points: tuple[Point, ...]
    #: The points again, in one line for each way of scoring.
    lines: tuple[tuple[Point, ...], ...]

    @property
    def changes(self) -> list[float]:
        """Where the scoring changed: midway between each two lines."""
        return [round((old[-1].x + new[0].x) / 2, 2) for old, new in pairwise(self.lines)]


def charts(periods: Sequence[Period]) -> list[Chart]:
    """The four vectors on their fixed scale, then the legacy signal, which has no ceiling."""
    drawn = [_chart(v, periods, [period.vectors[v] for period in periods], 100) for v in Vector]
    legacy = [period.legacy_signal for period in periods]
    return [*drawn, _chart(None, periods, legacy, _round_up(max(legacy, default=0)))]


def _chart(
    vector: Vector | None, periods: Sequence[Period], values: list[float], top: int
) -> Chart:
    def scale(period: Period) -> str:
        """The legacy signal has only ever had one."""
        return period.scoring_version if vector else SCORING_VERSION

    start = periods[0].at if periods else 0
    span = periods[-1].at - start if periods else 0
    points = tuple(
        Point(
            x=round(100 * (period.at - start) / span, 2) if span else 50,
            y=round(100 - 100 * value / top, 2),
            value=round(value, 1),
            when=_label(period.at, span),
            scans=period.scans,
            is_earlier=scale(period) != SCORING_VERSION,
        )
        for period, value in zip(periods, values, strict=True)
    )
    lines: dict[str, list[Point]] = {}
    for period, point in zip(periods, points, strict=True):
        lines.setdefault(scale(period), []).append(point)
    return Chart(vector, top, points, tuple(map(tuple, lines.values())))


def _label(at: float, span: float) -> str:
    moment = datetime.fromtimestamp(at, UTC)
    return f"{moment.day} {moment:%b %H:%M}" if span < _TWO_DAYS else f"{moment.day} {moment:%b %Y}"


def _round_up(value: float) -> int:
    """The next of 10, 20, 50, 100, 200 and so on."""
    magnitude: int = 10 ** int(math.log10(max(value, 10)))
    return next(step * magnitude for step in (1, 2, 5, 10) if step * magnitude >= value)
