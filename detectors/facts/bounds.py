"""Files that a grammar would crash on, or take too long over, refused before they cost much."""

import re
from itertools import accumulate

from tree_sitter import Node

from detectors import limits
from detectors.facts import Facts

#: Python's grammar reads to the end of a run of comments from each line in it: 4,000 take 2 s.
_COMMENT_RUN = 5_000
#: To a grammar, each link of `a + b + c` or of an `else if` chain is one more level.
_CHAIN_LEVELS = 5 * limits.NESTING_LEVELS
#: A file this small is quick however it nests, so it is not parsed only to be measured.
_SMALL_BYTES = 20_000
_STEPS = bytes(1 if byte in b"([{" else 255 for byte in range(256))
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"([{}])")
_TOO_DEEP = f"nested deeper than the limit of {limits.NESTING_LEVELS} levels"


def refusal(file: Facts) -> str | None:
    """Why a file must not be analysed with its grammar, if there is a reason."""
    if file.language.grammar is None or not file.lines:
        return None
    longest = max(map(len, file.lines))
    if longest > limits.LINE_CHARACTERS:
        return f"a line is longer than the limit of {limits.LINE_CHARACTERS:,} characters"
    family = file.language.family
    if family in ("python", "yaml", "scala") and longest > limits.NESTING_LEVELS:
        # These grammars keep a stack of indents in a buffer that they do not check.
        margin = r"[ \t]*+(?:[-?:][ \t]++)*+" if family == "yaml" else r"[ \t]*+"
        if _indent_levels(file.lines, re.compile(margin)) > limits.NESTING_LEVELS:
            return _TOO_DEEP
    if family == "python" and len(file.lines) > _COMMENT_RUN and _has_long_comment_runs(file.lines):
        return f"more comment lines in a row than the limit of {_COMMENT_RUN:,}"
    return _TOO_DEEP if _is_too_deep(file) else None


def _is_too_deep(file: Facts) -> bool:
    levels = _bracket_levels(file.source)
    if levels > limits.NESTING_LEVELS:
        # Brackets in strings and comments count too, so the tree has the last word.
        root = file.syntax.root
        never_closed = levels > _CHAIN_LEVELS and root.has_error
        return never_closed or _is_deeper(root, limits.NESTING_LEVELS)
    return len(file.source) > _SMALL_BYTES and _is_deeper(file.syntax.root, _CHAIN_LEVELS)


def _indent_levels(lines: list[str], margin: re.Pattern[str]) -> int:
    """How deeply lines are indented; 0 where no margin is wide enough to pass the limit."""
    margins = (margin.match(line) for line in lines if len(line) > limits.NESTING_LEVELS)
    if not any(found and found.end() >= limits.NESTING_LEVELS for found in margins):
        return 0
    open_columns: list[int] = []
    deepest = 0
    for line in lines:
        found = margin.match(line)
        if found is None or not line.strip():
            continue
        columns = [mark.start() for mark in re.finditer(r"\S", found[0])] + [found.end()]
        while open_columns and open_columns[-1] >= columns[0]:
            open_columns.pop()
        open_columns += columns
        deepest = max(deepest, len(open_columns))
    return deepest


def _has_long_comment_runs(lines: list[str]) -> bool:
    """Whether the file's runs of comments together cost more than one run at the limit."""
    run = cost = 0
    for line in lines:
        opening = line.lstrip()[:1]
        if opening == "#":
            run += 1
            cost += run
        elif opening:
            run = 0
    return cost > _COMMENT_RUN * (_COMMENT_RUN + 1) // 2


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
