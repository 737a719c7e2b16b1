"""How long a change takes to read. Moved, formatted, generated and repeated lines take no time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from detectors.files.paths import PathKind, is_kind
from detectors.model import ChangeKind, Material, Role, Status
from detectors.repo import Examination, Repo, Rewrite, memo

#: The same edit in this many files is read once.
REPEATED_IN = 5
#: Lines have moved when this many in a row stand on the other side too.
_RUN = 3
#: Nobody reads more than this of a deleted file, or of a file of data.
_SAMPLE = 200
#: New code that need not be read must still be scrolled past, at this many lines a minute.
_SCROLLING = 40
_BULK = PathKind.FIXTURE | PathKind.TRANSLATION | PathKind.DATA

Swap = tuple[str, str]


class ReadingTime(NamedTuple):
    minutes: float
    #: The lines to read in each file, without the blank ones.
    lines: Mapping[str, Counter[Material]]
    #: The added lines that stood elsewhere before.
    moved: int
    #: Source files that could not be read, and whose edits are not known either.
    unmeasured: tuple[str, ...]


def minutes_for(lines: Mapping[Material, int]) -> float:
    return sum(number / material.rate for material, number in lines.items())


@memo
def repeated_edits(repo: Repo) -> dict[Swap, dict[str, int]]:
    """Each edit that recurs, with its first line in every file. The most widespread come first."""
    places: dict[Swap, dict[str, int]] = defaultdict(dict)
    for file in _to_read(repo):
        for rewrite in file.rewrites:
            if rewrite.swap:
                places[rewrite.swap].setdefault(file.path, rewrite.line)
    widest_first = sorted(places.items(), key=lambda item: -len(item[1]))
    return {swap: files for swap, files in widest_first if len(files) >= REPEATED_IN}


@memo
def reading_time(repo: Repo) -> ReadingTime:
    files = _to_read(repo)
    old, new = _Stock(p.old for p in _rewrites(files)), _Stock(p.new for p in _rewrites(files))
    repeated, seen = repeated_edits(repo), set()
    lines: dict[str, Counter[Material]] = {}
    moved = growth = 0
    for file in files:
        added = removed = grown = 0
        for rewrite in file.rewrites:
            kept = Counter(rewrite.old) & Counter(rewrite.new)
            came, went = old.take(rewrite.new, kept), new.take(rewrite.old, kept)
            moved += came - kept.total()
            grown += max(rewrite.growth - came + kept.total(), 0) if came < len(rewrite.new) else 0
            if rewrite.swap not in seen:
                added += len(rewrite.new) - came
                removed += len(rewrite.old) - went
            if rewrite.swap in repeated:
                seen.add(rewrite.swap)
        lines[file.path] = _counted(file, added, removed)
        growth += grown if _material(file) in (Material.CODE, Material.TESTS) else 0
    unmeasured = []
    for change in repo.lost:
        if change.edits is None:
            unmeasured.append(change.path)
        elif added := sum(len(edit.new) for edit in change.edits):
            lines[change.path] = Counter({Material.CODE: added})
    minutes = max(sum(map(minutes_for, lines.values())), growth / _SCROLLING)
    return ReadingTime(minutes, {p: n for p, n in lines.items() if n}, moved, tuple(unmeasured))


def _to_read(repo: Repo) -> list[Examination]:
    free = (ChangeKind.FORMAT, ChangeKind.MOVED)
    return [file for file in repo.files.values() if file.kind not in free]


def _rewrites(files: Iterable[Examination]) -> Iterator[Rewrite]:
    return (rewrite for file in files for rewrite in file.rewrites)


class _Stock:
    """The edited lines of one side. Each can account for only one line of the other side."""

    def __init__(self, runs: Iterable[Sequence[int]]) -> None:
        self._left: Counter[int] = Counter()
        self._runs: set[tuple[int, ...]] = set()
        for run in runs:
            self._left.update(run)
            self._runs.update(_windows(run))

    def take(self, lines: Sequence[int], kept: Counter[int]) -> int:
        """How many of some lines are here too. `kept` are those that their own edit has."""
        starts = (i for i, window in enumerate(_windows(lines)) if window in self._runs)
        inside = {start + step for start in starts for step in range(_RUN)}
        self._left.subtract(kept)
        moved = Counter(lines[index] for index in inside) - kept
        taken = {line: min(number, max(self._left[line], 0)) for line, number in moved.items()}
        self._left.subtract(taken)
        return kept.total() + sum(taken.values())


def _windows(lines: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(*(lines[step:] for step in range(_RUN)), strict=False)


def _counted(file: Examination, added: int, removed: int) -> Counter[Material]:
    is_bulk = _is_bulk(file)
    if is_bulk or file.change.status is Status.DELETED:
        added, removed = min(added, _SAMPLE), min(removed, _SAMPLE)
    return +Counter({_material(file): added, Material.REMOVED: removed})


def _is_bulk(file: Examination) -> bool:
    return file.language.kind != "code" and is_kind(file.path, _BULK)


def _material(file: Examination) -> Material:
    """Text of no known language may well be code, so it counts as code."""
    if _is_bulk(file):
        return Material.DATA
    if file.kind is ChangeKind.DOCS or file.language.kind == "prose":
        return Material.DOCS
    if file.kind is ChangeKind.TEST or file.role is Role.TEST:
        return Material.TESTS
    return Material.SETTINGS if file.language.kind == "data" else Material.CODE
