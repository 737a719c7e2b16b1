"""Calls and annotations, read as chains of names with arguments: `expect(a).not.toBe(b)`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from detectors.facts import Facts
from detectors.facts.masked import code_of
from detectors.facts.statements import parts_of
from detectors.languages import Kinds
from detectors.languages.dialect import has_dialect
from detectors.symbols.binder import binder_of
from detectors.syntax.parse import Syntax

#: One node, or in a macro the tokens between two commas.
Argument: TypeAlias = list[Node]
_SELECTORS = frozenset({".", "?.", "&.", "->", "?->", "::", ":", "optional_chain"})


class Link(NamedTuple):
    name: str
    node: Node
    #: None where it is not called. Those of `each(rows)(title)` are all here, as is a last block.
    arguments: list[Argument] | None = None


class Chain(NamedTuple):
    node: Node
    links: list[Link]

    @property
    def names(self) -> list[str]:
        return [link.name for link in self.links]


def chain_around(syntax: Syntax, node: Node) -> Chain:
    """The longest chain of which a node is a part, other than as an argument."""
    while (parent := node.parent) and _is_chained(syntax.kinds, parent):
        if not _continues(syntax.kinds, parent, node):
            break
        node = parent
    return chain_of(syntax, node)


def chain_of(syntax: Syntax, whole: Node) -> Chain:
    """A node's links. Anything that is no call or member is one link, named by its text."""
    kinds = syntax.kinds
    links: list[Link] = []
    pending = [(whole, True)]
    while pending:
        node, is_link = pending.pop()
        if is_link and node.child_count and _is_chained(kinds, node):
            pending += ((part, _continues(kinds, node, part)) for part in parts_of(node)[::-1])
        elif is_link:
            links.append(Link(syntax.text(node), node))
        elif links and "type_argument" not in node.type and node.type not in _SELECTORS:
            arguments = [*(links[-1].arguments or ()), *_arguments(kinds, node)]
            links[-1] = links[-1]._replace(arguments=arguments)
    return Chain(whole, links)


def chains_with(file: Facts, names: Iterable[str]) -> Iterator[Chain]:
    """The chains that hold one of some names, or an alias under which the file imports one."""
    wanted = set(names)
    if has_dialect(file.language):
        imports = binder_of(file).imports
        originals = (
            (i.module if i.name in (None, "default") else i.name, i.binding) for i in imports
        )
        wanted |= {alias for name, alias in originals if alias and name in wanted}
    present = sorted(name for name in wanted if name.encode() in file.lexicon.words)
    syntax, seen = file.syntax, set()
    words = rf"\b(?:{'|'.join(map(re.escape, present))})\b"
    for word in re.finditer(words, code_of(file)) if present else ():
        leaf = syntax.root.descendant_for_byte_range(*word.span())
        if leaf and (chain := chain_around(syntax, leaf)).node.id not in seen and chain.links:
            seen.add(chain.node.id)
            yield chain


def meaning_of(file: Facts, chain: Chain) -> str | None:
    """A chain's dotted name through imports and aliases. None if the file itself defines it."""
    first, *rest = chain.links
    root = binder_of(file).qualified_name(first.node) if has_dialect(file.language) else first.name
    return root and ".".join([root, *(link.name for link in rest)])


def is_call_or_member(kinds: Kinds, argument: Argument) -> bool:
    return len(argument) == 1 and _is_chained(kinds, argument[0])


def text_of(syntax: Syntax, argument: Argument) -> str:
    return syntax.source[argument[0].start_byte : argument[-1].end_byte].decode(errors="replace")


def _is_chained(kinds: Kinds, node: Node) -> bool:
    return node.type in kinds.accesses or node.type in kinds.statements.get("call", ())


def _continues(kinds: Kinds, parent: Node, part: Node) -> bool:
    """Whether a part of a call or a member access names something, and is no argument."""
    before = part.prev_sibling
    while before is not None and before.is_extra:
        before = before.prev_sibling
    if before is None or before.type in _SELECTORS or part == parent.named_child(0):
        return part.type not in kinds.argument_lists
    return part.child_count > 0 and part.children[0].type == "." and part.type in kinds.accesses


def _arguments(kinds: Kinds, node: Node) -> Iterator[Argument]:
    if node.type == "token_tree":
        yield from _between_commas(node)
    elif node.type in kinds.argument_lists:
        yield from (each for part in parts_of(node) for each in _arguments(kinds, part))
    else:
        is_wrapped = node.type.endswith("argument") and node.child_count == 1
        yield node.children if is_wrapped else [node]


def _between_commas(tokens: Node) -> Iterator[Argument]:
    run: Argument = []
    for token in tokens.children[1:]:
        if token.type != "," and token.end_byte < tokens.end_byte:
            run += [] if token.is_extra else [token]
        elif run:
            yield run
            run = []
