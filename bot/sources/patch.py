"""Changes from a patch. Whole files come from the folder, if the patch fits it either way round."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bot.errors import InputError
from bot.sources import NO_REPOSITORY, Comparison, Source
from bot.sources.git import repository
from bot.sources.git_command import Git, NoRepository
from bot.sources.local import LocalSource
from bot.sources.patch_text import FilePatch, Hunk, split_patch
from bot.sources.trees import OPAQUE_MODES, EmptyTree, FolderTree, Tree, WorkTree
from detectors import limits
from detectors.files.diff import edits_of
from detectors.files.paths import folder_of
from detectors.files.text import decode, split_lines
from detectors.model import Absent, Answer, Change, Found, Gap, Status
from detectors.needs import Entry, File, Listing, Search, TooLarge

_FRAGMENT = "the patch does not fit a file here, so only its added lines were read, as plain text"


class _Overlay:
    """A tree with some files replaced, or with None for those that it lacks."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.texts: dict[str, list[str] | None] = {}

    @property
    def entries(self) -> Mapping[str, Entry]:
        kept = {path: e for path, e in self._tree.entries.items() if path not in self.texts}
        sizes = {path: len(_joined(t)) for path, t in self.texts.items() if t is not None}
        return kept | {path: Entry(size) for path, size in sizes.items()}

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        answers = self._tree.read(paths)
        return [self._own(p) if p in self.texts else a for p, a in zip(paths, answers, strict=True)]

    def _own(self, path: str) -> Answer[bytes]:
        lines = self.texts[path]
        if lines is None:
            return Absent()
        data = _joined(lines)
        is_small = len(data) <= limits.file_bytes(path)
        return Found(data) if is_small else TooLarge(opening=data[: limits.OPENING_BYTES])


class _BareSource(LocalSource):
    """The patch belongs to some other folder, so nothing beyond it is known."""

    def paths(self, listing: Listing) -> Answer[Mapping[str, Entry]]:
        return NO_REPOSITORY

    def read(self, files: Sequence[File]) -> Mapping[File, Answer[bytes]]:
        answers = super().read(files)
        return {f: NO_REPOSITORY if isinstance(a, Absent) else a for f, a in answers.items()}

    def search(self, search: Search) -> Answer[tuple[str, ...]]:
        return NO_REPOSITORY


def from_patch(data: bytes, folder: Path, offline: bool = False) -> Source:
    files = split_patch(data)
    try:
        git: Git | None = repository(folder, offline)
    except NoRepository:
        git = None
    top = git.folder if git else folder
    edited = [file.old_path for file in files if file.old_path]
    # `diff -u` and `git diff --relative` name files from the folder, not the repository's top.
    if git and edited and all(_holds(folder, path) and not _holds(top, path) for path in edited):
        git, top = None, folder
    series = _Series(WorkTree(git) if git else FolderTree(top), git)
    for file in files:
        series.apply(file)
    changes = tuple(series.changes.values())
    gaps = tuple(Gap(c.path, _FRAGMENT) for c in changes if c.fragment)
    comparison = Comparison(changes, gaps=gaps)
    # A patch of new files fits anywhere; it belongs here if they land in folders that exist.
    has_homes = git is not None and all((top / folder_of(c.path)).is_dir() for c in changes)
    if not series.misfits and (series.fits or has_homes):
        return LocalSource(comparison, series.base, series.head)
    base, head = _Overlay(EmptyTree()), _Overlay(EmptyTree())
    base.texts, head.texts = series.base.texts, series.head.texts
    return _BareSource(comparison, base, head)


def _holds(folder: Path, path: str) -> bool:
    return isinstance(FolderTree(folder).read([path])[0], Found)


class _Series:
    """Both sides of every file, built up patch by patch: a series may touch one file twice."""

    def __init__(self, folder: Tree, git: Git | None) -> None:
        self._folder, self._git = folder, git
        self.base, self.head = _Overlay(folder), _Overlay(folder)
        self.changes: dict[str, Change] = {}
        #: How many files in the folder the patch did, and did not, fit.
        self.fits = self.misfits = 0

    def apply(self, file: FilePatch) -> None:
        earlier = self.changes.pop(file.old_path or file.path, None) if not file.is_copy else None
        change = _change(file, earlier)
        sides = None if change.opaque else self._sides(file, earlier)
        if sides is None:
            self.changes[change.path] = _partial(change, file)
            return
        if earlier is None:
            self.base.texts[change.path] = None
            if change.status is not Status.ADDED:
                self.base.texts[change.base_path] = sides[0]
        if file.old_path is not None and not file.is_copy:
            self.head.texts[file.old_path] = None
        if file.new_path is not None:
            self.head.texts[file.new_path] = sides[1]
        if file.new_path or earlier is None or earlier.status is not Status.ADDED:
            self.changes[change.path] = change

    def _sides(self, file: FilePatch, earlier: Change | None) -> tuple[list[str], list[str]] | None:
        hunks = file.hunks()
        if file.old_path is None:
            created = _patched([], hunks) or []
            self.fits += self._on_disk(file.path) == created
            return [], created
        if earlier is not None:
            before = self.head.texts.get(file.old_path)
            after = None if before is None else _patched(before, hunks)
            return None if before is None or after is None else (before, after)
        if file.new_path is None:
            return [line for hunk in hunks for line in hunk.old], []
        return self._fitted(file.old_path, file.new_path, hunks, file.old_id)

    def _fitted(
        self, old_path: str, new_path: str, hunks: list[Hunk], old_id: str | None
    ) -> tuple[list[str], list[str]] | None:
        undo = [Hunk(hunk.new_start, hunk.new, hunk.old_start, hunk.old) for hunk in hunks]
        old, new = self._on_disk(old_path), self._on_disk(new_path)
        redone = None if old is None else _patched(old, hunks)
        undone = None if new is None else _patched(new, undo)
        fitting = [(old, redone), (undone, new)]
        # Lines added at a file's edge fit it before and after; the longer side proves more.
        if sum(len(hunk.new) - len(hunk.old) for hunk in hunks) > 0:
            fitting.reverse()
        sides = next(((a, b) for a, b in fitting if a is not None and b is not None), None)
        self.fits += sides is not None
        self.misfits += sides is None
        if sides is None and self._git is not None and old_id is not None:
            stored = _lines(*self._git.blobs([old_id], [old_path]))
            after = None if stored is None else _patched(stored, hunks)
            return None if stored is None or after is None else (stored, after)
        return sides

    def _on_disk(self, path: str) -> list[str] | None:
        return _lines(*self._folder.read([path]))


def _change(file: FilePatch, earlier: Change | None) -> Change:
    opaque = "binary" if file.is_binary else OPAQUE_MODES.get(file.mode or "")
    origin = None if file.is_copy else file.old_path
    if earlier is not None:
        origin = None if earlier.status is Status.ADDED else earlier.base_path
    if origin is None:
        return Change(file.path, Status.ADDED, opaque=opaque)
    if file.new_path is None:
        return Change(origin, Status.DELETED, opaque=opaque)
    edits = None if earlier else edits_of(file.text) if file.body else ()
    if origin != file.new_path:
        return Change(file.new_path, Status.RENAMED, origin, edits, opaque)
    return Change(origin, Status.MODIFIED, None, edits, opaque)


def _partial(change: Change, file: FilePatch) -> Change:
    """A change of which only the patch's own lines are known."""
    if change.opaque:
        return change
    lines: list[str] = []
    for hunk in file.hunks():
        if not len(lines) <= hunk.new_start <= limits.FILE_BYTES:
            raise InputError(f"the patch's hunks for {change.path!r} are out of order or range")
        lines += [""] * (hunk.new_start - len(lines)) + hunk.new
    return replace(change, edits=edits_of(file.text) or (), fragment=_joined(lines).decode())


def _patched(lines: list[str], hunks: Sequence[Hunk]) -> list[str] | None:
    """Apply hunks exactly where they say, or not at all."""
    result: list[str] = []
    position = 0
    for hunk in hunks:
        end = hunk.old_start + len(hunk.old)
        if hunk.old_start < position or end > len(lines) or lines[hunk.old_start : end] != hunk.old:
            return None
        result += lines[position : hunk.old_start] + hunk.new
        position = end
    return result + lines[position:]


def _lines(answer: Answer[bytes]) -> list[str] | None:
    text = decode(answer.value) if isinstance(answer, Found) else None
    return None if text is None else split_lines(text)


def _joined(lines: Sequence[str]) -> bytes:
    return "".join(line + "\n" for line in lines).encode()
