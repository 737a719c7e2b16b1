"""Idioms of other languages that cannot work where they stand. Each family has a table here."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.model import Span
from detectors.symbols.idioms.javascript import JAVASCRIPT
from detectors.symbols.idioms.python import PYTHON
from detectors.symbols.idioms.scopes import Dialect, Scopes, ancestors, is_field, text_of
from detectors.syntax.parse import span_of

_DIALECTS = {"python": PYTHON, "javascript": JAVASCRIPT}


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
    words = table["words"] & file.lexicon.words
    present = {word.decode() for word in words}
    roots = (word for word in present if word in table["roots"])
    spelled = {word for word in roots if any(form in file.source for form in table["roots"][word])}
    found = [*_names(scopes, spelled)]
    for word in present & table["lacking"]:
        found += _members(scopes, word)
    if found and not dialect.is_open(file.source):
        yield from sorted(found)


@cache
def _table(family: str) -> dict[str, Any]:
    table = tomllib.loads(Path(__file__).with_name(f"{family}.toml").read_text("utf-8"))
    members = {member for lacks in table["members"].values() for member in lacks}
    table["roots"] = defaultdict(list)
    for name in table["names"]:
        table["roots"][name.removesuffix("()").partition(".")[0]].append(name.rstrip(")").encode())
    table["lacking"] = {member.removesuffix("()") for member in members}
    table["called_only"] = table["lacking"] - members
    table["words"] = {word.encode() for word in (*table["roots"], *table["lacking"])}
    return table


def _names(scopes: Scopes, words: set[str]) -> Iterator[ForeignIdiom]:
    dialect, names = scopes.dialect, scopes.table["names"]
    for word in words:
        for node in scopes.occurrences(word, scopes.syntax.root):
            form = next((form for form in _forms(node, dialect) if form in names), None)
            if form is None or not dialect.reads(node) or scopes.is_bound(word, node):
                continue
            if not dialect.probes(node) and not _in_broken_statement(node):
                yield ForeignIdiom(span_of(node), word, form, "", names[form])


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


def _members(scopes: Scopes, word: str) -> list[ForeignIdiom]:
    found = []
    for node, member, above in _accesses(scopes, word):
        if "assignment" in above.type and is_field(member, above, "left"):
            if scopes.table["extensible"]:
                return []  # Where values take new members, this may be what supplies it.
            continue
        kind = scopes.type_of(member.named_children[0])
        lacks = scopes.table["members"].get(kind, {})
        native = lacks.get(word) or (is_field(member, above, "function") and lacks.get(f"{word}()"))
        if not kind or not native or scopes.dialect.probes(node) or _in_broken_statement(member):
            continue
        if not scopes.is_contradicted(member.named_children[0], kind):
            found.append(ForeignIdiom(span_of(node), word, text_of(member)[-200:], kind, native))
    return found


def _accesses(scopes: Scopes, word: str) -> Iterator[tuple[Node, Node, Node]]:
    """Each use of a member: its name, the access, and the expression around that."""
    source = scopes.syntax.source
    followers = (b"(", b" = ") if word in scopes.table["called_only"] else (b"",)
    access, end = f".{word}".encode(), 0
    while (dot := source.find(access, end)) >= 0:
        end = dot + len(access)
        if source.startswith(followers, end) and not source[end : end + 1].isalnum():
            node = scopes.syntax.root.descendant_for_byte_range(dot + 1, end)
            member = node.parent if node and node.end_byte == end else None
            if node and member and member.type == scopes.dialect.member and member.parent:
                yield node, member, member.parent


def _in_broken_statement(node: Node) -> bool:
    statement = next((a for a in ancestors(node) if a.type.endswith("statement")), node)
    return statement.has_error or any(above.is_error for above in ancestors(node))
