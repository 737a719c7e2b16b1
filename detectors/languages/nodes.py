"""Small questions about a grammar's nodes."""

from collections.abc import Iterator

from tree_sitter import Node

from detectors.model import Span


def span_of(node: Node) -> Span:
    """The one place where tree-sitter's rows, which count from 0, become lines."""
    row, (end_row, end_column) = node.start_point[0], node.end_point
    last = end_row if end_column == 0 and end_row > row else end_row + 1
    return Span(row + 1, last, *node.byte_range)


def text_of(node: Node | None) -> str:
    return "" if node is None else (node.text or b"").decode(errors="replace")


def field_text(node: Node, field: str) -> str:
    return text_of(node.child_by_field_name(field))


def is_field(parent: Node, field: str, child: Node) -> bool:
    return parent.child_by_field_name(field) == child


def child_of_type(node: Node, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None)


def parts_of(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [] if node is None else [child for child in node.named_children if not child.is_extra]


def parent_type(node: Node) -> str:
    return parent.type if (parent := node.parent) else ""


def lineage(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each ancestor of a node, nearest first, with its child that leads to the node."""
    while (parent := node.parent) is not None:
        yield parent, node
        node = parent
