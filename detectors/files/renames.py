"""Which files only moved: a diff misses some renames, and calls some new code a rename."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from detectors.files.paths import PathKind, is_kind, name_of, role_of
from detectors.languages import language_of
from detectors.model import Change, Role, Status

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
            by_name[name_of(change.path), change.status].append(change.path)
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


def without_conversions(
    changes: Sequence[Change], is_read: Callable[[str], bool]
) -> Iterator[Change]:
    """Part each rename that makes another thing of a file into a deletion and an addition.

    Notes, an example or a vendored file that become source are new code, and a module that
    becomes one of those is gone.
    """
    for change in changes:
        old, new = change.base_path, change.path
        is_plain = change.status is Status.RENAMED and change.fragment is None
        if is_plain and (is_read(old) != is_read(new) or is_conversion(old, new)):
            yield Change(old, Status.DELETED, opaque=change.opaque)
            yield Change(new, Status.ADDED, opaque=change.opaque)
        else:
            yield change


def is_conversion(old: str, new: str) -> bool:
    """Whether text that goes from one path to the other becomes, or stops being, real code."""
    before, after = language_of(old), language_of(new)
    # Without an extension, only a shebang could tell what a file is.
    have_extensions = all("." in name_of(path) for path in (old, new))
    if have_extensions and before.family != after.family and "code" in (before.kind, after.kind):
        return True
    was = role_of(old, before)
    was_test_data = was is Role.TEST and is_kind(old, PathKind.FIXTURE)
    was_for_show = was_test_data or was in (Role.EXAMPLE, Role.DOCS)
    return after.kind == "code" and was_for_show and role_of(new, after) is Role.SOURCE
