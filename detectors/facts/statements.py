"""Statements, described on demand: listing them all would cost more than the parse."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts
from detectors.languages import Kinds
from detectors.languages.nodes import span_of
from detectors.model import Span
from detectors.syntax.parse import Syntax

_OPENING_WORD = re.compile(rb"[\w.:]+!?|;")


class StatementKind(StrEnum):
    RETURN = "return"
    #: Also what ends the program, such as `panic` and `sys.exit`.
    THROW = "throw"
    JUMP = "jump"
    NOOP = "noop"
    CALL = "call"
    ASSIGN = "assign"
    ASSERT = "assert"
    BRANCH = "branch"
    LOOP = "loop"
    TRY = "try"
    DEFINITION = "definition"
    IMPORT = "import"
    OTHER = "other"


EXITS = frozenset({StatementKind.RETURN, StatementKind.THROW, StatementKind.JUMP})
#: A `with` and a clause are of no kind of their own.
_COMPOUND = {StatementKind.BRANCH, StatementKind.LOOP, StatementKind.TRY, StatementKind.OTHER}


class Statement(NamedTuple):
    span: Span
    kind: StatementKind
    text: str


def statements_in(file: Facts, body: Span) -> list[Statement]:
    """The statements directly in a body, without comments. An expression is its own statement."""
    if body.start == body.end:
        return []
    syntax = file.syntax
    node = outer = syntax.node_at(body)
    # A block with one statement can have that statement's very extent.
    while (parent := outer.parent) is not None and parent.byte_range == outer.byte_range:
        outer = parent
        if outer.type in syntax.kinds.blocks or node.type not in syntax.kinds.blocks:
            node = outer
    return [describe(syntax, member) for member in members(syntax.kinds, node)]


def statement_after(file: Facts, comment: Span) -> Statement | None:
    """The statement or declaration that follows a comment in the same block."""
    syntax, kinds = file.syntax, file.syntax.kinds
    node = syntax.covering("comment", comment.start)
    while node is not None and (node.is_extra or node.type in kinds.headers):
        node = _next_in_block(node)
    if node is None:
        return None
    # A comment that opens a block can lie outside it, where no bracket marks the block's start.
    if node.type in kinds.blocks and node.type not in kinds.clauses and _is_bare(node):
        node = next(iter(members(kinds, node)), None)
    return None if node is None else describe(syntax, node)


def describe(syntax: Syntax, node: Node) -> Statement:
    return Statement(span_of(node), kind_of(syntax, node), syntax.text(node))


def kind_of(syntax: Syntax, node: Node) -> StatementKind:
    node = unwrapped(syntax.kinds, node)
    by_type, by_word = _tables(syntax.kinds)
    kind = by_type.get(node.type, StatementKind.OTHER)
    if kind is StatementKind.CALL or kind is StatementKind.OTHER:
        word = _OPENING_WORD.match(syntax.source, node.start_byte)
        if word and word[0] in by_word and _is_one_command(node, kind):
            return by_word[word[0]]
    return kind


def unwrapped(kinds: Kinds, node: Node) -> Node:
    while node.type in kinds.wrappers and (inner := parts_of(node)):
        node = inner[-1]
    return node


def parts_of(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def members(kinds: Kinds, node: Node) -> list[Node]:
    """A block's statements. Any other node is its own only statement."""
    if node.type not in kinds.blocks:
        return [node]
    found = []
    for child in parts_of(node):
        if child.type in kinds.blocks and child.type not in kinds.clauses and _is_bare(child):
            found += members(kinds, child)
        elif child.type not in kinds.headers:
            found.append(child)
    return found


def before_clauses(syntax: Syntax, node: Node) -> list[Node]:
    """The parts of a construct up to its first `else`, handler or `finally`."""
    parts = []
    cursor = node.walk()
    has_more = cursor.goto_first_child()
    while has_more and (child := cursor.node) is not None:
        if child.type == "else" or (child.is_named and child.type in syntax.kinds.clauses):
            break
        if child.is_named and not child.is_extra:
            parts.append(child)
        has_more = cursor.goto_next_sibling()
    return parts


def steps_of(syntax: Syntax, node: Node) -> Iterator[Statement]:
    """The simple statements in a block or a statement, through its branches and loops."""
    kinds, pending = syntax.kinds, members(syntax.kinds, node)[::-1]
    while pending:
        node = pending.pop()
        inner = [
            part
            for part in (parts_of(node) if kind_of(syntax, node) in _COMPOUND else ())
            if part.type in kinds.blocks | kinds.clauses | kinds.cases
            or part == node.child_by_field_name("consequence")
        ]
        pending += (each for part in inner[::-1] for each in members(kinds, part)[::-1])
        if not inner:
            yield describe(syntax, node)


def _next_in_block(node: Node) -> Node | None:
    following, parent = node.next_named_sibling, node.parent
    if following is not None or parent is None:
        return following
    # A construct with no closing token can take in the comment that heads the next statement.
    while parent is not None and parent.end_byte == node.end_byte:
        following = parent.next_named_sibling
        if following is not None:
            return following if following.start_point[1] == node.start_point[1] else None
        parent = parent.parent
    return None


def _is_bare(block: Node) -> bool:
    """Whether a block is only a list of statements, with no opening token of its own."""
    first = block.child(0) if block.child_count else None
    return first is None or first.is_named


def _is_one_command(node: Node, kind: StatementKind) -> bool:
    """Whether the opening word governs the whole node, unlike in `exit 1 | tee` or `break + 1`."""
    is_simple = node.named_child_count == 0 or node.type == "control_transfer_statement"
    return is_simple or kind is StatementKind.CALL


@cache
def _tables(kinds: Kinds) -> tuple[dict[str, StatementKind], dict[bytes, StatementKind]]:
    types, words = kinds.statements.items(), kinds.words.items()
    return (
        {name: StatementKind(kind) for kind, names in types for name in names},
        {word.encode(): StatementKind(kind) for kind, spelled in words for word in spelled},
    )
