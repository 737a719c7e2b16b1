"""One side of a local scan: a commit, the index or a folder."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from bot.sources.git_command import Git
from bot.sources.searching import found_in, paths_to_search
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown
from detectors.needs import Entry, Search, TooLarge

_SUBMODULE = "160000"
OPAQUE_MODES = {"120000": "a symbolic link", _SUBMODULE: "a submodule"}


class Tree(Protocol):
    @property
    def entries(self) -> Mapping[str, Entry]: ...

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]: ...


class CommitTree:
    def __init__(self, git: Git, commit: str) -> None:
        self._git = git
        self._commit = commit
        #: Blob ids by path, as far as they are known. Any other path is asked for by name.
        self.ids: dict[str, str] = {}

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        # To print a blob's size, git would fetch it.
        options = ["-r", "-z", "--full-tree", *([] if self._git.promisor else ["-l"])]
        listed = records(self._git.run("ls-tree", *options, self._commit))
        rows = {path: about.split() for about, _, path in (row.partition("\t") for row in listed)}
        self.ids |= {path: row[2] for path, row in rows.items() if row[1] == "blob"}
        if self._git.promisor:
            self._git.survey(self._commit)
            sizes = self._git.sizes(self.ids.values())
        else:
            sizes = {row[2]: int(row[3]) for row in rows.values() if row[3].isdigit()}
        return {p: Entry(sizes.get(row[2], 0), row[0] in OPAQUE_MODES) for p, row in rows.items()}

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        if self._git.promisor and paths:  # Only by its id can a blob be told to be lacking.
            ids = {p: self.ids[p] for p in paths if p in self.entries and p in self.ids}
            return _blobs(self._git, ids, paths)
        return self._git.blobs([self.ids.get(p) or f"{self._commit}:{p}" for p in paths], paths)


class _Staged(NamedTuple):
    #: A sparse checkout keeps the file off the disk.
    is_sparse: bool
    mode: str
    id: str


class IndexTree:
    """What is staged. The index does not hold sizes; the working files' stand in for them."""

    def __init__(self, git: Git) -> None:
        self._git = git

    @cached_property
    def _rows(self) -> dict[str, _Staged]:
        rows = {}
        for row in records(self._git.run("ls-files", "-t", "-s", "-z")):
            about, _, path = row.partition("\t")
            tag, mode, blob, _ = about.split()
            rows[path] = _Staged(tag == "S", mode, blob)
        if self._git.promisor and self._git.line("rev-parse", "--verify", "--quiet", "HEAD"):
            self._git.survey("HEAD")
        return rows

    @cached_property
    def off_disk(self) -> Mapping[str, Entry]:
        """The files that a sparse checkout leaves out."""
        folder = self._git.folder
        rows = {p: row for p, row in self._rows.items() if row.is_sparse and not _entry(folder / p)}
        sizes = self._git.sizes(row.id for row in rows.values() if row.mode not in OPAQUE_MODES)
        return {p: Entry(sizes.get(row.id, 0), row.mode in OPAQUE_MODES) for p, row in rows.items()}

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return {
            path: self.off_disk.get(path)
            or Entry((_entry(self._git.folder / path) or Entry(0)).size, row.mode in OPAQUE_MODES)
            for path, row in self._rows.items()
        }

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        ids = {p: row.id for p in paths if (row := self._rows.get(p)) and row.mode != _SUBMODULE}
        return _blobs(self._git, ids, paths)


class WorkTree:
    """The files on disk that git does not ignore, and those that a sparse checkout leaves out."""

    def __init__(self, git: Git) -> None:
        self._on_disk = FolderTree(git.folder, git)
        self._index = IndexTree(git)

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return {**self._on_disk.entries, **self._index.off_disk}

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        sparse = [path for path in paths if path in self._index.off_disk]
        staged = dict(zip(sparse, self._index.read(sparse), strict=True))
        return [staged.get(path) or self._on_disk.read([path])[0] for path in paths]


class FolderTree:
    """The files on disk. With `git`, those that it ignores are left out."""

    def __init__(self, folder: Path, git: Git | None = None) -> None:
        self._folder = folder.resolve()
        self._git = git
        self._is_real = cache(lambda inner: inner.resolve() == inner)

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        if self._git is None:
            paths = list(self._walk())
        else:
            listed = self._git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            paths = [path.removesuffix("/") for path in records(listed)]
        found = ((path, _entry(self._folder / path)) for path in sorted(paths))
        return {path: entry for path, entry in found if entry is not None}

    def _walk(self) -> Iterator[str]:
        for folder, folders, files in os.walk(self._folder):
            links = [name for name in folders if Path(folder, name).is_symlink()]
            folders[:] = [name for name in folders if name not in (".git", ".hg", ".svn")]
            inner = Path(folder).relative_to(self._folder)
            yield from ((inner / name).as_posix() for name in files + links)

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        return [self._read(self._folder / path) for path in paths]

    def _read(self, file: Path) -> Answer[bytes]:
        try:
            # A path may come from a patch or a manifest, and a link may lead anywhere.
            entry = _entry(file) if self._is_real(file.parent) else None
            if entry is None or entry.opaque:
                return Absent()
            if entry.size > limits.file_bytes(file.name):
                with file.open("rb") as stream:
                    return TooLarge(opening=stream.read(limits.OPENING_BYTES))
            return Found(file.read_bytes())
        except (OSError, ValueError, RuntimeError) as error:
            return Unknown(f"it could not be read: {getattr(error, 'strerror', error)}")


class EmptyTree:
    @property
    def entries(self) -> Mapping[str, Entry]:
        return {}

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        return [Absent()] * len(paths)


def search_tree(tree: Tree, search: Search) -> Answer[tuple[str, ...]]:
    paths = paths_to_search(search, tree.entries)
    if isinstance(paths, Unknown):
        return paths
    if search == Search((), search.suffixes):
        return Found(())
    return found_in(search, zip(paths, tree.read(paths), strict=True))


def _blobs(git: Git, ids: Mapping[str, str], paths: Sequence[str]) -> list[Answer[bytes]]:
    """A path without an id does not exist."""
    blobs = dict(zip(ids, git.blobs(list(ids.values()), list(ids)), strict=True))
    return [blobs.get(path, Absent()) for path in paths]


def records(output: bytes) -> list[str]:
    """The fields of git's `-z` output."""
    return output.decode(errors="surrogateescape").split("\0")[:-1]


def _entry(file: Path) -> Entry | None:
    try:
        about = file.lstat()
    except OSError:
        return None
    return Entry(about.st_size) if stat.S_ISREG(about.st_mode) else Entry(0, opaque=True)
