"""How deeply a function branches."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.facts.functions import Function
from detectors.syntax.parse import Syntax


class Nesting(NamedTuple):
    """The deepest control flow in a function, without the functions inside it."""

    function: Function
    depth: int
    #: Where that depth is first reached.
    line: int


@fact(Nesting, where="branch")
def nesting(file: Facts) -> Iterator[Nesting]:
    syntax, functions = file.syntax, file.all(Function)
    deepest: dict[int, tuple[int, int]] = {}
    # Each open construct: where it ends, the function that it is in, and its depth there.
    stack: list[tuple[int, int | None, int]] = [(len(syntax.source) + 2, None, 0)]
    branches = {node.byte_range: node for node in syntax.nodes("branch")}
    events: list[tuple[int, int, int | Node]] = [(s, -e, node) for (s, e), node in branches.items()]
    events += [
        (function.span.start, -function.span.end, index)
        for index, function in enumerate(functions)
        if (function.span.start, function.span.end) not in branches
    ]
    for start, end, event in sorted(events, key=lambda event: event[:2]):
        while stack[-1][0] <= start:
            stack.pop()
        _, index, depth = stack[-1]
        if isinstance(event, int):
            stack.append((-end, event, 0))
        elif index is not None and not _is_else_if(syntax, event):
            stack.append((-end, index, depth + 1))
            if depth + 1 > deepest.get(index, (0, 0))[0]:
                deepest[index] = depth + 1, event.start_point[0] + 1
    return (Nesting(functions[index], *found) for index, found in sorted(deepest.items()))


def _is_else_if(syntax: Syntax, node: Node) -> bool:
    before = syntax.source[max(node.start_byte - 20, 0) : node.start_byte]
    return before.rstrip(b" \t").endswith(b"else") and node.type in syntax.kinds.conditionals
