"""The comments by which a repository told its own checkers to let a line be."""

import re
from enum import Enum
from functools import cache

from detectors.examination import FileSide
from detectors.model import Side, Span
from detectors.repo import Repo, memo

_OPENING_LINES = 30
_LONGEST_SPAN = 50
_NEXT_LINE = ("disable-next", "biome-ignore", "@ts-")


class Check(Enum):
    """A regular expression for the codes under which linters know a kind of fault."""

    NAMES = (
        r"F(?:821|405)|undefined-var|no-member|-arg|no-value-for|unbalanced|(?<=[=, ])E[01]\d{3}"
        r"|no-undef|noUndeclaredVariables"
    )
    REPEATS = r"F(?:811|60[12])|E0102|redefined|no-redef|dupe|[dD]uplicate|[rR]edeclare|SC2221"
    DEBUGGERS = r"T100|W1515|forgotten-debug|[dD]ebugger|no-pause"


@cache
def _on_a_line(check: Check) -> re.Pattern[str]:
    """A comment counts if it names the check, or names none."""
    types = r"(?:type|ty|pyright|pyrefly): ?ignore|pytype: ?disable|@ts-(?:ignore|expect-error)|"
    return re.compile(
        ("" if check is Check.DEBUGGERS else types)
        + r"noqa(?!:)|(?:eslint|yamllint)[- ]disable(?:-next)?-line\s*(?:$|\*/|--)"
        + rf"|(?:noqa:|disable|biome-ignore).{{0,200}}(?:{check.value})"
    )


@cache
def _on_a_file(check: Check) -> re.Pattern[str]:
    types = r"# ?(?:type: ?ignore\s*$|mypy: ?ignore-errors)|/[/*] ?@ts-nocheck|"
    return re.compile(
        (types if check is Check.NAMES else "")
        + r"# ?(?:pylint: ?skip-file|(?:ruff|flake8): ?noqa(?!:)|yamllint disable(?:-file)?\s*$)"
        + r"|/[/*] ?eslint-disable ?\*/"
        + r"|(?:# ?(?:(?:ruff|flake8): ?noqa:|(?:pylint:|rubocop:|yamllint) ?disable(?!-))"
        + rf"|/\* ?eslint(?:-disable)? ).{{0,200}}(?:{check.value})"
    )


def is_waived(repo: Repo, file: FileSide, span: Span, check: Check = Check.NAMES) -> bool:
    """Whether such a comment covers some lines of the head, and already did on the base."""
    if file.side is Side.BASE:
        return False
    if _is_file_waived(repo, file, check):
        return True
    lines, comment = repo.lines(file.side, file.path), _on_a_line(check)
    above = "".join(lines[max(0, span.line - 2) : span.line - 1])
    first = span.line - any(mark in above for mark in _NEXT_LINE)
    last = min(span.end_line, span.line + _LONGEST_SPAN, len(lines))
    numbers = (n for n in range(first, last + 1) if comment.search(lines[n - 1]))
    return any(_stood_before(repo, file, number, comment) for number in numbers)


def _stood_before(repo: Repo, file: FileSide, line: int, comment: re.Pattern[str]) -> bool:
    if file.changed is None or repo.whole_tree:
        return True
    edit = file.changed.lines.edit_at(line)
    if edit is None:
        return True
    old = repo.lines(Side.BASE, file.changed.change.base_path) if edit.old else []
    return any(map(comment.search, old[edit.old.start - 1 : edit.old.stop - 1]))


@memo
def _is_file_waived(repo: Repo, file: FileSide, check: Check) -> bool:
    opening = enumerate(repo.lines(file.side, file.path)[:_OPENING_LINES], 1)
    numbers = [number for number, line in opening if _on_a_file(check).match(line)]
    if file.changed is None or repo.whole_tree:
        return bool(numbers)
    return any(file.changed.lines.edit_at(number) is None for number in numbers)
