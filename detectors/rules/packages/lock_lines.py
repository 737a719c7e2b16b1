"""The lock files that a change edits, and places in them. The engine does not examine those."""

import re
from collections.abc import Sequence

from detectors.files.ignores import matcher
from detectors.files.paths import PathKind, is_kind
from detectors.model import Change, Side, Status
from detectors.packages.governance import is_fixture
from detectors.packages.locks.formats import format_of
from detectors.repo import Repo, memo

#: A digest is a word without its algorithm.
_WORD = re.compile(r"(?:sha\d++-)?([\w.-]++)")


@memo
def changed_locks(repo: Repo) -> dict[str, Change]:
    """Those of the project itself that the head has, by path."""
    is_excluded = matcher(repo.config.exclude)
    return {
        change.path: change
        for change in repo.changes
        if format_of(change.path) and change.status is not Status.DELETED and not change.opaque
        if not (is_excluded(change.path) or is_foreign(change.path))
    }


def is_foreign(path: str) -> bool:
    return is_fixture(path) or is_kind(path, PathKind.VENDORED)


def line_in(repo: Repo, change: Change, text: str) -> int:
    """Where a name, a host or a digest stands: in or just above an edit, else anywhere, else 1."""
    word = max(_WORD.findall(text.lower()), key=len, default="")
    near = _lines_by_word(repo, change.path, True).get(word)
    return near or _lines_by_word(repo, change.path, False).get(word, 1)


@memo
def _lines_by_word(repo: Repo, path: str, near_edits: bool) -> dict[str, int]:
    """Each word's shortest line, which is its own entry's. A name stands above its version."""
    lines = repo.lines(Side.HEAD, path)
    numbers: Sequence[int] = range(1, len(lines) + 1)
    if near_edits:
        edited = [number for edit in changed_locks(repo)[path].edits or () for number in edit.new]
        numbers = [n for n in (*edited, *(each - 1 for each in edited)) if n in numbers]
    numbers = sorted(numbers, key=lambda number: len(lines[number - 1]))
    return {word: n for n in reversed(numbers) for word in _WORD.findall(lines[n - 1].lower())}
