"""How Ruby binds names."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.dialect import Dialect
from detectors.languages.nodes import field_text, parts_of, span_of, text_of
from detectors.names import Definition, Import, Kind, Passing, Signature, Visibility

_PASSING = {
    "splat_parameter": Passing.REST,
    "forward_parameter": Passing.REST,
    "keyword_parameter": Passing.NAME,
    "hash_splat_parameter": Passing.NAMED_REST,
    "block_parameter": Passing.BLOCK,
}
_MARKS = {
    "public": Visibility.PUBLIC,
    "protected": Visibility.PROTECTED,
    "private": Visibility.PRIVATE,
    "private_constant": Visibility.PRIVATE,
    "private_class_method": Visibility.PRIVATE,
}
_MIXES_IN = ("include", "extend", "prepend")


class Ruby(Dialect):
    patterns: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("assignment", "operator_assignment"), "left"),
        **dict.fromkeys(("method_parameters", "block_parameters", "left_assignment_list"), ""),
        **dict.fromkeys((*_PASSING, "optional_parameter"), "name"),
    }
    identifiers = frozenset({"identifier", "constant"})
    member = "instance_variable"
    binds_definitions = True
    selectors = (b".", b"::")
    separator = rb"(?:&?\.|::)"
    receivers = ("self",)
    heritage = frozenset({"superclass"})
    passing: ClassVar[Mapping[str, Passing]] = _PASSING

    def imports(self) -> Iterator[Import]:
        for call in self.captured("import.call"):
            for given in _arguments(call)[:1]:
                if [part.type for part in given.named_children] == ["string_content"]:
                    path, span = text_of(given.named_children[0]), span_of(call)
                    is_relative = field_text(call, "method") != "require" and path[0] != "."
                    yield Import(span, span, f"./{path}" if is_relative else path, is_call=True)

    def declared_names(self, node: Node) -> list[str]:
        if node.type == "call":
            return [text_of(each)[1:] for each in _arguments(node) if each.type == "simple_symbol"]
        if node.type == "singleton_class":
            return ["self"]
        return [name.replace("::", ".").lstrip(".") for name in super().declared_names(node)]

    def owner_of(self, node: Node) -> str:
        """A class's own methods stand under `self`, apart from its instances'."""
        return "self" if node.type == "singleton_method" else ""

    def attribute_name(self, member: Node) -> str:
        return text_of(member)

    def completed(self, definitions: list[Definition]) -> list[Definition]:
        """A variable in lower case is local, even at the top of a file or a class."""
        accessors = {node.start_byte for node in self.captured("definition.variable")}
        return [
            each
            for each in definitions
            if each.kind is not Kind.VARIABLE
            or each.name[0].isupper()
            or each.span.start in accessors
        ]

    def bases_in(self, header: list[Node]) -> Iterator[str]:
        yield from super().bases_in(header)
        if header and header[0].type in ("class", "module"):
            for body in (part for part in header if part.type == "body_statement"):
                for call in body.named_children:
                    if field_text(call, "method") in _MIXES_IN:
                        yield from map(text_of, _arguments(call))

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        holder = node.parent or node
        if holder.type == "argument_list":
            return _MARKS.get(field_text(holder.parent or holder, "method"), Visibility.PUBLIC)
        named, sections = self._marks_in(holder)
        above = [mark for start, mark in sections if start < node.start_byte]
        usual = above[-1] if above and node.type in ("method", "call") else Visibility.PUBLIC
        return named.get(name, usual)

    def _marks_in(self, body: Node) -> tuple[dict[str, Visibility], list[tuple[int, Visibility]]]:
        """What `private :name` marks in a body, and where a bare `private` starts a section."""
        if body.id not in self._marks:
            named, sections = self._marks[body.id] = {}, []
            for each in body.named_children:
                if each.type == "identifier" and text_of(each) in _MARKS:
                    sections.append((each.start_byte, _MARKS[text_of(each)]))
                elif mark := _MARKS.get(field_text(each, "method")):
                    named |= {text_of(symbol)[1:]: mark for symbol in _arguments(each)}
        return self._marks[body.id]

    @cached_property
    def _marks(self) -> dict[int, tuple[dict[str, Visibility], list[tuple[int, Visibility]]]]:
        return {}

    def signature_of(self, node: Node, modifiers: set[str]) -> Signature | None:
        bare = Signature(()) if node.type.endswith("method") else None
        return super().signature_of(node, modifiers) or bare


def _arguments(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))


DIALECT = Ruby
