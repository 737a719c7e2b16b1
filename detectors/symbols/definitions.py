"""What a file's modules and types declare, from its `@definition` captures and its bindings."""

from collections.abc import Iterator
from zlib import crc32

from tree_sitter import Node

from detectors.languages.dialect import Space
from detectors.languages.nodes import span_of
from detectors.names import Definition, Kind, dotted
from detectors.symbols.binder import Binder, assigned_value
from detectors.symbols.scopes import Scope

_HOLDS_DEFINITIONS = ("module", "class", "function")
_HAS_MEMBERS = (Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.MODULE, Kind.VARIANT)


class Definitions:
    def __init__(self, binder: Binder) -> None:
        self._binder, self._dialect, self._scopes = binder, binder.dialect, binder.scopes
        #: The scopes whose names other files can reach, each with the definition that it is.
        self._owners: dict[Scope, Definition | None] = {binder.scopes.root: None}
        self._captured: set[int] = set()
        found = [*self._declared(), *self._variables()]
        found += self._attributes({each.qualified_name for each in found})
        self.all = binder.dialect.completed(sorted(found, key=lambda each: each.span.start))

    def open_scopes(self) -> Iterator[str]:
        """The scopes that may hold names which their source does not show."""
        yield from (each.qualified_name for each in self.all if each.bases)
        if self._dialect.is_open():
            yield ""
        for node in self._dialect.openings():
            if (scope := self._home(self._scopes.at(node.start_byte))) in self._owners:
                yield _name_of(self._owners[scope])

    def _home(self, scope: Scope) -> Scope:
        return scope.nearest(*_HOLDS_DEFINITIONS) or scope

    def _declared(self) -> Iterator[Definition]:
        captured = [
            (node, capture.partition(".")[2])
            for capture, nodes in self._binder.captures.items()
            if capture.startswith(("definition.", "owner"))
            for node in nodes
        ]
        for node, kind in sorted(captured, key=lambda pair: pair[0].start_byte):
            self._captured.add(node.id)
            home = self._home(self._scopes.around(node))
            if home not in self._owners:
                continue
            for name in self._dialect.declared_names(node):
                definition = self._read(node, Kind(kind or Kind.CLASS), name, self._owners[home])
                if kind:  # An `@owner` only says whose its members are.
                    yield definition
                if definition.kind in _HAS_MEMBERS:
                    scope = self._scopes.of(self._dialect.body_of(node))
                    scope = scope if scope and scope.kind == "class" else self._scopes.of(node)
                    if scope is not None and scope.kind != "block":
                        self._owners[scope] = definition
                yield from self._fields(node, definition, self._owners[home])

    def _fields(
        self, node: Node, definition: Definition, owner: Definition | None
    ) -> Iterator[Definition]:
        """The members that a constructor's parameters declare."""
        listed = self._dialect.parameter_list(node) if definition.signature else None
        owner = definition if definition.kind in _HAS_MEMBERS else owner
        for parameter in self._dialect.fields_among(listed) if listed else ():
            for name in self._dialect.declared_names(parameter):
                yield self._read(parameter, Kind.VARIABLE, name, owner)

    def _variables(self) -> Iterator[Definition]:
        """The names that assignments, loops and the like bind in a module or a class."""
        for scope, owner in self._owners.items() if self._dialect.binds_definitions else ():
            body = self._scopes.of(scope.node.child_by_field_name("body"))
            bound = scope.bindings | body.bindings if body else scope.bindings
            for name, bindings in bound.items():
                for binding in bindings:
                    is_new = not (binding.imported or binding.declaration.id in self._captured)
                    if not is_new or binding.space is Space.TYPE:
                        continue
                    if binding.is_assignment and binding is not bindings[0]:
                        continue
                    value = assigned_value(binding)
                    if value is None or value.id not in self._captured:
                        node = value.parent if value else None
                        yield self._read(node or binding.node, Kind.VARIABLE, name, owner)

    def _attributes(self, known: set[str]) -> list[Definition]:
        found = []
        for binding in sorted(self._binder.member_bindings, key=lambda b: b.node.start_byte):
            name = self._dialect.attribute_name(binding.node)
            scope = self._scopes.at(binding.node.start_byte).nearest("class", "module")
            owner = self._owners.get(scope) if scope and name else None
            if owner and dotted(owner.qualified_name, name) not in known:
                found.append(self._read(binding.node, Kind.ATTRIBUTE, name, owner))
                known.add(found[-1].qualified_name)
        return found

    def _read(self, node: Node, kind: Kind, name: str, owner: Definition | None) -> Definition:
        dialect = self._dialect
        header, body = dialect.header_of(node), dialect.body_of(node)
        modifiers, kind = dialect.modifiers_in(header), dialect.kind_of(node, kind)
        text = self._binder.source[body.start_byte : body.end_byte] if body else None
        return Definition(
            kind,
            name,
            dotted(_name_of(owner), dialect.owner_of(node)),
            span_of(node),
            dialect.visibility_of(node, name, modifiers, owner),
            dialect.signature_of(node, modifiers),
            tuple(dialect.bases_in(header)) if kind in _HAS_MEMBERS else (),
            dialect.decorators_of(node, header),
            None if text is None else crc32(text.translate(None, b" \t\n")),
        )


def _name_of(owner: Definition | None) -> str:
    return owner.qualified_name if owner else ""
