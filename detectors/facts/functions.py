"""Functions, named or not, and where they stand."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.model import Span
from detectors.syntax import span_of


class Function(NamedTuple):
    span: Span
    #: Empty for an anonymous function.
    name: str
    #: The class, or other type, that it stands in.
    owner: str
    #: The parameter list, if it has one.
    parameters: Span | None
    body: Span
    #: The index, among the file's functions, of the one that it is nested in.
    parent: int | None

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner and self.name else self.name


@fact(Function, where="function")
def functions(file: Facts) -> Iterator[Function]:
    syntax = file.syntax
    classes = syntax.groups("class")[::-1]
    owners: list[tuple[int, str]] = []
    parents: list[tuple[int, int]] = []
    groups = (group for group in syntax.groups("function") if "function.body" in group)
    for index, group in enumerate(groups):
        span = span_of(group["function"][0])
        while classes and classes[-1]["class"][0].start_byte <= span.start:
            owner = classes.pop()
            owners.append((owner["class"][0].end_byte, syntax.text(owner["class.name"][0])))
        while owners and owners[-1][0] <= span.start:
            owners.pop()
        while parents and parents[-1][0] <= span.start:
            parents.pop()
        name, parameters = group.get("function.name"), group.get("function.parameters")
        yield Function(
            span,
            syntax.text(name[0]) if name else "",
            owners[-1][1] if owners else "",
            span_of(parameters[0]) if parameters else None,
            span_of(group["function.body"][0]),
            parents[-1][1] if parents else None,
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
