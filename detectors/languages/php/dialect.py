"""PHP's `use` statements."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from detectors.languages.dialect import Dialect
from detectors.languages.nodes import child_of_type, field_text, span_of, text_of
from detectors.names import Import


class Php(Dialect):
    selectors = (b"\\", b"->", b"::")
    separator = rb"(?:::|\\)"

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            prefix = text_of(child_of_type(statement, "namespace_name"))
            for clause in (statement.child_by_field_name("body") or statement).named_children:
                if clause.type == "namespace_use_clause" and not statement.has_error:
                    path = text_of(child_of_type(clause, "qualified_name", "name"))
                    module, _, name = f"{prefix}\\{path}".strip("\\").rpartition("\\")
                    binding = field_text(clause, "alias") or name
                    yield Import(span_of(clause), span_of(statement), module, name, binding)

    def spellings(self, name: str, used: Iterable[str]) -> Iterable[str]:
        """The names of classes and functions are not case-sensitive."""
        return [each for each in used if each.lower() == name.lower()]

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        """Types and annotations follow a tag, and may run over many lines."""
        is_tagged = (
            token.type == "comment" and self.source.find(b"@", token.start_byte, offset) >= 0
        )
        return is_tagged and not self.source.endswith((b"$", *self.selectors), 0, offset)

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        return path.endswith(".blade.php")


DIALECT = Php
