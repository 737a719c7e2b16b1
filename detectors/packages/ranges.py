"""What a range of versions allows, in every ecosystem's notation. Only release numbers count."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from detectors.needs import Ecosystem

Release: TypeAlias = tuple[int, ...]

_PARTS = 4
#: Added to a release, it gives a bound just above that release.
_JUST_ABOVE = (1,)
_LOWEST: Release = (0,) * _PARTS
_UNBOUNDED: Release = (10**30,)
_LONGEST = 200
_RELEASE = re.compile(r"v?(\d{1,20}(?:\.\d{1,20}){0,5})(.*)")
_CLAUSE = re.compile(r"[\s,]*+([<>=!~^]*+)\s*+(v?[\d*xX][\w.*+-]*+)[\s,]*+")
_HYPHENATED = re.compile(r"^(\S++) - (\S++)$")
#: In these, `1.2` stands for every `1.2.x`.
_PARTIAL = (Ecosystem.NPM, Ecosystem.CARGO)
_CONDA = (Ecosystem.PYPI, "=")


class Interval(NamedTuple):
    low: Release = _LOWEST
    #: The first release that it no longer allows.
    high: Release = _UNBOUNDED


class Range(NamedTuple):
    intervals: tuple[Interval, ...]

    def allows(self, release: Release) -> bool:
        return any(low <= release < high for low, high in self.intervals)

    def allows_any(self, ordered: Sequence[Release]) -> bool:
        return any(
            bisect_left(ordered, low) < bisect_left(ordered, high) for low, high in self.intervals
        )

    @property
    def floor(self) -> Release:
        return min(each.low for each in self.intervals)

    @property
    def ceiling(self) -> Release:
        return max(each.high for each in self.intervals)

    @property
    def has_floor(self) -> bool:
        return self.floor != _LOWEST

    @property
    def has_ceiling(self) -> bool:
        return self.ceiling != _UNBOUNDED

    @property
    def is_exact(self) -> bool:
        return self.ceiling == self.floor + _JUST_ABOVE

    @property
    def last_major(self) -> int:
        """The highest major version that it allows."""
        return self.ceiling[0] - (not any(self.ceiling[1:]))


def release_of(version: str) -> Release | None:
    """The numbers that a version starts with, whatever label follows them."""
    found = _RELEASE.fullmatch(version)
    return _padded(tuple(map(int, found[1].split(".")))) if found else None


def is_stable(version: str) -> bool:
    found = _RELEASE.fullmatch(version)
    return found is not None and found[2][:1] in ("", "+")


def range_of(ecosystem: Ecosystem, text: str | None) -> Range | None:
    """None for what is no range of numbers, such as a tag or an address. `!=` is passed over."""
    if text is None or len(text) > _LONGEST:
        return None
    if text.startswith(("npm:", "jsr:")):
        text = text[4:].rpartition("@")[2]
    alternatives = re.split(r"\|\|?", "" if text == "latest" else text)
    intervals = [_conjunction(ecosystem, each.strip()) for each in alternatives]
    return None if None in intervals else Range(tuple(filter(None, intervals)))


def allow_alike(ecosystem: Ecosystem, first: str, second: str) -> bool | None:
    """Whether two ranges have the same bounds. None where either is no range."""
    one, other = range_of(ecosystem, first), range_of(ecosystem, second)
    return None if one is None or other is None else one == other


def _conjunction(ecosystem: Ecosystem, text: str) -> Interval | None:
    text = _HYPHENATED.sub(r">=\1 <=\2", text)
    if _CLAUSE.sub("", text):
        return None
    clauses = [Interval(), *(_clause(ecosystem, *each) for each in _CLAUSE.findall(text))]
    known = [each for each in clauses if each]
    if len(known) < len(clauses):
        return None
    return Interval(max(each.low for each in known), min(each.high for each in known))


def _clause(ecosystem: Ecosystem, operator: str, version: str) -> Interval | None:
    found = _RELEASE.fullmatch(version)
    if found is None or operator == "!=":
        return Interval() if found or version in ("*", "x", "X") else None
    parts, label = tuple(map(int, found[1].split("."))), found[2]
    is_wild = label.lower().startswith((".*", ".x", ".+"))
    is_partial = len(parts) < 3 and (ecosystem in _PARTIAL or (ecosystem, operator) == _CONDA)
    low = _padded(parts)
    end = _next(parts) if is_wild or is_partial else low + _JUST_ABOVE
    if not (operator or is_wild) and ecosystem is Ecosystem.CARGO:
        operator = "^"
    elif operator == "~" and ecosystem is Ecosystem.COMPOSER:
        operator = "~>"
    elif operator == "~>" and ecosystem is Ecosystem.NPM:
        operator = "~"
    leading = next((place for place, part in enumerate(parts, 1) if part), len(parts))
    compatible = Interval(low, _next(parts[:-1] or parts))
    return {
        **dict.fromkeys(("", "=", "==", "==="), Interval(low, end)),
        **dict.fromkeys(("~=", "~>"), compatible),
        "^": Interval(low, _next(parts[:leading])),
        "~": Interval(low, _next(parts[:2])),
        ">=": Interval(low),
        ">": Interval(low if label and not is_wild else end),
        "<": Interval(high=low),
        "<=": Interval(high=end),
    }.get(operator)


def _next(parts: Release) -> Release:
    return _padded((*parts[:-1], parts[-1] + 1))


def _padded(parts: Release) -> Release:
    return (*parts, *_LOWEST)[:_PARTS]
