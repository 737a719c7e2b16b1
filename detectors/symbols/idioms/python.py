"""How Python binds names."""

import re

from tree_sitter import Node

from detectors.symbols.idioms.scopes import Binding, Dialect, ancestors, is_field, text_of

_PATTERNS = {
    "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target",
    "dictionary_splat_pattern", "parameters", "lambda_parameters", "splat_pattern",
}  # fmt: skip
_COLLECTORS = {"list_splat_pattern": "tuple", "dictionary_splat_pattern": "dict"}
_STATEMENTS = {"import_statement", "import_from_statement", "case_pattern"}
_SCOPES = frozenset({"function_definition", "lambda", "class_definition"})
_OPEN = (
    rb"import\s+\*|\b(?:globals|locals|vars)\(\)\s*(?:\[|\.update)"
    rb"|(?<![\w.])exec\(|setattr\(\s*_*builtins"
)
_EXPECTED = r"NameError|AttributeError"


def _binding(node: Node) -> Binding | None:
    parent = node.parent
    assert parent is not None
    kind = parent.type
    if kind == "assignment" and is_field(node, parent, "left"):
        return _assigned(parent)
    if kind in ("typed_parameter", "typed_default_parameter") and node == parent.named_child(0):
        return Binding(annotation=parent.child_by_field_name("type"))
    if kind == "named_expression" and is_field(node, parent, "name"):
        return Binding(parent.child_by_field_name("value"))
    if kind in ("global_statement", "nonlocal_statement"):
        return Binding(scope=list(ancestors(node))[-1])
    if kind in _SCOPES and is_field(node, parent, "name"):
        above = list(ancestors(parent))
        return Binding(scope=next((a for a in above if a.type in _SCOPES), above[-1]))
    if kind in ("for_statement", "for_in_clause") and is_field(node, parent, "left"):
        return Binding(each_of=parent.child_by_field_name("right"))
    if kind in _COLLECTORS and parent.parent and "parameter" in parent.parent.type:
        return Binding(kind=_COLLECTORS[kind])
    field = "name" if kind == "default_parameter" else "alias"
    if kind in _PATTERNS or is_field(node, parent, field):
        return Binding()
    return Binding() if _is_imported_or_captured(parent) or _is_narrowed(node) else None


def _assigned(assignment: Node) -> Binding:
    value = assignment.child_by_field_name("right")
    annotation = assignment.child_by_field_name("type")
    return Binding(value, annotation)


def _is_imported_or_captured(parent: Node) -> bool:
    above = parent.parent
    if above is not None and above.type == "type_parameter":
        # `def f[T]()` and `type Rows[T] = ...` bind the name, and `list[str]` only uses it.
        statement = next(a for a in ancestors(above) if a.type not in ("generic_type", "type"))
        return above.parent == statement or statement.type == "type_alias_statement"
    if parent.type in ("dotted_name", "type", "tuple", "list") and above is not None:
        return above.type in _STATEMENTS | {"as_pattern_target", "keyword_pattern", "union_pattern"}
    return False


def _is_narrowed(node: Node) -> bool:
    """Whether the value is the subject of `isinstance` or `hasattr`: its type is then in doubt."""
    parent = node.parent
    if parent is None or parent.type != "argument_list" or parent.named_child(0) != node:
        return False
    return text_of(parent.prev_named_sibling) in ("isinstance", "hasattr", "torch.is_tensor")


def _field_binding(node: Node) -> Binding | None:
    parent = node.parent
    assert parent is not None
    if parent.type == "attribute":
        return _binding(parent) if is_field(node, parent, "attribute") else None
    scope = next(a for a in ancestors(parent) if a.type in _SCOPES or a.parent is None)
    binding = _binding(node) if scope.type == "class_definition" else None
    in_signature = parent.type.endswith(("parameter", "parameters"))
    return None if in_signature else binding


def _reads(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type in ("dotted_name", "keyword_pattern"):
        return False
    return not is_field(node, parent, "attribute", "name") and _binding(node) is None


def _probes(node: Node) -> bool:
    for above in ancestors(node):
        guards = ("except_clause", "with_clause") if above.type.endswith("_statement") else ()
        clauses = (
            (child for child in above.named_children if child.type in guards) if guards else ()
        )
        if any(re.search(_EXPECTED, text_of(clause).partition("\n")[0]) for clause in clauses):
            return True
    return False


def _is_open(source: bytes) -> bool:
    return re.search(_OPEN, source) is not None


def _annotated(annotation: Node) -> str:
    text = re.sub(r"\b(?:typing|t)\.|\s", "", text_of(annotation)[:500]).strip("\"'")
    text = text.removesuffix("|None").removeprefix("None|")
    if wrapped := re.fullmatch(r"(?:Optional|Final|ClassVar)\[(.*)\]", text):
        text = wrapped[1]
    name, _, arguments = text.partition("[")
    return "" if "]|" in arguments else name


def _may_have(kind: str, member: str) -> bool:
    types = {"list": list, "string": str, "dict": dict, "set": set, "tuple": tuple, "number": int}
    return hasattr(types[kind], member)


PYTHON = Dialect(
    scopes=_SCOPES,
    classes=frozenset({"class_definition"}),
    member="attribute",
    call="call",
    receiver="self",
    checks_annotations=False,
    binding=_binding,
    field_binding=_field_binding,
    reads=_reads,
    probes=_probes,
    is_open=_is_open,
    annotated=_annotated,
    may_have=_may_have,
)
