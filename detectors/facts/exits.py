"""Whether a statement leaves its block on every path through it."""

import re

from tree_sitter import Node

from detectors.facts.statements import (
    EXITS,
    StatementKind,
    before_clauses,
    kind_of,
    members,
    parts_of,
    unwrapped,
)
from detectors.syntax.parse import Syntax

_DEFAULT_CASE = re.compile(rb"(?:default|else)\b|case _:|\*\)")
_LEAVES_SWITCH = re.compile(rb"\b(?:break|fallthrough)\b|;&")


def always_exits(syntax: Syntax, node: Node) -> bool:
    pending = [node]
    while pending:
        node = unwrapped(syntax.kinds, pending.pop())
        kind = kind_of(syntax, node)
        if kind in EXITS:
            if _is_conditional(syntax, node):
                return False
        elif arms := _arms(syntax, node, kind):
            pending += arms
        else:
            return False
    return True


def _is_conditional(syntax: Syntax, node: Node) -> bool:
    """Whether an exit is compiled only on some platforms, or is sent to the background."""
    before, after = node.prev_named_sibling, node.next_sibling
    if before is None and node.parent is not None and node.parent.type in syntax.kinds.wrappers:
        before = node.parent.prev_named_sibling
    is_gated = before is not None and before.type in syntax.kinds.entries
    return is_gated or (after is not None and after.type == "&")


def _arms(syntax: Syntax, node: Node, kind: StatementKind) -> list[Node]:
    """The parts that must all exit for a node to. There are none if it can end without them."""
    kinds, name = syntax.kinds, node.type
    if name in kinds.conditionals:
        return _arms_of_conditional(syntax, node)
    if kind is StatementKind.BRANCH or name in kinds.exhaustive:
        return _cases(syntax, node)
    if kind is StatementKind.TRY:
        return _arms_of_try(syntax, node)
    if name in kinds.blocks:
        return (
            _arms_of_try(syntax, node) if _has_clauses(syntax, node) else members(kinds, node)[-1:]
        )
    return parts_of(node)[-1:] if name in kinds.clauses or name in kinds.cases else []


def _has_clauses(syntax: Syntax, node: Node) -> bool:
    return any(child.type in syntax.kinds.clauses for child in node.named_children)


def _arms_of_conditional(syntax: Syntax, node: Node) -> list[Node]:
    later: list[Node] = []
    has_else = False
    for child in node.children:
        if child.is_extra:
            continue
        if child.type == "else" and child.child_count == 0:
            has_else = True
        elif child.is_named and child.type in syntax.kinds.clauses:
            later.append(child)
            is_chained = child.type in syntax.kinds.conditionals
            has_else = is_chained or (child.child_count > 0 and child.children[0].type == "else")
        elif has_else and child.is_named:
            later.append(child)
    return [*later, *before_clauses(syntax, node)[-1:]] if has_else and later else []


def _arms_of_try(syntax: Syntax, node: Node) -> list[Node]:
    body = before_clauses(syntax, node)[-1:]
    clauses = [child for child in parts_of(node) if child.type in syntax.kinds.clauses]
    # If the body exits, an `else` never runs, and a `finally` cannot undo the exit.
    caught = [each for each in clauses if not each.type.startswith(("else", "finally", "ensure"))]
    return [*caught, *body] if body and node.type != "rescue_modifier" else []


def _cases(syntax: Syntax, node: Node) -> list[Node]:
    kinds, source, parts = syntax.kinds, syntax.source, parts_of(node)
    if parts and parts[-1].type not in kinds.cases:
        parts = parts_of(parts[-1])
    cases = [part for part in parts if part.type in kinds.cases]
    has_default = any(_DEFAULT_CASE.match(source, case.start_byte) for case in cases)
    if not has_default and node.type not in kinds.exhaustive:
        return []
    return [] if _LEAVES_SWITCH.search(source, node.start_byte, node.end_byte) else cases
