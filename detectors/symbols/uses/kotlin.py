"""Kotlin's unused imports."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words, child_of_type, text_of
from detectors.symbols.uses import follows, text_before
from detectors.symbols.uses.chains import parent_type
from detectors.syntax.parse import span_of

#: Operators and delegates are called without being named.
_OPERATOR = (
    r"(?:(?:plus|minus|times|div|rem|mod)(?:Assign)?|unary(?:Plus|Minus)|not|inc|dec|range(?:To|Until)"
    r"|contains|get|set|invoke|compareTo|equals|iterator|next|hasNext|[gs]etValue|provideDelegate"
    r"|component\d+|assign)$"
)
_KDOC_LINK = r"(?:\[|@(?:see|throws|exception|sample)\s+[\w.]*)\Z"


def unused(file: Facts) -> Iterator[Import]:
    if re.search(r"(?i)@file:Suppress\([^)]{0,200}unused", file.text):
        return
    words = Words(file)
    for statement in words.headed_by("import"):
        path = child_of_type(statement, "qualified_identifier")
        if path is None or child_of_type(statement, "*") or "`" in text_of(statement):
            continue
        package, _, name = text_of(path).rpartition(".")
        binding = text_of(child_of_type(statement, "identifier")) or name
        is_named = any(_is_use(file, *place) for place in words.nodes(binding))
        if not is_named and not re.match(_OPERATOR, name):
            yield Import(span_of(statement), span_of(statement), package, name, binding)


def _is_use(file: Facts, offset: int, node: Node) -> bool:
    if "comment" in node.type:
        return re.search(_KDOC_LINK, text_before(file, offset, node.start_byte)) is not None
    if "string" in node.type:
        return follows(file, offset, b"$")
    if parent_type(node) == "user_type" and follows(file, offset, b"."):
        return False
    return parent_type(node) not in ("qualified_identifier", "import")
