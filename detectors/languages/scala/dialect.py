"""Scala's imports."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.languages.dialect import Dialect
from detectors.languages.nodes import child_of_type, field_text, parts_of, span_of, text_of
from detectors.names import Import

_NEVER_IMPLICIT = (
    r"(?:_root_\.)?(?:javax?\.[\w.]+"
    r"|scala\.(?:collection(?:\.(?:im)?mutable)?|util(?:\.control|\.matching)?|io|annotation"
    r"|concurrent|reflect)\.(?:[A-Z]\w*|(?:im)?mutable|tailrec)"
    r"|scala\.concurrent\.duration\.(?:Finite)?Duration)$"
)


class Scala(Dialect):
    selectors = ()
    imports_use_names = True
    doc_link = r"(?:\[\[|@throws |@see )\Z"

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            if statement.has_error or child_of_type(statement, ","):
                continue
            *path, last = parts_of(statement)
            module = ".".join(map(text_of, path))
            for item in last.named_children if last.type == "namespace_selectors" else [last]:
                name = field_text(item, "name") or text_of(item)
                binding = field_text(item, "alias") or name
                if item.type.endswith("identifier") and binding != "_":
                    yield Import(span_of(item), span_of(statement), module, name, binding)

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        is_interpolated = self.source.endswith((b"$", b"${"), 0, offset)
        return is_interpolated or super().mentions(name, token, offset)

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        """Any name may be an implicit, so only well-known classes are judged."""
        return not re.match(_NEVER_IMPLICIT, f"{imported.module}.{imported.name}")


DIALECT = Scala
