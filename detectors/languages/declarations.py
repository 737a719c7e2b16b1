"""How the parts of a captured `@definition` are read. The defaults suit most grammars."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.nodes import field_text, parts_of, text_of
from detectors.names import Definition, Kind, Parameter, Passing, Signature, Visibility

_MODIFIERS = frozenset(
    {"modifiers", "modifier", "accessibility_modifier", "visibility_modifier", "async"}
    | {"function_modifiers"}
)
_VISIBILITIES = (Visibility.PRIVATE, Visibility.PROTECTED, Visibility.INTERNAL, Visibility.PUBLIC)


class Declarations:
    #: Stand around a definition, and hold its modifiers or decorators.
    wrappers: ClassVar[frozenset[str]] = frozenset()
    #: Decorators, annotations or attributes.
    decorators: ClassVar[frozenset[str]] = frozenset()
    #: List what a type extends or implements.
    heritage: ClassVar[frozenset[str]] = frozenset()
    #: The field that holds a function's result type.
    result = "return_type"
    #: How a parameter takes its argument, by its node kind, and otherwise.
    passing: ClassVar[Mapping[str, Passing]] = {}
    usual_passing = Passing.POSITION
    usual_visibility = Visibility.PUBLIC

    def declared_names(self, node: Node) -> list[str]:
        return [text_of(name) for name in node.children_by_field_name("name")]

    def kind_of(self, node: Node, captured: Kind) -> Kind:
        return captured

    def owner_of(self, node: Node) -> str:
        """The type that a definition is declared for, where it does not stand inside it."""
        return ""

    def body_of(self, node: Node) -> Node | None:
        field = node.child_by_field_name
        return field("body") or field("value") or field("right")

    def header_of(self, node: Node) -> list[Node]:
        """The children of a definition, of its wrappers, and of their lists of modifiers."""
        parts = list(node.children)
        while self.wrappers and (above := node.parent) and above.type in self.wrappers:
            node, parts = above, above.children + parts
        lists = (part for part in parts if part.type == "modifiers")
        return parts + [child for part in lists for child in part.children]

    def modifiers_in(self, header: list[Node]) -> set[str]:
        parts = (part for part in header if part.type in _MODIFIERS)
        words = (word for part in parts for word in part.children or [part])
        return {text_of(word) for word in words}

    def decorators_of(self, node: Node, header: list[Node]) -> tuple[str, ...]:
        return tuple(text_of(part) for part in header if part.type in self.decorators)

    def decorators_above(self, node: Node) -> tuple[str, ...]:
        """For grammars that put them before the definition, and not inside it."""
        found, above = [], node.prev_sibling
        while above is not None and (above.is_extra or above.type in self.decorators):
            if not above.is_extra:
                found.append(text_of(above))
            above = above.prev_sibling
        return tuple(reversed(found))

    def bases_in(self, header: list[Node]) -> Iterator[str]:
        for clause in header:
            if clause.type in self.heritage:
                for part in parts_of(clause):
                    yield from (
                        self.bases_in([part]) if part.type in self.heritage else self.base(part)
                    )

    def base(self, node: Node) -> list[str]:
        return [] if node.type in ("type_arguments", "argument_list") else [text_of(node)]

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        is_implied = parent is not None and parent.kind is Kind.INTERFACE
        usual = Visibility.PUBLIC if is_implied else self.usual_visibility
        return next((each for each in _VISIBILITIES if each in modifiers), usual)

    def signature_of(self, node: Node, modifiers: set[str]) -> Signature | None:
        listed = self.parameter_list(node)
        if listed is None:
            return None
        parameters = tuple(self.parameters_in(listed))
        return Signature(parameters, self.result_of(node), "async" in modifiers)

    def result_of(self, node: Node) -> str:
        return field_text(node, self.result).lstrip(": ")

    def fields_among(self, parameters: Node) -> list[Node]:
        """The parameters that also declare a member of the type."""
        return []

    def parameter_list(self, node: Node) -> Node | None:
        return node.child_by_field_name("parameters")

    def parameters_in(self, listed: Node) -> Iterator[Parameter]:
        return (
            self.parameter(part) for part in parts_of(listed) if part.type not in self.decorators
        )

    def parameter(self, node: Node) -> Parameter:
        field = node.child_by_field_name
        named = field("name") or field("pattern") or field("left") or node
        if named.type == "typed_parameter":
            named = node.named_children[0]
        passing = self.passing.get(node.type) or self.passing.get(named.type, self.usual_passing)
        has_default = field("value") is not None or field("right") is not None
        return Parameter(
            text_of(named).lstrip("*."),
            passing,
            field_text(node, "type").lstrip(": "),
            has_default or node.type == "optional_parameter",
        )
