"""How Java binds names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.dialect import Dialect, Space
from detectors.languages.nodes import (
    child_of_type,
    field_text,
    parent_type,
    parts_of,
    span_of,
    text_of,
)
from detectors.names import EVERYTHING, Definition, Import, Kind, Parameter, Passing, Visibility

_TYPES = ("class", "interface", "enum", "record", "annotation_type")
_KEYWORDS = ("class", "this", "super", "new")


class Java(Dialect):
    patterns: ClassVar[Mapping[str, str]] = {
        "lambda_expression": "parameters",
        "inferred_parameters": "",
    }
    spaces: ClassVar[Mapping[str, Space]] = {f"{kind}_declaration": Space.BOTH for kind in _TYPES}
    selectors = (b".", b"::")
    doc_link = (
        r"(?:\{@(?:link|linkplain|value|inheritDoc)[\s*]+(?:[\w.#][^(}]*\([^)}]*|[\w.#]*<[^}]*|#)?"
        r"|\[[^\]\n]*|@(?:see|throws|exception)[\s*]+(?:[\w.#]*\([^)]*)?)\Z"
    )
    wrappers = frozenset({"field_declaration", "constant_declaration"})
    decorators = frozenset({"annotation", "marker_annotation"})
    heritage = frozenset({"superclass", "super_interfaces", "extends_interfaces", "type_list"})
    result = "type"
    usual_visibility = Visibility.INTERNAL

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            if statement.type != "import_declaration" or statement.has_error:
                continue
            span, path = span_of(statement), _path_in(statement)
            is_static = child_of_type(statement, "static") is not None
            if child_of_type(statement, "asterisk"):
                yield Import(span, span, path, EVERYTHING, is_static=is_static)
            else:
                package, _, name = path.rpartition(".")
                yield Import(span, span, package, name, name, is_static=is_static)

    def package(self) -> str:
        return _path_in(child_of_type(self.root, "package_declaration") or self.root)

    def openings(self) -> list[Node]:
        """Lombok writes members into types."""
        kinds = ("class", "interface", "enum") if b"lombok" in self.source else ()
        types = (node for kind in kinds for node in self.captured(f"definition.{kind}"))
        return [self.body_of(node) or node for node in types]

    def completed(self, definitions: list[Definition]) -> list[Definition]:
        return definitions + [
            Definition(Kind.FUNCTION, name, each.qualified_name, each.span, Visibility.INTERNAL)
            for each in definitions
            if each.kind is Kind.ENUM
            for name in ("values", "valueOf")
        ]

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        is_constant = node.type == "enum_constant"
        return super().visibility_of(node, name, {"public"} if is_constant else modifiers, parent)

    def parameter(self, node: Node) -> Parameter:
        if node.type != "spread_parameter":
            return super().parameter(node)
        *_, annotation, declarator = parts_of(node)
        return Parameter(field_text(declarator, "name"), Passing.REST, text_of(annotation))

    def fields_among(self, parameters: Node) -> list[Node]:
        return parts_of(parameters) if parent_type(parameters) == "record_declaration" else []

    def module_reached(
        self, names: Sequence[str], imported: Import | None, offset: int
    ) -> Import | None:
        if imported is None or imported.is_static or imported.module.startswith("java"):
            return None
        return None if names[1] in _KEYWORDS else imported


def _path_in(statement: Node) -> str:
    return "".join(text_of(child_of_type(statement, "scoped_identifier", "identifier")).split())


DIALECT = Java
