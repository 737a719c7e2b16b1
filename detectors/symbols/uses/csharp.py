"""C#'s unused aliases. What a plain `using` brings in is known only to the compiler."""

from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words, child_of_type, field_text, text_of
from detectors.symbols.uses import follows, text_before
from detectors.syntax.parse import span_of


def unused(file: Facts) -> Iterator[Import]:
    words = Words(file)
    for statement in words.headed_by("using"):
        alias = field_text(statement, "name") if statement.type == "using_directive" else ""
        if not alias or child_of_type(statement, "global"):
            continue
        # `[Obsolete]` names `ObsoleteAttribute`.
        spellings = {alias, alias.removesuffix("Attribute")}
        places = (place for word in spellings for place in words.nodes(word))
        if not any(_is_use(file, statement, *place) for place in places):
            span = span_of(statement)
            yield Import(span, span, text_of(statement.named_children[-1]), binding=alias)


def _is_use(file: Facts, statement: Node, offset: int, node: Node) -> bool:
    if node.type == "comment":
        return "cref" in text_before(file, offset, node.start_byte)
    is_own = statement.start_byte <= offset < statement.end_byte
    return node.type == "identifier" and not is_own and not follows(file, offset, b".")
