"""The repository as a rule sees it: a snapshot that notes what it was asked and does not hold."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from detectors.examination import Examination, FileSide
from detectors.facts import Facts, exists_in
from detectors.files.paths import folder_of, role_of
from detectors.files.skips import BINARY
from detectors.files.text import decode, split_lines
from detectors.languages import language_of
from detectors.model import (
    Absent,
    Answer,
    Change,
    Config,
    Found,
    Proposal,
    ReviewEffort,
    Role,
    Side,
    Status,
    Unknown,
    value_or,
)
from detectors.needs import Entry, Extract, File, Listing, Need, Snapshot

T = TypeVar("T")
P = ParamSpec("P")

#: The answer to a need until the next round brings the real one.
PENDING = Unknown("not fetched yet")
_LINK = "is a symbolic link or a submodule"


class Repo:
    """Ask for all that is wanted in one run, without stopping at the first `PENDING`.

    A run that met `PENDING` is thrown away and made again, so a rule treats it as any `Unknown`.
    Each round costs the App a request or two, however much is asked in it.
    """

    def __init__(
        self, changes: Sequence[Change], config: Config, proposal: Proposal, whole_tree: bool
    ) -> None:
        #: Every change, skipped files included.
        self.changes = changes
        self.changed_paths = frozenset(change.path for change in changes)
        self.config = config
        self.proposal = proposal
        self.whole_tree = whole_tree
        #: The changed files that were examined, deleted ones included, by path.
        self.files: dict[str, Examination] = {}
        #: The changes to source files that a crash, a limit or a failed read kept from that.
        self.lost: list[Change] = []
        self.snapshot: Snapshot = {}
        #: What this round was asked for in vain, in order.
        self.wanted: dict[Need[Any], None] = {}
        #: Grows with each answer that is, or rests on, `PENDING`.
        self._misses = 0
        self._misses_at_start = 0
        self._settled: dict[Hashable, Any] = {}
        self._provisional: dict[Hashable, Any] = {}
        self._by_base_path = {c.base_path: c for c in changes if c.status is not Status.ADDED}
        self._by_head_path = {c.path: c for c in changes if c.status is not Status.DELETED}

    def start_round(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.wanted = {}
        self._provisional = {}

    @property
    def waiting(self) -> bool:
        """Whether the running rule, or `memo` function, has met `PENDING` and will run again.

        Stop on it where a provisional result would lead to costly or private questions.
        """
        return self._misses != self._misses_at_start

    def attempt(self, work: Callable[[], T]) -> tuple[T, bool]:
        """Do some work, and say whether its result is final."""
        outer, self._misses_at_start = self._misses_at_start, self._misses
        try:
            return work(), not self.waiting
        finally:
            self._misses_at_start = outer

    def get(self, need: Need[T]) -> Answer[T]:
        answer = self.snapshot.get(need)
        if answer is None:
            self.wanted[need] = None
            self._misses += 1
            return PENDING
        return answer

    def file_side(self, side: Side, path: str) -> FileSide:
        """One side of the file that the head has, or the change deletes, at this path."""
        changed = self.files.get(path)
        there = changed.change.base_path if changed and side is Side.BASE else path
        if changed and there == path:
            return FileSide(side, path, changed.language, changed.role, changed)
        language = language_of(there)
        return FileSide(side, there, language, role_of(there, language), changed)

    def read(self, side: Side, path: str) -> Answer[bytes]:
        stored = self._side_holding(side, path)
        if self.is_link(side, path):
            return Unknown(f"{path} {_LINK}")
        return Absent() if stored is None else self.get(File(stored, path))

    def is_link(self, side: Side, path: str) -> bool:
        """Whether the change, or a listing at hand, shows a symbolic link or a submodule here.

        Git holds only where such a thing points, which says nothing of what it contains.
        """
        if change := (self._by_base_path if side is Side.BASE else self._by_head_path).get(path):
            return change.opaque not in (None, BINARY.reason)
        listing = self.snapshot.get(Listing(Side.HEAD))
        entry = listing.value.get(path) if isinstance(listing, Found) else None
        return entry is not None and entry.opaque and self._side_holding(side, path) is not None

    def text(self, side: Side, path: str) -> Answer[str]:
        """A file's decoded text; of a notebook, its code."""
        return _text(self, side, path)

    def text_or_empty(self, side: Side, path: str) -> str:
        return value_or(self.text(side, path), "")

    def lines(self, side: Side, path: str) -> list[str]:
        """A file's lines; none where its text cannot be had."""
        return _lines(self, side, path)

    def edited_lines(self, side: Side, file: Examination) -> dict[int, str]:
        """The lines that a changed file gained on the head, or lost from the base, by number."""
        if side is Side.HEAD:
            lines, numbers = self.lines(side, file.path), file.lines.added_numbers()
        else:
            lines, numbers = self.lines(side, file.change.base_path), file.lines.removed_numbers()
        return {number: lines[number - 1] for number in numbers if number <= len(lines)}

    def program_changes(self) -> dict[str, ReviewEffort]:
        """The files of the program itself whose code changed, with what each asks of a reader."""
        return {p: f.effort for p, f in self.files.items() if f.effort and f.role is Role.SOURCE}

    def program_lines(self) -> int:
        """How many lines of code the change alters in the program itself."""
        return _program_lines(self)

    def facts(self, side: Side, path: str, kind: type[T]) -> Answer[tuple[T, ...]]:
        """One kind of fact about any file. For the base, give the path that it had there."""
        stored = self._side_holding(side, path)
        if stored is None:
            return Absent()
        if self.is_link(side, path):
            return Unknown(f"{path} {_LINK}")
        change = (self._by_base_path if stored is Side.BASE else self._by_head_path).get(path)
        file = self.files.get(change.path) if change else None
        if file is not None and (stored, kind) in file.facts:
            return Found(file.facts[stored, kind])
        if file is not None and stored is Side.HEAD and not exists_in(kind, file.language):
            return Found(())
        return self.get(Extract(stored, path, kind))

    def paths(self, side: Side) -> Answer[Mapping[str, Entry]]:
        """Every path of one side."""
        return self.get(Listing(Side.HEAD)) if side is Side.HEAD else _base_paths(self)

    def folders(self) -> Answer[Mapping[str, Sequence[str]]]:
        """The head's files by the folder that holds them. Folders of folders have no files."""
        return _folders(self)

    def _side_holding(self, side: Side, path: str) -> Side | None:
        """An unchanged file is read once, on the head. None where the change rules it out."""
        here, there = self._by_base_path, self._by_head_path
        if side is Side.HEAD:
            here, there = there, here
        if path in here:
            return side
        if path in there or self.whole_tree:
            return None
        return Side.HEAD


def settled_text(repo: Repo, path: str) -> str | None:
    """A file as it stood before the change, which therefore cannot bend its own scan."""
    answer = repo.get(File(Side.HEAD if repo.whole_tree else Side.BASE, path))
    return decode(answer.value) if isinstance(answer, Found) else None


def memo(function: Callable[Concatenate[Repo, P], T]) -> Callable[Concatenate[Repo, P], T]:
    """Remember a function's results for one scan; those that met `PENDING`, for one round."""

    @wraps(function)
    def remembered(repo: Repo, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, *kwargs.items())
        value: T
        if key in repo._settled:
            value = repo._settled[key]
        elif key in repo._provisional:
            repo._misses += 1
            value = repo._provisional[key]
        else:
            value, is_final = repo.attempt(lambda: function(repo, *args, **kwargs))
            (repo._settled if is_final else repo._provisional)[key] = value
        return value

    return remembered


@memo
def _text(repo: Repo, side: Side, path: str) -> Answer[str]:
    data = repo.read(side, path)
    if not isinstance(data, Found):
        return data
    text = decode(data.value)
    if text is None:
        return Unknown("it is not text")
    return Found(Facts(path, text).text if language_of(path).cells else text)


@memo
def _lines(repo: Repo, side: Side, path: str) -> list[str]:
    return split_lines(repo.text_or_empty(side, path))


@memo
def _program_lines(repo: Repo) -> int:
    return sum(effort.lines for effort in repo.program_changes().values())


@memo
def _base_paths(repo: Repo) -> Answer[Mapping[str, Entry]]:
    head = repo.paths(Side.HEAD)
    if not isinstance(head, Found):
        return head
    paths = {path: entry for path, entry in head.value.items() if path not in repo._by_head_path}
    for path, change in repo._by_base_path.items():
        paths[path] = head.value.get(change.path, Entry(0, change.opaque is not None))
    return Found(paths)


@memo
def _folders(repo: Repo) -> Answer[Mapping[str, Sequence[str]]]:
    head = repo.paths(Side.HEAD)
    if not isinstance(head, Found):
        return head
    folders: dict[str, list[str]] = {"": []}
    for path in head.value:
        above = folder = folder_of(path)
        while above not in folders:
            folders[above] = []
            above = folder_of(above)
        folders[folder].append(path)
    return Found(folders)
