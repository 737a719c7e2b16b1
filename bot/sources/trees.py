"""One side of a local scan: a commit, the index or a folder."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Protocol

from bot.sources.git_command import Git
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown
from detectors.needs import Entry, Search

OPAQUE_MODES = {"120000": "a symbolic link", "160000": "a submodule"}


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
        entries = {}
        for row in records(self._git.run("ls-tree", "-r", "-z", "-l", "--full-tree", self._commit)):
            about, _, path = row.partition("\t")
            mode, kind, self.ids[path], size = about.split()
            if kind != "blob":
                del self.ids[path]
            entries[path] = Entry(int(size) if size.isdigit() else 0, mode in OPAQUE_MODES)
        return entries

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        names = [self.ids.get(path) or f"{self._commit}:{path}" for path in paths]
        return list(self._git.blobs(names))


class IndexTree:
    """What is staged. The index does not hold sizes; the working files' stand in for them."""

    def __init__(self, git: Git) -> None:
        self._git = git

    @cached_property
    def _rows(self) -> dict[str, tuple[str, str]]:
        rows = (row.partition("\t") for row in records(self._git.run("ls-files", "-s", "-z")))
        return {path: (about.split()[0], about.split()[1]) for about, _, path in rows}

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return {
            path: Entry((_entry(self._git.folder / path) or Entry(0)).size, mode in OPAQUE_MODES)
            for path, (mode, _) in self._rows.items()
        }

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        staged = [path for path in paths if path in self._rows]
        blobs = dict(zip(staged, self._git.blobs([self._rows[p][1] for p in staged]), strict=True))
        return [blobs.get(path, Absent()) for path in paths]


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
            if entry.size > limits.FILE_BYTES:
                return Unknown(limits.TOO_LARGE)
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
    sizes = {
        path: entry.size
        for path, entry in tree.entries.items()
        if path.endswith(search.suffixes) and not entry.opaque and entry.size <= limits.FILE_BYTES
    }
    if sum(sizes.values()) > limits.SEARCH_BYTES:
        return Unknown(limits.SEARCH_TOO_LARGE)
    words = [word.encode(errors="surrogateescape") for word in search.words]
    paths = sorted(sizes)
    return Found(
        tuple(
            path
            for path, answer in zip(paths, tree.read(paths), strict=True)
            if isinstance(answer, Found) and any(word in answer.value for word in words)
        )
    )


def records(output: bytes) -> list[str]:
    """The fields of git's `-z` output."""
    return output.decode(errors="surrogateescape").split("\0")[:-1]


def _entry(file: Path) -> Entry | None:
    try:
        about = file.lstat()
    except OSError:
        return None
    return Entry(about.st_size) if stat.S_ISREG(about.st_mode) else Entry(0, opaque=True)
