"""Names that are one slip of the fingers, or of the eye, from a far more popular one."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from detectors.needs import Ecosystem
from detectors.packages.known import popular
from detectors.packages.names import canonical, letters

#: Only this many of an ecosystem's most used packages are worth imitating.
_TARGETS = 5_000
#: Few real packages come as close as one letter to the names that everybody knows.
_BEST_KNOWN, _FAMOUS, _WELL_KNOWN = 150, 300, 1_000
#: Among shorter names, and shorter words of a name, nearly every neighbour is a real one.
_SHORTEST = 5
_SHORTEST_WORD = 4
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
    ranks = popular(ecosystem)
    if name in ranks:
        return None
    targets = _targets_by_length(ecosystem)
    # One slip leaves the start or the end of a name as it was, which rules out most targets.
    slips = (
        Slip(target, telling)
        for length in (len(name), len(name) + 1, len(name) - 1)
        for target in targets.get(length, ())
        if (name[:2] == target[:2] or name[-2:] == target[-2:])
        and (telling := _judge(name, target, ranks[target])) is not None
    )
    return min(slips, key=lambda slip: (not slip.telling, ranks[slip.meant]), default=None)


@cache
def _targets_by_length(ecosystem: Ecosystem) -> Mapping[int, list[str]]:
    targets = defaultdict(list)
    for name, rank in popular(ecosystem).items():
        if rank < _TARGETS and len(name) >= _SHORTEST:
            targets[len(name)].append(name)
    return targets


@cache
def _words_in_use() -> frozenset[str]:
    """The words that widely used packages are named with. One of those is no misspelling."""
    names = " ".join(name for each in Ecosystem for name in popular(each))
    return frozenset(_WORD.findall(names))


def _judge(name: str, target: str, rank: int) -> bool | None:
    """Whether the one slip between two names is telling; None if they differ otherwise."""
    start = _shared_length(name, target)
    end = _shared_length(name[start:][::-1], target[start:][::-1])
    typed, meant = name[start : len(name) - end], target[start : len(target) - end]
    swapped = len(typed) == 2 and typed == meant[::-1]
    if not swapped and (len(typed) > 1 or len(meant) > 1 or typed == meant):
        return None
    if letters(name) == letters(target):
        return not (typed and meant) and (not typed or rank < _FAMOUS)
    word = next((m for m in _WORD.finditer(target) if m.start() <= start <= m.end()), None)
    if word is None:
        return None
    inside = word.start() < start and start + len(meant) < word.end()
    if len(word[0]) < _SHORTEST_WORD:
        is_telling = swapped or (inside and not typed and len(target) > _LONG_WORD)
        return True if is_telling and (typed + meant).isalpha() and rank < _FAMOUS else None
    if {typed, meant} in _LOOKALIKES:
        return True
    # A digit tells releases apart, as in `boto` and `boto3`.
    if not (typed + meant).isalpha():
        return None
    doubled = not (typed and meant) and target[start - 1 : start] == typed + meant
    if swapped or doubled:
        return True
    if rank < _WELL_KNOWN and len(target) > _SHORTEST:
        written = name[word.start() : word.end() + len(typed) - len(meant)]
        is_word = written in _words_in_use()
        if is_word and (written == name or (start == 0 and not typed)):
            return False
        # Another first letter is how many real names are made: `grequests`, `bpython`.
        if not is_word and start > word.start():
            return True
    # In a long name that everybody knows, such as `serde_json`, even a short word is telling.
    if inside and not typed and rank < _BEST_KNOWN and len(target) > _LONG_WORD:
        return True
    return _judge_letter(len(word[0]), inside, is_dropped=not typed, rank=rank)


def _judge_letter(length: int, inside: bool, is_dropped: bool, rank: int) -> bool | None:
    """One letter added, dropped or changed is often another real word: `unicorn`, `uvicorn`."""
    is_best_known = rank < _BEST_KNOWN and (inside or is_dropped)
    if length >= _SHORTEST and (is_best_known or (rank < _WELL_KNOWN and inside and is_dropped)):
        return True
    if rank < _FAMOUS and length >= _SHORTEST:
        return length >= _LONG_WORD or (length > _SHORTEST and (inside or is_dropped))
    if length < _LONG_WORD:
        return None
    return inside and (is_dropped or length > _LONG_WORD + 1)


def _shared_length(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
