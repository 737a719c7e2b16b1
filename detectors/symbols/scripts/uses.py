"""The members that a JavaScript file counts on, and the results that it takes for plain values."""

from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from detectors.files.text import quote
from detectors.languages.nodes import child_of_type, field_text, is_field, lineage, span_of, text_of
from detectors.symbols.binder import Binder
from detectors.symbols.scripts.records import Access, Consumed, Lack, Term
from detectors.symbols.scripts.terms import Terms

#: What stands in one of these is being looked for, or is being given a value.
_PROBES = (
    *("parenthesized_expression", "unary_expression", "update_expression"),
    *("array_pattern", "pair_pattern", "augmented_assignment_expression"),
)
_LOGICAL = ("&&", "||", "??")
_EQUALITY = ("==", "!=", "===", "!==")
_OF_A_PROMISE = ("then", "catch", "finally", "constructor")
_MOST_USES = 50


def accesses(terms: Terms, members: list[Node]) -> Iterator[Access]:
    """A member that the file tests for anywhere is optional everywhere in it."""
    found: list[Access] = []
    optional: set[tuple[Term, str]] = set()
    for node in members:
        name = node.children[-1]
        if owner := terms.of(node.children[0]):
            if lack := _lack(node):
                found.append(Access(span_of(name), owner, text_of(name), lack))
            else:
                optional.add((owner, text_of(name)))
    return (each for each in found if (each.owner, each.name) not in optional)


def _lack(access: Node) -> Lack | None:
    user = access.parent or access
    is_first = user.start_byte == access.start_byte
    if user.type in ("call_expression", "member_expression", "subscript_expression") and is_first:
        return None if child_of_type(user, "optional_chain", "?.") else Lack.THROWS
    if user.type == "new_expression":
        return Lack.THROWS
    if user.type in ("ternary_expression", "assignment_expression") and is_first:
        return None
    if user.type == "binary_expression":
        operator = field_text(user, "operator")
        is_empty = child_of_type(user, "null", "undefined", "true", "false") is not None
        if operator in _LOGICAL or (operator in _EQUALITY and is_empty):
            return None
    return None if user.type in _PROBES or _is_asserted(user) else Lack.READS_UNDEFINED


def _is_asserted(user: Node) -> bool:
    callee = user.prev_sibling if user.type == "arguments" else None
    return text_of(callee).startswith(("expect", "assert", "t.", "should"))


def consumed(terms: Terms, binder: Binder, calls: list[Node]) -> Iterator[Consumed]:
    for call in calls:
        if how := _misuse(call) or _misuse_of_variable(binder, call):
            callee = call.children[0]
            is_method, term = callee.type == "member_expression", terms.of(callee)
            if term or is_method:
                name = callee.children[-1] if is_method else callee
                yield Consumed(span_of(name), text_of(name)[:100], term, how)


def _misuse(value: Node) -> str | None:
    user = value.parent or value
    if user.type == "member_expression":
        name = field_text(user, "property")
        holder = user.parent or user
        is_set = holder.type == "assignment_expression" and is_field(holder, "left", user)
        return None if name in _OF_A_PROMISE or is_set else f"has no {quote(name)}"
    if user.type == "variable_declarator" and user.children[0].type.endswith("_pattern"):
        return "is unpacked in place of its value"
    is_loop = user.type == "for_in_statement" and is_field(user, "right", value)
    if is_loop or user.type == "spread_element":
        return "is iterated in place of its value"
    is_indexed = user.type == "subscript_expression" and is_field(user, "object", value)
    operator = field_text(user, "operator") if user.type == "binary_expression" else ""
    if is_indexed or (operator and operator not in (*_LOGICAL, *_EQUALITY, "instanceof", "in")):
        return "is used in place of its value"
    if operator in _EQUALITY and child_of_type(user, "string", "number", "true", "false"):
        return "is compared in place of its value"
    return "is always true" if _is_tested(value) else None


def _is_tested(value: Node) -> bool:
    for user, child in lineage(value):
        operator = field_text(user, "operator")
        if operator == "!" or is_field(user, "condition", child):
            return True
        if operator in _LOGICAL and is_field(user, "left", child):
            # `(ready && load()) || other` only chooses a value.
            return child == value
        if operator not in _LOGICAL and user.type != "parenthesized_expression":
            break
    return False


def _misuse_of_variable(binder: Binder, call: Node) -> str | None:
    """Where the result is kept under a name, and nothing treats that as a promise."""
    holder = call.parent or call
    if holder.type != "variable_declarator":
        return None
    name = field_text(holder, "name")
    scope = binder.scope_of(name, holder.start_byte)
    if scope is None or len(scope.bindings[name]) > 1:
        return None
    offsets = binder.references.get(name, [])
    start = bisect_left(offsets, scope.start)
    near = (at for at in offsets[start : start + _MOST_USES] if at < scope.end)
    uses = [binder.dialect.token_at(at) for at in near if binder.scope_of(name, at) is scope]
    misuses = [each for each in map(_misuse, uses) if each]
    if not misuses or any(map(_is_awaited, uses)):
        return None
    return misuses[0]


def _is_awaited(value: Node) -> bool:
    user = value.parent or value
    return user.type == "await_expression" or field_text(user, "property") in _OF_A_PROMISE
