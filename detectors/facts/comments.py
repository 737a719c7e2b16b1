"""Comments and docstrings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.model import Span
from detectors.syntax import span_of


class Comment(NamedTuple):
    span: Span
    #: With its markers.
    text: str
    is_doc: bool


@fact(
    Comment, where=lambda language: "comment" in language.captures or bool(language.line_comments)
)
def comments(file: Facts) -> list[Comment]:
    if file.language.grammar is None:
        return list(_by_marker(file))
    syntax, prefixes = file.syntax, file.language.doc_prefixes
    found = [Comment(span_of(node), syntax.text(node), True) for node in syntax.nodes("docstring")]
    for node in syntax.nodes("comment"):
        text = syntax.text(node)
        found.append(Comment(span_of(node), text, text.startswith(prefixes)))
    return sorted(found)


def _by_marker(file: Facts) -> Iterator[Comment]:
    markers = "|".join(map(re.escape, file.language.line_comments))
    for match in re.finditer(rf"(?m)^[ \t]*((?:{markers}).*)".encode(), file.source):
        yield Comment(file.span_at(*match.span(1)), match[1].decode(), False)
