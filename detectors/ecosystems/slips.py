"""Names that are one slip of the fingers, or of the eye, from a far more popular one."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from detectors.ecosystems.known import popular
from detectors.ecosystems.names import canonical, letters
from detectors.needs import Ecosystem

#: Only this many of an ecosystem's most used packages are worth imitating.
_TARGETS = 2_000
#: Among shorter names, and shorter words of a name, nearly every neighbour is a real one.
_SHORTEST = 5
_SHORTEST_WORD = 4
#: From this length on, any changed letter inside a word is unlikely to be chance.
_LONG_WORD = 7
_LOOKALIKES = ({"l", "1"}, {"i", "1"}, {"l", "i"}, {"o", "0"})
_WORD = re.compile(r"[a-z0-9]+")


class Slip(NamedTuple):
    meant: str
    #: False for a difference that real packages often have, such as one letter more at an end.
    telling: bool


def slip_of(ecosystem: Ecosystem, name: str) -> Slip | None:
    """The popular name that this one may be a slip for, unless it is widely used itself."""
    name = canonical(ecosystem, name)
    if name in popular(ecosystem):
        return None
    targets = _targets_by_length(ecosystem)
    slips = (
        Slip(target, telling)
        for length in (len(name), len(name) + 1, len(name) - 1)
        for target in targets.get(length, ())
        if (name[0] == target[0] or name[-1] == target[-1])
        and (telling := _judge(name.lower(), target.lower())) is not None
    )
    ranks = popular(ecosystem)
    return min(slips, key=lambda slip: (not slip.telling, ranks[slip.meant]), default=None)


@cache
def _targets_by_length(ecosystem: Ecosystem) -> Mapping[int, list[str]]:
    targets = defaultdict(list)
    for name, rank in popular(ecosystem).items():
        if rank < _TARGETS and len(name) >= _SHORTEST:
            targets[len(name)].append(name)
    return targets


def _judge(name: str, target: str) -> bool | None:
    """Whether the one slip between two names is telling; None if they differ otherwise."""
    start = _shared_length(name, target)
    end = _shared_length(name[start:][::-1], target[start:][::-1])
    typed, meant = name[start : len(name) - end], target[start : len(target) - end]
    swapped = len(typed) == 2 and typed == meant[::-1]
    if not swapped and (len(typed) > 1 or len(meant) > 1 or typed == meant):
        return None
    if letters(name) == letters(target):
        return not meant.strip("-_") and not typed
    word = next((m for m in _WORD.finditer(target) if m.start() <= start <= m.end()), None)
    if word is None or len(word[0]) < _SHORTEST_WORD:
        return None
    if {typed, meant} in _LOOKALIKES:
        return True
    # A digit tells releases apart, as in `boto` and `boto3`.
    if not (typed + meant).isalpha():
        return None
    doubled = not (typed and meant) and target[start - 1 : start] == typed + meant
    if swapped or doubled:
        return True
    inside = word.start() < start and start + len(meant) < word.end()
    if len(word[0]) >= _LONG_WORD:
        return inside
    return len(word[0]) == _LONG_WORD - 1 and not typed if inside else None


def _shared_length(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
