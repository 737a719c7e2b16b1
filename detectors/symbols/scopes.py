"""A file's scopes: how they nest, and which of them a name is found in."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.languages.dialect import Space
from detectors.names import Import

#: The kinds of `@scope`. The file itself is a "module".
SCOPE_KINDS = ("module", "function", "class", "comprehension", "block", "outside")


class Binding(NamedTuple):
    """One place that declares a name or gives it a value."""

    #: The name itself.
    node: Node
    #: The captured construct that binds it.
    declaration: Node
    space: Space = Space.VALUE
    imported: Import | None = None
    #: It only assigns to a name that is declared elsewhere.
    is_assignment: bool = False


class Scope:
    __slots__ = ("bindings", "end", "kind", "node", "outer", "parent", "start")

    def __init__(self, kind: str, node: Node) -> None:
        self.kind, self.node = kind, node
        self.start, self.end = node.byte_range
        self.parent: Scope | None = None
        self.bindings: dict[str, list[Binding]] = {}
        #: The names that it declares `global` (True) or `nonlocal` (False).
        self.outer: dict[str, bool] = {}

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def nearest(self, *kinds: str) -> "Scope | None":
        return next((scope for scope in self.outwards() if scope.kind in kinds), None)


class ScopeTree:
    """A scope of the kind "outside" is a hole in its parent: what it holds is the grandparent's."""

    def __init__(self, root: Node, scopes: Iterable[Scope]) -> None:
        self.root = Scope("module", root)
        self.root.start, self.root.end = 0, root.end_byte + 1
        #: From each offset on, the scope at the same index is the innermost.
        self._offsets, self._innermost = [0], [self.root]
        self._by_node: dict[int, Scope] = {}
        #: All but the root, outermost first.
        self.inner = sorted(scopes, key=_order)
        around = [self.root]
        for scope in self.inner:
            self._close(around, scope.start)
            scope.parent = around[-1].parent if scope.kind == "outside" else around[-1]
            around.append(scope)
            self._offsets.append(scope.start)
            self._innermost.append(scope)
            self._by_node.setdefault(scope.node.id, scope)
        self._close(around, root.end_byte)

    def _close(self, around: list[Scope], offset: int) -> None:
        while len(around) > 1 and around[-1].end <= offset:
            self._offsets.append(around.pop().end)
            self._innermost.append(around[-1])

    def at(self, offset: int) -> Scope:
        return self._innermost[bisect_right(self._offsets, offset) - 1]

    def of(self, node: Node | None) -> Scope | None:
        """The scope that a node is."""
        return self._by_node.get(node.id) if node else None

    def around(self, node: Node) -> Scope:
        """The scope that a node stands in, though it may be one itself."""
        own = self.of(node)
        return (own.parent or own) if own else self.at(node.start_byte)


def _order(scope: Scope) -> tuple[int, int, int, bool]:
    """Outermost first. Of two with one extent, the larger tree holds the other."""
    return scope.start, -scope.end, -scope.node.descendant_count, scope.kind != "outside"
