"""Files that a grammar would crash on, or take too long over, refused before they cost much."""

import re
from itertools import accumulate

from tree_sitter import Node

from detectors import limits
from detectors.facts import Facts

#: To a grammar, each link of `a + b + c` or of an `else if` chain is one more level.
_CHAIN_LEVELS = 5 * limits.NESTING_LEVELS
#: A file this small is quick however it nests, so it is not parsed only to be measured.
_SMALL_BYTES = 20_000
_STEPS = bytes(1 if byte in b"([{" else 255 for byte in range(256))
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"([{}])")
#: A line's indentation, with YAML's dashes, each of which opens one more level.
_MARGIN = re.compile(r"[ \t]*+(?:[-?:][ \t]++)*+")
_TOO_DEEP = f"nested deeper than the limit of {limits.NESTING_LEVELS} levels"


def refusal(file: Facts) -> str | None:
    """Why a file must not be analysed with its grammar, if there is a reason."""
    language = file.language
    if language.grammar is None:
        return None
    if language.stacks_indents and _is_indented_too_deeply(file.lines):
        return _TOO_DEEP
    if language.comment_run and _has_long_comment_runs(file.lines, language.comment_run):
        return f"more comment lines in a row than the limit of {language.comment_run:,}"
    return _TOO_DEEP if _is_too_deep(file) else None


def _is_too_deep(file: Facts) -> bool:
    levels = _bracket_levels(file.source)
    if levels > limits.NESTING_LEVELS:
        # Brackets in strings and comments count too, so the tree has the last word.
        root = file.syntax.root
        never_closed = levels > _CHAIN_LEVELS and root.has_error
        return never_closed or _is_deeper(root, limits.NESTING_LEVELS)
    return len(file.source) > _SMALL_BYTES and _is_deeper(file.syntax.root, _CHAIN_LEVELS)


def _is_indented_too_deeply(lines: list[str]) -> bool:
    if max(map(len, lines), default=0) <= limits.NESTING_LEVELS:
        return False
    open_columns: list[int] = []
    for margin in filter(None, map(_MARGIN.match, filter(str.strip, lines))):
        columns = [column for column, mark in enumerate(f"{margin[0]}.") if not mark.isspace()]
        while open_columns and open_columns[-1] >= columns[0]:
            open_columns.pop()
        open_columns += columns
        if len(open_columns) > limits.NESTING_LEVELS:
            return True
    return False


def _has_long_comment_runs(lines: list[str], limit: int) -> bool:
    """Whether the file's runs of comments together cost more than one run at the limit."""
    run = cost = 0
    for line in filter(str.strip, lines if len(lines) > limit else ()):
        run = run + 1 if line.lstrip().startswith("#") else 0
        cost += run
    return cost > limit * (limit + 1) // 2


def _bracket_levels(source: bytes) -> int:
    steps = source.translate(_STEPS, _NOT_BRACKETS)
    # Pairs with nothing between them are most of a file's brackets, and add one level at most.
    return 1 + max(accumulate(memoryview(steps.replace(b"\x01\xff", b"")).cast("b")), default=0)


def _is_deeper(root: Node, levels: int) -> bool:
    pending = [(root, levels)]
    while pending:
        node, room = pending.pop()
        if room < 0:
            return True
        # A subtree is no deeper than it has nodes.
        pending += ((child, room - 1) for child in node.children if child.descendant_count > room)
    return False
