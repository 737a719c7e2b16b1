"""From a JavaScript expression to the term for its value."""

from tree_sitter import Node

from detectors.languages.javascript.imports import literal_of
from detectors.languages.nodes import child_of_type, field_text, parts_of, span_of, text_of
from detectors.names import Import
from detectors.symbols.binder import Binder, assigned_value
from detectors.symbols.scripts.records import AWAIT, CALL, EXPORTS, NEW, THIS, Term

CLASSES = ("class", "class_declaration")
FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_NAMES = ("identifier", "shorthand_property_identifier")
_DEEPEST = 16


class Terms:
    def __init__(self, binder: Binder, whole_exports: list[Node]) -> None:
        self._binder = binder
        #: Each value that is assigned to `module.exports`.
        self._whole_exports = whole_exports
        #: The classes, functions and objects at which some term starts.
        self.roots: list[Node] = []
        self._known: dict[int, Term | None] = {}

    def of(self, node: Node | None, depth: int = 0) -> Term | None:
        if node is None or depth > _DEEPEST:
            return None
        if node.id not in self._known:
            self._known[node.id] = None  # Nothing is defined by itself.
            self._known[node.id] = self._read(node, depth + 1)
        return self._known[node.id]

    def exported(self, depth: int = 0) -> Term | None:
        if len(self._whole_exports) > 1:
            return None
        return self.of(self._whole_exports[0], depth) if self._whole_exports else Term(EXPORTS)

    def named(self, name: str, offset: int, depth: int = 0) -> Term | None:
        """Only a name that is given a value once stands for anything."""
        bindings = self._binder.bindings_of(name, offset)
        if len(bindings) != 1:
            return self.exported(depth) if name == "exports" and not bindings else None
        [binding] = bindings
        if binding.imported:
            return Term(binding.imported)
        if binding.declaration.child_by_field_name("name") == binding.node:
            return self.of(binding.declaration, depth)
        return None if binding.is_assignment else self.of(assigned_value(binding), depth)

    def _read(self, node: Node, depth: int) -> Term | None:
        kind, part = node.type, node.child_by_field_name
        if kind in _NAMES:
            return self.named(text_of(node), node.start_byte, depth)
        if kind in ("this", "super"):
            return self._receiver(node, depth)
        if kind == "member_expression":
            if is_whole_export(node):
                return self.exported(depth)
            name = field_text(node, "property")
            return _then(self.of(part("object"), depth), NEW if name == "prototype" else name)
        if kind == "call_expression":
            return self._result(node, depth)
        if kind == "new_expression":
            return _then(self.of(part("constructor"), depth), NEW)
        if kind == "await_expression":
            return _then(self.of(parts_of(node)[0], depth), AWAIT)
        if kind in ("parenthesized_expression", "assignment_expression"):
            return self.of(parts_of(node)[-1], depth)
        if kind in CLASSES or kind in FUNCTIONS or (kind == "object" and self._is_at_top(node)):
            self.roots.append(node)
            return Term(node.start_byte)
        return None

    def _result(self, call: Node, depth: int) -> Term | None:
        callee = call.child_by_field_name("function")
        first = next(iter(parts_of(call.child_by_field_name("arguments"))), None)
        name = text_of(callee) if callee and callee.end_byte - callee.start_byte < 20 else ""
        if name == "require" and (module := literal_of(first)):
            return Term(Import(span_of(call), span_of(call), module, is_call=True))
        if name == "Object.freeze":
            return self.of(first, depth)
        return _then(self.of(callee, depth), CALL)

    def _is_at_top(self, node: Node) -> bool:
        return self._binder.scopes.around(node).nearest("function") is None

    def _receiver(self, node: Node, depth: int) -> Term | None:
        """`this` in a method. In any other function, the caller decides what it is."""
        scopes = (s for s in self._binder.scopes.at(node.start_byte).outwards() if s.parent)
        holders = (s.node for s in scopes if s.kind == "function" or s.node.type in CLASSES)
        member = next((each for each in holders if each.type != "arrow_function"), None)
        if member is not None and member.type in CLASSES:
            body = member.child_by_field_name("body")
            member = body.first_named_child_for_byte(node.start_byte) if body else None
        elif member is not None and member.parent and member.parent.type == "pair":
            member = member.parent
        holder = member.parent if member else None
        if member is None or holder is None or holder.type not in ("object", "class_body"):
            return None
        if holder.type == "object":
            return _then(self.of(holder, depth), THIS) if node.type == "this" else None
        steps = () if is_static(member) else (NEW,)
        if node.type == "super":
            return _then(self.of(base_of(holder.parent or holder), depth), *steps)
        return _then(self.of(holder.parent, depth), *steps, THIS)


def _then(term: Term | None, *steps: str) -> Term | None:
    return term.then(*steps) if term and len(term.steps) < _DEEPEST else None


def is_whole_export(node: Node | None) -> bool:
    return (
        node is not None
        and node.end_byte - node.start_byte == 14
        and (node.text == b"module.exports")
    )


def is_static(member: Node) -> bool:
    return child_of_type(member, "static", "static get") is not None


def base_of(class_: Node) -> Node | None:
    return next(iter(parts_of(child_of_type(class_, "class_heritage"))), None)
