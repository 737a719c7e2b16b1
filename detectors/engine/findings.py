"""From hits to findings: their text, one for each fault, and their ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2s
from typing import NamedTuple

from detectors.files.text import indent_of, squash
from detectors.model import Finding, Gap, GapKind, Span, Tier
from detectors.rule import Doubt, Hit, Rule

_SNIPPET_LINES = 4
_SNIPPET_WIDTH = 200


class Passage(NamedTuple):
    """The new lines that hold a hit, as they would be recognised if they had only moved."""

    first_line: str
    #: Its lines with their neighbours above, and with those below.
    windows: tuple[tuple[str, ...], ...]


class Draft(NamedTuple):
    """A finding that has no id yet, with what the engine needs to merge, match and name it."""

    finding: Finding
    #: The enclosing function and the hit's key: all that a line shift leaves alone.
    identity: str
    fault: str | None = None
    doubts: tuple[Doubt, ...] = ()
    passage: Passage | None = None


def draft(rule: Rule, hit: Hit, path: str, lines: Sequence[str], symbol: str = "") -> Draft:
    """Describe a hit at the place that its span gives."""
    finding = Finding(
        id="",
        rule=rule.id,
        category=rule.category,
        severity=hit.severity or rule.severity,
        tier=rule.tier,
        vectors=rule.vectors,
        path=path,
        line=hit.span.line,
        end_line=max(hit.span.line, hit.span.end_line),
        message=hit.message,
        question=hit.question or rule.question,
        snippet=snippet_at(hit.span, lines),
        context=hit.context,
        fix=hit.fix,
    )
    key = hit.key if hit.key is not None else squash(finding.snippet)
    return Draft(finding, f"{symbol}\0{key}", rule.fault, tuple(hit.doubts))


def snippet_at(span: Span, lines: Sequence[str]) -> str:
    last = min(max(span.line, span.end_line), span.line + _SNIPPET_LINES - 1)
    shown = lines[span.line - 1 : last] if span.line else []
    indent = min((indent_of(line) for line in shown if line.strip()), default=0)
    return "\n".join(line[indent : indent + _SNIPPET_WIDTH].rstrip() for line in shown)


def rule_failure(rule: Rule, path: str, error: Exception) -> Gap:
    """One rule's crash makes the scan incomplete, but does not cost the others' findings."""
    if isinstance(error, RecursionError):
        return Gap(path, f"nested too deeply for the rule {rule.id}", GapKind.LOST)
    if isinstance(error, MemoryError):
        return Gap(path, f"the rule {rule.id} ran out of memory", GapKind.LOST)
    return Gap(path, f"the rule {rule.id} crashed ({type(error).__name__})", GapKind.LOST)


def one_per_fault(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Of different rules' overlapping drafts about one fault, keep the strongest."""
    claimed: dict[tuple[str, str, int], str] = {}
    for each in sorted(drafts, key=_strongest_first):
        finding = each.finding
        if each.fault is not None:
            lines = range(finding.line, finding.end_line + 1)
            places = [(finding.path, each.fault, line) for line in lines]
            if any(claimed.get(place, finding.rule) != finding.rule for place in places):
                continue
            claimed.update(dict.fromkeys(places, finding.rule))
        yield each


def _strongest_first(each: Draft) -> tuple[bool, int, str]:
    finding = each.finding
    return finding.tier is Tier.SIGNAL, -finding.severity.rank, finding.rule


def identified(drafts: Iterable[Draft]) -> Iterator[Finding]:
    """The findings in order, each with an id that holds no line number."""
    seen: Counter[str] = Counter()
    for each in sorted(drafts, key=_by_place):
        finding = each.finding
        identity = f"{finding.rule}\0{finding.path}\0{each.identity}"
        seen[identity] += 1
        data = f"{identity}\0{seen[identity]}".encode(errors="backslashreplace")
        yield replace(finding, id=blake2s(data, digest_size=6).hexdigest())


def _by_place(each: Draft) -> tuple[str, int, str, str]:
    finding = each.finding
    return finding.path, finding.line, finding.rule, finding.message
