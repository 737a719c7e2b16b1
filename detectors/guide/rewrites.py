"""A file's edits, reduced to what tells moved, formatted and repeated lines from new ones."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from zlib import crc32

from detectors.examination import Rewrite
from detectors.facts import ChangedFile
from detectors.files.text import squash
from detectors.model import ChangeKind

#: A longer edit that recurs is copied code, and each copy has to be read.
_LONGEST_REPEAT, _WIDEST_LINE = 12, 400
_TOKEN = re.compile(r"\s*(?:\w[\w-]*|\S)")


def rewrites_of(file: ChangedFile, kind: ChangeKind) -> tuple[Rewrite, ...]:
    """Each edit that changes more than white space.

    Where the program changed though no edit does, its white space is what has to be read.
    """
    rewrites = tuple(_rewrites(file, squash))
    return rewrites or (tuple(_rewrites(file, str.rstrip)) if kind is ChangeKind.CODE else ())


def _rewrites(file: ChangedFile, plain: Callable[[str], str]) -> Iterator[Rewrite]:
    edits = [
        (edit, _removed(file, edit.old), file.head.lines[edit.new.start - 1 : edit.new.stop - 1])
        for edit in file.lines.edits
    ]
    went = Counter(plain(line) for _, old, _ in edits for line in old)
    came = Counter(plain(line) for _, _, new in edits for line in new)
    for edit, old, new in edits:
        before, after = ([text for text in map(plain, lines) if text] for lines in (old, new))
        if "".join(before) == "".join(after):
            continue
        is_short = len(old) + len(new) <= _LONGEST_REPEAT
        can_repeat = is_short and file.base is not None and bool(file.head.lines)
        swap = _swap(old, new) if can_repeat else None
        if swap and not all(swap) and all(went[text] == came[text] for text in (*before, *after)):
            swap = (max(swap), max(swap))
        yield Rewrite(
            line=max(1, min(edit.new.start, len(file.head.lines))),
            old=_hashes(before),
            new=_hashes(after),
            growth=len(edit.new) - len(edit.old),
            swap=swap,
        )


def _removed(file: ChangedFile, numbers: range) -> Sequence[str]:
    """Where only a patch is at hand, each line has a stand-in that is like no other line."""
    if file.base is None:
        return [f"{file.head.path}:{number}" for number in numbers]
    return file.base.lines[numbers.start - 1 : numbers.stop - 1]


def _hashes(lines: Iterable[str]) -> tuple[int, ...]:
    return tuple(crc32(line.encode(errors="replace")) for line in lines)


def _swap(old: Sequence[str], new: Sequence[str]) -> tuple[str, str] | None:
    """The one piece of text that another replaces, in each line or else in the whole edit."""
    if any(len(line) > _WIDEST_LINE for line in (*old, *new)):
        return None
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    swaps = {_difference(*pair) for pair in pairs} - {("", "")}
    swap = swaps.pop() if len(swaps) == 1 else _difference(" ".join(old), " ".join(new))
    # A comma or a bracket means another thing in each place.
    return swap if any(map(str.isalnum, "".join(swap))) else None


def _difference(old: str, new: str) -> tuple[str, str]:
    """Two texts without the words and signs that they both start and end with."""
    before, after = (_TOKEN.findall(" ".join(text.split())) for text in (old, new))
    lead = _shared(before, after)
    trail = _shared(before[lead:][::-1], after[lead:][::-1])
    gone, come = ("".join(each[lead : len(each) - trail]).strip() for each in (before, after))
    return gone, come


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)
