"""The names that a JavaScript or TypeScript module exports, by statement or by assignment."""

from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node

from detectors.languages.javascript.imports import name_of, specifiers_in
from detectors.languages.nodes import child_of_type, field_text, parts_of, span_of, text_of
from detectors.names import Export

#: The name under which an export stands that cannot be listed.
UNLISTED = ""


def stated(statement: Node, bound: Callable[[Node], list[Node]]) -> Iterator[tuple[str, Export]]:
    """What one `export` offers. `bound` gives the names that a declaration binds."""
    if statement.child_by_field_name("source"):
        return
    declaration = statement.child_by_field_name("declaration")
    if child_of_type(statement, "default"):
        value = declaration or statement.child_by_field_name("value")
        yield "default", Export(span_of(statement), _local_name(value))
    elif clause := child_of_type(statement, "export_clause"):
        yield from ((alias, Export(span_of(at), name)) for at, name, alias in specifiers_in(clause))
    elif declaration:
        if declaration.type == "ambient_declaration":
            declaration = declaration.named_children[0]
        for node in bound(declaration):
            yield text_of(node), Export(span_of(node), text_of(node))
    elif not child_of_type(statement, "namespace"):
        yield UNLISTED, Export(span_of(statement))


def assigned(tokens: Iterable[Node]) -> Iterator[tuple[str, Export]]:
    """CommonJS: `exports.name = ...` and `module.exports = {...}`. Any other use may add names."""
    for node in tokens:
        if node.type == "property_identifier" and text_of(node.parent) == "module.exports":
            node = node.parent or node
        elif node.type != "identifier" or node.text != b"exports":
            continue
        user = node.parent or node
        value = user.child_by_field_name("right")
        if user.type == "member_expression":
            given = user.parent.child_by_field_name("right") if user.parent else None
            yield field_text(user, "property"), Export(span_of(user), _local_name(given))
        elif user.type == "assignment_expression" and value and _is_plain_object(user, value):
            for member in parts_of(value):
                local = _local_name(member.child_by_field_name("value") or member)
                yield _key_of(member), Export(span_of(member), local)
        else:
            yield UNLISTED, Export(span_of(node), _local_name(value))


def _local_name(value: Node | None) -> str:
    if value is None:
        return ""
    return text_of(value) if "identifier" in value.type else field_text(value, "name")


def _is_plain_object(assignment: Node, value: Node) -> bool:
    stands_alone = assignment.parent and assignment.parent.type == "expression_statement"
    return bool(stands_alone) and value.type == "object"


def _key_of(member: Node) -> str:
    key = member.child_by_field_name("key") or member.child_by_field_name("name") or member
    return name_of(key) if key.type == "string" or "identifier" in key.type else UNLISTED
