"""Scala's unused imports. Any name may be an implicit, so only well-known classes are judged."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words, child_of_type, field_text, text_of
from detectors.symbols.uses import follows
from detectors.syntax.parse import span_of

_NEVER_IMPLICIT = (
    r"(?:_root_\.)?(?:javax?\.[\w.]+"
    r"|scala\.(?:collection(?:\.(?:im)?mutable)?|util(?:\.control|\.matching)?|io|annotation"
    r"|concurrent|reflect)\.(?:[A-Z]\w*|(?:im)?mutable|tailrec)"
    r"|scala\.concurrent\.duration\.(?:Finite)?Duration)$"
)


def unused(file: Facts) -> Iterator[Import]:
    words = Words(file)
    for statement in words.headed_by("import"):
        if statement.type != "import_declaration" or child_of_type(statement, ","):
            continue
        for imported in _imports_in(statement):
            if not re.match(_NEVER_IMPLICIT, f"{imported.module}.{imported.name}"):
                continue
            places = words.nodes(imported.binding or "")
            if not any(_is_use(file, imported, *place) for place in places):
                yield imported


def _imports_in(statement: Node) -> Iterator[Import]:
    *path, last = (node for node in statement.named_children if "comment" not in node.type)
    module = ".".join(map(text_of, path))
    for item in last.named_children if last.type == "namespace_selectors" else [last]:
        name = field_text(item, "name") or text_of(item)
        binding = field_text(item, "alias") or name
        if item.type.endswith("identifier") and binding != "_":
            yield Import(span_of(item), span_of(statement), module, name, binding)


def _is_use(file: Facts, imported: Import, offset: int, node: Node) -> bool:
    if imported.statement.start <= offset < imported.statement.end:
        return False
    if "comment" in node.type:
        return follows(file, offset, (b"[[", b"@throws ", b"@see "))
    return "identifier" in node.type or follows(file, offset, (b"$", b"${"))
