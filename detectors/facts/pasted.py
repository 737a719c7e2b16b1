"""Lines that are neither code nor comment: Markdown fences and chat, pasted in with the code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.literals import context_at, literal_at
from detectors.files.paths import PathKind, is_kind
from detectors.model import Context, Span
from detectors.phrases.phrasebook import Kind, phrasebook
from detectors.phrases.sentences import sentences, vocabulary

_FENCE = rb"(?m)^[ \t]*+(```+)[ ]?([\w+#.:/-]*)[ \t]*$"
_SENTENCE = rb"\n([A-Z][a-z'\xe2\x80\x99]*+(?:[,!.]? [A-Za-z]|!).*)"
_SPOKEN = (Kind.REPLY, Kind.HANDOVER, Kind.AS_REQUESTED, Kind.FILLER)


class Fence(NamedTuple):
    span: Span
    #: The line of the fence that closes it, if one does.
    closed_on: int | None


class BareChat(NamedTuple):
    span: Span
    text: str


@fact(Fence, where=lambda language: language.kind != "prose")
def fences(file: Facts) -> Iterator[Fence]:
    if b"```" not in file.source or is_kind(file.path, PathKind.FIXTURE):
        return
    marks = list(re.finditer(_FENCE, file.source))
    index = 0
    while index < len(marks):
        mark = marks[index]
        index += 1
        span = file.span_at(mark.start(1), mark.end())
        is_closed = index < len(marks) and not marks[index][2]
        if _is_stray_fence(file, span, is_only=len(marks) == 1):
            yield Fence(span, file.span_at(*marks[index].span(1)).line if is_closed else None)
            index += is_closed


def _is_stray_fence(file: Facts, span: Span, is_only: bool) -> bool:
    if _is_parsed(file):
        return _is_outside_text(file, span)
    # With no grammar to tell strings from code, only a fence around the whole file is certain.
    first, last = _edges(file)
    return span.line == first or (is_only and span.line == last)


@fact(BareChat, where=lambda language: language.kind != "prose")
def bare_chat(file: Facts) -> Iterator[BareChat]:
    book = phrasebook()
    spoken = book.of_kinds(_SPOKEN)
    lines = [
        (file.span_at(match.start(), match.end() - 1), text)
        for match in re.finditer(_SENTENCE, b"\n" + file.source)
        if book.might_be_in(vocabulary(text := match[1].decode()), spoken)
    ]
    if not lines or is_kind(file.path, PathKind.FIXTURE):
        return
    is_program, edges = _is_parsed(file) and file.language.kind == "code", _edges(file)
    for span, text in lines:
        is_bare = (is_program or span.line in edges) and _is_outside_text(file, span)
        if is_bare and any(book.kind_of(each.said, spoken) for each in sentences(text, 0)):
            yield BareChat(span, text)


def _is_parsed(file: Facts) -> bool:
    return file.language.grammar is not None and not file.language.embedded


def _is_outside_text(file: Facts, span: Span) -> bool:
    """A grammar may take the pasted line itself for the start of a string."""
    if context_at(file, span.start) is Context.CODE:
        return True
    literal = literal_at(file, span.start)
    opens_heredoc = span.line > 1 and "<<" in file.lines[span.line - 2]
    return literal is not None and literal.span.start == span.start and not opens_heredoc


def _edges(file: Facts) -> tuple[int, int]:
    """The first and last lines that are not blank."""
    text = file.text
    return text.count("\n", 0, len(text) - len(text.lstrip())) + 1, text.rstrip().count("\n") + 1
