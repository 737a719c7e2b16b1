"""How Kotlin binds names."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.dialect import Dialect
from detectors.languages.nodes import child_of_type, parts_of, span_of, text_of
from detectors.names import EVERYTHING, Import, Kind, Parameter, Passing

#: Operators and delegates are called without being named.
_OPERATOR = (
    r"(?:(?:plus|minus|times|div|rem|mod)(?:Assign)?|unary(?:Plus|Minus)|not|inc|dec|range(?:To|Until)"
    r"|contains|get|set|invoke|compareTo|equals|iterator|next|hasNext|[gs]etValue|provideDelegate"
    r"|component\d+|assign)$"
)
_UNNAMED = {"companion_object": "Companion", "secondary_constructor": "constructor"}
_PARAMETERS = ("parameter", "class_parameter")


class Kotlin(Dialect):
    selectors = ()
    doc_link = r"(?:\[|@(?:see|throws|exception|sample)\s+[\w.]*)\Z"
    opt_outs: ClassVar[Mapping[str, str]] = {"@file:Suppress": r"(?i)unused"}
    decorators = frozenset({"annotation"})
    heritage = frozenset({"delegation_specifiers"})

    def targets_in(self, pattern: Node) -> list[Node]:
        is_named = pattern.type in (*_PARAMETERS, "variable_declaration")
        name = child_of_type(pattern, "identifier") if is_named else None
        return [name] if name else []

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            path, span = (
                text_of(child_of_type(statement, "qualified_identifier")),
                span_of(statement),
            )
            if statement.type != "import" or statement.has_error or not path:
                continue
            if child_of_type(statement, "*"):
                yield Import(span, span, path, EVERYTHING)
            else:
                package, _, name = path.rpartition(".")
                binding = text_of(child_of_type(statement, "identifier")) or name
                yield Import(span, span, package, name, binding)

    def package(self) -> str:
        header = child_of_type(self.root, "package_header") or self.root
        return text_of(child_of_type(header, "qualified_identifier"))

    def declared_names(self, node: Node) -> list[str]:
        holder = child_of_type(node, "variable_declaration") or node
        name = text_of(child_of_type(holder, "identifier")) or _UNNAMED.get(node.type)
        return [name] if name else []

    def kind_of(self, node: Node, captured: Kind) -> Kind:
        if child_of_type(node, "interface"):
            return Kind.INTERFACE
        return Kind.ENUM if child_of_type(node, "enum_class_body") else captured

    def body_of(self, node: Node) -> Node | None:
        if child_of_type(node, "="):
            return node.children[-1]
        return child_of_type(node, "function_body", "class_body", "enum_class_body", "block")

    def modifiers_in(self, header: list[Node]) -> set[str]:
        words = super().modifiers_in(header)
        return words | {"async"} if "suspend" in words else words

    def base(self, node: Node) -> list[str]:
        return [text_of(node).partition("(")[0].partition(" by ")[0]]

    def parameter_list(self, node: Node) -> Node | None:
        holder = child_of_type(node, "primary_constructor") or node
        return child_of_type(holder, "function_value_parameters", "class_parameters")

    def result_of(self, node: Node) -> str:
        colon = child_of_type(node, ":") if node.type == "function_declaration" else None
        return text_of(colon.next_named_sibling) if colon else ""

    def parameters_in(self, listed: Node) -> Iterator[Parameter]:
        """A function's parameter has its modifiers and its default beside it, a class's within."""
        for each in parts_of(listed):
            if each.type in _PARAMETERS:
                colon, after = child_of_type(each, ":"), each.next_sibling
                marks = text_of(child_of_type(each, "modifiers") or each.prev_sibling).split()
                yield Parameter(
                    text_of(child_of_type(each, "identifier")),
                    Passing.REST if "vararg" in marks else Passing.EITHER,
                    text_of(colon.next_named_sibling if colon else None),
                    child_of_type(each, "=") is not None or text_of(after) == "=",
                )

    def fields_among(self, parameters: Node) -> list[Node]:
        return [each for each in parts_of(parameters) if child_of_type(each, "val", "var")]

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        is_interpolated = "string" in token.type and self.source.endswith(b"$", 0, offset)
        return is_interpolated or super().mentions(name, token, offset)

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        return "`" in (imported.binding or "") or bool(re.match(_OPERATOR, imported.name or ""))


DIALECT = Kotlin
