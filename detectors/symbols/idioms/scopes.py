"""Which bindings reach a name, and which built-in type they prove, worked out on demand."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from tree_sitter import Node

from detectors.syntax.parse import Syntax

#: Up to this many names are each searched for; past it, indexing every word is cheaper.
_SEARCHES = 40
#: How many assignments and calls a type is followed through.
_STEPS = 6
_HEADER_BYTES = 10_000
_GIVEN_VALUE = rb"[?! ]*+(?::|=(?![=>])|(?<= )(?:in|of) )"
_STRINGS = (
    r":? ?(?:(?:[Ll]ist|[Ss]et|Sequence|Iterable)\[str\]|(?:readonly )?string\[\]|Array<string>)"
)


class Binding(NamedTuple):
    """One place that gives a name a value. With neither part, the value could be anything."""

    value: Node | None = None
    annotation: Node | None = None
    #: The node that the name lives in, where that is not the nearest scope around it.
    scope: Node | None = None
    #: The built-in type that the syntax itself gives, as to `*args`.
    kind: str | None = None
    #: What a loop takes its values from.
    each_of: Node | None = None


class Dialect(NamedTuple):
    """The hooks of one family of languages."""

    scopes: frozenset[str]
    classes: frozenset[str]
    member: str
    call: str
    receiver: str
    #: Whether a compiler holds every assignment to the annotation.
    checks_annotations: bool
    binding: Callable[[Node], Binding | None]
    #: The binding of an instance's field, given the node of the field's name.
    field_binding: Callable[[Node], Binding | None]
    #: Whether an occurrence of a name reads it.
    reads: Callable[[Node], bool]
    #: Whether the code around an occurrence asks what it is, or expects it to fail.
    probes: Callable[[Node], bool]
    #: Whether the file may hold names that it does not spell out.
    is_open: Callable[[bytes], bool]
    #: The outermost name of an annotation, such as `list` for `Optional[list[int]]`.
    annotated: Callable[[Node], str]
    #: Whether a value of a built-in type may have a member.
    may_have: Callable[[str, str], bool]
    #: The nodes, smaller than a scope, outside which a declaration is not seen.
    blocks: frozenset[str] = frozenset()


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def is_field(node: Node, parent: Node, *fields: str) -> bool:
    return any(node in parent.children_by_field_name(field) for field in fields)


class Scopes:
    def __init__(self, syntax: Syntax, dialect: Dialect, table: Mapping[str, Any]) -> None:
        self.syntax, self.dialect, self.table = syntax, dialect, table
        self._offsets: dict[str, list[int]] = {}
        self._bindings: dict[tuple[int, str], list[Binding]] = {}
        self._contradicted: dict[tuple[int, str], bool] = {}
        self._declared: dict[str, bool] = {}
        self._types: dict[tuple[int, str], str | None] = {}

    def occurrences(self, name: str, within: Node) -> Iterator[Node]:
        """The nodes that spell a word and nothing more."""
        offsets, size = self._offsets_of(name), len(name.encode())
        first, last = (bisect_left(offsets, edge) for edge in within.byte_range)
        for offset in offsets[first:last]:
            node = within.descendant_for_byte_range(offset, offset + size)
            if node and node.byte_range == (offset, offset + size) and "identifier" in node.type:
                yield node

    def is_bound(self, name: str, at: Node) -> bool:
        return self._scope_of(name, at) is not None

    def type_of(self, node: Node | None, steps: int = _STEPS) -> str | None:
        """The built-in type that an expression must have, if the file proves one."""
        if node is None or not steps or node.has_error:
            return None
        if node.type == "object" and not _holds_only_data(node):
            return None
        if node.type in self.table["literals"]:
            return str(self.table["literals"][node.type])
        if node.type in ("parenthesized_expression", "non_null_expression"):
            if _may_be_arguments(node):
                return None
            return self.type_of(node.named_child(0), steps - 1)
        if node.type in (self.dialect.call, "new_expression"):
            return self._result_of(node.named_children[0], steps - 1)
        if node.type == self.dialect.member:
            return self._field_type(node, steps - 1)
        if node.type in ("binary_operator", "binary_expression", "subscript"):
            return self._sequence_type(node, steps - 1)
        is_declared = node.type == "identifier" and self._is_declared(text_of(node))
        scope = self._scope_of(text_of(node), node) if is_declared else None
        if scope is None:
            return None
        key = scope.id, text_of(node)
        if not all(self._reaches(each, node) for each in self._bindings[key][:_SEARCHES]):
            return None
        return self._agreed(key, self._bindings[key], steps - 1)

    def _reaches(self, binding: Binding, use: Node) -> bool:
        """Whether a use lies in the block that a binding belongs to, where blocks have names."""
        given = binding.value or binding.annotation or binding.each_of
        if given is None or binding.scope is not None:
            return True
        block = next((each for each in ancestors(given) if each.type in self.dialect.blocks), None)
        return block is None or block.start_byte <= use.start_byte < block.end_byte

    def is_contradicted(self, receiver: Node, kind: str) -> bool:
        """Whether the code uses a value in ways that no such built-in allows, in any language.

        Then its annotation is wrong, and proves nothing.
        """
        on_self = receiver.type == self.dialect.member
        if not on_self and receiver.type != "identifier":
            return False
        name = text_of(receiver.named_children[-1] if on_self else receiver)
        scope = self._class_around(receiver) if on_self else self._scope_of(name, receiver)
        if scope is None:
            return False
        key = scope.id, text_of(receiver)
        if key not in self._contradicted:
            idioms = self.table["lacking"]
            members = self._members_used(name, scope, key[1])
            known = (member in idioms or self.dialect.may_have(kind, member) for member in members)
            self._contradicted[key] = not all(known)
        return self._contradicted[key]

    def _is_declared(self, name: str) -> bool:
        """Whether the text anywhere gives a name a value or a type. This is far cheaper to ask."""
        if name not in self._declared:
            source, size = self.syntax.source, len(name.encode())
            is_given = re.compile(_GIVEN_VALUE).match
            self._declared[name] = any(
                is_given(source, start + size) or source.endswith((b"*", b"..."), 0, start)
                for start in self._offsets_of(name)
            )
        return self._declared[name]

    def _sequence_type(self, node: Node, steps: int) -> str | None:
        """A slice of a sequence, or the sum of two of one type, is of that type."""
        first, last = node.named_children[0], node.named_children[-1]
        is_sum = text_of(node.child_by_field_name("operator")) == "+"
        kind = self.type_of(first, steps) if is_sum or last.type == "slice" else None
        is_kept = kind == "string" or (kind == "list" and not is_sum)
        return kind if is_kept and (not is_sum or self.type_of(last, steps) == kind) else None

    def _members_used(self, name: str, scope: Node, receiver: str) -> Iterator[str]:
        for node in self.occurrences(name, scope):
            value = node if name == receiver else node.parent
            access = value.parent if value and text_of(value) == receiver else None
            if access and access.type == self.dialect.member and access.named_child(0) == value:
                yield text_of(access.named_children[-1])

    def _class_around(self, node: Node) -> Node | None:
        return next((a for a in ancestors(node) if a.type in self.dialect.classes), None)

    def _result_of(self, callee: Node, steps: int) -> str | None:
        name = text_of(callee) if callee.end_byte - callee.start_byte < 30 else ""
        if name in self.table["makers"]:
            shadowed = self.is_bound(name.partition(".")[0], callee)
            return None if shadowed else str(self.table["makers"][name])
        if callee.type != self.dialect.member:
            return None
        owner = self.type_of(callee.named_children[0], steps)
        results = self.table["results"].get(owner, {})
        method = text_of(callee.named_children[-1])
        return next((kind for kind, methods in results.items() if method in methods), None)

    def _field_type(self, node: Node, steps: int) -> str | None:
        if text_of(node.named_children[0]) != self.dialect.receiver:
            return None
        owner = self._class_around(node)
        if owner is None:
            return None
        name = text_of(node.named_children[-1])
        found = map(self.dialect.field_binding, self.occurrences(name, owner))
        return self._agreed((owner.id, f".{name}"), filter(None, found), steps)

    def _agreed(self, key: tuple[int, str], bindings: Iterable[Binding], steps: int) -> str | None:
        """The one type that every binding gives."""
        if key not in self._types:
            self._types[key] = None  # A name that is defined by itself proves nothing.
            every = list(bindings)
            # An annotation binds later assignments, but not a namesake that another block declares.
            if self.dialect.checks_annotations and any(each.annotation for each in every):
                every = [
                    each for each in every if each.annotation or not (each.scope and each.value)
                ]
            name = key[1].lstrip(".")
            types = {self._bound_type(binding, name, steps) for binding in every} - {"nothing"}
            self._types[key] = types.pop() if len(types) == 1 else None
        return self._types[key]

    def _bound_type(self, binding: Binding, name: str, steps: int) -> str | None:
        if binding.kind:
            return binding.kind
        if binding.each_of:
            return "string" if self._holds_strings(binding.each_of, steps) else None
        if binding.annotation is None:
            kept = self._keeps_type(binding.value, name)
            return "nothing" if kept else self.type_of(binding.value, steps)
        annotated = self.dialect.annotated(binding.annotation)
        kind: str | None = self.table["annotations"].get(annotated)
        if kind is None or not self.is_bound(annotated, binding.annotation):
            return kind
        imported = rf"from typing import (?:\([^)]*|.*)\b{annotated}\b".encode()
        return kind if re.search(imported, self.syntax.source[:_HEADER_BYTES]) else None

    def _holds_strings(self, node: Node, steps: int) -> bool:
        """Whether a value is a string that was split, or is declared to hold strings."""
        if node.type == self.dialect.call:
            callee = node.named_children[0]
            is_method = callee.type == self.dialect.member and self.type_of(node, steps) is not None
            return is_method and self.type_of(callee.named_children[0], steps) == "string"
        scope = self._scope_of(text_of(node), node) if node.type == "identifier" else None
        bindings = self._bindings[scope.id, text_of(node)] if scope else []
        return bool(bindings) and all(
            re.fullmatch(_STRINGS, text_of(b.annotation)) for b in bindings
        )

    def _keeps_type(self, value: Node | None, name: str) -> bool:
        """Whether a value is like `text.strip()`, assigned to `text` again."""
        if value is None or value.type != self.dialect.call:
            return False
        owner, _, method = text_of(value.named_children[0]).rpartition(".")
        return owner == name and method in self.table["results"]["string"]["string"]

    def _scope_of(self, name: str, at: Node) -> Node | None:
        """The nearest scope that binds a name."""
        for depth, scope in enumerate(filter(self._is_scope, ancestors(at))):
            if depth and scope.type in self.dialect.classes and "class" in scope.type:
                continue  # A method does not see its class's names.
            key = scope.id, name
            if key not in self._bindings:
                self._bindings[key] = list(self._bindings_in(scope, name))
            if self._bindings[key]:
                return scope
        return None

    def _bindings_in(self, scope: Node, name: str) -> Iterator[Binding]:
        for node in self.occurrences(name, scope):
            if scope.has_error and _beside_error(node):
                yield Binding()
            elif binding := self.dialect.binding(node):
                home = binding.scope or next(filter(self._is_scope, ancestors(node)))
                if home == scope or (home == self.syntax.root and binding.scope):
                    yield binding

    def _is_scope(self, node: Node) -> bool:
        return node.type in self.dialect.scopes or node == self.syntax.root

    def _offsets_of(self, name: str) -> list[int]:
        if name not in self._offsets:
            if len(self._offsets) >= _SEARCHES:
                return self._index.get(name.encode(), [])
            self._offsets[name] = list(_word_offsets(self.syntax.source, name.encode()))
        return self._offsets[name]

    @cached_property
    def _index(self) -> dict[bytes, list[int]]:
        index = defaultdict(list)
        for match in re.finditer(rb"[\w$#]+", self.syntax.source):
            index[match[0]].append(match.start())
        return index


def _word_offsets(source: bytes, word: bytes) -> Iterator[int]:
    """Where a word stands with no letter or digit beside it."""
    offset = source.find(word) if word else -1
    while offset >= 0:
        end = offset + len(word)
        if not (source[offset - 1 : offset].isalnum() or source[end : end + 1].isalnum()):
            yield offset
        offset = source.find(word, end)


def _beside_error(node: Node) -> bool:
    parent = node.parent
    return parent is None or parent.has_error or any(a.is_error for a in ancestors(node))


def _holds_only_data(literal: Node) -> bool:
    """Whether an object literal plainly has no methods: each of its values is a plain literal."""
    plain = ("string", "number", "true", "false", "null", "array", "object")
    parts = (part for part in literal.named_children if not part.is_extra)
    return all(part.type == "pair" and part.named_children[-1].type in plain for part in parts)


def _may_be_arguments(group: Node) -> bool:
    """The grammar can read `load<T>("a").b` as two comparisons, the last with `("a").b`."""
    node: Node | None = group
    while node is not None and node.start_byte == group.start_byte:
        if (before := node.prev_sibling) is not None:
            return before.type == ">" and before.end_byte == group.start_byte
        node = node.parent
    return False
