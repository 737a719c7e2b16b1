"""How long a change takes to read. Moved, formatted, generated and repeated lines take no time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from detectors.examination import Examination, Rewrite
from detectors.files.paths import PathKind, is_kind
from detectors.model import ChangeKind, Material, Role, Status
from detectors.packages.kinds import kind_of
from detectors.repo import Repo, memo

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
    #: The files that hold nothing but edits which an earlier file has too.
    repeats: frozenset[str]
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
    old, new = _Stock(r.old for r in _rewrites(files)), _Stock(r.new for r in _rewrites(files))
    later = _later_repeats(repo)
    lines: dict[str, Counter[Material]] = {}
    moved = growth = 0
    for file in files:
        added = removed = 0
        is_code = _material(file) in (Material.CODE, Material.TESTS)
        for rewrite in file.rewrites:
            kept = Counter(rewrite.old) & Counter(rewrite.new)
            came, went = old.take(rewrite.new, kept), new.take(rewrite.old, kept)
            moved += came
            fresh = len(rewrite.new) - kept.total() - came
            growth += max(rewrite.growth, 0) * is_code * fresh // max(fresh + came, 1)
            if (file.path, rewrite.swap) not in later:
                added += fresh
                removed += len(rewrite.old) - kept.total() - went
        lines[file.path] = _counted(file, added, removed)
    for change in repo.lost:
        added = sum(len(edit.new) for edit in change.edits or ())
        lines[change.path] = +Counter({Material.CODE: added})
    repeats = (
        f for f in files if f.rewrites and all((f.path, r.swap) in later for r in f.rewrites)
    )
    return ReadingTime(
        minutes=max(sum(map(minutes_for, lines.values())), growth / _SCROLLING),
        lines={path: counted for path, counted in lines.items() if counted},
        moved=moved,
        repeats=frozenset(file.path for file in repeats),
        unmeasured=tuple(change.path for change in repo.lost if change.edits is None),
    )


def _later_repeats(repo: Repo) -> set[tuple[str, Swap | None]]:
    """Each repeated edit in every file but the first."""
    edits = repeated_edits(repo).items()
    return {(path, swap) for swap, paths in edits for path in list(paths)[1:]}


def _to_read(repo: Repo) -> list[Examination]:
    free = (ChangeKind.FORMAT, ChangeKind.MOVED)
    files = (file for file in repo.files.values() if file.kind not in free)
    # A repeated edit is read in its first file, so the program's own code comes first.
    return sorted(files, key=lambda file: file.effort is None or file.role is not Role.SOURCE)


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
        """How many of some lines are here too, besides those `kept` within their own edit."""
        starts = (i for i, window in enumerate(_windows(lines)) if window in self._runs)
        inside = {start + step for start in starts for step in range(_RUN)}
        self._left.subtract(kept)
        moved = Counter(lines[index] for index in inside) - kept
        taken = {line: min(number, max(self._left[line], 0)) for line, number in moved.items()}
        self._left.subtract(taken)
        return sum(taken.values())


def _windows(lines: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(*(lines[step:] for step in range(_RUN)), strict=False)


def _counted(file: Examination, added: int, removed: int) -> Counter[Material]:
    if is_bulk(file) or file.change.status is Status.DELETED:
        added, removed = min(added, _SAMPLE), min(removed, _SAMPLE)
    return +Counter({_material(file): added, Material.REMOVED: removed})


def is_bulk(file: Examination) -> bool:
    return file.language.kind != "code" and is_kind(file.path, _BULK)


def _material(file: Examination) -> Material:
    """Text of no known language may well be code, so it counts as code."""
    if is_bulk(file):
        return Material.DATA
    if file.kind is ChangeKind.DOCS or file.language.kind == "prose":
        return Material.DOCS
    if file.kind is ChangeKind.TEST or file.role is Role.TEST:
        return Material.TESTS
    is_setting = is_kind(file.path, PathKind.SETTINGS) or kind_of(file.path) is not None
    return Material.SETTINGS if is_setting and file.language.kind != "code" else Material.CODE
