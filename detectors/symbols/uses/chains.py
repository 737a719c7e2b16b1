"""The dotted names that start from an import's binding, as in `os.path.join`."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate

from tree_sitter import Node

from detectors.facts import Facts
from detectors.model import Span
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words
from detectors.symbols.uses import Member, follows

_VARIABLES = ("identifier", "shorthand_property_identifier")
_FEW_IMPORTS = 8


@cache
def _chain() -> re.Pattern[bytes]:
    return re.compile(rb"(?:\.[A-Za-z_$\x80-\xff][\w$\x80-\xff]*){1,6}")


def chain_at(file: Facts, offset: int) -> tuple[str, ...]:
    """The names after the dots that start at an offset."""
    match = _chain().match(file.source, offset)
    return tuple(match[0].decode().split(".")[1:]) if match else ()


def unambiguous(imports: Iterable[Import]) -> list[Import]:
    """One import for each binding that means the same thing wherever the file binds it."""
    meanings: dict[str, dict[tuple[str, str | None], Import]] = {}
    for imported in imports:
        if imported.binding:
            meanings.setdefault(imported.binding, {})[imported.module, imported.name] = imported
    return [each for found in meanings.values() if len(found) == 1 for each in found.values()]


def members_through(
    file: Facts,
    imports: Iterable[Import],
    is_plain_use: Callable[[Node], bool],
    shadow_of: Callable[[Node], range | None],
) -> Iterator[Member]:
    """Each distinct chain once.

    `shadow_of` is given the binding's word where no dot follows it. If the word is being declared
    anew there, it returns the offsets over which that declaration hides the import.
    """
    words, root, source = Words(file), file.syntax.root, file.source
    for imported in _followed_by_dot(file, imports):
        binding = imported.binding or ""
        width = len(binding.encode())
        chains, bare = _occurrences(file, words, imported)
        if not chains:
            continue
        nodes = (root.descendant_for_byte_range(at, at + width) or root for at in bare)
        shadows = [shadow_of(node) for node in nodes if "identifier" in node.type]
        is_hidden = within([shadow for shadow in shadows if shadow])
        assigned = {
            chain.rpartition(b".")[2].decode()
            for chain, offsets in chains.items()
            for offset in offsets
            if source.startswith(b" = ", offset + width + len(chain))
        }
        found = []
        for chain, offsets in chains.items():
            text = binding + chain.decode()
            names = tuple(text.split(".")[1:])
            for offset in offsets if assigned.isdisjoint(names) else ():
                end = offset + width
                node = root.descendant_for_byte_range(offset, end) or root
                if (
                    node.byte_range == (offset, end)
                    and not is_hidden(offset)
                    and is_plain_use(node)
                ):
                    line = node.start_point[0] + 1
                    span = Span(line, line, offset, end + len(chain))
                    found.append(Member(span, imported, names, text))
                    break
        yield from sorted(found)


def _followed_by_dot(file: Facts, imports: Iterable[Import]) -> list[Import]:
    """Those that may start a chain. Once there are many, one pass beats a search for each."""
    found = list(imports)
    if len(found) <= _FEW_IMPORTS:
        return found
    # Read backwards, the pattern starts with a literal, which is far quicker to find.
    heads = set(re.findall(rb"\.(\w+)", file.source[::-1]))
    spelt = ((each, (each.binding or "").encode()[::-1]) for each in found)
    return [each for each, word in spelt if word in heads or not word.replace(b"_", b"").isalnum()]


def _occurrences(
    file: Facts, words: Words, imported: Import
) -> tuple[dict[bytes, list[int]], list[int]]:
    """The offsets of a binding by the chain that follows it, and those where none does."""
    source, binding, match = file.source, imported.binding or "", _chain().match
    width, statement = len(binding.encode()), imported.statement
    chains: dict[bytes, list[int]] = {}
    bare = []
    for offset in words.offsets(binding):
        if source[offset - 1 : offset] == b"." and not follows(file, offset, b"..."):
            continue
        if chain := match(source, offset + width):
            chains.setdefault(chain[0], []).append(offset)
        elif not statement.start <= offset < statement.end:
            bare.append(offset)
    return chains, bare


def unshadowed(
    places: Iterable[tuple[int, Node]], hidden_by: Callable[[Node], range | None]
) -> Iterator[tuple[int, Node]]:
    """The places of a word, less those that declare it anew and those that such a one hides.

    `hidden_by` gives None for a node that declares nothing. A variable never hides a type.
    """
    hidden = range(0)
    for offset, node in places:
        if offset in hidden and node.type in _VARIABLES and "type" not in parent_type(node):
            continue
        scope = hidden_by(node) if "identifier" in node.type else None
        if scope is None:
            yield offset, node
        elif scope and offset not in hidden:
            hidden = scope


def within(ranges: list[range]) -> Callable[[int], bool]:
    """A test of whether an offset lies in any of some ranges."""
    if not ranges:
        return range(0).__contains__
    ordered = sorted((each.start, each.stop) for each in ranges)
    starts = [start for start, _ in ordered]
    reach = [0, *accumulate((stop for _, stop in ordered), max)]
    return lambda offset: offset < reach[bisect_right(starts, offset)]


def parent_type(node: Node) -> str:
    return parent.type if (parent := node.parent) else ""
