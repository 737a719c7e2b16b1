"""Functions and classes that a later one of the same block replaces before anything uses them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts
from detectors.facts.repeats.records import Forms, Repeat, Repeated
from detectors.languages.nodes import field_text, span_of, text_of
from detectors.model import Span

#: Each pair costs a pass over its block.
_MOST_PAIRS = 50
_ASSIGNMENTS = ("assignment_expression", "assignment_statement")
_WORD = re.compile(r"\w+")


class _Definition(NamedTuple):
    name: str
    node: Node
    #: With what wraps it, such as its decorators.
    statement: Node


def repeated_definitions(file: Facts, table: Forms) -> Iterator[Repeat]:
    for first, second in islice(_pairs(file, table), _MOST_PAIRS):
        block = first.statement.parent
        if block is None or block.has_error or _is_registered(first, table):
            continue
        is_hoisted = table.hoisted and first.node.type in table.definitions
        if is_hoisted or not _is_used_between(block, first, second, table):
            yield Repeat(Repeated.DEFINITION, first.name, _line(first), _line(second))


def _pairs(file: Facts, table: Forms) -> Iterator[tuple[_Definition, _Definition]]:
    """Each definition, with the next of its name in its block."""
    by_name: dict[str, list[Node]] = defaultdict(list)
    for node in (*file.syntax.nodes("function"), *file.syntax.nodes("class")):
        by_name[_name_of(node, table)].append(node)
    for name, nodes in by_name.items():
        if len(nodes) < 2 or not name.strip("_"):
            continue
        by_block: dict[Node | None, list[_Definition]] = defaultdict(list)
        for node in sorted(nodes, key=lambda node: node.start_byte):
            statement = _statement_of(node, table)
            by_block[statement.parent].append(_Definition(name, node, statement))
        for block, found in by_block.items():
            # The arms of a conditional may be its own children.
            if block is not None and not block.child_by_field_name("condition"):
                yield from pairwise(found)


def _name_of(node: Node, table: Forms) -> str:
    if node.type in table.definitions:
        owner = field_text(node, "object")
        return f"{owner}{'.' * bool(owner)}{field_text(node, 'name')}".replace(":", ".", 1)
    if table.assigned == Forms.assigned:
        return ""
    statement = _statement_of(node, table)
    target = text_of(statement).partition("=")[0].strip() if _is_assigned(node, table) else ""
    return target if re.fullmatch(table.assigned, target) else ""


def _is_assigned(node: Node, table: Forms) -> bool:
    holder = node.parent
    if holder is not None and holder.type in table.wrappers and holder.named_child_count == 1:
        holder = holder.parent
    return holder is not None and holder.type in _ASSIGNMENTS


def _statement_of(node: Node, table: Forms) -> Node:
    while (parent := node.parent) and parent.type in (*table.wrappers, *_ASSIGNMENTS):
        node = parent
    return node


def _is_registered(definition: _Definition, table: Forms) -> bool:
    """A decorator may keep what it is given, as a route or an overload does. A test's does not."""
    if definition.name.lower().startswith("test"):
        return False
    decorators = (each for each in definition.statement.children if each.type == "decorator")
    return not all(re.match(table.inert_decorators, text_of(each)) for each in decorators)


def _is_used_between(block: Node, first: _Definition, second: _Definition, table: Forms) -> bool:
    """Whether what runs between two definitions names the first, or a function that does."""
    start, end = first.statement.end_byte, second.statement.start_byte
    earlier = [each for each in block.named_children if each.start_byte <= end]
    run = list(_evaluated((each for each in earlier if each.start_byte >= start), table))
    is_assigned = first.node.type not in table.definitions and table.hoisted
    calls = ("call_expression",) if is_assigned else table.global_calls
    if any(node.type in calls for node in run):
        return True
    pending = {word for node in run if not node.child_count for word in _words(node)}
    bodies = _bodies(earlier[:-1], table)
    name = _WORD.findall(first.name)[-1:]
    while pending and pending.isdisjoint(name):
        pending = {word for each in pending for n in bodies.pop(each, ()) for word in _words(n)}
    return bool(pending)


def _evaluated(statements: Iterable[Node], table: Forms) -> Iterator[Node]:
    """The nodes that run at once. Of a function, only its parameters' defaults do."""
    pending = list(statements)
    while pending:
        node = pending.pop()
        if node.is_extra or _is_docstring(node):
            continue
        yield node
        if node.type in _ASSIGNMENTS and re.fullmatch(table.assigned, text_of(node.children[0])):
            pending += node.named_children[1:]
        elif node.type not in table.definitions and not _name_of_assigned(node, table):
            pending += node.named_children
        elif listed := node.child_by_field_name("parameters"):
            pending += (v for p in listed.named_children for v in p.children_by_field_name("value"))
        elif "class" in node.type:
            pending += node.named_children[1:]


def _name_of_assigned(node: Node, table: Forms) -> str:
    return _name_of(node, table) if node.child_by_field_name("parameters") else ""


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"


def _bodies(statements: Iterable[Node], table: Forms) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = defaultdict(list)
    for statement in statements:
        for node in (statement, *statement.named_children):
            if node.type in table.definitions:
                for word in _WORD.findall(field_text(node, "name"))[-1:]:
                    found[word].append(node)
    return found


def _words(node: Node) -> list[str]:
    return _WORD.findall(text_of(node))


def _line(definition: _Definition) -> Span:
    line = span_of(definition.node.child_by_field_name("name") or definition.node).line
    return Span(line, line)
