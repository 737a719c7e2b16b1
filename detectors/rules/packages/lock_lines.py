"""The lock files that a change edits, and places in them. The engine does not examine those."""

from detectors.files.ignores import matcher
from detectors.files.paths import PathKind, is_kind
from detectors.model import Change, Side, Status
from detectors.packages.governance import is_fixture
from detectors.packages.locks.formats import format_of
from detectors.repo import Repo, memo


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


def line_in(repo: Repo, change: Change, word: str) -> int:
    """The first edited line that holds a word; else the first that does; else the first of all."""
    lines = repo.lines(Side.HEAD, change.path)
    edited = (number for edit in change.edits or () for number in edit.new if number <= len(lines))
    numbers = (number for each in (edited, range(1, len(lines) + 1)) for number in each)
    return next((number for number in numbers if word in lines[number - 1]), 1)
