"""Patches and pairs of texts, reduced to runs of changed lines."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import TYPE_CHECKING

from detectors.model import Edit, Span

if TYPE_CHECKING:
    from unidiff.patch import Hunk

#: Above this product of lengths, a stretch with no unique line counts as replaced outright.
_MATCHER_BUDGET = 250_000


def parse_hunks(patch: str) -> "list[Hunk] | None":
    """The hunks of one file's patch, which starts at its first `@@`. None if it is malformed."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    # unidiff misreads unusual paths and needs headers that GitHub omits, so it gets dummies.
    try:
        files = PatchSet("--- a/file\n+++ b/file\n" + patch.removesuffix("\n") + "\n")
    except UnidiffParseError:
        return None
    return list(files[0]) if len(files) == 1 and len(files[0]) else None


def edits_of(patch: str) -> tuple[Edit, ...] | None:
    """The edits in one file's patch, or None if it is malformed."""
    hunks = parse_hunks(patch)
    return None if hunks is None else tuple(edit for hunk in hunks for edit in _edits_in(hunk))


def _edits_in(hunk: "Hunk") -> Iterator[Edit]:
    # The header of an empty side names the line before the gap.
    old = old_start = hunk.source_start + (hunk.source_length == 0)
    new = new_start = hunk.target_start + (hunk.target_length == 0)
    for kind in [*(line.line_type for line in hunk), " "]:
        if kind == "-":
            old += 1
        elif kind == "+":
            new += 1
        elif kind == " ":
            if old > old_start or new > new_start:
                yield Edit(range(old_start, old), range(new_start, new))
            old = old_start = old + 1
            new = new_start = new + 1


def compare(old: Sequence[str], new: Sequence[str]) -> tuple[Edit, ...]:
    """Diff two texts where no patch is at hand, in close to linear time.

    Lines that are unique on both sides anchor the match, as in a patience diff; difflib, which
    is quadratic, only sees the short stretches between them.
    """
    edits: list[Edit] = []
    i = j = 0
    for next_i, next_j in [*_anchors(old, new), (len(old), len(new))]:
        if next_i > i or next_j > j:
            edits += _compare_stretch(old[i:next_i], new[j:next_j], i + 1, j + 1)
        i, j = next_i + 1, next_j + 1
    return tuple(edits)


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    if not old or not new:
        return []
    in_old, in_new = Counter(old), Counter(new)
    place = {line: j for j, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    pairs = [(i, place[line]) for i, line in enumerate(old) if line in place]
    tails: list[int] = []
    ends: list[int] = []
    previous: list[int] = []
    for index, (_, j) in enumerate(pairs):
        length = bisect_left(tails, j)
        previous.append(ends[length - 1] if length else -1)
        tails[length : length + 1] = [j]
        ends[length : length + 1] = [index]
    chain = []
    index = ends[-1] if ends else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def _compare_stretch(old: Sequence[str], new: Sequence[str], i: int, j: int) -> Iterator[Edit]:
    shorter = min(len(old), len(new))
    lead = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    trail = next((n for n in range(shorter - lead) if old[~n] != new[~n]), shorter - lead)
    old, new = old[lead : len(old) - trail], new[lead : len(new) - trail]
    i, j = i + lead, j + lead
    if bool(old) != bool(new) or len(old) * len(new) > _MATCHER_BUDGET:
        yield Edit(range(i, i + len(old)), range(j, j + len(new)))
        return
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield Edit(range(i + i1, i + i2), range(j + j1, j + j2))


def settle(
    edits: Sequence[Edit] | None, old: Sequence[str], new: Sequence[str]
) -> tuple[Edit, ...]:
    """The edits between two decoded texts, taking a patch's word where it fits them.

    A patch also marks lines whose ending or encoding alone changed. Those are no edits.
    """
    if edits is None or not _explain(edits, old, new):
        return compare(old, new)
    settled: list[Edit] = []
    for edit in edits:
        before = old[edit.old.start - 1 : edit.old.stop - 1]
        after = new[edit.new.start - 1 : edit.new.stop - 1]
        if set(before).isdisjoint(line for line in after if line.strip()):
            settled += [edit] if before != after else []
            continue
        i, j = edit.old.start - 1, edit.new.start - 1
        settled += (
            Edit(range(a.start + i, a.stop + i), range(b.start + j, b.stop + j))
            for a, b in compare(before, after)
        )
    return tuple(settled)


def _explain(edits: Sequence[Edit], old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the texts agree outside the edits. A patch may count lines in another way."""
    i = j = 0
    for before, after in edits:
        if before.stop > len(old) + 1 or after.stop > len(new) + 1:
            return False
        if old[i : before.start - 1] != new[j : after.start - 1]:
            return False
        i, j = before.stop - 1, after.stop - 1
    return old[i:] == new[j:]


class Lines:
    """Answers questions about a file's edits in logarithmic time."""

    def __init__(self, edits: Sequence[Edit], head_length: int) -> None:
        self.edits = edits
        self.head_length = head_length
        self._added = [edit.new for edit in edits if edit.new]
        self._added_stops = [run.stop for run in self._added]
        self._removed = [edit.old for edit in edits if edit.old]
        self._removed_stops = [run.stop for run in self._removed]
        self._old_starts = [edit.old.start for edit in edits]
        self._cuts = [edit.new.start for edit in edits if edit.old]
        self._added_totals = list(accumulate(map(len, self._added), initial=0))
        self.added = self._added_totals[-1]
        self.removed = sum(map(len, self._removed))

    def added_numbers(self) -> Iterator[int]:
        """Each added line of the head."""
        return (number for run in self._added for number in run)

    def removed_numbers(self) -> Iterator[int]:
        """Each removed line of the base."""
        return (number for run in self._removed for number in run)

    def first_added(self, span: Span) -> int | None:
        """The first added line within a span of the head."""
        return _first_within(self._added, self._added_stops, span)

    def first_removed(self, span: Span) -> int | None:
        """The first removed line within a span of the base."""
        return _first_within(self._removed, self._removed_stops, span)

    def added_within(self, span: Span) -> int:
        """How many lines within a span of the head were added."""
        return self._added_before(span.end_line + 1) - self._added_before(span.line)

    def _added_before(self, line: int) -> int:
        index = bisect_right(self._added_stops, line)
        partly = max(line - self._added[index].start, 0) if index < len(self._added) else 0
        return self._added_totals[index] + partly

    def edit_at(self, line: int) -> Edit | None:
        """The edit that added a line of the head."""
        index = bisect_right(self.edits, line, key=lambda edit: edit.new.stop)
        return next((edit for edit in self.edits[index : index + 1] if line in edit.new), None)

    def nearest_edit(self, line: int) -> int | None:
        """The head line of the last edit above a line, or failing that of the first below it."""
        if not self.edits:
            return None
        index = bisect_right(self.edits, line, key=lambda edit: edit.new.start)
        new = self.edits[max(index - 1, 0)].new
        return min(new[-1] if new else new.start, self.head_length)

    def first_cut(self, span: Span) -> int | None:
        """The first head line inside a span, past its first, before which lines were removed."""
        index = bisect_right(self._cuts, span.line)
        found = index < len(self._cuts) and self._cuts[index] <= span.end_line
        return self._cuts[index] if found else None

    def to_head(self, base_line: int) -> int:
        """Where a base line is now, or where it stood if it was removed."""
        index = bisect_right(self._old_starts, base_line) - 1
        line = base_line
        if index >= 0:
            old, new = self.edits[index]
            if base_line in old:
                line = new.start + min(base_line - old.start, max(len(new) - 1, 0))
            else:
                line = new.stop + base_line - old.stop
        return max(1, min(line, self.head_length))


def _first_within(runs: Sequence[range], stops: Sequence[int], span: Span) -> int | None:
    index = bisect_right(stops, span.line)
    if index < len(runs) and runs[index].start <= span.end_line:
        return max(runs[index].start, span.line)
    return None
