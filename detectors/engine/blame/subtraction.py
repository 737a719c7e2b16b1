"""The head's hits less the base's, and the edit at which each of the rest is reported."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from detectors.files.diff import Lines
from detectors.files.text import places_of
from detectors.model import Context, Span
from detectors.rule import Cause, Hit, Rule


class Keyed(NamedTuple):
    """A hit, with what makes it the same fault on both sides."""

    hit: Hit
    key: str
    #: The enclosing function.
    symbol: str = ""


def subtract(
    head: Iterable[Keyed], base: Iterable[Keyed], lines: Lines
) -> tuple[list[Keyed], list[Keyed]]:
    """The hits that only the head has, and those that only the base has. Twins cancel in pairs."""
    twins: dict[str, dict[str, list[Keyed]]] = defaultdict(dict)
    # Of equal hits on the base, those that were not removed are used up first.
    for old in sorted(base, key=lambda old: (not lines.first_removed(old.hit.span), -_line(old))):
        twins[old.key].setdefault(old.symbol, []).append(old)
    new = []
    # Untouched hits claim their twins first, so that a new copy is the one left over.
    for each in sorted(head, key=lambda each: edit_within(each.hit.span, lines) is not None):
        symbols = twins[each.key]
        # A comment is known by its words. Two handlers in different functions are alike by chance.
        is_rewritten = edit_within(each.hit.span, lines) == _line(each)
        must_match = is_rewritten and each.hit.context is not Context.COMMENT
        symbol = each.symbol if must_match or each.symbol in symbols else next(iter(symbols), "")
        if symbol not in symbols:
            new.append(each)
            continue
        symbols[symbol].pop()
        if not symbols[symbol]:
            del symbols[symbol]
    return new, [old for symbols in twins.values() for olds in symbols.values() for old in olds]


def _line(each: Keyed) -> int:
    return each.hit.span.line


def edit_within(span: Span, lines: Lines) -> int | None:
    return lines.first_added(span) or lines.first_cut(span)


def is_all_new(span: Span, lines: Lines) -> bool:
    return lines.added_within(span) > span.end_line - span.line


def is_excused(hit: Hit, lines: Lines) -> bool:
    return hit.excuse is not None and lines.first_added(hit.excuse) is not None


def cause_of(hit: Hit, rule: Rule) -> Cause | None:
    return hit.cause or (Cause() if rule.indirect else None)


def placed(hit: Hit, rule: Rule, lines: Lines, base_lines: Sequence[str]) -> Hit | None:
    """A new hit, at the edit in its own file that brought it. None if there is no such edit."""
    if line := edit_within(hit.span, lines):
        fix = hit.fix if is_all_new(hit.span, lines) else None
        return hit._replace(span=Span(line, hit.span.end_line), fix=fix)
    cause = cause_of(hit, rule)
    if cause and not cause.path and (line := edit_behind(cause, hit, lines, base_lines)):
        message = f"{hit.message} That is on line {hit.span.line}, and this edit is the cause."
        return hit._replace(span=Span(line, line), message=message, fix=None)
    return None


def edit_behind(cause: Cause, hit: Hit, lines: Lines, base_lines: Sequence[str]) -> int | None:
    """The head line of a cause, given the edits of the file that it names."""
    if cause.line:
        return cause.line
    if not cause.word:
        return lines.nearest_edit(hit.span.line)
    removed = (n for edit in reversed(lines.edits) for n in reversed(edit.old))
    shown = (n for n in removed if n <= len(base_lines))
    line = next((n for n in shown if any(places_of(cause.word, base_lines[n - 1]))), 0)
    return lines.to_head(line) if line else None
