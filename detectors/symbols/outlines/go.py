"""The package-level names that a Go file declares."""

from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports.words import child_of_type, text_of
from detectors.symbols.outlines import Definition, Outline
from detectors.syntax.parse import span_of

_HOLDERS = ("type_declaration", "var_declaration", "var_spec_list", "const_declaration")


def outline(file: Facts) -> Outline:
    root = file.syntax.root
    clause = child_of_type(root, "package_clause") or root
    exported = (name for name in _declared_in(root) if text_of(name)[:1].isupper())
    return Outline(
        {text_of(name): Definition(span_of(name), public=True) for name in exported},
        package=text_of(child_of_type(clause, "package_identifier")),
    )


def _declared_in(holder: Node) -> Iterator[Node]:
    for node in holder.named_children:
        if node.type in _HOLDERS:
            yield from _declared_in(node)
        elif node.type != "method_declaration":
            yield from node.children_by_field_name("name")
