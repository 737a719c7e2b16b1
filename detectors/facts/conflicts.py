"""The marks that git writes around the two sides of a conflict."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.model import Role, Span

_MARKER = rb"(?m)^(?:<{7}|>{7}|```|~~~)(?:(?<![<>]).*| [^\s<>|=].*)$"
#: Assistants are taught to write their edits between markers with these labels.
_EDIT_LABELS = (b"SEARCH", b"REPLACE", b"ORIGINAL", b"UPDATED")
_TOPIC = r"(?i)conflict|\bmerg"


class Conflict(NamedTuple):
    """Both markers of a conflict, or one that was left alone."""

    span: Span
    marker: str


@fact(Conflict, where=lambda language: True)
def conflicts(file: Facts) -> Iterator[Conflict]:
    """A text that is about conflicts may quote one."""
    if b"<<<<<<< " not in file.source and b">>>>>>> " not in file.source:
        return
    may_quote = re.search(_TOPIC, f"{file.path} {re.sub('(?m)^[<>]{7}.*', '', file.text)}")
    is_fenced = is_open = False
    for mark in re.finditer(_MARKER, file.source):
        line = mark[0]
        if line.startswith((b"`", b"~")):
            is_fenced = not is_fenced and file.language.kind == "prose"
            continue
        closes, is_open = is_open and line.startswith(b">"), line.startswith(b"<")
        if closes or line[8:].startswith(_EDIT_LABELS):
            continue
        if not (is_fenced and may_quote) and not _is_quoted(file, mark.start(), bool(may_quote)):
            yield Conflict(file.span_at(*mark.span()), line.decode())


def _is_quoted(file: Facts, offset: int, may_quote: bool) -> bool:
    if file.language.grammar is None or not (may_quote or file.role is Role.TEST):
        return False
    return any(file.syntax.covering(capture, offset) for capture in ("string", "comment"))
