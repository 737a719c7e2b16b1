"""How a Java file uses its imports."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words, is_field
from detectors.symbols.uses import Member, follows, text_before
from detectors.symbols.uses.chains import members_through, parent_type, unambiguous

_JAVADOC_LINK = (
    r"(?:\{@(?:link|linkplain|value|inheritDoc)[\s*]+(?:[\w.#][^(}]*\([^)}]*|[\w.#]*<[^}]*|#)?|\[[^\]\n]*"
    r"|@(?:see|throws|exception)[\s*]+(?:[\w.#]*\([^)]*)?)\Z"
)
_KEYWORDS = ("class", "this", "super", "new")


def unused(file: Facts) -> Iterator[Import]:
    words = Words(file)
    for imported in file.all(Import):
        places = words.nodes(imported.binding or "")
        if imported.binding and not any(_is_use(file, *place) for place in places):
            yield imported


def _is_use(file: Facts, offset: int, node: Node) -> bool:
    if "comment" in node.type:
        is_doc = file.source.startswith((b"/**", b"///"), node.start_byte)
        return is_doc and bool(re.search(_JAVADOC_LINK, text_before(file, offset, node.start_byte)))
    return "identifier" in node.type and not follows(file, offset, (b".", b"::"))


def members(file: Facts) -> Iterator[Member]:
    own = [i for i in file.all(Import) if not (i.is_static or i.module.startswith("java"))]
    for member in members_through(file, unambiguous(own), _is_plain_use, _shadow_of):
        if member.names[0] not in _KEYWORDS:
            yield member


def _is_plain_use(node: Node) -> bool:
    return "identifier" in node.type and parent_type(node) != "scoped_identifier"


def _shadow_of(node: Node) -> range | None:
    parent = node.parent
    if parent is None or not parent.type.endswith(("_declaration", "_declarator", "_constant")):
        return None
    return range(2**31) if is_field(parent, "name", node) else None
