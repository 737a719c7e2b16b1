"""Valid syntax that a grammar rejects, respelt at the same length so that the grammar reads it.

Only the parser sees a rewrite. Offsets stay true, and every text is that of the real source.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Parser, Tree

from detectors.files.text import blanked
from detectors.languages import Language, Rewrite


class Patch(NamedTuple):
    start: int
    text: bytes
    rewrite: Rewrite

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def fits(self, tree: Tree) -> bool:
        node = tree.root_node.named_descendant_for_byte_range(self.start, self.start + 1)
        return not self.rewrite.only_in or (node is not None and node.type in self.rewrite.only_in)


def parse(parser: Parser, language: Language, source: bytes) -> tuple[Tree, list[Patch]]:
    """The tree, and the rewrites that it took. They are tried only where the grammar stumbles."""
    tree = parser.parse(source)
    rewrites = language.rewrites if tree.root_node.has_error else ()
    patches = [patch for rewrite in rewrites for patch in _patches(rewrite, source)]
    if not patches:
        return tree, []
    trial = _parse_patched(parser, source, patches)
    fitting = [patch for patch in patches if patch.fits(trial)]
    if fitting == patches:
        return trial, patches
    return (_parse_patched(parser, source, fitting) if fitting else tree), fitting


def _patches(rewrite: Rewrite, source: bytes) -> Iterator[Patch]:
    find = re.compile(rewrite.find.encode())
    for place in re.finditer(rewrite.where.encode(), source):
        for match in find.finditer(source, *place.span()):
            for group, put in enumerate(map(str.encode, rewrite.put), 1):
                if match[group]:
                    text = put + blanked(match[group][len(put) :])
                    yield Patch(match.start(group), text, rewrite)


def _parse_patched(parser: Parser, source: bytes, patches: Iterable[Patch]) -> Tree:
    buffer = bytearray(source)
    for patch in patches:
        buffer[patch.start : patch.end] = patch.text
    tree = parser.parse(buffer)
    buffer[:] = source  # The tree keeps this buffer, and takes its nodes' text from it.
    return tree
