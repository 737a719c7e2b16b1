"""The built-in type that an expression must have, where its own file proves one.

What gives a value its type is listed in the language's `idioms.toml`.
"""

import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from tree_sitter import Node

from detectors.languages.dialect import Space
from detectors.languages.nodes import field_text, parent_type, parts_of, text_of
from detectors.symbols.annotations import outermost_name
from detectors.symbols.binder import Binder, assigned_value
from detectors.symbols.scopes import Binding, Scope

#: How many assignments and calls a type is followed through.
_STEPS = 6
#: The type of a value that says nothing about a variable's, as `None` does not.
_NOTHING = "nothing"
_HOLD_STRINGS = {
    *(f"{kind}[str]" for kind in ("list", "List", "set", "Set", "Sequence", "Iterable")),
    *("string[]", "readonly string[]", "Array<string>"),
}
_PLAIN_DATA = ("string", "number", "true", "false", "null", "array", "object")


class BuiltinTypes:
    def __init__(self, binder: Binder, table: Mapping[str, Any]) -> None:
        self._binder, self._dialect, self._table = binder, binder.dialect, table
        self._known: dict[tuple[Scope, str], str | None] = {}
        self._read: dict[tuple[Scope, str], dict[tuple[str, ...], list[int]]] = {}

    def of(self, node: Node | None, steps: int = _STEPS) -> str | None:
        if node is None or not steps or node.has_error:
            return None
        kind = node.type
        if kind == "object" and not _holds_only_data(node):
            return None
        if kind in self._table["literals"]:
            return str(self._table["literals"][kind])
        if kind in ("parenthesized_expression", "non_null_expression"):
            return None if _may_be_arguments(node) else self.of(node.named_child(0), steps - 1)
        if kind in self._table["calls"]:
            return self._result_of(node.named_children[0], steps - 1)
        if kind in ("binary_operator", "binary_expression", "subscript"):
            return self._sequence_type(node, steps - 1)
        if kind in ("identifier", self._dialect.member):
            return self._variable_type(node, steps - 1)
        return None

    def _result_of(self, callee: Node, steps: int) -> str | None:
        if made := self._table["makers"].get(self._binder.qualified_name(callee)):
            return str(made)
        if callee.type != self._dialect.member:
            return None
        results = self._table["results"].get(self.of(callee.named_children[0], steps), {})
        method = text_of(callee.named_children[-1])
        return next((kind for kind, methods in results.items() if method in methods), None)

    def _sequence_type(self, node: Node, steps: int) -> str | None:
        """A slice of a sequence, or the sum of two of one type, is of that type."""
        first, last = node.named_children[0], node.named_children[-1]
        is_sum = field_text(node, "operator") == "+"
        kind = self.of(first, steps) if is_sum or last.type == "slice" else None
        is_kept = kind == "string" or (kind == "list" and not is_sum)
        return kind if is_kept and (not is_sum or self.of(last, steps) == kind) else None

    def _variable_type(self, node: Node, steps: int) -> str | None:
        """The one type that every binding of a variable, or of a field of `self`, gives it."""
        is_field = node.type != "identifier"
        name = self._dialect.attribute_name(node) if is_field else text_of(node)
        scope = self._class_of(node) if is_field else self._binder.scope_of(name, node.start_byte)
        if scope is None or not name:
            return None
        key = scope, text_of(node)
        if key not in self._known:
            self._known[key] = None  # A name that is defined by itself proves nothing.
            bindings = scope.bindings.get(name, []) if not is_field or scope.kind == "class" else []
            bindings = bindings + self._fields[scope, name] if is_field else bindings
            if self._table["checks_annotations"] and any(map(_annotation_of, bindings)):
                bindings = [each for each in bindings if not each.is_assignment]
            types = {self._bound_type(each, steps) for each in bindings} - {_NOTHING}
            kind = types.pop() if len(types) == 1 else None
            self._known[key] = None if kind is None or self._is_doubted(*key, kind) else kind
        return self._known[key]

    def _class_of(self, node: Node) -> Scope | None:
        """The scope that `self` or `this` belongs to."""
        own = self._table["have_own_receiver"]
        around = self._binder.scopes.at(node.start_byte).outwards()
        return next(
            (each for each in around if each.kind == "class" or each.node.type in own), None
        )

    @cached_property
    def _fields(self) -> Mapping[tuple[Scope | None, str], list[Binding]]:
        """What assigns or declares each member of each class, apart from its body's bindings."""
        binder, dialect = self._binder, self._dialect
        found: dict[tuple[Scope | None, str], list[Binding]] = defaultdict(list)
        for each in binder.member_bindings:
            found[self._class_of(each.node), dialect.attribute_name(each.node)].append(each)
        for node in dialect.captured("definition.variable") + dialect.captured(
            "definition.function"
        ):
            listed = dialect.parameter_list(node)
            for member in (node, *(dialect.fields_among(listed) if listed else ())):
                for name in dialect.declared_names(member):
                    named = (part for part in member.named_children if text_of(part) == name)
                    found[binder.scopes.around(node), name].append(
                        Binding(next(named, member), member)
                    )
        return found

    def _is_doubted(self, scope: Scope, written: str, kind: str) -> bool:
        """Whether the code asks what a value is, or uses it as no such built-in allows."""
        binder, names = self._binder, written.split(".")
        for offset in self._uses(scope, names[0]).get(tuple(names), ()):
            if members := binder.names_at(offset)[len(names) :]:
                if not self._may_have(kind, members[0]):
                    return True
            elif is_inspected(self._table, binder.source, offset, offset + len(written.encode())):
                return True
        return False

    def _uses(self, scope: Scope, name: str) -> Mapping[tuple[str, ...], list[int]]:
        """Where a scope reads one of its variables, and each member of that variable."""
        binder = self._binder
        if (scope, name) not in self._read:
            found = self._read[scope, name] = defaultdict(list)
            offsets = binder.references.get(name, [])
            for offset in offsets[
                bisect_left(offsets, scope.start) : bisect_left(offsets, scope.end)
            ]:
                if name in self._dialect.receivers:
                    found[tuple(binder.names_at(offset)[:2])].append(offset)
                elif binder.scope_of(name, offset) is scope:
                    found[(name,)].append(offset)
        return self._read[scope, name]

    def _may_have(self, kind: str, member: str) -> bool:
        """Whether such a value has a member, in this language or in another."""
        if self._table["extensible"] or member in self._table["lacking"]:
            return True
        return hasattr(getattr(builtins, self._table["classes"][kind]), member)

    def _bound_type(self, binding: Binding, steps: int) -> str | None:
        holder = binding.node.parent
        if holder is None or binding.imported or holder.has_error:
            return None
        if holder.type == "augmented_assignment":
            return _NOTHING
        if kind := self._table["collectors"].get(holder.type):
            is_parameter = "parameters" in binding.declaration.type
            return kind if is_parameter and parent_type(holder) != "object_pattern" else None
        if holder.type in self._table["loops"]:
            return (
                "string"
                if self._holds_strings(holder.child_by_field_name("right"), steps)
                else None
            )
        if annotation := _annotation_of(binding):
            return self._annotated_type(annotation)
        value = assigned_value(binding)
        return _NOTHING if self._keeps_type(value, binding.node) else self.of(value, steps)

    def _annotated_type(self, annotation: Node) -> str | None:
        names = outermost_name(text_of(annotation)[:500]).split(".")
        for space in (Space.VALUE, Space.TYPE):
            for each in self._binder.bindings_of(names[0], annotation.start_byte, space):
                if each.imported is None or each.imported.module != "typing":
                    return None
        is_plain = len(names) == 1 or self._binder.bindings_of(names[0], annotation.start_byte)
        return self._table["annotations"].get(names[-1]) if is_plain else None

    def _holds_strings(self, node: Node | None, steps: int) -> bool:
        """Whether a value is a string that was split, or is declared to hold strings."""
        if node is None:
            return False
        if node.type in self._table["calls"]:
            callee = node.named_children[0]
            is_method = callee.type == self._dialect.member and self.of(node, steps) is not None
            return is_method and self.of(callee.named_children[0], steps) == "string"
        bindings = self._binder.bindings_of(text_of(node), node.start_byte)
        declared = {text_of(_annotation_of(each)).lstrip(": ") for each in bindings}
        return bool(declared) and declared <= _HOLD_STRINGS

    def _keeps_type(self, value: Node | None, target: Node) -> bool:
        """Whether a value is like `text.strip()`, assigned to `text` again."""
        if value is None or value.type not in self._table["calls"]:
            return False
        owner, _, method = text_of(value.named_children[0]).rpartition(".")
        return owner == text_of(target) and method in self._table["results"]["string"]["string"]


def is_inspected(table: Mapping[str, Any], source: bytes, start: int, end: int) -> bool:
    """Whether the expression between two offsets is being asked what it is."""
    before, after = (tuple(map(str.encode, table[key])) for key in ("inspects", "inspects_after"))
    return source.endswith(before, 0, start) or source.startswith(after, end)


def _annotation_of(binding: Binding) -> Node | None:
    holder = binding.node.parent
    return holder.child_by_field_name("type") if holder else None


def _holds_only_data(literal: Node) -> bool:
    """Whether an object literal plainly has no methods: each of its values is a plain literal."""
    parts = parts_of(literal)
    return all(
        each.type == "pair" and each.named_children[-1].type in _PLAIN_DATA for each in parts
    )


def _may_be_arguments(group: Node) -> bool:
    """The grammar can read `load<T>("a").b` as two comparisons, the last with `("a").b`."""
    node: Node | None = group
    while node is not None and node.start_byte == group.start_byte:
        if (before := node.prev_sibling) is not None:
            return before.type == ">" and before.end_byte == group.start_byte
        node = node.parent
    return False
