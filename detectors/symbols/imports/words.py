"""Finds a word in a file's bytes and then asks the tree what it is, which spares a walk."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from detectors.facts import Facts
from detectors.model import Span

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
#: Each search reads the whole file, so past this many an index of every word is cheaper.
_SEARCHES_BEFORE_INDEX = 200
_NOWHERE = Span(0, 0)


class Words:
    def __init__(self, file: Facts) -> None:
        self._file = file
        self._searches = 0
        self._index: dict[bytes, list[int]] | None = None

    def offsets(self, word: str, within: range | None = None) -> Iterator[int]:
        """Where a word stands whole."""
        within = range(len(self._file.source)) if within is None else within
        self._searches += 1
        if self._searches <= _SEARCHES_BEFORE_INDEX or not (word.isascii() and word.isidentifier()):
            return self._search(word.encode(), within)
        found = self._indexed().get(word.encode(), [])
        return iter(found[bisect_left(found, within.start) : bisect_left(found, within.stop)])

    def nodes(
        self, word: str, within: range | None = None, outside: Span = _NOWHERE
    ) -> Iterator[tuple[int, Node]]:
        """Each offset of a word, with the token that holds it: an identifier, a comment..."""
        length, root = len(word.encode()), self._file.syntax.root
        for offset in self.offsets(word, within):
            if not outside.start <= offset < outside.end:
                yield offset, root.descendant_for_byte_range(offset, offset + length) or root

    def headed_by(self, keyword: str) -> Iterator[Node]:
        """The parent of each token that is this keyword."""
        for _, node in self.nodes(keyword):
            if node.type == keyword and (parent := node.parent) is not None:
                yield parent

    def _search(self, word: bytes, within: range) -> Iterator[int]:
        source, width = self._file.source, len(word)
        end, stop, size = within.start, within.stop, len(source)
        while width and (start := source.find(word, end, stop)) >= 0:
            end = start + width
            joined_before = start > 0 and source[start - 1] in _WORD_BYTES
            if not joined_before and (end == size or source[end] not in _WORD_BYTES):
                yield start

    def _indexed(self) -> dict[bytes, list[int]]:
        if self._index is None:
            self._index = defaultdict(list)
            for match in re.finditer(rb"\w+", self._file.source):
                self._index[match[0]].append(match.start())
        return self._index


def has_line(file: Facts, patterns: Mapping[str, str]) -> bool:
    """Whether a pattern matches in some line that holds its key, which is quicker to find."""
    words = file.lexicon.possible(patterns)
    return any(_has_line(file.text, word, patterns[word]) for word in words)


def _has_line(text: str, word: str, pattern: str) -> bool:
    end = 0
    while (at := text.find(word, end)) >= 0:
        end = text.find("\n", at)
        end = len(text) if end < 0 else end
        if re.search(pattern, text[text.rfind("\n", 0, at) + 1 : end]):
            return True
    return False


def lineage(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each ancestor of a node, nearest first, with its child that leads to the node."""
    while (parent := node.parent) is not None:
        yield parent, node
        node = parent


def text_of(node: Node | None) -> str:
    return "" if node is None else (node.text or b"").decode(errors="replace")


def field_text(node: Node, field: str) -> str:
    return text_of(node.child_by_field_name(field))


def is_field(parent: Node, field: str, child: Node) -> bool:
    return parent.child_by_field_name(field) == child


def child_of_type(node: Node, *types: str) -> Node | None:
    for child in node.children:
        if child.type in types:
            return child
    return None
