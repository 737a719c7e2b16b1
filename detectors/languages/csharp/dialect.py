"""How C# binds names. What a plain `using` brings in is known only to the compiler."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from detectors.languages.dialect import Dialect
from detectors.languages.nodes import child_of_type, field_text, parts_of, span_of, text_of
from detectors.names import EVERYTHING, Definition, Import, Kind, Parameter, Passing, Visibility


class CSharp(Dialect):
    doc_link = "cref"
    wrappers = frozenset({"variable_declaration", "field_declaration", "event_field_declaration"})
    decorators = frozenset({"attribute_list"})
    heritage = frozenset({"base_list"})
    result = "returns"

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            if not statement.has_error:
                span, alias = span_of(statement), field_text(statement, "name") or None
                module, name = text_of(parts_of(statement)[-1]), None if alias else EVERYTHING
                exported_as = alias if child_of_type(statement, "global") else None
                yield Import(span, span, module, name, alias, exported_as)

    def body_of(self, node: Node) -> Node | None:
        return node.children[-1] if child_of_type(node, "=") else super().body_of(node)

    def base(self, node: Node) -> list[str]:
        return [name.partition("(")[0] for name in super().base(node)]

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        if "namespace" in node.type or (parent and parent.kind in (Kind.INTERFACE, Kind.ENUM)):
            usual = Visibility.PUBLIC
        else:
            is_member = parent is not None and parent.kind is not Kind.MODULE
            usual = Visibility.PRIVATE if is_member else Visibility.INTERNAL
        is_declared = not modifiers.isdisjoint(Visibility)
        return super().visibility_of(node, name, modifiers, parent) if is_declared else usual

    def parameter_list(self, node: Node) -> Node | None:
        return child_of_type(node, "parameter_list")

    def parameters_in(self, listed: Node) -> Iterator[Parameter]:
        for each in listed.named_children:
            if each.type == "parameter":
                modes = [text_of(part) for part in each.children if part.type == "modifier"]
                annotation = " ".join((*modes, field_text(each, "type")))
                optional = child_of_type(each, "=") is not None
                yield Parameter(field_text(each, "name"), Passing.EITHER, annotation, optional)
        if rest := field_text(listed, "name"):
            yield Parameter(rest, Passing.REST, field_text(listed, "type"))

    def spellings(self, name: str, used: Iterable[str]) -> Iterable[str]:
        """`[Obsolete]` names `ObsoleteAttribute`."""
        return {name, name.removesuffix("Attribute")}

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        return imported.exported_as is not None


DIALECT = CSharp
