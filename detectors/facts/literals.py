"""String literals."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import comment_at
from detectors.languages.nodes import span_of
from detectors.model import Context, Span


class Literal(NamedTuple):
    span: Span
    #: With its quotes.
    text: str


@fact(Literal, where="string")
def literals(file: Facts) -> Iterator[Literal]:
    syntax = file.syntax
    docstrings = {node.id for node in syntax.nodes("docstring")}
    for node in syntax.nodes("string"):
        if node.id not in docstrings:
            yield Literal(span_of(node), syntax.text(node))


def context_at(file: Facts, offset: int) -> Context:
    """Whether an offset into the source lies in a comment, a string or code."""
    if comment_at(file, offset):
        return Context.COMMENT
    is_string = file.language.grammar and file.syntax.covering("string", offset)
    return Context.STRING if is_string else Context.CODE


def literal_at(file: Facts, offset: int) -> Literal | None:
    """The string literal that holds an offset into the source."""
    node = file.syntax.covering("string", offset) if file.language.grammar else None
    return None if node is None else Literal(span_of(node), file.syntax.text(node))
