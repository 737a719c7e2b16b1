"""Functions, named or not, and where they stand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.model import Span
from detectors.syntax import Group, Syntax, span_of

_TYPE_NAME = re.compile(r"(?:[*&( ]|'\w+|mut |dyn )*+([\w.:]*)")


class Function(NamedTuple):
    span: Span
    #: Empty for an anonymous function.
    name: str
    #: The class, or other type, that it stands in or is declared for.
    owner: str
    #: The parameter list, if it has one.
    parameters: Span | None
    #: It has no width where the grammar gives an empty function no body.
    body: Span
    #: The index, among the file's functions, of the one that it is nested in.
    parent: int | None
    #: Its decorators, annotations or attributes, as written.
    decorators: tuple[str, ...] = ()

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner and self.name else self.name


@fact(Function, where="function")
def functions(file: Facts) -> Iterator[Function]:
    syntax = file.syntax
    classes = syntax.groups("class")[::-1]
    decorators = _Decorators(syntax)
    owners: list[tuple[int, str]] = []
    parents: list[tuple[int, int]] = []
    for index, group in enumerate(syntax.groups("function")):
        span = span_of(group["function"][0])
        while classes and classes[-1]["class"][0].start_byte <= span.start:
            around = classes.pop()
            owners.append((around["class"][0].end_byte, _type_name(syntax, around["class.name"])))
        while owners and owners[-1][0] <= span.start:
            owners.pop()
        while parents and parents[-1][0] <= span.start:
            parents.pop()
        if "function.declarator" in group:
            group = group | _declared_by(group["function.declarator"][0])
        owner, name = _owner_and_name(syntax, group)
        parameters = _span_over(group.get("function.parameters"))
        nothing = Span(span.end_line, span.end_line, span.end, span.end)
        body = _span_over(group.get("function.body")) or nothing
        yield Function(
            span,
            name,
            owner or (owners[-1][1] if owners else ""),
            parameters,
            body,
            parents[-1][1] if parents else None,
            decorators.of(span.start, (parameters or body).start),
        )
        parents.append((span.end, index))


def functions_around(file: Facts, line: int) -> Iterator[Function]:
    """The functions that hold a line, innermost first."""
    every = file.all(Function)
    last = bisect_right(every, line, key=lambda function: function.span.line) - 1
    index = last if last >= 0 else None
    while index is not None:
        function = every[index]
        if line <= function.span.end_line:
            yield function
        index = function.parent


def symbol_at(file: Facts, line: int) -> str:
    """The name of the nearest named function around a line, or "" at the top level."""
    return next((f.qualified_name for f in functions_around(file, line) if f.name), "")


def _span_over(nodes: list[Node] | None) -> Span | None:
    if not nodes:
        return None
    if len(nodes) == 1:
        return span_of(nodes[0])
    first, *_, last = sorted(map(span_of, nodes), key=lambda span: span.start)
    return Span(first.line, last.end_line, first.start, last.end)


def _owner_and_name(syntax: Syntax, group: Group) -> tuple[str, str]:
    if "function.name" not in group:
        return "", ""
    name = syntax.text(group["function.name"][-1])
    if "function.owner" in group:
        return _type_name(syntax, group["function.owner"]), name
    # `Store::open` and `M.store:open` name their owner; `[Symbol.iterator]` and `"a.b"` do not.
    cut = max(name.rfind("."), name.rfind(":"))
    if cut < 0 or not name[0].isidentifier() or name.endswith(("]", "`")):
        return "", name
    return name[:cut].rstrip(":").partition("<")[0], name[cut + 1 :]


def _type_name(syntax: Syntax, nodes: list[Node]) -> str:
    """`Store` for `*Store[T]` or `&'a mut Store<T>`."""
    match = _TYPE_NAME.match(syntax.text(nodes[0]))
    return match[1] if match else ""


def _declared_by(declarator: Node) -> Group:
    """A C function's name and parameters, from under its pointers and references."""
    parts: Group = {}
    node: Node | None = declarator
    while node is not None and node.type.endswith("declarator"):
        if parameters := node.child_by_field_name("parameters"):
            parts["function.parameters"] = [parameters]
            node = node.child_by_field_name("declarator")
        else:
            node = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
    if node is not None:
        parts["function.name"] = [node]
    return parts


class _Decorators:
    """Some grammars put a decorator inside its function, and others just before it."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.nodes = syntax.nodes("decorator")
        self.starts = [node.start_byte for node in self.nodes]

    def of(self, start: int, header_end: int) -> tuple[str, ...]:
        if not self.nodes:
            return ()
        first, last = bisect_left(self.starts, start), bisect_left(self.starts, header_end)
        while first and self._adjoins(self.nodes[first - 1].end_byte, start):
            first -= 1
            start = self.starts[first]
        return tuple(map(self.syntax.text, self.nodes[first:last]))

    def _adjoins(self, end: int, start: int) -> bool:
        """Whether only white space and comments lie between two offsets."""
        source = self.syntax.source
        while end < start:
            if source[end] in b" \t\n":
                end += 1
            elif source[end] in b"#/" and (comment := self.syntax.covering("comment", end)):
                end = comment.end_byte
            else:
                return False
        return end == start
