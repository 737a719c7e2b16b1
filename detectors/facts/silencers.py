"""Directives that switch off every check of a linter or a type checker, and name none."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import Comment, Passage, has_comments
from detectors.facts.literals import context_at
from detectors.model import Context, Span
from detectors.phrases.tables import table

#: Tools heed a directive only right after a comment's marker.
_MARKERS = ("#", "//", "/*", "/**", "--")
_REASON_OR_END = r"(?= *(?:$|--|\*/|#|//|- |\n))"
_FARTHEST_DIRECTIVE = 300
_CODE_CUES = (b"[allow(", b"Suppress", b"#pragma", b"@nowarn")
_IN_CODE = rb"""(?mx)
    \#!?\[allow\((?:[\w:]+,\s*){0,9}(?:warnings|clippy::all)(?:,\s*[\w:]+){0,9}\)\]
  | \#!\[allow\(unused\)\]
  | @(?:file:)?Suppress(?:Warnings|Lint)?\((?:value\ ?=\ ?)?(?:\{|Array\()?(?:"\w+",\ ?){0,9}
    "(?i:all|warnings|PMD)"[^\n)]{0,99}\)
  | \#pragma\ warning\ disable(?=[ \t]*(?:$|//)) | \#pragma\ warning\s?\(push,\s?0\)
  | \#pragma\ (?:GCC|clang)\ diagnostic\ ignored\ "-W(?:all|extra|everything)" | @nowarn\b(?!\()
"""


class Silencer(NamedTuple):
    span: Span
    directive: str
    #: It covers a whole file or region, and not one line.
    is_wide: bool
    context: Context
    #: What else its comment says.
    remark: str = ""


class _Directive(NamedTuple):
    pattern: str
    is_wide: bool


@fact(Silencer, where=has_comments)
def silencers(file: Facts) -> Iterator[Silencer]:
    cues, every = _directives(), file.all(Comment)
    for passage in file.all(Passage):
        if found := sorted(cues.keys() & passage.words):
            possible = [directive for cue in found for directive in cues[cue]]
            first = bisect_left(every, passage.span.start, key=attrgetter("span.start"))
            last = bisect_left(every, passage.span.end, key=attrgetter("span.start"))
            for comment in every[first:last]:
                yield from islice(_in_comment(comment, possible), 1)
    if file.language.grammar and any(c in file.source for c in file.lexicon.possible(_CODE_CUES)):
        for match in re.finditer(_IN_CODE, file.source):
            if context_at(file, match.start()) is Context.CODE:
                yield Silencer(file.span_at(*match.span()), match[0].decode(), True, Context.CODE)


def _in_comment(comment: Comment, possible: list[_Directive]) -> Iterator[Silencer]:
    if comment.text.endswith(('"""', "'''")):
        return
    text = comment.text[:_FARTHEST_DIRECTIVE]
    lowered = text.encode("ascii", "replace").decode().lower()
    for pattern, is_wide in possible:
        for match in re.finditer(pattern, lowered):
            if text[: match.start()].rstrip().endswith(_MARKERS):
                directive = text[match.start() : match.end()]
                remark = comment.text.replace(directive, " ")
                yield Silencer(comment.span, directive, is_wide, Context.COMMENT, remark)


@cache
def _directives() -> dict[bytes, list[_Directive]]:
    found: dict[bytes, list[_Directive]] = {}
    for name, is_wide in (("silences_a_file", True), ("silences_a_line", False)):
        for cue, pattern in table(name).items():
            whole = pattern[:-1] + _REASON_OR_END if pattern.endswith("$") else pattern
            found.setdefault(cue.encode(), []).append(_Directive(whole, is_wide))
    return found
