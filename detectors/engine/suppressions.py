"""`hunkwise: ignore[rule-id] reason` comments, and findings that a reviewer dismissed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from detectors.facts import ChangedFile, Facts
from detectors.facts.literals import context_at
from detectors.model import Context, Finding, Hidden, Span

_DIRECTIVE = re.compile(rb"(?i)hunkwise:[ \t]*ignore[ \t]*\[([^\]\n]{1,500})\]([^\n]*)")
#: What opens a comment in text that no grammar reads.
_OPENER = re.compile(rb"(?:^|\s)(?:#|//|/\*|--|<!--|;|%|\{#|\{/\*|\.\.|(?i:rem)\s)[^`]*$")
_CLOSER = re.compile(r"(?:\*/\}?|-->|#\}|\]\])$")
_LONGEST_RUN = 20


class Suppression(NamedTuple):
    #: A comment covers its own line. Alone on that line, it covers the next statement too.
    lines: range
    rules: frozenset[str]
    reason: str
    is_new: bool


def suppressions_in(file: ChangedFile) -> Iterator[Suppression]:
    """The head's suppressions. A comment that gives no reason is none."""
    head = file.head
    if b"hunkwise" not in head.source.lower():
        return
    removed = file.lines.removed_numbers()
    old = {file.base.lines[line - 1].strip() for line in removed} if file.base else set()
    for match in _DIRECTIVE.finditer(head.source):
        line = head.span_at(*match.span()).line
        before = head.source[head.span_of_lines(line, line).start : match.start()]
        reason = _CLOSER.sub("", match[2].decode().strip()).strip(" \t:-")
        if not any(map(str.isalnum, reason)) or not _is_comment(head, match.start(), before):
            continue
        alone = not re.search(rb"\w", before.lower().lstrip().removeprefix(b"rem "))
        added = file.lines.first_added(Span(line, line)) is not None
        yield Suppression(
            range(line, _statement_end(head, _next_code(head, line) if alone else line) + 1),
            frozenset(name.strip().lower() for name in match[1].decode().split(",")),
            reason,
            is_new=added and head.lines[line - 1].strip() not in old,
        )


def _is_comment(file: Facts, offset: int, before: bytes) -> bool:
    context = context_at(file, offset)
    if context is Context.CODE and (file.language.grammar is None or file.language.embedded):
        return _OPENER.search(before[-200:]) is not None
    return context is Context.COMMENT


def _next_code(file: Facts, line: int) -> int:
    """The first line below that is not blank, nor a comment, nor a decorator."""
    lead_ins = (*file.language.line_comments, "@")
    last = min(line + _LONGEST_RUN, len(file.lines))
    for number in range(line + 1, last + 1):
        text = file.lines[number - 1].strip()
        if text and not text.startswith(lead_ins) and not _is_all_comment(file, number):
            return number
    return last


def _is_all_comment(file: Facts, line: int) -> bool:
    span = file.span_of_lines(line, line)
    text = file.source[span.start : span.end]
    ends = (span.start + len(text) - len(text.lstrip()), span.start + len(text.rstrip()) - 1)
    return all(context_at(file, offset) is Context.COMMENT for offset in ends)


def _statement_end(file: Facts, line: int) -> int:
    """The last line of a continued command, or of a list of imported names."""
    last = min(line + _LONGEST_RUN, len(file.lines))
    lists_names = re.match(r"\s*(?:from|import|use)\b[^(){}]*+[({][^)}]*$", file.lines[line - 1])
    for number in range(line, last):
        text = file.lines[number - 1].rstrip()
        if re.search("[)}]", text) if lists_names else not text.endswith("\\"):
            return number
    return last


def suppress(
    findings: Iterable[Finding], suppressions: Mapping[str, Sequence[Suppression]]
) -> tuple[list[Finding], list[Hidden]]:
    """Split findings into those that are shown and those that a comment hides."""
    covering: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for path, comments in suppressions.items():
        for comment in comments:
            for rule in comment.rules:
                covering[path, rule].update(dict.fromkeys(comment.lines, comment.reason))
    shown, hidden = [], []
    for finding in findings:
        reasons = covering.get((finding.path, finding.rule.lower()), {})
        reason = next((reasons[line] for line in comment_lines(finding) if line in reasons), None)
        if reason is not None:
            hidden.append(Hidden(finding, dismissed=False, reason=reason))
        else:
            shown.append(finding)
    return shown, hidden


def comment_lines(finding: Finding) -> range:
    """A short construct, such as a handler, may carry the comment on any of its lines."""
    is_short = finding.end_line - finding.line < 4
    return range(finding.line, (finding.end_line if is_short else finding.line) + 1)


def dismiss(
    findings: Sequence[Finding], dismissed: Mapping[str, str]
) -> tuple[list[Finding], list[Hidden]]:
    """Split findings into those that are shown and those that a reviewer dismissed."""
    shown = [finding for finding in findings if finding.id not in dismissed]
    return shown, [Hidden(f, True, dismissed[f.id]) for f in findings if f.id in dismissed]
