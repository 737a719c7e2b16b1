"""Idioms of other languages that cannot work where they stand, from a language's `idioms.toml`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.languages.dialect import Space, has_dialect
from detectors.languages.nodes import is_field, lineage, span_of, text_of
from detectors.model import Span
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.builtin_types import BuiltinTypes, is_inspected

#: A name in one of these is an element, a type or an export, and is not run.
_NOT_RUN = ("_element", "export_specifier", "nested_identifier", "type_query", "dotted_name")


class ForeignIdiom(NamedTuple):
    span: Span
    #: The name that nothing binds, or the member that the type lacks.
    word: str
    #: The expression as written.
    text: str
    #: The receiver's built-in type. Empty for a name.
    type: str
    #: What this language writes in its place.
    native: str


@cache
def _table(family: str) -> Mapping[str, Any]:
    path = Path(__file__).parents[1] / "languages" / family / "idioms.toml"
    if not path.is_file():
        return {}
    table = tomllib.loads(path.read_text("utf-8"))
    members = {member for lacks in table["members"].values() for member in lacks}
    table["roots"] = {name.removesuffix("()").partition(".")[0] for name in table["names"]}
    table["lacking"] = {member.removesuffix("()") for member in members}
    return table


def _has_table(language: Language) -> bool:
    return has_dialect(language) and bool(_table(language.family))


@fact(ForeignIdiom, where=_has_table)
def foreign_idioms(file: Facts) -> list[ForeignIdiom]:
    binder, table = binder_of(file), _table(file.language.family)
    types = BuiltinTypes(binder, table)
    found = [
        idiom
        for word in table["roots"] & binder.references.keys()
        if not file.could_hide(word)
        for idiom in _unbound(binder, table, word)
    ]
    for word in table["lacking"]:
        if word.encode() in file.lexicon.words:
            lacking = _lacking(binder, table, types, word)
            found += (each for each in lacking if not file.could_hide(each.text.partition(".")[0]))
    return [] if found and re.search(table["opens"], file.text) else sorted(found)


def _unbound(binder: Binder, table: Mapping[str, Any], word: str) -> Iterator[ForeignIdiom]:
    """The uses of a name that another language has, and nothing here binds."""
    offsets = [
        offset
        for offset in binder.references[word]
        if binder.space_at(offset) is Space.VALUE and not binder.scope_of(word, offset)
    ]
    if any(is_inspected(table, binder.source, at, at + len(word)) for at in offsets):
        return
    for node in map(binder.dialect.token_at, offsets):
        form = next((form for form in _forms(node, binder) if form in table["names"]), None)
        if form and not binder.dialect.expects_absence(node) and not _is_broken(node):
            yield ForeignIdiom(span_of(node), word, form, "", table["names"][form])


def _forms(node: Node, binder: Binder) -> Iterator[str]:
    """The ways in which a table can list a name's use: `null`, `len()` or `console.log`."""
    word, parent = text_of(node), node.parent
    if node.type != "identifier" or parent is None or parent.type.endswith(_NOT_RUN):
        return
    if parent.type == binder.dialect.member:
        if parent.named_children[0] != node:
            return
        yield f"{word}.{text_of(parent.named_children[-1])}"
    elif is_field(parent, "function", node) or is_field(parent, "constructor", node):
        arguments = parent.child_by_field_name("arguments")
        if arguments is not None and arguments.named_child_count:
            yield f"{word}()"
    yield word


def _lacking(
    binder: Binder, table: Mapping[str, Any], types: BuiltinTypes, word: str
) -> Iterator[ForeignIdiom]:
    """The uses of a member on a built-in value that has none of that name."""
    access, written = f".{word}".encode(), (each.node for each in binder.member_bindings)
    assigned = {node for node in written if binder.source.endswith(access, 0, node.end_byte)}
    if assigned and table["extensible"]:
        return  # Where values take new members, this may be what supplies it.
    for dot in binder.dialect.tokens_with(access):
        member = dot.parent
        if member is None or member.type != binder.dialect.member or member in assigned:
            continue
        name = member.named_children[-1]
        kind = types.of(member.named_children[0]) if text_of(name) == word else None
        lacks = table["members"].get(kind, {})
        is_called = binder.source.startswith(b"(", member.end_byte)
        native = lacks.get(word) or (is_called and lacks.get(f"{word}()"))
        if kind and native and not binder.dialect.expects_absence(name) and not _is_broken(name):
            yield ForeignIdiom(span_of(name), word, text_of(member)[-200:], kind, native)


def _is_broken(node: Node) -> bool:
    above = [parent for parent, _ in lineage(node)]
    statement = next((each for each in above if each.type.endswith("statement")), node)
    return statement.has_error or any(each.is_error for each in above)
