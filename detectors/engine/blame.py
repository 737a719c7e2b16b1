"""From a rule's hits to findings: which ones the change brought, and where to show them."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import blake2s
from typing import NamedTuple

from detectors.facts import ChangedFile, Facts
from detectors.facts.comments import comment_at, has_comments
from detectors.facts.functions import symbol_at
from detectors.files.text import indent_of, squash
from detectors.model import Context, Finding, Severity, Span, Tier
from detectors.rule import Doubt, Hit, Rule

_SNIPPET_LINES = 4
_SNIPPET_WIDTH = 200
#: Code counts as moved when every run of this many of its lines was removed somewhere.
_SHINGLE = 3
_LONGEST_WINDOW = 30
#: An edited line still holds its old fault if it keeps this share of the words of both.
_SAME_WORDS = 0.5
_MOST_COMPARED = 20
_SMALL_EDIT = 8
_WORD = r"[^\W\d_]+"


class Sighting(NamedTuple):
    """A finding that has no id yet, with what the engine needs to merge, match and name it."""

    finding: Finding
    #: The enclosing function and the fault's own text: all that a line shift leaves alone.
    identity: str
    fault: str | None = None
    #: Its lines with their neighbours above, and below, to recognise it as moved.
    windows: tuple[tuple[str, ...], ...] = ()
    doubts: tuple[Doubt, ...] = ()


def sight(rule: Rule, hit: Hit, path: str, lines: Sequence[str], symbol: str = "") -> Sighting:
    """Describe a hit at the place that its span gives."""
    line, end_line = hit.span.line, max(hit.span.line, hit.span.end_line)
    shown = lines[line - 1 : min(end_line, line + _SNIPPET_LINES - 1)] if line else []
    finding = Finding(
        id="",
        rule=rule.id,
        category=rule.category,
        severity=hit.severity or rule.severity,
        tier=hit.tier or rule.tier,
        vectors=rule.category.vectors,
        path=path,
        line=line,
        end_line=end_line,
        message=hit.message,
        question=hit.question or rule.question,
        snippet=snippet_of(shown),
        context=hit.context,
        fix=hit.fix,
    )
    key = hit.key if hit.key is not None else squash(finding.snippet)
    return Sighting(finding, f"{symbol}\0{key}", rule.fault, doubts=tuple(hit.doubts))


def snippet_of(lines: Sequence[str]) -> str:
    lines = lines[:_SNIPPET_LINES]
    indent = min((indent_of(line) for line in lines if line.strip()), default=0)
    return "\n".join(line[indent : indent + _SNIPPET_WIDTH].rstrip() for line in lines)


def brought_by_change(rule: Rule, hits: Sequence[Hit], file: ChangedFile) -> Iterator[Sighting]:
    """Keep a whole-file rule's hits that the change is to blame for, each placed on its edit."""
    head, lines = file.head, file.lines
    edited = [lines.first_added(hit.span) or lines.first_cut(hit.span) for hit in hits]
    if not any(edited) and not (rule.indirect and file.base and hits):
        return
    old = _OldHits(rule, file)
    # Untouched hits claim their twins on the base first, so that a new copy is the one left over.
    placings = sorted(zip(hits, edited, strict=True), key=lambda pair: pair[1] is not None)
    unclaimed = [(hit, line) for hit, line in placings if not old.claim(hit, line == hit.span.line)]
    for hit, line in unclaimed:
        key, symbol = _key(hit, head), symbol_at(head, hit.span.line)
        all_new = lines.added_within(hit.span) > hit.span.end_line - hit.span.line
        if line and old.is_reworked(hit):
            continue
        if hit.excuse and lines.first_added(hit.excuse):
            continue
        if line is not None:
            placed = hit._replace(
                span=Span(line, hit.span.end_line), fix=hit.fix if all_new else None
            )
        elif rule.indirect and file.base is not None and (at := _edit_behind(hit, file)):
            message = f"{hit.message} It stands on line {hit.span.line}; this edit made it so."
            placed = hit._replace(span=Span(at, at), message=message, fix=None)
        else:
            continue
        if rule.fault == "comment" and rule.severity is Severity.LOW and _rewords(hit, file):
            placed = placed._replace(tier=Tier.SIGNAL)
        if rule.habit and old.count >= rule.habit:
            message = f"{placed.message} The file had {old.count} like it before."
            placed = placed._replace(message=message, tier=Tier.SIGNAL)
        sighting = sight(rule, placed._replace(key=key), head.path, head.lines, symbol)
        movable = rule.movable and all_new
        yield sighting._replace(windows=_windows(head.lines, hit.span)) if movable else sighting


class _OldHits:
    """The same rule's hits on the base. Each can account for one hit on the head."""

    def __init__(self, rule: Rule, file: ChangedFile) -> None:
        self._file = file
        #: The lines of those that are still unclaimed, by key and enclosing function.
        self._lines: dict[str, dict[str, list[int]]] = defaultdict(dict)
        self.count = 0
        base = file.base
        if base is not None and rule.runs_on(base.language):
            for hit in reversed(list(rule.check(base))):
                if isinstance(hit, Hit):
                    symbols, line = self._lines[_key(hit, base)], hit.span.line
                    symbols.setdefault(symbol_at(base, line), []).append(line)
                    self.count += 1

    def claim(self, hit: Hit, only_there: bool) -> bool:
        head = self._file.head
        symbols, symbol = self._lines.get(_key(hit, head)), symbol_at(head, hit.span.line)
        # A comment is known by its words. Two handlers are alike by chance.
        only_there = only_there and hit.context is not Context.COMMENT
        if not symbols or (only_there and symbol not in symbols):
            return False
        if symbol not in symbols:
            symbol = next(iter(symbols))
        symbols[symbol].pop()
        if not symbols[symbol]:
            del symbols[symbol]
        return True

    def is_reworked(self, hit: Hit) -> bool:
        """Whether the edit that brought a hit's text took out a hit in much the same words."""
        file, line = self._file, hit.span.line
        if file.base is None or (edit := file.lines.edit_at(line)) is None or not edit.old:
            return False
        words = set(re.findall(_WORD, file.head.lines[line - 1].lower()))
        first = bisect_left(self._unclaimed, edit.old.start)
        for old in self._unclaimed[first : first + _MOST_COMPARED]:
            before = set(re.findall(_WORD, file.base.lines[old - 1].lower()))
            if old in edit.old and len(words & before) > _SAME_WORDS * len(words | before):
                self._unclaimed.remove(old)
                return True
        return False

    @cached_property
    def _unclaimed(self) -> list[int]:
        return sorted(n for each in self._lines.values() for ns in each.values() for n in ns)


def _rewords(hit: Hit, file: ChangedFile) -> bool:
    """Whether a comment takes the place of another, in a small edit."""
    edit = file.lines.edit_at(hit.span.line)
    if file.base is None or edit is None or not 0 < len(edit.old) <= _SMALL_EDIT:
        return False
    old = (file.base.lines[number - 1].lstrip() for number in edit.old)
    return any(line.startswith(file.base.language.line_comments) for line in old)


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


def _edit_behind(hit: Hit, file: ChangedFile) -> int | None:
    """The head line of the edit that removed the hit's cause, or else of the nearest edit."""
    assert file.base is not None
    if hit.cause is None:
        return file.lines.nearest_edit(hit.span.line)
    word = re.compile(rf"(?<!\w){re.escape(hit.cause)}(?!\w)")
    removed = (line for edit in reversed(file.lines.edits) for line in reversed(edit.old))
    line = next((n for n in removed if word.search(file.base.lines[n - 1])), None)
    return None if line is None else file.lines.to_head(line)


def _windows(lines: Sequence[str], span: Span) -> tuple[tuple[str, ...], ...]:
    own = bare_lines(lines[span.line - 1 : min(span.end_line, span.line + _LONGEST_WINDOW)])
    above = bare_lines(lines[max(span.line - 7, 0) : span.line - 1])[-2:]
    below = bare_lines(lines[span.end_line : span.end_line + 6])[:2]
    windows = (above + own, own + below)
    return tuple(window for window in windows if own and len(window) == len(own) + 2)


def bare_lines(lines: Iterable[str]) -> tuple[str, ...]:
    """Lines without white space, and without those that hold next to nothing, such as braces."""
    return tuple(bare for line in lines if len(bare := squash(line)) > 2)


def without_moved(
    sightings: Iterable[Sighting], removed: Iterable[Sequence[str]]
) -> Iterator[Sighting]:
    """Drop the sightings in lines that the change only moved. `removed` holds `bare_lines`."""
    gone = {shingle for run in removed for shingle in _shingles(run)}
    for sighting in sightings:
        if not any(gone.issuperset(_shingles(window)) for window in sighting.windows):
            yield sighting


def _shingles(lines: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(lines[offset:] for offset in range(_SHINGLE)), strict=False)


def as_signal(sighting: Sighting, why: str) -> Sighting:
    finding = sighting.finding
    if finding.tier is Tier.SIGNAL:
        return sighting
    weaker = replace(finding, tier=Tier.SIGNAL, message=f"{finding.message} {why}")
    return sighting._replace(finding=weaker)


def one_per_fault(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    """Of different rules' overlapping sightings of one fault, keep the strongest."""
    claimed: dict[tuple[str, str, int], str] = {}
    for sighting in sorted(sightings, key=_strongest_first):
        finding = sighting.finding
        if sighting.fault is not None:
            lines = range(finding.line, finding.end_line + 1)
            places = [(finding.path, sighting.fault, line) for line in lines]
            if any(claimed.get(place, finding.rule) != finding.rule for place in places):
                continue
            claimed.update(dict.fromkeys(places, finding.rule))
        yield sighting


def _strongest_first(sighting: Sighting) -> tuple[bool, int, str]:
    finding = sighting.finding
    return finding.tier is Tier.SIGNAL, -finding.severity.rank, finding.rule


def identified(sightings: Iterable[Sighting]) -> Iterator[Finding]:
    """The findings in order, each with an id that holds no line number."""
    seen: Counter[str] = Counter()
    for sighting in sorted(sightings, key=_reading_order):
        finding = sighting.finding
        identity = f"{finding.rule}\0{finding.path}\0{sighting.identity}"
        seen[identity] += 1
        data = f"{identity}\0{seen[identity]}".encode(errors="backslashreplace")
        yield replace(finding, id=blake2s(data, digest_size=6).hexdigest())


def _reading_order(sighting: Sighting) -> tuple[str, int, str, str]:
    finding = sighting.finding
    return finding.path, finding.line, finding.rule, finding.message
