"""A change read through GitHub's API, by commit id."""

import asyncio
import tempfile
import threading
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from bot.github import archive, blobs, changes
from bot.github.auth import Installation
from bot.github.downloads import Blobs
from bot.github.errors import Refused
from bot.github.trees import Tree, Trees
from bot.sources import Comparison
from bot.sources.searching import found_in, paths_to_search
from detectors import limits
from detectors.model import Absent, Answer, Found, Side, Status, Unknown, value_or
from detectors.needs import Entry, File, Listing, Search

T = TypeVar("T")

#: A tarball takes two requests, so up to here reading the files themselves costs no more.
_WORTH_A_TARBALL = 2 * blobs.PER_QUERY
_BAD_PATCH = Unknown("GitHub gave neither the merge base nor a readable patch")


class GitHubSource:
    """Made on the event loop, and used from the scan's thread. Failures raise `GitHubError`."""

    def __init__(self, gh: Installation, span: changes.Range, kept: Blobs) -> None:
        self._gh = gh
        self._span = span
        self._kept = kept
        self._loop = asyncio.get_running_loop()
        self._trees = Trees(gh, span.repository)
        self._commits: dict[Side, str] = {}
        #: None where the list of changes is incomplete.
        self._changed: set[str] | None = None
        #: Without a merge base: the path on the head of each patched file, by its old path.
        self._to_undo: dict[str, str] = {}
        self._answers: dict[File, Answer[bytes]] = {}
        self._tried_tarball = False
        self._why_no_tarball: Unknown | None = None
        self._abandoned = threading.Event()
        self._waiting_for: Future[Any] | None = None
        #: GitHub's own patch for each path. Only lines within one can take a suggestion.
        self.patches: dict[str, str] = {}
        #: Those of the change. Pull requests that share one are a stack.
        self.commits: tuple[str, ...] = ()

    def compare(self) -> Comparison:
        comparison, self.patches = self._wait(changes.compare(self._gh, self._span, self._trees))
        self.commits = comparison.commits
        self._commits = {Side.BASE: comparison.base or "", Side.HEAD: self._span.head}
        if not comparison.gaps:
            self._changed = {p for one in comparison.changes for p in (one.path, one.base_path)}
        if changes.NO_MERGE_BASE in comparison.gaps:
            self._to_undo = {
                one.base_path: one.path
                for one in comparison.changes
                if one.path in self.patches and one.status is not Status.ADDED
            }
        return comparison

    def paths(self, listing: Listing) -> Answer[Mapping[str, Entry]]:
        tree = self._tree(listing.side)
        if isinstance(tree, Unknown):
            return tree
        return Found(_entries(tree))

    def read(self, files: Sequence[File]) -> Mapping[File, Answer[bytes]]:
        answers = self._read([self._source_of(file) for file in files])
        return {file: self._as_asked(file, answers[self._source_of(file)]) for file in files}

    def search(self, search: Search) -> Answer[tuple[str, ...]]:
        tree = self._tree(Side.HEAD)
        if isinstance(tree, Unknown):
            return tree
        paths = paths_to_search(search, _entries(tree))
        if isinstance(paths, Unknown):
            return paths
        files = [File(Side.HEAD, path) for path in paths]
        if not self._tried_tarball and len(self._unread(files)) > _WORTH_A_TARBALL:
            self._fetch_tarball(tree)
        if len(unread := self._unread(files)) > limits.CONTEXT_FILES:
            return self._why_no_tarball or Unknown(limits.SEARCH_TOO_LARGE)
        # Whatever the tarball lacks is asked for together; the rest is held one file at a time.
        self._read(unread)
        return found_in(search, ((file.path, self._held(file) or Absent()) for file in files))

    def abandon(self) -> None:
        """End the scan at its present or next request. Any thread may call this."""
        self._abandoned.set()
        if self._waiting_for:
            self._waiting_for.cancel()

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        if self._abandoned.is_set():
            work.close()
            raise CancelledError
        self._waiting_for = future = asyncio.run_coroutine_threadsafe(work, self._loop)
        if self._abandoned.is_set():
            future.cancel()
        return future.result()

    def _tree(self, side: Side) -> Tree | Unknown:
        return self._wait(self._trees.of(self._commits[side]))

    def _source_of(self, file: File) -> File:
        """A file that did not change is the same on both sides."""
        if file.side is Side.BASE and file.path in self._to_undo:
            return File(Side.HEAD, self._to_undo[file.path])
        unchanged = self._changed is not None and file.path not in self._changed
        return File(Side.HEAD, file.path) if unchanged else file

    def _as_asked(self, file: File, answer: Answer[bytes]) -> Answer[bytes]:
        """The base branch may have moved on, and its edits would read as the pull request's."""
        if file.side is Side.HEAD or file.path not in self._to_undo or isinstance(answer, Unknown):
            return answer
        head = value_or(answer, b"")
        old = changes.undone(head, self.patches[self._to_undo[file.path]])
        return _BAD_PATCH if old is None else Found(old)

    def _read(self, files: Sequence[File]) -> dict[File, Answer[bytes]]:
        answers = {file: answer for file in files if (answer := self._held(file))}
        name = self._span.repository.full_name
        places = {
            file: blobs.Place(name, self._commits[file.side], file.path)
            for file in files
            if file not in answers
        }
        fetched = self._wait(blobs.read(self._gh, places.values())) if places else {}
        if blobs.INVISIBLE in fetched.values():
            raise Refused(404, blobs.INVISIBLE.reason)
        for file, place in places.items():
            answer = answers[file] = self._answers[file] = fetched[place]
            if isinstance(answer, Found) and (oid := self._id_of(file)):
                self._kept.keep(oid, answer.value)
        return answers

    def _held(self, file: File) -> Answer[bytes] | None:
        """The answer, if it costs no request."""
        if file in self._answers:
            return self._answers[file]
        if (oid := self._id_of(file)) in self._kept:
            return Found(self._kept.read(oid))
        tree = self._trees.held(self._commits[file.side])
        if tree is None:
            return None
        leaf = tree.get(file.path)
        if leaf is None or not leaf.is_blob:
            return Absent()
        return None if leaf.size else Found(b"")

    def _id_of(self, file: File) -> str:
        """Empty where the listing is not at hand, or the file is too large to be read."""
        leaf = (self._trees.held(self._commits[file.side]) or {}).get(file.path)
        return leaf.oid if leaf and leaf.size <= limits.file_bytes(file.path) else ""

    def _unread(self, files: Sequence[File]) -> list[File]:
        return [f for f in files if f not in self._answers and self._id_of(f) not in self._kept]

    def _fetch_tarball(self, tree: Tree) -> None:
        self._tried_tarball = True
        if sum(leaf.size for leaf in tree.values()) > limits.SEARCH_BYTES:
            return
        with tempfile.TemporaryFile() as tarball:
            span = self._span
            downloading = archive.download(self._gh, span.repository, span.head, tarball)
            self._why_no_tarball = self._wait(downloading)
            if self._why_no_tarball is None:
                archive.unpack(tarball, tree, self._kept)


def _entries(tree: Tree) -> dict[str, Entry]:
    return {path: Entry(leaf.size, bool(leaf.opaque)) for path, leaf in tree.items()}
