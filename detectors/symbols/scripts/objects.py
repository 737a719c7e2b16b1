"""The classes, objects and functions of a JavaScript file, with the members that it gives them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from detectors.facts import Facts
from detectors.languages import Language
from detectors.languages.javascript.imports import name_of
from detectors.languages.nodes import child_of_type, field_text, parts_of, span_of, text_of
from detectors.names import EVERYTHING
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.scripts.hosts import is_plain_javascript
from detectors.symbols.scripts.records import (
    EXPORTS,
    NEW,
    THIS,
    UNKNOWN,
    Member,
    Objects,
    Term,
    Thing,
)
from detectors.symbols.scripts.terms import CLASSES, Terms, base_of, is_static, is_whole_export
from detectors.symbols.scripts.uses import accesses, consumed
from detectors.syntax.parse import grammar_of

_QUERY = """(member_expression) @member (call_expression) @call (return_statement) @return
(method_definition "async") @async [(class) (class_declaration)] @class
[(assignment_expression) (augmented_assignment_expression)] @assignment"""
#: These give members to their first argument, or to all.
_EXTENDS = r"(?i)assign|extend|mix|merge|defaults|inherits|define|prototype|observ|promisif|\.call$"
_NOTHING = ("null", "undefined")


def objects_of(file: Facts) -> Objects | None:
    """None for another language, and where part of the file could not be parsed."""
    if file.broken or not is_plain_javascript(file.language):
        return None
    return _Reader(binder_of(file), file.language).objects()


@cache
def _query(language: Language) -> Query:
    return Query(grammar_of(language), _QUERY)


class _Reader:
    def __init__(self, binder: Binder, language: Language) -> None:
        self._binder = binder
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        for capture, nodes in QueryCursor(_query(language)).captures(binder.root).items():
            self._nodes[capture] = sorted(nodes, key=lambda node: node.start_byte)
        whole = [n for n in self._nodes["assignment"] if is_whole_export(n.children[0])]
        self._terms = Terms(binder, [each.children[-1] for each in whole])
        self._things = {EXPORTS: Thing("", 1, is_open=True)}
        self._returns: dict[Node | None, list[Node]] = defaultdict(list)
        for statement in self._nodes["return"]:
            function = binder.scopes.at(statement.start_byte).nearest("function")
            self._returns[function.node if function else None].append(statement)

    def objects(self) -> Objects:
        terms, members, calls = self._terms, self._nodes["member"], self._nodes["call"]
        exported, opened = terms.exported(), set(self._opened())
        self._read_exports()
        for node in self._nodes["class"]:
            terms.of(node)
        found = [each for each in accesses(terms, members) if each.owner not in opened]
        misused = tuple(consumed(terms, self._binder, calls))
        assigned = [each for node in self._nodes["assignment"] if (each := self._assigned(node))]
        for node in terms.roots:  # The list grows as their members are read.
            self._things[node.start_byte] = self._thing(node)
        for owner, name, value in assigned:
            if isinstance(owner.root, int) and set(owner.steps) <= {NEW, THIS}:
                self._give(self._things[owner.root], NEW in owner.steps, name, value)
                self._things[owner.root].has_state |= NEW in owner.steps
        for term in opened:
            if isinstance(term.root, int) and set(term.steps) <= {NEW, THIS}:
                self._things[term.root].is_open = True
        # `missing-name` answers for the names that a module lists.
        if exported and not exported.steps and isinstance(exported.root, int):
            self._things[exported.root].is_open |= not self._things[exported.root].name
        return Objects(self._things, exported, tuple(found), misused, dict(self._async_methods()))

    def _read_exports(self) -> None:
        module = self._things[EXPORTS]
        for each in self._binder.imports:
            if each.exported_as == EVERYTHING:
                module.bases.append(Term(each._replace(name=None)))
            elif each.exported_as:
                module.own[each.exported_as] = Member(each.span.line, Term(each))
        statements = self._binder.captures.get("export", ())
        for name, export in self._binder.dialect.exports().items() if statements else ():
            value = self._terms.named(export.local, 0) if export.local else None
            module.own[name] = Member(export.span.line, value)
        for statement in (each for each in statements if child_of_type(each, "default")):
            module.own["default"] = self._member(parts_of(statement)[-1])

    def _opened(self) -> Iterator[Term]:
        """What is given members whose names do not show."""
        targets = [each.children[0] for each in self._nodes["assignment"]]
        nodes = [
            each.children[0]
            for each in targets
            if each.type == "subscript_expression" or field_text(each, "property") == "__proto__"
        ]
        for call in self._nodes["call"]:
            callee = call.children[0]
            is_short = callee.end_byte - callee.start_byte < 80
            if is_short and re.search(_EXTENDS, text_of(callee)):
                nodes += parts_of(call.child_by_field_name("arguments"))[:1]
        return filter(None, map(self._terms.of, nodes))

    def _assigned(self, node: Node) -> tuple[Term, str, Member] | None:
        target = node.children[0]
        if target.type != "member_expression" or is_whole_export(target):
            return None
        owner = self._terms.of(target.children[0])
        value = node.children[-1]
        member = Member(span_of(node).line, None) if value.type in _NOTHING else None
        name = field_text(target, "property")
        return (owner, name, member or self._member(value)) if owner else None

    def _thing(self, node: Node) -> Thing:
        thing = Thing(_name_of(node), span_of(node).line, is_class=node.type in CLASSES)
        if not thing.is_class and node.type != "object":
            is_async = child_of_type(node, "async") is not None and not child_of_type(node, "*")
            thing.is_open, thing.is_async, thing.returns = True, is_async, self._result(node)
            return thing
        if base := base_of(node):
            term = self._terms.of(base)
            thing.bases, thing.is_open = [term] if term else [], term is None
        thing.is_open |= child_of_type(node, "decorator") is not None
        for entry in parts_of(node.child_by_field_name("body") or node):
            if entry.type != "class_static_block":
                self._read_entry(thing, entry)
        return thing

    def _read_entry(self, thing: Thing, entry: Node) -> None:
        part = entry.child_by_field_name
        key = part("name") or part("key") or part("property") or entry
        name = name_of(key)
        if key.type in ("computed_property_name", "spread_element") or name == "__proto__":
            thing.is_open |= not name.startswith("[Symbol.")
            return
        # A constructor may hand over something else, such as a proxy.
        results = self._returns.get(entry, ()) if name == "constructor" else ()
        thing.is_open |= any(each.named_child_count for each in results)
        value = part("value") or entry
        is_empty = value.type in (*_NOTHING, "field_definition")
        is_accessor = child_of_type(entry, "get", "set", "static get", "decorator") is not None
        term = UNKNOWN if is_accessor else None if is_empty else self._member(value).value
        is_shared = thing.is_class and not is_static(entry)
        thing.has_state |= is_shared and entry.type == "field_definition"
        self._give(thing, is_shared, name, Member(span_of(key).line, term))

    def _member(self, value: Node) -> Member:
        return Member(span_of(value).line, self._terms.of(value) or UNKNOWN)

    @staticmethod
    def _give(thing: Thing, to_instances: bool, name: str, given: Member) -> None:
        """A member keeps its value only while all that it is given, but for `null`, agree."""
        members = thing.of_instances if to_instances else thing.own
        known = members.setdefault(name, given)
        if given.value not in (None, known.value):
            members[name] = known._replace(value=UNKNOWN if known.value else given.value)

    def _result(self, function: Node) -> Term | None:
        body = function.child_by_field_name("body")
        if child_of_type(function, "*"):
            return None
        if body is not None and body.type != "statement_block":
            return self._terms.of(body)
        values = [value for each in self._returns.get(function, ()) for value in parts_of(each)]
        results = {self._terms.of(each) for each in values if each.type not in _NOTHING}
        return results.pop() if len(results) == 1 else None

    def _async_methods(self) -> Iterator[tuple[str, int]]:
        for method in self._nodes["async"]:
            name = field_text(method, "name")
            if f".{name}(" not in field_text(method, "body") and not child_of_type(method, "*"):
                yield name, span_of(method).line


def _name_of(node: Node) -> str:
    """Its own, or that of the variable or the key that holds it."""
    holder = node.parent or node
    if holder.type == "arguments" and holder.parent and holder.parent.parent:
        holder = holder.parent.parent
    held = field_text(holder, "name") if holder.type == "variable_declarator" else ""
    return held or field_text(node, "name") or name_of(holder.child_by_field_name("key"))
