"""Where a Python file declares a name, and how far that declaration reaches."""

from tree_sitter import Node

from detectors.symbols.imports.words import is_field, lineage
from detectors.symbols.uses.chains import parent_type

_FUNCTIONS = ("function_definition", "lambda")
_DECLARES = (
    *("parameters", "lambda_parameters", "typed_parameter", "pattern_list", "tuple_pattern"),
    *("list_pattern", "list_splat_pattern", "dictionary_splat_pattern", "as_pattern_target"),
    "splat_pattern",
)
_DECLARES_BY_FIELD = {
    **dict.fromkeys(("assignment", "for_statement", "for_in_clause"), "left"),
    **dict.fromkeys(("default_parameter", "typed_default_parameter", "named_expression"), "name"),
    **dict.fromkeys(("function_definition", "class_definition"), "name"),
}
_REBINDS = ("global_statement", "nonlocal_statement")


def scope_of(node: Node) -> range:
    """The function around a node, or else the file."""
    scope = node
    for scope, _ in lineage(node):
        if scope.type in _FUNCTIONS:
            break
    return range(*scope.byte_range)


def may_hide(node: Node) -> range | None:
    """The most that a name can hide, if it may be declared here."""
    parent = node.parent
    if parent is None:
        return None
    kind = parent.type
    is_capture = kind == "dotted_name" and "pattern" in parent_type(parent)
    is_augmented = kind == "augmented_assignment" and is_field(parent, "left", node)
    is_bound = is_capture or is_augmented or kind in _REBINDS or _declares(parent, node)
    return scope_of(parent) if is_bound else None


def surely_hides(node: Node) -> range | None:
    """The least that a name hides, if it is surely declared here: a function's body, or nothing."""
    parent = node.parent
    if parent is None or not (_declares(parent, node) or _is_imported(parent, node)):
        return None
    for scope, _ in lineage(parent if parent.type.endswith("_definition") else node):
        if scope.type in ("class_definition", "for_in_clause"):
            break
        if scope.type in _FUNCTIONS and (body := scope.child_by_field_name("body")):
            return range(*body.byte_range)
    return range(0)


def _declares(parent: Node, name: Node) -> bool:
    field = _DECLARES_BY_FIELD.get(parent.type)
    return is_field(parent, field, name) if field else parent.type in _DECLARES


def _is_imported(parent: Node, name: Node) -> bool:
    if parent.type == "aliased_import":
        return True
    statement = parent.parent if parent.type == "dotted_name" else None
    if statement is None or statement.type not in ("import_statement", "import_from_statement"):
        return False
    return name.start_byte == parent.start_byte and not is_field(statement, "module_name", parent)
