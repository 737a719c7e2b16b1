"""Statements and calls, described on demand: listing them all would cost more than the parse."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts
from detectors.languages import Language
from detectors.model import Span
from detectors.syntax import span_of

_CALLEE_DEPTH = 4


class StatementKind(StrEnum):
    RETURN = "return"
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
    node = file.syntax.node_at(body)
    while (parent := node.parent) is not None and parent.byte_range == node.byte_range:
        node = parent
    children = node.named_children if "block" in node.type or node.parent is None else [node]
    return [_describe(file, child) for child in children if not child.is_extra]


def statement_after(file: Facts, comment: Span) -> Statement | None:
    """The statement or declaration that follows a comment in the same block."""
    node: Node | None = file.syntax.node_at(comment)
    while node is not None and node.is_extra:
        node = node.next_named_sibling
    if node is not None and node.type == "block" and node.named_child_count:
        node = node.named_children[0]
    return None if node is None else _describe(file, node)


def calls_to(file: Facts, names: re.Pattern[bytes]) -> Iterator[Call]:
    """The calls in code whose callee ends in a match of `names`, in order."""
    if "call" not in file.language.statements:
        return
    kinds = _kinds(file.language)
    for match in names.finditer(file.source):
        node = file.syntax.root.descendant_for_byte_range(*match.span())
        if node is None or node.is_extra or node.end_byte != match.end():
            continue
        for _ in range(_CALLEE_DEPTH):
            if node is None or node.end_byte != match.end():
                break
            node = node.parent
        if node is None or kinds.get(node.type) is not StatementKind.CALL:
            continue
        arguments = node.child_by_field_name("arguments")
        if arguments is not None and arguments.start_byte >= match.end():
            callee = file.source[node.start_byte : match.end()].decode()
            spans = (span_of(child) for child in arguments.named_children if not child.is_extra)
            yield Call(span_of(node), callee, tuple(spans))


def _describe(file: Facts, node: Node) -> Statement:
    inner = node
    while inner.type in file.language.wrappers and inner.named_child_count == 1:
        inner = inner.named_children[0]
    kind = _kinds(file.language).get(inner.type, StatementKind.OTHER)
    return Statement(span_of(node), kind, file.syntax.text(node))


@cache
def _kinds(language: Language) -> dict[str, StatementKind]:
    table = language.statements.items()
    return {node: StatementKind(kind) for kind, nodes in table for node in nodes}
