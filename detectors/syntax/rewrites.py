"""Valid syntax that a grammar rejects, respelt at the same length so that the grammar reads it.

Only the tree sees a rewrite. Offsets stay true, and text is always taken from the real source.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Tree

from detectors.files.text import blanked
from detectors.languages import Language, Rewrite


class _Patch(NamedTuple):
    start: int
    text: bytes
    only_in: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def fits(self, tree: Tree) -> bool:
        node = tree.root_node.named_descendant_for_byte_range(self.start, self.end)
        return not self.only_in or (node is not None and node.type in self.only_in)


def reparsed(language: Language, source: bytes, parse: Callable[[bytes], Tree]) -> Tree | None:
    """The tree of the source with its language's rewrites, or None if none applies."""
    patches = [patch for rewrite in language.rewrites for patch in _patches(rewrite, source)]
    if not patches:
        return None
    tree = parse(_patched(source, patches))
    fitting = [patch for patch in patches if patch.fits(tree)]
    if fitting == patches:
        return tree
    return parse(_patched(source, fitting)) if fitting else None


def _patches(rewrite: Rewrite, source: bytes) -> Iterator[_Patch]:
    find = re.compile(rewrite.find.encode())
    for place in re.finditer(rewrite.where.encode(), source):
        for match in find.finditer(source, *place.span()):
            for group, put in enumerate(map(str.encode, rewrite.put), 1):
                if match[group]:
                    text = put + blanked(match[group][len(put) :])
                    yield _Patch(match.start(group), text, rewrite.only_in)


def _patched(source: bytes, patches: Iterable[_Patch]) -> bytes:
    result = bytearray(source)
    for patch in patches:
        result[patch.start : patch.end] = patch.text
    return bytes(result)
