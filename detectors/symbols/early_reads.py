"""The local variables that a Python function reads before anything can have set them."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.languages.nodes import lineage
from detectors.symbols.binder import Binder
from detectors.symbols.scopes import Binding, Scope

_LOOPS = ("for_statement", "while_statement")
#: With one of these, the order of a function's text says too little.
_OUT_OF_ORDER = (b"locals()", b"vars()", b"dir()", b"nonlocal ", b"UnboundLocalError")


class EarlyRead(NamedTuple):
    name: str
    token: Node
    #: What makes the name local, and so hides any namesake outside the function.
    binding: Node


def early_reads(binder: Binder) -> Iterator[EarlyRead]:
    for scope in (each for each in binder.scopes.inner if each.kind == "function"):
        for name, bindings in scope.bindings.items():
            offsets = binder.references.get(name, ())
            first = bisect_left(offsets, scope.start)
            if first == len(offsets) or offsets[first] >= scope.end or name in scope.outer:
                continue
            bound = min(_takes_effect(each, scope) for each in bindings)
            if offsets[first] < bound and _is_certain(binder, scope, offsets[first], bound):
                yield EarlyRead(name, binder.dialect.token_at(offsets[first]), bindings[0].node)


def _takes_effect(binding: Binding, scope: Scope) -> int:
    """The offset from which the name may have a value."""
    return {
        "assignment": binding.declaration.end_byte,
        "augmented_assignment": scope.end + 1,
        # In `a if (a := f()) else b`, it runs before the text that precedes it.
        "named_expression": scope.start,
    }.get(binding.declaration.type, binding.node.start_byte)


def _is_certain(binder: Binder, scope: Scope, offset: int, bound: int) -> bool:
    if binder.scopes.at(offset) is not scope or scope.node.has_error:
        return False
    for around, _ in lineage(binder.dialect.token_at(offset)):
        is_repeated = around.type in _LOOPS and around.start_byte >= scope.start
        # A local annotation is never evaluated.
        if around.type == "type" or (is_repeated and bound <= around.end_byte):
            return False
    return all(binder.source.find(word, scope.start, scope.end) < 0 for word in _OUT_OF_ORDER)
