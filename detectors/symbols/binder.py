"""What each name in a file is bound to, from the captures of its language's `names.scm`."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterator
from functools import cache, cached_property

from tree_sitter import Node, Query, QueryCursor

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.languages.dialect import NAME, Space, dialect_of, has_dialect, names_query
from detectors.languages.nodes import text_of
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
_VALUE = Space.VALUE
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
        #: What gives a value to a name of some scope further out, which must be bound first.
        self._assigned: list[tuple[str, Binding]] = []
        self._is_sloppy = self.dialect.is_sloppy()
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
        return self._spaces.get(offset, _VALUE)

    @cached_property
    def _spaces(self) -> dict[int, Space]:
        return {
            node.start_byte: space
            for capture, space in (("reference.type", Space.TYPE), ("reference.any", Space.BOTH))
            for node in self.captures.get(capture, ())
        }

    def _sees(self, scope: Scope, name: str, offset: int, space: Space, sees_class: bool) -> bool:
        is_ordered = scope.kind in self.dialect.ordered
        if is_ordered and scope.kind == "class" and not sees_class:
            return False  # Such a class's body is code that has run, and is gone.
        for binding in scope.bindings[name]:
            if binding.space & space and not (is_ordered and _is_before(offset, binding)):
                return True
        return False

    def _scopes(self) -> Iterator[Scope]:
        for kind in SCOPE_KINDS:
            for node in self.captures.get(f"scope.{kind}", ()):
                yield Scope(kind, node)
                if kind == "comprehension":
                    yield from (Scope("outside", n) for n in self.dialect.evaluated_outside(node))

    def _bind_all(self) -> None:
        dialect, scopes = self.dialect, self.scopes
        for capture in ("global", "nonlocal"):
            for statement in self.captures.get(capture, ()):
                for node in dialect.bound_by(statement):
                    scopes.at(node.start_byte).outer[text_of(node)] = capture == "global"
                    self._declared.add(node.start_byte)
        for capture, declarations in self.captures.items():
            if capture.startswith(("bind", "assign")):
                for declaration in declarations:
                    self._declare(declaration, capture)
        self._bind_imports()
        for name, binding in sorted(self._assigned, key=lambda pair: pair[1].node.start_byte):
            scope = self.scope_of(name, binding.node.start_byte)
            if scope := scope or (scopes.root if self._is_sloppy else None):
                scope.bindings.setdefault(name, []).append(binding._replace(is_assignment=True))

    def _declare(self, declaration: Node, capture: str) -> None:
        dialect, home = self.dialect, None
        space = dialect.spaces.get(declaration.type, _VALUE)
        for node in dialect.bound_by(declaration):
            if node.type == dialect.member:
                self.member_bindings.append(Binding(node, declaration, is_assignment=True))
                continue
            start, end = node.byte_range
            name, binding = self.source[start:end].decode(), Binding(node, declaration, space)
            if capture == "assign":
                self._assigned.append((name, binding))
                continue
            if capture != "bind.again":
                self._declared.add(start)
            home = home or self._home(declaration, start, capture)
            self._bind(name, binding, home)

    def _home(self, declaration: Node, offset: int, capture: str) -> Scope:
        """The scope that a capture puts its names in, the first of which is at an offset."""
        if capture in ("bind", "bind.again"):
            return self.scopes.at(offset)
        if capture == "bind.parameters":
            function = declaration.parent or declaration
            return self.scopes.of(function.child_by_field_name("body")) or Scope("block", function)
        around = self.scopes.around(declaration)
        if capture == "bind.hoisted" or (capture == "bind.function" and self._is_sloppy):
            return around.nearest(*_HOISTS_TO) or around
        return around

    def _bind(self, name: str, binding: Binding, scope: Scope) -> None:
        is_global = scope.outer.get(name)
        if is_global is False:
            self._assigned.append((name, binding))
        else:
            bindings = (self.scopes.root if is_global else scope).bindings.setdefault(name, [])
            insort(bindings, binding, key=lambda each: each.node.start_byte)

    def _bind_imports(self) -> None:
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
                self._bind(imported.binding, binding, self.scopes.at(span.start))

    def scope_holding(self, imported: Import) -> Scope | None:
        """The scope that an import puts its name in."""
        return self.scope_of(imported.binding or "", imported.span.start)


def _is_before(offset: int, binding: Binding) -> bool:
    return binding.imported is None and offset < binding.declaration.end_byte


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
