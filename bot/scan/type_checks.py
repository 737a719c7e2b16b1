"""Answers a `TypeCheck`: gathers one side's Python, and has a worker process run ty on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bot.scan.pool import Task
from bot.sources import Source
from detectors import limits
from detectors.files.paths import PathKind, is_kind
from detectors.model import Answer, Change, Found, Side, Status, Unknown, value_or
from detectors.needs import Failed, File, Listing, Search, Snapshot, TooLarge
from detectors.symbols.index.finders.python_roots import installed_roots
from detectors.symbols.typed.records import SUFFIXES, Checked, CheckerError, TypeCheck

_TOO_MUCH = Unknown(
    f"the repository holds more than {limits.TYPE_CHECK_BYTES // 10**6} MB of Python"
)


class TypeChecks:
    """Those of one scan."""

    def __init__(
        self,
        source: Source,
        changes: Sequence[Change],
        snapshot: Snapshot,
        run: Callable[[Mapping[TypeCheck, Task]], Mapping[TypeCheck, Answer[Any]]],
    ) -> None:
        self._source, self._changes, self._snapshot, self._run = source, changes, snapshot, run

    def answer(self, need: TypeCheck) -> Answer[Checked]:
        files = self._head if need.side is Side.HEAD else self._base()
        if isinstance(files, Failed):
            return Found(Checked({}, files.reason, has_failed=True))
        if isinstance(files, Unknown):
            return files
        listing = self._snapshot[Listing(Side.HEAD)]
        roots = installed_roots(value_or(listing, ()))
        # Made here, the folder goes even if the worker is killed.
        with TemporaryDirectory(prefix="hunkwise-", ignore_cleanup_errors=True) as folder:
            task = Task(
                type_check,
                (need, files, roots),
                seconds=limits.SECONDS_PER_TYPE_CHECK,
                scratch=(folder,),
                is_lasting=_has_succeeded,
            )
            answer = self._run({need: task})[need]
        if isinstance(answer, Unknown):
            return Found(Checked({}, answer.reason, has_failed=True))
        return answer

    @cached_property
    def _head(self) -> dict[str, bytes] | Unknown:
        head = Listing(Side.HEAD)
        listing = self._snapshot[head] = self._snapshot.get(head) or self._source.paths(head)
        if not isinstance(listing, Found):
            return listing if isinstance(listing, Unknown) else {}
        sizes = {p: e.size for p, e in listing.value.items() if _is_read(p) and not e.opaque}
        if (
            sum(size for size in sizes.values() if size <= limits.FILE_BYTES)
            > limits.TYPE_CHECK_BYTES
        ):
            return _TOO_MUCH
        # A search for nothing has the source bring the files to hand, in one download.
        held = self._source.search(Search((), SUFFIXES))
        return held if isinstance(held, Unknown) else self._read(Side.HEAD, sizes)

    def _base(self) -> dict[str, bytes] | Unknown:
        if isinstance(self._head, Unknown):
            return self._head
        old = (c.base_path for c in self._changes if c.status is not Status.ADDED and not c.opaque)
        before = self._read(Side.BASE, filter(_is_read, old))
        if isinstance(before, Unknown):
            return before
        changed = {change.path for change in self._changes}
        return {path: data for path, data in self._head.items() if path not in changed} | before

    def _read(self, side: Side, paths: Iterable[str]) -> dict[str, bytes] | Unknown:
        files = [File(side, path) for path in paths]
        fetched = self._source.read([file for file in files if file not in self._snapshot])
        found = {}
        for file in files:
            answer = fetched.get(file) or self._snapshot[file]
            if isinstance(answer, Found):
                found[file.path] = answer.value
            elif isinstance(answer, Unknown) and not isinstance(answer, TooLarge):
                return answer
        return found


def _has_succeeded(answer: Answer[Checked]) -> bool:
    return isinstance(answer, Found) and not answer.value.has_failed


def _is_read(path: str) -> bool:
    return path.endswith(SUFFIXES) and not is_kind(path, PathKind.VENDORED)


def type_check(
    need: TypeCheck, files: Mapping[str, bytes], roots: Sequence[str], folder: str
) -> Answer[Checked]:
    """Runs in a worker process, which alone has use for these imports."""
    from bot.scan import ty
    from detectors.symbols.typed.check import CODES, check
    from detectors.symbols.typed.project import Project

    start = partial(ty.running, Path(folder).resolve(), roots, CODES)
    try:
        return Found(check(need, Project(files, roots), start))
    except CheckerError as error:
        return Unknown(str(error))
    except OSError as error:
        return Unknown(f"the type checker could not be started ({type(error).__name__})")
