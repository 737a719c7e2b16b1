"""The comments by which a repository told its own checkers to let a line be."""

import re

from detectors.model import Side, Span
from detectors.repo import FileSide, Repo, memo

#: `noqa` counts only bare, or with a code for undefined names.
_ON_A_LINE = re.compile(
    r"(?:type|ty|pyright|pyrefly): ?ignore|noqa(?!:)|noqa:[^#]{0,200}F(?:821|405)|pytype: ?disable"
    r"|pylint: ?disable[^#]{0,200}(?:undefined-var|no-member|-arg|no-value-for|unbalanced|E\d{4})"
    r"|@ts-(?:ignore|expect-error)|eslint-disable.{0,200}no-undef"
)
_ON_A_FILE = re.compile(
    r"# ?(?:type: ?ignore\s*$|mypy: ?ignore-errors|pylint: ?skip-file"
    r"|(?:ruff|flake8): ?noqa(?:(?!:)|:.{0,200}F821))|/[/*] ?(?:@ts-nocheck|eslint-disable ?\*/)"
)
_OPENING_LINES = 30
_LONGEST_SPAN = 50


def is_waived(repo: Repo, file: FileSide, span: Span) -> bool:
    """Whether such a comment covers some lines of the head, and already did on the base."""
    if file.side is Side.BASE:
        return False
    if _is_file_waived(repo, file):
        return True
    lines = repo.lines(file.side, file.path)
    last = min(span.end_line, span.line + _LONGEST_SPAN, len(lines))
    numbers = (n for n in range(span.line, last + 1) if _ON_A_LINE.search(lines[n - 1]))
    return any(_stood_before(repo, file, number) for number in numbers)


def _stood_before(repo: Repo, file: FileSide, line: int) -> bool:
    if file.changed is None or repo.whole_tree:
        return True
    edit = file.changed.lines.edit_at(line)
    if edit is None:
        return True
    old = repo.lines(Side.BASE, file.changed.change.base_path) if edit.old else []
    return any(map(_ON_A_LINE.search, old[edit.old.start - 1 : edit.old.stop - 1]))


@memo
def _is_file_waived(repo: Repo, file: FileSide) -> bool:
    opening = enumerate(repo.lines(file.side, file.path)[:_OPENING_LINES], 1)
    numbers = [number for number, line in opening if _ON_A_FILE.match(line)]
    if file.changed is None or repo.whole_tree:
        return bool(numbers)
    return any(file.changed.lines.edit_at(number) is None for number in numbers)
