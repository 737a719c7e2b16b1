"""How JavaScript and TypeScript bind names."""

import re

from tree_sitter import Node

from detectors.symbols.idioms.scopes import Binding, Dialect, ancestors, is_field, text_of

_FUNCTIONS = frozenset({
    "function_declaration", "function_expression", "generator_function", "arrow_function",
    "generator_function_declaration", "method_definition",
})  # fmt: skip
_PATTERNS = {
    "formal_parameters", "array_pattern", "object_pattern", "rest_pattern", "import_clause",
    "import_specifier", "namespace_import", "import_require_clause", "import_alias", "enum_body",
}  # fmt: skip
_TARGET_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "catch_clause": "parameter",
    "arrow_function": "parameter",
}
_NOT_VALUES = {"export_specifier", "nested_type_identifier", "nested_identifier", "type_query"}
_OPEN = (
    rb"(?m)^\s{0,40}with ?\(|Object\.assign\(\s*(?:globalThis|global|window)\b|\bimportScripts\("
)


def _binding(node: Node) -> Binding | None:
    parent = node.parent
    assert parent is not None
    kind = parent.type
    if kind == "variable_declarator" and is_field(node, parent, "name"):
        return _declared(parent)
    if kind in ("required_parameter", "optional_parameter") and is_field(node, parent, "pattern"):
        # The parameter of a type or a signature names nothing outside it.
        owner = parent.parent.parent if parent.parent else None
        return Binding(annotation=parent.child_by_field_name("type"), scope=owner)
    if kind == "assignment_expression" and is_field(node, parent, "left"):
        # The variable may belong to any scope around the assignment.
        return Binding(parent.child_by_field_name("right"), scope=list(ancestors(node))[-1])
    if kind == "for_in_statement" and is_field(node, parent, "left"):
        return Binding(each_of=parent.child_by_field_name("right"))
    if kind == "rest_pattern" and parent.parent and parent.parent.type != "object_pattern":
        return Binding(kind="array")
    if kind in _PATTERNS or is_field(node, parent, _TARGET_FIELDS.get(kind, "label")):
        return Binding()
    if _is_definition(kind) and is_field(node, parent, "name"):
        above = list(ancestors(parent))
        return Binding(scope=next((a for a in above if a.type in _FUNCTIONS), above[-1]))
    return Binding() if _is_narrowed(parent) else None


def _declared(declaration: Node) -> Binding:
    value = declaration.child_by_field_name("value")
    return Binding(value, declaration.child_by_field_name("type"))


def _is_definition(kind: str) -> bool:
    others = ("class", "function_signature", "enum_assignment", "internal_module")
    return kind.endswith(("_declaration", "function_expression", "_function")) or kind in others


def _is_narrowed(parent: Node) -> bool:
    operator = parent.child_by_field_name("operator")
    return operator is not None and operator.type in ("typeof", "instanceof")


def _field_binding(node: Node) -> Binding | None:
    parent = node.parent
    assert parent is not None
    if parent.type in ("field_definition", "public_field_definition"):
        return _declared(parent) if is_field(node, parent, "name", "property") else None
    if parent.type == "required_parameter" and parent.named_child(0) != node:
        return _binding(node)
    if parent.type == "method_definition":
        return Binding()
    is_member = parent.type == "member_expression" and is_field(node, parent, "property")
    return _binding(parent) if is_member else None


def _reads(node: Node) -> bool:
    parent = node.parent
    if node.type != "identifier" or parent is None or parent.type in _NOT_VALUES:
        return False
    return not parent.type.endswith("_element") and _binding(node) is None


def _probes(node: Node) -> bool:
    """Whether a member is only tried, as in `list.append?.(x)`."""
    member = node.parent
    following = member.next_sibling if member else None
    return (
        following is not None
        and following.type in ("?.", "optional_chain")
        and (node.type != "identifier")
    )


def _is_open(source: bytes) -> bool:
    return re.search(_OPEN, source) is not None


def _annotated(annotation: Node) -> str:
    text = re.sub(r"^:|\breadonly\b|\s", "", text_of(annotation)[:500])
    text = re.sub(r"\|(?:null|undefined)\b", "", text)
    if re.fullmatch(r"(?:[\w.]+(?:<[^|&]*>)?|\([^=]*\)|\{[^|&]*\})(?:\[\])+", text):
        return "Array"
    name, _, arguments = text.partition("<")
    return "" if re.search(r">[|&\[]", arguments) else name


JAVASCRIPT = Dialect(
    scopes=_FUNCTIONS,
    classes=frozenset({"class_body", "object", "function_expression", "function_declaration"}),
    member="member_expression",
    call="call_expression",
    receiver="this",
    checks_annotations=True,
    binding=_binding,
    field_binding=_field_binding,
    reads=_reads,
    probes=_probes,
    is_open=_is_open,
    annotated=_annotated,
    may_have=lambda kind, member: True,  # Any value can be given new members.
    blocks=frozenset({"statement_block", "for_statement", "for_in_statement", "switch_body"}),
)
