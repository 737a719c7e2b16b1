"""Files that moved, but that a diff lists as one deleted and another added."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from detectors.model import Change, Status

#: With more files of one name than this, pairing them is guesswork, and quadratic.
_MOST_NAMESAKES = 20


def are_one_place(old: str, new: str) -> bool:
    """Whether two paths differ only in how they are spelled, or in the folders that open them."""
    short, long = sorted((re.sub(r"[-_ ]", "", path.lower()) for path in (old, new)), key=len)
    return "/" in short and f"/{long}".endswith(f"/{short}")


def with_moves(
    changes: Sequence[Change], is_move: Callable[[str, str], bool] = are_one_place
) -> list[Change]:
    """Join a deleted and an added file of one name, where neither could go with another."""
    by_name: dict[tuple[str, Status], list[str]] = defaultdict(list)
    for change in changes:
        if not change.opaque and change.fragment is None:
            by_name[change.path.rpartition("/")[2], change.status].append(change.path)
    origins: dict[str, str] = {}
    for (name, status), arrived in by_name.items():
        left = by_name.get((name, Status.DELETED), [])
        if status is Status.ADDED and max(len(arrived), len(left)) <= _MOST_NAMESAKES:
            pairs = [(old, new) for old in left for new in arrived if is_move(old, new)]
            ends = [path for pair in pairs for path in pair]
            origins |= {new: old for old, new in pairs if ends.count(old) == ends.count(new) == 1}
    moved = set(origins.values())
    return [
        Change(each.path, Status.RENAMED, origins[each.path]) if each.path in origins else each
        for each in changes
        if each.path not in moved
    ]
