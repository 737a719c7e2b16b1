"""Functions, named or not, and where they stand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.languages.nodes import span_of
from detectors.model import Span
from detectors.syntax.parse import Group, Syntax, span_over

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
    index = 0
    for group in syntax.groups("function"):
        node = group["function"][0]
        span = span_of(node)
        body = _body(group, span)
        if body is None:
            continue
        while classes and classes[-1]["class"][0].start_byte <= span.start:
            around = classes.pop()
            named = _part(around, "class", "name")
            owners.append((around["class"][0].end_byte, _type_name(syntax, named)))
        while owners and owners[-1][0] <= span.start:
            owners.pop()
        while parents and parents[-1][0] <= span.start:
            parents.pop()
        if declarator := node.child_by_field_name("declarator"):
            group = group | _declared_by(declarator)
        owner, name = _owner_and_name(syntax, group)
        parameters = _parameters(group)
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
        index += 1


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


def _part(group: Group, anchor: str, name: str) -> Node | None:
    """A captured part, or else the field of that name: plain patterns compile far faster."""
    captured = group.get(f"{anchor}.{name}")
    return captured[-1] if captured else group[anchor][0].child_by_field_name(name)


def _body(group: Group, span: Span) -> Span | None:
    """None for a function that is only declared."""
    if body := _part(group, "function", "body"):
        return span_of(body)
    is_empty = group["function"][0].children[-1].type == "end"
    return Span(span.end_line, span.end_line, span.end, span.end) if is_empty else None


def _parameters(group: Group) -> Span | None:
    node = group["function"][0]
    lists = group.get("function.parameters") or node.children_by_field_name("parameters")
    # Scala has any number of lists, and the first may be of types.
    if lists := [each for each in lists if each.type != "type_parameters"]:
        return span_over(lists)
    if only := node.child_by_field_name("parameter"):
        return span_of(only)
    # Swift has no node for them: they lie between the function's own brackets.
    brackets = [child for child in node.children if child.type in ("(", ")")]
    return span_over(brackets) if brackets else None


def _owner_and_name(syntax: Syntax, group: Group) -> tuple[str, str]:
    named = _part(group, "function", "name")
    if named is None:
        return "", ""
    name = syntax.text(named)
    if "function.owner" in group:
        return _type_name(syntax, group["function.owner"][0]), name
    # `Store::open` and `M.store:open` name their owner; `[Symbol.iterator]` and `"a.b"` do not.
    cut = max(name.rfind("."), name.rfind(":"))
    if cut < 0 or not name[:1].isidentifier() or name.endswith(("]", "`")):
        return "", name
    return name[:cut].rstrip(":").partition("<")[0], name[cut + 1 :]


def _type_name(syntax: Syntax, node: Node | None) -> str:
    """`Store` for `*Store[T]` or `&'a mut Store<T>`."""
    match = None if node is None else _TYPE_NAME.match(syntax.text(node))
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
