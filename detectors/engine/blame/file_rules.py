"""Blame for the rules that see one file. It runs in the parser's process, with both sides open."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from detectors.engine.blame.moves import passage_at
from detectors.engine.blame.subtraction import (
    Keyed,
    cause_of,
    edit_within,
    is_all_new,
    is_excused,
    placed,
    subtract,
)
from detectors.engine.doubts import HABIT
from detectors.engine.findings import Draft, draft
from detectors.facts import ChangedFile, Facts
from detectors.facts.comments import comment_at, has_comments
from detectors.facts.functions import symbol_at
from detectors.files.text import squash
from detectors.model import Context
from detectors.rule import Hit, Rule

#: An edited line still holds its old fault if it keeps this share of the words of both.
_SAME_WORDS = 0.5
_MOST_COMPARED = 20


def brought_by_change(rule: Rule, hits: Sequence[Hit], file: ChangedFile) -> Iterator[Draft]:
    """Keep those of a rule's hits on the head that the change is to blame for."""
    head, base, lines = file.head, file.base, file.lines
    if not any(edit_within(hit.span, lines) or (base and cause_of(hit, rule)) for hit in hits):
        return
    old = [_keyed(hit, base) for hit in hits_in(rule, base)] if base else []
    new, gone = subtract((_keyed(hit, head) for hit in hits), old, lines)
    vacated = sorted(each.hit.span.line for each in gone)
    habit = [HABIT] if rule.habit and len(old) >= rule.habit else []
    for hit, key, symbol in new:
        if (rule.rewordable and _takes_over(hit, file, vacated)) or is_excused(hit, lines):
            continue
        if base is None and not edit_within(hit.span, lines):
            continue
        if shown := placed(hit, rule, lines, base.lines if base else []):
            shown = shown._replace(key=key, doubts=[*hit.doubts, *habit])
            may_have_moved = rule.movable and is_all_new(hit.span, lines)
            passage = passage_at(hit.span, head.lines) if may_have_moved else None
            yield draft(rule, shown, head.path, head.lines, symbol)._replace(passage=passage)


def hits_in(rule: Rule, file: Facts) -> list[Hit]:
    """None in a file that the rule passes over: what leaves it for the source is new there."""
    seen = rule.check(file) if rule.reads(file.language, file.role) else ()
    return [item for item in seen if isinstance(item, Hit)]


def _keyed(hit: Hit, file: Facts) -> Keyed:
    return Keyed(hit, _key(hit, file), symbol_at(file, hit.span.line))


def _key(hit: Hit, file: Facts) -> str:
    if hit.key is not None:
        return hit.key
    # A comment stays the same when the code beside it is edited.
    if hit.context is Context.COMMENT and has_comments(file.language):
        text = file.text_of(hit.span)
        comment = comment_at(file, hit.span.start + len(text.rstrip().encode()) - 1)
        if comment and comment.span.line == hit.span.line:
            return squash(comment.text)
    return squash(file.text_of(hit.span))


def _takes_over(hit: Hit, file: ChangedFile, vacated: list[int]) -> bool:
    """Whether the edit that brought a hit took out one in much the same words.

    `vacated` holds the lines of the hits that only the base has. The one that is found is used up.
    """
    edit = file.lines.edit_at(hit.span.line)
    if file.base is None or edit is None or not edit.old:
        return False
    words = _words(file.head.lines[hit.span.line - 1])
    first = bisect_left(vacated, edit.old.start)
    for line in vacated[first : first + _MOST_COMPARED]:
        before = _words(file.base.lines[line - 1])
        if line in edit.old and len(words & before) > _SAME_WORDS * len(words | before):
            vacated.remove(line)
            return True
    return False


def _words(line: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", line.lower()))
