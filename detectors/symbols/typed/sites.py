"""What the code around a call or a member does with it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.languages.nodes import (
    child_of_type,
    field_text,
    is_field,
    lineage,
    parts_of,
    text_of,
)
from detectors.symbols.binder import Binder

#: What a coroutine itself has.
_COROUTINE_MEMBERS = ("close", "send", "throw", "cr_", "__")
#: For each kind of node, the field in which a coroutine is of no use; "" for any.
_NEEDS_THE_VALUE = {
    **dict.fromkeys(("not_operator", "binary_operator", "unary_operator", "interpolation"), ""),
    **dict.fromkeys(("list_splat", "dictionary_splat", "assert_statement", "subscript"), ""),
    **dict.fromkeys(("if_statement", "elif_clause", "while_statement"), "condition"),
    **dict.fromkeys(("for_statement", "for_in_clause", "augmented_assignment"), "right"),
    "with_item": "value",
}
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern")
_TAKE_THE_VALUE = ("len", "str", "int", "float", "list", "dict", "set", "sorted", "sum", "print")


def call_around(node: Node) -> Node | None:
    """The call that an argument, or a list of them, belongs to."""
    around = (node, *(up for up, _ in lineage(node)))
    return next((each.parent for each in around if each.type == "argument_list"), None)


def callee_name(call: Node) -> Node | None:
    callee = call.child_by_field_name("function")
    name = callee and (callee.child_by_field_name("attribute") or callee)
    return name if name and name.type == "identifier" else None


def receiver_of(call: Node) -> Node | None:
    callee = call.child_by_field_name("function")
    return callee.child_by_field_name("object") if callee else None


def is_super(receiver: Node | None) -> bool:
    return receiver is not None and field_text(receiver, "function") == "super"


def expects(node: Node, error: str) -> bool:
    """Whether the code around a node catches an error by name, or a test awaits any error."""
    for parent, child in lineage(node):
        if parent.type == "try_statement" and child.type == "block":
            if any(error in field_text(clause, "value") for clause in parent.children):
                return True
        elif parent.type == "with_statement":
            manager = text_of(child_of_type(parent, "with_clause"))
            if error in manager or re.search(r"[rR]aises|warns", manager):
                return True
        elif parent.type == "call" and "raises" in field_text(parent, "function").lower():
            return True
        elif parent.type == "decorated_definition":
            marks = " ".join(map(text_of, parts_of(parent)[:-1]))
            if "xfail" in marks or "expectedFailure" in marks:
                return True
    return False


def unpacked_into(call: Node) -> int | None:
    """How many names a call's result, awaited or not, is spread over."""
    value = call.parent if call.parent and call.parent.type == "await" else call
    holder = value.parent
    if holder is None or holder.type != "assignment" or not is_field(holder, "right", value):
        return None
    target = holder.child_by_field_name("left")
    names = parts_of(target) if target and target.type in _PATTERNS else []
    is_exact = len(names) > 1 and all(each.type != "list_splat_pattern" for each in names)
    return len(names) if is_exact else None


def is_never_awaited(call: Node, binder: Binder) -> bool:
    """Whether a call's result is dropped, or is used as only the awaited value could be."""
    holder = call.parent
    if holder is None or holder.type == "expression_statement" or _needs_the_value(call):
        return True
    target = holder.child_by_field_name("left") if holder.type == "assignment" else None
    if target is None or target.type != "identifier":
        return False
    reads = list(_reads_after(holder, text_of(target), binder))
    is_awaited = any(up.type == "await" for read in reads for up, _ in lineage(read))
    return not is_awaited and any(map(_needs_the_value, reads))


def _reads_after(assignment: Node, name: str, binder: Binder) -> Iterator[Node]:
    """The reads of a variable, until it is given another value."""
    start = assignment.end_byte
    scope = binder.scope_of(name, start - 1)
    later = (each.declaration.end_byte for each in (scope.bindings[name] if scope else ()))
    end = min((offset for offset in later if offset > start), default=len(binder.source))
    for offset in binder.references.get(name, ()):
        if start <= offset < end and binder.scope_of(name, offset) is scope:
            yield binder.dialect.token_at(offset)


def _needs_the_value(node: Node) -> bool:
    holder = node.parent
    if holder is None:
        return False
    if holder.type in ("parenthesized_expression", "as_pattern"):
        return _needs_the_value(holder)
    if holder.type == "boolean_operator":
        return _needs_the_value(holder)
    if holder.type == "attribute":
        return not field_text(holder, "attribute").startswith(_COROUTINE_MEMBERS)
    if holder.type == "comparison_operator":
        return child_of_type(holder, "is", "is not") is None
    if holder.type == "argument_list" and holder.parent:
        return field_text(holder.parent, "function") in _TAKE_THE_VALUE
    if holder.type == "assignment":
        return unpacked_into(node) is not None
    field = _NEEDS_THE_VALUE.get(holder.type)
    return field is not None and (not field or is_field(holder, field, node))


def own_nodes(function: Node) -> Iterator[Node]:
    """A function's body, without what it defines."""
    pending = parts_of(function.child_by_field_name("body"))
    while pending:
        node = pending.pop()
        yield node
        if not node.type.endswith("_definition") and node.type != "lambda":
            pending += node.named_children


def is_generator(function: Node) -> bool:
    return "yield" in text_of(function) and any(e.type == "yield" for e in own_nodes(function))


def result_lengths(function: Node) -> set[int]:
    """How many values it returns. Empty unless every `return` of a value spells out a tuple."""
    lengths = set()
    for statement in (node for node in own_nodes(function) if node.type == "return_statement"):
        for value in (each for each in parts_of(statement) if each.type != "none"):
            items = parts_of(value)
            is_tuple = value.type in ("expression_list", "tuple")
            if not is_tuple or any(each.type.endswith("splat") for each in items):
                return set()
            lengths.add(len(items))
    return set() if is_generator(function) else lengths
