"""How Rust binds names."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.dialect import Dialect, Space
from detectors.languages.nodes import child_of_type, field_text, lineage, parent_type, text_of
from detectors.languages.rust import macros
from detectors.languages.rust.imports import attributes_of, imports_in, placed
from detectors.names import Definition, Import, Kind, Reference, Visibility

_PATHS = ("scoped_identifier", "scoped_type_identifier")
_TYPES = ("trait_item", "struct_item", "union_item", "enum_item", "type_item")
_HOLDS_ITEMS = ("source_file", "declaration_list")


class Rust(Dialect):
    patterns: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("let_declaration", "parameter"), "pattern"),
        **dict.fromkeys(("closure_parameters", "tuple_pattern", "mut_pattern"), ""),
    }
    identifiers = frozenset({"identifier", "type_identifier"})
    spaces: ClassVar[Mapping[str, Space]] = dict.fromkeys(_TYPES, Space.BOTH)
    selectors = (b".", b"::")
    separator = rb"::"
    receivers = ("self", "Self")
    imports_use_names = True
    doc_link = r"(?:\[`?|\]\(|\]: ?|@)\Z"
    opt_outs: ClassVar[Mapping[str, str]] = {"#![": r"(?:allow|expect)\(.*(?:unused|warnings)"}
    decorators = frozenset({"attribute_item"})
    heritage = frozenset({"trait_bounds"})

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            yield from imports_in(statement)

    def openings(self) -> Iterator[Node]:
        for node in self.captured("expansion"):
            if _is_among_items(node) and macros.may_define_anything(node):
                yield node

    def redirects(self) -> bool:
        return self.has_line({"#[": r"#\[.{0,200}\bpath\s*="})

    def declared_names(self, node: Node) -> list[str]:
        if node.type == "macro_invocation":
            return macros.items_named_by(node)
        if node.type == "impl_item":
            words = field_text(node, "type").partition("<")[0].replace("&", " ").split()
            return [word.rpartition(":")[2] for word in words[-1:]]
        return [name.removeprefix("r#") for name in super().declared_names(node)]

    def kind_of(self, node: Node, captured: Kind) -> Kind:
        """What implements a trait is as visible as the trait's own items are."""
        return Kind.INTERFACE if node.child_by_field_name("trait") else captured

    def decorators_of(self, node: Node, header: list[Node]) -> tuple[str, ...]:
        return self.decorators_above(node)

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        if parent and parent.kind in (Kind.INTERFACE, Kind.ENUM, Kind.VARIANT):
            return Visibility.PUBLIC
        declared = text_of(child_of_type(node, "visibility_modifier"))
        if declared == "pub":
            return Visibility.PUBLIC
        is_shared = declared or node.type == "macro_definition"
        return Visibility.INTERNAL if is_shared else Visibility.PRIVATE

    def full_name(self, imported: Import) -> str:
        return super().full_name(imported).replace("::", ".")

    def module_reached(
        self, names: Sequence[str], imported: Import | None, offset: int
    ) -> Import | None:
        """A path needs no import. Of what attributes and macros take, only `derive` takes paths."""
        is_path = self.source.startswith(f"{names[0]}::".encode(), offset) and "r" not in names[1:]
        if not is_path or names[0][0].isupper() or (imported and imported.in_function):
            return None
        node = self.token_at(offset)
        parent = node.parent or node
        is_derived = parent.type == "token_tree" and text_of(parent.prev_sibling) == "derive"
        is_used = any(each.type == "use_declaration" for each, _ in lineage(node))
        if is_used or not (is_derived or parent.type in _PATHS):
            return None
        return placed(node)._replace(module=names[0])

    def implied_references(self) -> Iterator[Reference]:
        """`mod name;` asks for a file, just as the path `self::name` would."""
        for item in self.captured("definition.module"):
            if self.body_of(item) is None and not (source := placed(item)).conditional:
                span, names = source.span, ("self", *self.declared_names(item))
                source = source._replace(module="self")
                yield Reference(span, names, source, is_member=True, lines=(span.line,))

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        follows = self.source[max(offset - 7, 0) : offset].endswith
        if "string" in token.type:
            in_attribute = any(parent.type == "attribute" for parent, _ in lineage(token))
            return in_attribute or follows((b"{", b":", b"."))
        if "comment" in token.type:
            return super().mentions(name, token, offset)
        return follows((b"super::", b"self::", b"crate::"))

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        """The caller must still rule out traits, which are used without being named."""
        if imported.name is None or imported.exported_as is not None or self._may_use_anything:
            return True
        items = (parent for parent, _ in lineage(self.token_at(imported.statement.start)))
        return any("unused" in mark for item in items for mark in attributes_of(item))

    @cached_property
    def _may_use_anything(self) -> bool:
        own = {field_text(node, "name") for node in self.captured("definition.macro")}
        return macros.may_use_anything(self.source, own)


def _is_among_items(node: Node) -> bool:
    parent = node.parent or node
    return (parent_type(parent) if parent.type == "expression_statement" else parent.type) in (
        _HOLDS_ITEMS
    )


DIALECT = Rust
