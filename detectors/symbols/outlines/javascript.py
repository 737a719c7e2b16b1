"""The names that a JavaScript or TypeScript module exports."""

from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.model import Span
from detectors.symbols.imports import Import
from detectors.symbols.imports.javascript import name_of, specifiers_in
from detectors.symbols.imports.words import (
    Words,
    child_of_type,
    field_text,
    has_line,
    is_field,
    text_of,
)
from detectors.symbols.outlines import Definition, Outline
from detectors.syntax.parse import span_of

#: The name under which an export stands that cannot be listed.
_UNKNOWN = ""
#: How a file with no `export` or `exports` may offer names all the same.
_OTHER_WAYS = {
    **{word: rf"\b{word}\b" for word in ("module", "define", "declare", "goog", "System")},
    "this": r"^this\.|\(this\b",
}
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")


def outline(file: Facts) -> Outline:
    statements = [s for s in file.syntax.root.named_children if s.type == "export_statement"]
    declared = [export for statement in statements for export in _exported_by(statement)]
    assigned = list(_assigned_exports(file))
    definitions: dict[str, Definition] = {}
    for name, node in declared + assigned:
        definitions.setdefault(name, Definition(span_of(node), public=True))
    is_open = definitions.pop(_UNKNOWN, None) is not None
    if not (statements or assigned):
        is_open = has_line(file, _OTHER_WAYS)
    # A declaration file exports even what it does not mark, and a compiler adds to a component.
    is_open |= ".d." in file.path.rpartition("/")[2] or file.language.embedded
    if assigned or not statements:
        # What is not an ES module is its own default export.
        place = span_of(assigned[0][1]) if assigned else Span(1, 1)
        definitions.setdefault("default", Definition(place))
    passed_on = tuple(imported for imported in file.all(Import) if imported.exported_as)
    is_whole = file.has_errors and _has_read_every_export(file, statements)
    return Outline(definitions, passed_on, frozenset({""} if is_open else ()), is_whole=is_whole)


def _has_read_every_export(file: Facts, statements: list[Node]) -> bool:
    """Whether each `export` heads a statement, and any error lies deep inside what it declares."""
    keywords = [node for _, node in Words(file).nodes("export") if text_of(node) == "export"]
    if len(keywords) != len(statements) or child_of_type(file.syntax.root, "ERROR"):
        return False
    broken = (each.child_by_field_name("declaration") for each in statements if each.has_error)
    return all(each is not None and each.child_by_field_name("name") for each in broken)


def _exported_by(statement: Node) -> Iterator[tuple[str, Node]]:
    if statement.child_by_field_name("source"):
        return
    if child_of_type(statement, "default"):
        yield "default", statement
    elif clause := child_of_type(statement, "export_clause"):
        yield from ((alias, item) for item, _, alias in specifiers_in(clause))
    elif declaration := statement.child_by_field_name("declaration"):
        yield from _declared_by(declaration)
    elif not child_of_type(statement, "namespace"):
        yield _UNKNOWN, statement


def _declared_by(declaration: Node) -> Iterator[tuple[str, Node]]:
    if name := declaration.child_by_field_name("name"):
        yield from _names_in(name)
    elif declaration.type == "import_alias":
        yield from _names_in(declaration.named_children[0])
    else:
        for child in declaration.named_children:
            yield from _declared_by(child)


def _names_in(pattern: Node) -> Iterator[tuple[str, Node]]:
    if pattern.type in _NAMES:
        yield text_of(pattern), pattern
    for child in pattern.named_children:
        if not is_field(pattern, "right", child):
            yield from _names_in(child)


def _assigned_exports(file: Facts) -> Iterator[tuple[str, Node]]:
    """CommonJS: `exports.name = ...` and `module.exports = {...}`. Any other use may add names."""
    for _, node in Words(file).nodes("exports"):
        if node.type == "property_identifier" and text_of(node.parent) == "module.exports":
            node = node.parent or node
        elif node.type != "identifier":
            continue
        user = node.parent or node
        value = user.child_by_field_name("right")
        if user.type == "member_expression":
            yield field_text(user, "property"), user
        elif user.type == "assignment_expression" and value and _is_plain_object(user, value):
            yield from ((_key_of(m), m) for m in value.named_children if m.type != "comment")
        else:
            yield _UNKNOWN, node


def _is_plain_object(assignment: Node, value: Node) -> bool:
    stands_alone = assignment.parent and assignment.parent.type == "expression_statement"
    return bool(stands_alone) and value.type == "object"


def _key_of(member: Node) -> str:
    key = member.child_by_field_name("key") or member.child_by_field_name("name") or member
    return name_of(key) if key.type == "string" or "identifier" in key.type else _UNKNOWN
