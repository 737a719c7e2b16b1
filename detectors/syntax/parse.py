"""One parse of one file, and its captures. Only fact extractors see these grammar nodes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from importlib import import_module
from itertools import accumulate
from typing import TypeAlias

import tree_sitter
from tree_sitter import Node

from detectors.languages import Language
from detectors.languages.nodes import span_of
from detectors.model import Span
from detectors.syntax.rewrites import parse

#: The nodes of one construct by capture name, such as "function" and "function.name".
Group: TypeAlias = dict[str, list[Node]]


@cache
def grammar_of(language: Language) -> tree_sitter.Language:
    assert language.grammar is not None
    module, _, function = language.grammar.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def query_of(language: Language) -> tree_sitter.Query:
    return tree_sitter.Query(grammar_of(language), language.query_text)


def span_over(nodes: Sequence[Node]) -> Span:
    """From the first of some nodes to the last."""
    if len(nodes) == 1:
        return span_of(nodes[0])
    first, last = span_of(nodes[0]), span_of(nodes[-1])
    return Span(first.line, last.end_line, first.start, last.end)


class Syntax:
    def __init__(self, language: Language, source: bytes) -> None:
        self.language = language
        self.kinds = language.kinds
        self.source = source
        # Some grammars hang on a file that does not end with a newline.
        whole = source if source.endswith(b"\n") else source + b"\n"
        whole = whole.replace(b"\0", b" ")  # To a grammar, a NUL is the end of the input.
        self.tree, self.patches = parse(tree_sitter.Parser(grammar_of(language)), language, whole)
        self.root = self.tree.root_node
        self._groups: dict[str, list[Group]] = {}
        self._nodes: dict[str, list[Node]] = {}
        self._indexes: dict[str, tuple[list[int], list[Node]]] = {}

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def groups(self, anchor: str) -> list[Group]:
        """One group for each node captured as `anchor`, with its `anchor.*` parts, in order.

        Several patterns may describe one node; their parts are merged.
        """
        if anchor not in self._groups:
            merged: dict[int, Group] = {}
            for match in self._matches_with(anchor):
                group = merged.setdefault(match[anchor][0].id, match)
                if group is not match:
                    for name, nodes in match.items():
                        known = group.setdefault(name, [])
                        known += [node for node in nodes if node not in known]
            self._groups[anchor] = sorted(merged.values(), key=lambda g: _order(g[anchor][0]))
        return self._groups[anchor]

    def nodes(self, capture: str) -> list[Node]:
        """Every node captured under this name, once each, in order."""
        if capture not in self._nodes:
            found = {n.id: n for match in self._matches_with(capture) for n in match[capture]}
            self._nodes[capture] = sorted(found.values(), key=_order)
        return self._nodes[capture]

    def node_at(self, span: Span) -> Node:
        """The smallest node that covers a span."""
        return self.root.descendant_for_byte_range(span.start, span.end) or self.root

    def covering(self, capture: str, offset: int) -> Node | None:
        """A node of a capture that holds an offset."""
        nodes, (starts, widest) = self.nodes(capture), self._index(capture)
        index = bisect_right(starts, offset) - 1
        if index < 0:
            return None
        # After a string inside a template, the offset is back in the template.
        node = nodes[index] if offset < nodes[index].end_byte else widest[index]
        return node if offset < node.end_byte else None

    def between(self, capture: str, start: int, end: int) -> list[Node]:
        """The nodes of a capture that start between two offsets."""
        starts, _ = self._index(capture)
        return self.nodes(capture)[bisect_left(starts, start) : bisect_left(starts, end)]

    def _index(self, capture: str) -> tuple[list[int], list[Node]]:
        """For each node of a capture: its start, and the node so far that ends last."""
        if capture not in self._indexes:
            nodes = self.nodes(capture)
            widest = accumulate(nodes, _later_ending)
            self._indexes[capture] = [node.start_byte for node in nodes], list(widest)
        return self._indexes[capture]

    def _matches_with(self, capture: str) -> list[Group]:
        return [
            match
            for pattern in _patterns_with(self.language).get(capture, ())
            for match in self._matches.get(pattern, ())
            if capture in match
        ]

    @cached_property
    def _matches(self) -> dict[int, list[Group]]:
        by_pattern: dict[int, list[Group]] = defaultdict(list)
        for pattern, match in tree_sitter.QueryCursor(query_of(self.language)).matches(self.root):
            by_pattern[pattern].append(match)
        return by_pattern


@cache
def _patterns_with(language: Language) -> dict[str, list[int]]:
    query, text = query_of(language), language.query_text.encode()
    patterns: dict[str, list[int]] = {}
    for capture in language.captures:
        mark = f"@{capture}".encode()
        patterns[capture] = [
            index
            for index in range(query.pattern_count)
            if mark in text[query.start_byte_for_pattern(index) : query.end_byte_for_pattern(index)]
        ]
    return patterns


def _later_ending(first: Node, second: Node) -> Node:
    return first if first.end_byte >= second.end_byte else second


def _order(node: Node) -> tuple[int, int]:
    return node.start_byte, -node.end_byte
