"""The dotted names that start from an import's binding, as in `os.path.join`."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate

from tree_sitter import Node

from detectors.facts import Facts
from detectors.facts.imports import Import
from detectors.facts.imports.words import Words
from detectors.facts.uses import Member, follows
from detectors.syntax import span_of


@cache
def _chain() -> re.Pattern[bytes]:
    return re.compile(rb"(?:\.[A-Za-z_$\x80-\xff][\w$\x80-\xff]*){1,6}")


def chain_at(file: Facts, offset: int) -> tuple[str, ...]:
    """The names after the dots that start at an offset."""
    match = _chain().match(file.source, offset)
    return tuple(match[0].decode().split(".")[1:]) if match else ()


def unambiguous(imports: Iterable[Import]) -> list[Import]:
    """One import for each binding that means the same thing wherever the file binds it."""
    distinct = {(i.binding, i.module, i.name): i for i in imports if i.binding}
    meanings = Counter(binding for binding, _, _ in distinct)
    return [imported for (binding, _, _), imported in distinct.items() if meanings[binding] == 1]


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
    words, root = Words(file), file.syntax.root
    for imported in imports:
        binding = imported.binding or ""
        width = len(binding.encode())
        uses, shadows, assigned = [], [], set()
        for offset in words.offsets(binding):
            if follows(file, offset, b".") and not follows(file, offset, b"..."):
                continue
            if names := chain_at(file, offset + width):
                uses.append((offset, names))
                if file.source.startswith(f".{'.'.join(names)} = ".encode(), offset + width):
                    assigned.add(names[-1])
            elif not imported.statement.start <= offset < imported.statement.end:
                node = root.descendant_for_byte_range(offset, offset + width) or root
                shadows.append(shadow_of(node) if "identifier" in node.type else None)
        is_hidden = _within(shadow for shadow in shadows if shadow)
        seen = set()
        for offset, names in uses:
            if names in seen or not assigned.isdisjoint(names) or is_hidden(offset):
                continue
            node = root.descendant_for_byte_range(offset, offset + width) or root
            if node.byte_range == (offset, offset + width) and is_plain_use(node):
                seen.add(names)
                text = ".".join((binding, *names))
                span = span_of(node)._replace(end=offset + len(text.encode()))
                yield Member(span, imported, names, text)


def _within(ranges: Iterable[range]) -> Callable[[int], bool]:
    ordered = sorted((each.start, each.stop) for each in ranges)
    starts = [start for start, _ in ordered]
    reach = [0, *accumulate((stop for _, stop in ordered), max)]
    return lambda offset: offset < reach[bisect_right(starts, offset)]


def parent_type(node: Node) -> str:
    return node.parent.type if node.parent else ""
