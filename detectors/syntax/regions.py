"""The parts of a file that its grammar could not read. They may well be valid code."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.languages.nodes import span_of
from detectors.model import Gap, Span
from detectors.syntax.parse import Syntax, span_over

_WORD = re.compile(r"[\w$]+|\*")


class Region(NamedTuple):
    """What the grammar stumbled on. Claim no absence of a name that is among its `words`."""

    span: Span
    #: Those of the whole statement around it, which may be misread too. `*` counts as a word.
    words: frozenset[str]
    #: False for lines that are known not to be in the language, such as a notebook's magics.
    is_error: bool = True

    def gap(self, path: str, unchecked: str) -> Gap:
        """For a check that this region kept from being settled, such as "whether `a` is used"."""
        return Gap(path, f"{unchecked} is not known: {self.lines} could not be parsed")

    @property
    def lines(self) -> str:
        line, end_line = self.span.line, self.span.end_line
        return f"line {line}" if line == end_line else f"lines {line} to {end_line}"


def hiding(regions: Iterable[Region], word: str) -> Region | None:
    """The first region that could hide a definition or a use of a name."""
    return next((region for region in regions if word in region.words), None)


def broken_regions(syntax: Syntax) -> Iterator[Region]:
    """One region for each statement that holds errors, and for each line left unread."""
    errors: dict[tuple[int, int], list[Node]] = {}
    for error, statement in _errors(syntax):
        # What follows a block that was closed too early is read in the wrong scope.
        end = len(syntax.source) if error.is_missing and error.type == "}" else statement.end_byte
        errors.setdefault((statement.start_byte, end), []).append(error)
    source = syntax.source
    yield from _unread(syntax)
    for (start, end), nodes in errors.items():
        start, end = source.rfind(b"\n", 0, start) + 1, source.find(b"\n", max(start, end - 1))
        text = source[start : end if end >= 0 else None].decode()
        yield Region(span_over(nodes), frozenset(_WORD.findall(text)))


def _unread(syntax: Syntax) -> Iterator[Region]:
    for patch in (patch for patch in syntax.patches if patch.rewrite.unread):
        span = span_of(syntax.node_at(Span(0, 0, patch.start, patch.start + 1)))
        text = syntax.source[patch.start : patch.end].decode()
        yield Region(span, frozenset(_WORD.findall(text)) - {"*"}, is_error=False)


def _errors(syntax: Syntax) -> Iterator[tuple[Node, Node]]:
    """Each outermost error, with the innermost statement that holds it."""
    pending = [(syntax.root, syntax.root)] if syntax.root.has_error else []
    while pending:
        node, statement = pending.pop()
        broken = [child for child in node.children if child.has_error]
        if node.is_error or not broken:  # A missing token can be one that the tree does not show.
            yield node, statement
        else:
            is_block = node.type in syntax.kinds.blocks or node == syntax.root
            for child in reversed(broken):
                pending.append((child, child if is_block and not child.is_missing else statement))
