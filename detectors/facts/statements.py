"""Statements and calls, described on demand: listing them all would cost more than the parse."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts
from detectors.languages import Kinds
from detectors.model import Span
from detectors.syntax.parse import Syntax, span_of, span_over

_CALLEE_DEPTH = 5
_CALLEE_FIELDS = ("function", "method", "name", "macro", "constructor")
_AFTER_CALLEE = re.compile(rb"(?:::)?[<\[][^\n]*[>\]]|!?")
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


class Statement(NamedTuple):
    span: Span
    kind: StatementKind
    text: str


class Call(NamedTuple):
    span: Span
    #: All that stands before the arguments, such as `self.client.get`.
    callee: str
    arguments: tuple[Span, ...]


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


def calls_to(file: Facts, names: re.Pattern[bytes]) -> Iterator[Call]:
    """The calls in code whose callee ends in a match of `names`, in order."""
    if "call" not in file.language.statements:
        return
    syntax = file.syntax
    for match in names.finditer(syntax.source):
        if call := _call_ending_at(syntax, match.end()):
            node, callee = call
            text = syntax.source[node.start_byte : match.end()].decode(errors="replace")
            yield Call(span_of(node), text, tuple(_arguments(syntax.kinds, node, callee)))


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


def _call_ending_at(syntax: Syntax, end: int) -> tuple[Node, Node] | None:
    """The call, and the part of it that names what it calls, if that name ends at an offset."""
    node = syntax.root.descendant_for_byte_range(max(end - 1, 0), end)
    if node is None or node.is_extra or node.end_byte != end:
        return None
    if node.type == "!":
        end -= 1
    by_type = _tables(syntax.kinds)[0]
    for _ in range(_CALLEE_DEPTH):
        if by_type.get(node.type) is StatementKind.CALL and (callee := _callee(syntax, node)):
            is_named = callee.start_byte < end <= callee.end_byte
            if is_named and _AFTER_CALLEE.fullmatch(syntax.source, end, callee.end_byte):
                return node, callee
            return None
        if (node := node.parent) is None:
            break
    return None


def _callee(syntax: Syntax, call: Node) -> Node | None:
    if call.child_count == 0:
        # A bare name is a call, in Ruby, only where it stands as a statement.
        return call if call.parent is not None and call.parent.type in syntax.kinds.blocks else None
    named = (call.child_by_field_name(field) for field in _CALLEE_FIELDS)
    return next(filter(None, named), None) or next(iter(call.named_children), None)


def _arguments(kinds: Kinds, node: Node, callee: Node) -> Iterator[Span]:
    for child in parts_of(node):
        if child.start_byte < callee.end_byte or child.type == "type_arguments":
            continue
        if child.type == "token_tree":
            yield from _between_commas(child)
        elif child.type in kinds.argument_lists:
            yield from _arguments(kinds, child, callee)
        else:
            yield span_of(child)


def _between_commas(tokens: Node) -> Iterator[Span]:
    """A macro's arguments, which the grammar leaves as tokens."""
    run: list[Node] = []
    for token in tokens.children[1:]:
        if token.type != "," and token.end_byte < tokens.end_byte:
            run += [] if token.is_extra else [token]
        elif run:
            yield span_over(run)
            run = []


@cache
def _tables(kinds: Kinds) -> tuple[dict[str, StatementKind], dict[bytes, StatementKind]]:
    types, words = kinds.statements.items(), kinds.words.items()
    return (
        {name: StatementKind(kind) for kind, names in types for name in names},
        {word.encode(): StatementKind(kind) for kind, spelled in words for word in spelled},
    )
