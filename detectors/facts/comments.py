"""Comments and docstrings, one by one and as the passages that people read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.languages.nodes import span_of
from detectors.model import Fix, Span
from detectors.phrases.sentences import vocabulary

_OPENER = (
    r"/\*+!?|//+!?|#+[!']?|<#|::|--\[=*\[|--+|<!--|;+|%+|=begin"
    r"|(?i:rem\b|[rub]{0,2}(?:\"\"\"|'''|\"|'))"
)
_COMMONEST_MARKS = ("#", "//", "///")
_CLOSERS = {"/*": "*/", "<!": "-->", "--[": "]", "=b": "=end", "<#": "#>"}
_MARKUP = ("<!--", "-->")
_MARGIN = r"(?m)^[ \t]*\*+(?=\s|$)"


class Comment(NamedTuple):
    span: Span
    #: With its markers.
    text: str
    is_doc: bool


class Passage(NamedTuple):
    """A block comment, a docstring, or a run of line comments."""

    span: Span
    #: Without markers, and with as many lines as the span.
    text: str
    is_doc: bool
    #: No code shares its lines.
    is_alone: bool
    #: Each line is a whole comment, and so can go without the others.
    is_linewise: bool
    #: Its `vocabulary`, for cheap first tests.
    words: set[bytes]

    def deletion(self, line: int, end_line: int) -> Fix | None:
        """The fix that deletes some of its lines, where that cannot break the code around."""
        is_whole = (line, end_line) == (self.span.line, self.span.end_line)
        is_safe = self.is_alone and not self.is_doc and (is_whole or self.is_linewise)
        return Fix(line, end_line) if is_safe else None


def has_comments(language: Language) -> bool:
    return "comment" in language.captures or bool(language.line_comments or language.block_comments)


@fact(Comment, where=has_comments)
def comments(file: Facts) -> list[Comment]:
    language = file.language
    if language.grammar is None:
        return list(_by_marker(file, language.line_comments, language.block_comments))
    syntax, prefixes = file.syntax, language.doc_prefixes
    found = [Comment(span_of(node), syntax.text(node), True) for node in syntax.nodes("docstring")]
    for node in syntax.nodes("comment"):
        text = syntax.text(node)
        found.append(Comment(span_of(node), text, text.startswith(prefixes)))
    if language.embedded and language.kind == "code":
        in_markup = _by_marker(file, (), (_MARKUP,))
        found += [each for each in in_markup if syntax.source[each.span.start] != ord("<")]
    return sorted(found)


def _by_marker(
    file: Facts, line_markers: tuple[str, ...], blocks: tuple[tuple[str, str], ...]
) -> Iterator[Comment]:
    for match in _marked(line_markers, blocks).finditer(file.source):
        if match["closed"] is not None:
            text = match["closed"].decode()
            is_doc = text.startswith(file.language.doc_prefixes)
            yield Comment(file.span_at(*match.span("closed")), text, is_doc)


@cache
def _marked(
    line_markers: tuple[str, ...], blocks: tuple[tuple[str, str], ...]
) -> re.Pattern[bytes]:
    """Comments that open a line. A block that never closes takes the rest, to stay linear."""
    closed = [f"{re.escape(opener)}(?s:.*?){re.escape(closer)}" for opener, closer in blocks]
    closed += [f"{re.escape(marker)}.*" for marker in line_markers]
    unclosed = "".join(f"|{re.escape(opener)}(?s:.*)" for opener, _ in blocks)
    return re.compile(rf"(?m)^[ \t]*+(?:(?P<closed>{'|'.join(closed)}){unclosed})".encode())


@fact(Passage, where=has_comments)
def passages(file: Facts) -> Iterator[Passage]:
    run: list[Comment] = []
    bodies: list[str] = []
    for comment in file.all(Comment):
        span, text = comment.span, comment.text.rstrip()
        body, is_linewise = _unmarked(text)
        first = file.lines[span.line - 1].strip()
        can_join = is_linewise and first == text
        if run and not (can_join and _continues(run[-1], comment)):
            yield _joined(run, bodies)
            run, bodies = [], []
        if can_join:
            run.append(comment)
            bodies.append(body)
        else:
            last = file.lines[span.end_line - 1].strip()
            is_alone = not is_linewise and text.startswith(first) and text.endswith(last)
            yield Passage(span, body, comment.is_doc, is_alone, is_linewise, vocabulary(body))
    if run:
        yield _joined(run, bodies)


def comment_at(file: Facts, offset: int) -> Comment | None:
    """The comment that holds an offset into the source."""
    every = file.all(Comment)
    index = bisect_right(every, offset, key=lambda comment: comment.span.start) - 1
    return every[index] if index >= 0 and offset < every[index].span.end else None


def _unmarked(text: str) -> tuple[str, bool]:
    """A comment's body, and whether the line's end is what closes it."""
    mark, _, rest = text.partition(" ")
    if mark in _COMMONEST_MARKS and "\n" not in rest:
        return rest, True
    opener = re.match(_OPENER, text)
    if opener is None:
        return text, False
    mark, body = opener[0], text[opener.end() :]
    if mark[-1] in "\"'":
        return body.rstrip(mark[-1]), False
    closer = _CLOSERS.get(mark[:2]) or _CLOSERS.get(mark[:3])
    if closer is None:
        # One grammar takes a whole run of line comments for one.
        return re.sub(rf"\n[ \t]*{re.escape(mark)}", "\n", body), "\n" not in body
    return re.sub(_MARGIN, "", body.removesuffix(closer).rstrip("*]/")), False


def _continues(above: Comment, below: Comment) -> bool:
    return below.span.line == above.span.end_line + 1 and above.is_doc == below.is_doc


def _joined(run: list[Comment], bodies: list[str]) -> Passage:
    first, last = run[0].span, run[-1].span
    span, text = Span(first.line, last.end_line, first.start, last.end), "\n".join(bodies)
    return Passage(span, text, run[0].is_doc, True, True, vocabulary(text))
