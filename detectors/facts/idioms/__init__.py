"""Idioms of other languages that cannot work where they stand. Each family has a table here."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.facts.idioms.javascript import JAVASCRIPT
from detectors.facts.idioms.python import PYTHON
from detectors.facts.idioms.scopes import Dialect, Scopes, ancestors, is_field, text_of
from detectors.model import Span
from detectors.syntax import span_of

_DIALECTS = {"python": PYTHON, "javascript": JAVASCRIPT}
_WORD_BYTES = bytes(c if chr(c).isalnum() or c in b"_$" else 32 for c in range(256))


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


@fact(ForeignIdiom, where=lambda language: language.family in _DIALECTS and bool(language.grammar))
def foreign_idioms(file: Facts) -> Iterator[ForeignIdiom]:
    family = file.language.family
    dialect, table = _DIALECTS[family], _table(family)
    scopes = Scopes(file.syntax, dialect, table)
    found = [*_names(file, scopes, dialect, table), *_members(file, scopes, dialect, table)]
    if found and not dialect.is_open(file.source):
        yield from sorted(found)


@cache
def _table(family: str) -> dict[str, Any]:
    table = tomllib.loads(Path(__file__).with_name(f"{family}.toml").read_text("utf-8"))
    table["roots"] = {re.split(r"[.(]", name)[0].encode() for name in table["names"]}
    return table


def _names(
    file: Facts, scopes: Scopes, dialect: Dialect, table: dict[str, Any]
) -> Iterator[ForeignIdiom]:
    present = table["roots"].intersection(file.source.translate(_WORD_BYTES).split())
    for word in map(bytes.decode, present):
        for node in scopes.occurrences(word, file.syntax.root):
            form = next((f for f in _forms(node, dialect) if f in table["names"]), None)
            if form is None or not dialect.reads(node) or scopes.is_bound(word, node):
                continue
            if not dialect.probes(node) and not _in_broken_statement(node):
                yield ForeignIdiom(span_of(node), word, form, "", table["names"][form])


def _forms(node: Node, dialect: Dialect) -> Iterator[str]:
    """The ways a table can list a name's use: `null`, `len()` or `console.log`."""
    word, parent = text_of(node), node.parent
    yield word
    if parent is not None and parent.type == dialect.member:
        yield f"{word}.{text_of(parent.named_children[-1])}"
    elif parent is not None and is_field(node, parent, "function", "constructor"):
        arguments = parent.child_by_field_name("arguments")
        if arguments is not None and arguments.named_child_count:
            yield f"{word}()"


def _members(
    file: Facts, scopes: Scopes, dialect: Dialect, table: dict[str, Any]
) -> Iterator[ForeignIdiom]:
    root, assigned, found = file.syntax.root, set(), []
    for match in _member_pattern(file.language.family).finditer(file.source):
        node = root.descendant_for_byte_range(*match.span(1))
        member = node.parent if node else None
        if node is None or member is None or member.type != dialect.member:
            continue
        word, above = text_of(node), member.parent
        if above is not None and "assignment" in above.type and is_field(member, above, "left"):
            assigned.add(word)
            continue
        kind = scopes.type_of(member.named_children[0])
        lacks = table["members"].get(kind, {})
        called = above is not None and is_field(member, above, "function")
        native = lacks.get(word) or (called and lacks.get(f"{word}()"))
        if kind and native and not dialect.probes(node) and not _in_broken_statement(member):
            found.append(ForeignIdiom(span_of(node), word, text_of(member)[-200:], kind, native))
    # Where values take new members, one assignment anywhere may have supplied it.
    return (idiom for idiom in found if not (table["extensible"] and idiom.word in assigned))


@cache
def _member_pattern(family: str) -> re.Pattern[bytes]:
    """Members that are wrong only when called are sought only then, unless they are assigned."""
    members = {name for lacks in _table(family)["members"].values() for name in lacks}
    forms = (name.replace("()", r"(?=\(|\s?=[^=])") for name in sorted(members))
    return re.compile(rf"\.({'|'.join(forms)})(?![\w$])".encode())


def _in_broken_statement(node: Node) -> bool:
    statement = next((a for a in ancestors(node) if a.type.endswith("statement")), node)
    return statement.has_error or any(above.is_error for above in ancestors(node))
