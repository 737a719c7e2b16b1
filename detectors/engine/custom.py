"""A team's own rules. Each runs as a task of its own, so a runaway one is stopped and named."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from detectors.engine.blame import Sighting, snippet_of
from detectors.facts import ChangedFile, Facts
from detectors.facts.functions import symbol_at
from detectors.facts.literals import context_at
from detectors.files.attributes import matcher
from detectors.files.text import quote, squash
from detectors.languages import languages
from detectors.model import (
    Answer,
    Category,
    Change,
    CustomRule,
    Finding,
    Found,
    Gap,
    Span,
    Unknown,
    Vector,
)
from detectors.needs import Need
from detectors.repo import Repo

_LONGEST_PATTERN = 4000
#: The capture that marks where a query's finding goes. Without it, the outermost capture does.
_MARK = "finding"


@dataclass(frozen=True, slots=True)
class Match(Need[tuple[Sighting, ...]]):
    """What one custom rule finds on one file's added lines."""

    rule: CustomRule
    change: Change


@dataclass(frozen=True, slots=True)
class TitleMatch(Need[bool]):
    """Whether a title fits the team's pattern, which can run away like any other."""

    pattern: str
    title: str


def match_title(need: TitleMatch) -> Answer[bool]:
    return Found(re.search(need.pattern, need.title) is not None)


def problem_with(rule: CustomRule) -> str | None:
    """Why a rule's pattern or query cannot run, if it cannot."""
    unknown = [name for name in rule.languages if name not in languages()]
    if unknown:
        return f"unknown language {quote(unknown[0])}; choose from {', '.join(languages())}"
    if len(rule.phrase or rule.regex or rule.query or "") > _LONGEST_PATTERN:
        return f"it is longer than {_LONGEST_PATTERN:,} characters"
    if rule.query is not None:
        return _problem_with_query(rule.query, rule.languages)
    try:
        _pattern(rule)  # Only compiled: even a match against nothing can run away.
    except (re.error, RecursionError, OverflowError) as error:
        return f"not a regular expression: {error}"
    return None


def _problem_with_query(query: str, names: tuple[str, ...]) -> str | None:
    from tree_sitter import Query

    from detectors.syntax.parse import grammar_of

    if not names:
        return "a query needs the language whose grammar it is written for"
    for language in (languages()[name] for name in names):
        if language.grammar is None:
            return f"{language.name} has no grammar to query"
        try:
            compiled = Query(grammar_of(language), query)
        except (ValueError, re.error) as error:
            return f"not a {language.label} query: {error}"
        if not compiled.capture_count:
            return f"the query captures nothing; mark the node to report with @{_MARK}"
    return None


def custom_sightings(repo: Repo) -> Iterator[Sighting | Gap]:
    for rule in repo.config.custom_rules:
        if rule.id in repo.config.rules_off:
            continue
        in_paths = matcher(rule.paths)
        answers = [
            repo.get(Match(rule, file.change))
            for file in repo.files.values()
            if file.lines.added
            and (not rule.languages or file.language_name in rule.languages)
            and (not rule.paths or in_paths(file.path))
            and not file.path.endswith(".github/hunkwise.yml")
        ]
        stopped = next((answer for answer in answers if isinstance(answer, Unknown)), None)
        if stopped:
            yield Gap("", f"the custom rule {quote(rule.id)} was stopped: {stopped.reason}")
        else:
            yield from (item for a in answers if isinstance(a, Found) for item in a.value)


def match(rule: CustomRule, file: ChangedFile) -> Answer[tuple[Sighting, ...]]:
    head = file.head
    found: dict[int, Sighting] = {}
    for span in _by_query(rule.query, head) if rule.query else _by_pattern(rule, head):
        line = file.lines.first_added(span)
        if line is None or line in found:
            continue
        context = context_at(head, span.start)
        if rule.contexts and context not in rule.contexts:
            continue
        text = head.text_of(span)
        finding = Finding(
            id="",
            rule=rule.id,
            category=Category.CUSTOM,
            severity=rule.severity,
            tier=rule.tier,
            vectors=() if rule.vector is Vector.REVIEW_EFFORT else (rule.vector,),
            path=head.path,
            line=line,
            end_line=span.end_line,
            message=rule.message or f"{quote(text)} matches this repository's rule.",
            question=rule.question,
            snippet=snippet_of(head.lines[line - 1 : span.end_line]),
            context=context,
        )
        found[line] = Sighting(finding, f"{symbol_at(head, line)}\0{squash(finding.snippet)}")
    return Found(tuple(found.values()))


def _pattern(rule: CustomRule) -> re.Pattern[str]:
    if rule.regex is not None:
        return re.compile(rule.regex, re.MULTILINE)
    words = r"[ \t]+".join(map(re.escape, (rule.phrase or "").split()))
    # A phrase matches whole words: its edges may not run on into another word.
    return re.compile(rf"(?:(?<!\w)|(?!\w)){words}(?:(?!\w)|(?<!\w))", re.IGNORECASE)


def _by_pattern(rule: CustomRule, file: Facts) -> Iterator[Span]:
    position = offset = 0
    for found in _pattern(rule).finditer(file.text):
        offset += len(file.text[position : found.start()].encode())
        position = found.start()
        if found[0]:
            yield file.span_at(offset, offset + len(found[0].encode()))


def _by_query(query: str, file: Facts) -> Iterator[Span]:
    from tree_sitter import Query, QueryCursor

    from detectors.syntax.parse import grammar_of, span_of

    cursor = QueryCursor(Query(grammar_of(file.language), query))
    for _, captures in cursor.matches(file.syntax.root):
        nodes = captures.get(_MARK) or [node for each in captures.values() for node in each]
        if nodes:
            yield span_of(min(nodes, key=lambda node: (node.start_byte, -node.end_byte)))
