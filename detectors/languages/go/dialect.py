"""How Go binds names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.dialect import Dialect, Space
from detectors.languages.nodes import child_of_type, field_text, parts_of, span_of, text_of
from detectors.names import EVERYTHING, Definition, Import, Kind, Parameter, Passing, Visibility

#: The first folder of each package in the standard library.
STANDARD_ROOTS = frozenset(
    """C archive bufio builtin bytes cmp compress container context crypto database debug embed
    encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path
    plugin reflect regexp runtime slices sort strconv strings structs sync syscall testing text time
    unicode unique unsafe weak""".split()  # noqa: SIM905 - a list would take fifty lines
)
_KINDS = {"struct_type": Kind.CLASS, "interface_type": Kind.INTERFACE}


class Go(Dialect):
    patterns: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("short_var_declaration", "range_clause", "receive_statement"), "left"),
        "expression_list": "",
    }
    identifiers = frozenset({"identifier", "type_identifier"})
    spaces: ClassVar[Mapping[str, Space]] = dict.fromkeys(
        ("type_spec", "type_alias", "type_parameter_declaration"), Space.BOTH
    )
    ordered = frozenset({"block"})
    is_exact = True
    receivers = ()
    result = "result"

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            constrained = b"//go:build " in self.source[: min(statement.start_byte, 10_000)]
            for spec in parts_of(child_of_type(statement, "import_spec_list") or statement):
                path, alias = field_text(spec, "path")[1:-1], field_text(spec, "name")
                if path and not spec.has_error:
                    yield Import(
                        span_of(spec),
                        span_of(statement),
                        path,
                        name=EVERYTHING if alias == "." else None,
                        binding=None if alias in ("_", ".") else alias or usual_name(path),
                        conditional=constrained,
                    )

    def package(self) -> str:
        clause = child_of_type(self.root, "package_clause") or self.root
        return text_of(child_of_type(clause, "package_identifier"))

    def declared_names(self, node: Node) -> list[str]:
        return [name for name in super().declared_names(node) if name.isidentifier()]

    def kind_of(self, node: Node, captured: Kind) -> Kind:
        body = self.body_of(node)
        return _KINDS.get(body.type, captured) if body and captured is Kind.TYPE else captured

    def owner_of(self, node: Node) -> str:
        receivers = parts_of(node.child_by_field_name("receiver"))
        return field_text(receivers[0], "type").lstrip("*").partition("[")[0] if receivers else ""

    def body_of(self, node: Node) -> Node | None:
        return super().body_of(node) or node.child_by_field_name("type")

    def bases_in(self, header: list[Node]) -> Iterator[str]:
        """The types that a struct or an interface embeds."""
        for body in (part for part in header if part.type in _KINDS):
            for member in parts_of(child_of_type(body, "field_declaration_list") or body):
                if member.child_by_field_name("name") is None:
                    yield field_text(member, "type") or text_of(member)

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        return Visibility.PUBLIC if name[:1].isupper() else Visibility.INTERNAL

    def parameters_in(self, listed: Node) -> Iterator[Parameter]:
        for each in parts_of(listed):
            passing = Passing.REST if each.type.startswith("variadic") else Passing.POSITION
            for name in self.declared_names(each) or [""]:
                yield Parameter(name, passing, field_text(each, "type"))

    def module_reached(
        self, names: Sequence[str], imported: Import | None, offset: int
    ) -> Import | None:
        is_checkable = imported and not _is_standard(imported) and names[1][0].isupper()
        return imported if is_checkable else None

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        return imported.module == "C"

    def guesses_binding(self, imported: Import) -> bool:
        """A package need not be named after its folder, though the standard library's are."""
        return self.source[imported.span.start] in b'"`' and not _is_standard(imported)


def _is_standard(imported: Import) -> bool:
    return imported.module.partition("/")[0] in STANDARD_ROOTS


def usual_name(path: str) -> str:
    """What a package at this path is called by convention. Only its own source can confirm it."""
    last = re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2]
    return last.removeprefix("go-").replace("-", ".").partition(".")[0] or last


DIALECT = Go
