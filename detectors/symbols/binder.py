"""What each name in a file is bound to, from the captures of its language's `names.scm`."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property

from tree_sitter import Node, Query, QueryCursor

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.languages.dialect import NAME, Space, dialect_of, has_dialect, names_query
from detectors.languages.nodes import text_of
from detectors.model import Span
from detectors.names import Import
from detectors.symbols.scopes import SCOPE_KINDS, Binding, Scope, ScopeTree
from detectors.syntax.parse import Syntax, grammar_of

#: How many aliases a name is followed through.
_ALIASES = 5
_VALUE_FIELDS = {
    **dict.fromkeys(("assignment", "assignment_expression"), "right"),
    **dict.fromkeys(("variable_declarator", "named_expression"), "value"),
    **dict.fromkeys(("field_definition", "public_field_definition"), "value"),
}
_PUNCTUATION = bytes.maketrans(b".:?!&", b"     ")
_HOISTS_TO = ("function", "class", "module")


class Binder:
    def __init__(self, syntax: Syntax) -> None:
        self.source, self.root = syntax.source, syntax.root
        self.captures = QueryCursor(_query_of(syntax.language)).captures(self.root)
        self.dialect = dialect_of(syntax.language)(self.root, self.source, self.captures)
        self.scopes = ScopeTree(self.root, self._scopes())
        self.imports = sorted(self.dialect.imports(), key=lambda each: each.span.start)
        #: Each assignment to a member of something, such as `self.size`.
        self.member_bindings: list[Binding] = []
        #: The offsets at which a name is declared, and not read.
        self._declared: set[int] = set()
        self._bind_all()

    def scope_of(self, name: str, offset: int, space: Space = Space.VALUE) -> Scope | None:
        """The scope in which a name at an offset is found. None if nothing in the file binds it."""
        scope: Scope | None = self.scopes.at(offset)
        sees_class = True
        while scope is not None:
            if scope.outer and scope.outer.get(name):
                scope = self.scopes.root
            if name in scope.bindings and self._sees(scope, name, offset, space, sees_class):
                return scope
            sees_class = sees_class and scope.kind in ("block", "outside")
            scope = scope.parent
        return None

    def bindings_of(self, name: str, offset: int, space: Space = Space.VALUE) -> list[Binding]:
        """Every place that gives a value to the name at an offset."""
        scope = self.scope_of(name, offset, space)
        return scope.bindings[name] if scope else []

    def qualified_name(self, node: Node) -> str | None:
        """What a dotted name stands for, through imports and aliases: `pytest.mark.skip`.

        A name that nothing binds stands for itself. None for what the file defines, or no name.
        """
        return self._qualified(*node.byte_range, _ALIASES)

    def qualified_at(self, span: Span) -> str | None:
        return self._qualified(span.start, span.end, _ALIASES)

    def _qualified(self, start: int, end: int, steps: int) -> str | None:
        written = self.chain.fullmatch(self.source, start, end)
        if written is None:
            return None
        first, *rest = names_in(written[0])
        bindings = self.bindings_of(first, start)
        if not bindings:
            return ".".join((first, *rest))
        # Of several imports, the first is what the others stand in for.
        if imported := next((each.imported for each in bindings if each.imported), None):
            return ".".join((self.dialect.full_name(self.dialect.meaning(imported)), *rest))
        value = assigned_value(bindings[0]) if len(bindings) == 1 and steps else None
        aliased = value and self._qualified(*value.byte_range, steps - 1)
        return ".".join((aliased, *rest)) if aliased else None

    @cached_property
    def chain(self) -> re.Pattern[bytes]:
        """Matches a dotted name."""
        return re.compile(rb"%b(?:\s*+%b\s*+%b)*+" % (NAME, self.dialect.separator, NAME))

    @cached_property
    def references(self) -> dict[str, list[int]]:
        """The offsets at which each name is read, in order. A member's name is not among them."""
        get, source, selectors = self.captures.get, self.source, self.dialect.selectors
        ends = dict(node.byte_range for node in (*get("reference", ()), *get("reference.type", ())))
        keys = {node.start_byte for node in get("key", ())}
        starts = sorted(ends.keys() - self._declared - keys)
        if not self.dialect.imports_use_names:
            for statement in (*get("import", ()), *self.dialect.passed_on()):
                start, end = statement.byte_range
                del starts[bisect_left(starts, start) : bisect_left(starts, end)]
        found: dict[bytes, list[int]] = {}
        for start in starts:
            if not source.endswith(selectors, 0, start) or source.endswith(b"..", 0, start):
                found.setdefault(source[start : ends[start]], []).append(start)
        return {name.decode(errors="replace"): offsets for name, offsets in found.items()}

    @cached_property
    def inner_bindings(self) -> dict[str, list[Binding]]:
        """The bindings of each name in every scope but the file's own."""
        found: dict[str, list[Binding]] = {}
        for scope in self.scopes.inner:
            for name, bindings in scope.bindings.items():
                found.setdefault(name, []).extend(bindings)
        return found

    def names_at(self, offset: int) -> list[str]:
        """The dotted name that starts at an offset."""
        written = self.chain.match(self.source, offset)
        return names_in(written[0]) if written else []

    def space_at(self, offset: int) -> Space:
        return Space.TYPE if offset in self._type_references else Space.VALUE

    @cached_property
    def _type_references(self) -> set[int]:
        return {node.start_byte for node in self.captures.get("reference.type", ())}

    def _sees(self, scope: Scope, name: str, offset: int, space: Space, sees_class: bool) -> bool:
        is_ordered = scope.kind in self.dialect.ordered
        if is_ordered and scope.kind == "class" and not sees_class:
            return False  # Such a class's body is code that has run, and is gone.
        for binding in scope.bindings[name]:
            is_early = is_ordered and not binding.imported and offset < binding.declaration.end_byte
            if binding.space in (space, Space.BOTH) and not is_early:
                return True
        return False

    def _scopes(self) -> Iterator[Scope]:
        for kind in SCOPE_KINDS:
            for node in self.captures.get(f"scope.{kind}", ()):
                yield Scope(kind, node)
                if kind == "comprehension":
                    yield from (Scope("outside", n) for n in self.dialect.evaluated_outside(node))

    def _bind_all(self) -> None:
        scopes, captured = self.scopes, self.dialect.captured
        for capture in ("global", "nonlocal"):
            for statement in captured(capture):
                for node in self.dialect.bound_by(statement):
                    scopes.at(node.start_byte).outer[text_of(node)] = capture == "global"
                    self._declared.add(node.start_byte)
        is_sloppy = self.dialect.is_sloppy()
        declared = [
            (node, capture)
            for capture in self.captures
            if capture.startswith("bind")
            for node in self.captures[capture]
        ]
        assigned: list[Binding] = []
        for declaration, capture in sorted(declared, key=lambda pair: pair[0].start_byte):
            for binding in self._bindings_in(declaration):
                if capture != "bind.again":
                    self._declared.add(binding.node.start_byte)
                self._bind(binding, self._home(binding, capture, is_sloppy), assigned)
        self._bind_imports(assigned)
        for declaration in captured("assign"):
            assigned += self._bindings_in(declaration)
        for binding in assigned:
            name = text_of(binding.node)
            scope = self.scope_of(name, binding.node.start_byte)
            if scope := scope or (scopes.root if is_sloppy else None):
                scope.bindings.setdefault(name, []).append(binding._replace(is_assignment=True))

    def _bindings_in(self, declaration: Node) -> Iterator[Binding]:
        space = self.dialect.spaces.get(declaration.type, Space.VALUE)
        for node in self.dialect.bound_by(declaration):
            if node.type == self.dialect.member:
                self.member_bindings.append(Binding(node, declaration, is_assignment=True))
            else:
                yield Binding(node, declaration, space)

    def _home(self, binding: Binding, capture: str, is_sloppy: bool) -> Scope:
        """The scope that a capture puts its names in."""
        declaration, here = binding.declaration, self.scopes.at(binding.node.start_byte)
        if capture in ("bind", "bind.again"):
            return here
        if capture == "bind.parameters":
            function = declaration.parent or declaration
            return self.scopes.of(function.child_by_field_name("body")) or Scope("block", function)
        around = self.scopes.around(declaration)
        if capture == "bind.hoisted" or (capture == "bind.function" and is_sloppy):
            return around.nearest(*_HOISTS_TO) or around
        return around

    def _bind(self, binding: Binding, scope: Scope, assigned: list[Binding]) -> None:
        name = binding.imported.binding or "" if binding.imported else text_of(binding.node)
        is_global = scope.outer.get(name)
        if is_global is False:
            assigned.append(binding)
        else:
            (self.scopes.root if is_global else scope).bindings.setdefault(name, []).append(binding)

    def _bind_imports(self, assigned: list[Binding]) -> None:
        for imported in self.imports:
            span = imported.span
            if not imported.binding:
                continue
            if imported.is_call:  # Its variable is already declared.
                known = self.bindings_of(imported.binding, span.start)
                for index, each in enumerate(known):
                    if span.start <= each.node.start_byte < span.end:
                        known[index] = each._replace(space=Space.BOTH, imported=imported)
            else:
                node = self.root.descendant_for_byte_range(span.start, span.end) or self.root
                binding = Binding(node, node, Space.BOTH, imported)
                self._bind(binding, self.scopes.at(span.start), assigned)

    def scope_holding(self, imported: Import) -> Scope | None:
        """The scope that an import puts its name in."""
        return self.scope_of(imported.binding or "", imported.span.start)


def assigned_value(binding: Binding) -> Node | None:
    """The expression that a name is given as a whole, and not by unpacking or in a loop."""
    holder = binding.node.parent
    field = _VALUE_FIELDS.get(holder.type) if holder else None
    return holder.child_by_field_name(field) if holder and field else None


def names_in(chain: bytes) -> list[str]:
    return chain.translate(_PUNCTUATION).decode(errors="replace").split()


@cache
def _query_of(language: Language) -> Query:
    return Query(grammar_of(language), names_query(language))


@fact(Binder, where=has_dialect)
def binders(file: Facts) -> Iterator[Binder]:
    yield Binder(file.syntax)


def binder_of(file: Facts) -> Binder:
    """For extractors only, and only where the language `has_dialect`."""
    return file.all(Binder)[0]
