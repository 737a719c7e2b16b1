"""A team's own rules. Each runs as a task of its own, so a runaway one is stopped and named."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from detectors.engine.blame.file_rules import brought_by_change, hits_in
from detectors.engine.findings import Draft
from detectors.facts import ChangedFile, Facts
from detectors.facts.functions import symbol_at
from detectors.facts.literals import context_at
from detectors.files.ignores import matcher
from detectors.files.text import quote, squash
from detectors.languages import languages
from detectors.model import (
    Answer,
    Category,
    Change,
    CustomRule,
    Found,
    Gap,
    GapKind,
    Span,
    Unknown,
    Vector,
)
from detectors.needs import Need, TitleMatch
from detectors.repo import Repo
from detectors.rule import Hit, Reach, Rule

_LONGEST_PATTERN = 4000
#: The capture that marks where a query's finding goes. Without it, the outermost capture does.
_MARK = "finding"
_matcher = lru_cache(maxsize=256)(matcher)


@dataclass(frozen=True, slots=True)
class Match(Need[tuple[Draft, ...]]):
    """What a change to one file brought, by one custom rule."""

    rule: CustomRule
    change: Change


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


def as_rule(custom: CustomRule) -> Rule:
    """A custom rule in the form that blame and the catalogue know."""
    return Rule(
        id=custom.id,
        category=Category.CUSTOM,
        tier=custom.tier,
        severity=custom.severity,
        vectors=() if custom.vector is Vector.REVIEW_EFFORT else (custom.vector,),
        summary=_summary(custom),
        question=custom.question,
        why=custom.message or "This repository's configuration asks for it.",
        flags=(),
        allows=(),
        reach=Reach.FILE,
        check=partial(_hits, custom),
        where=lambda language: not custom.languages or language.name in custom.languages,
    )


def _summary(rule: CustomRule) -> str:
    kind = "phrase" if rule.phrase else "regular expression" if rule.regex else "query"
    words = [f"The {kind} {quote(rule.phrase or rule.regex or rule.query or '', _LONGEST_PATTERN)}"]
    if rule.contexts:
        words.append(f"in {' or '.join(context.lower() for context in rule.contexts)} text")
    if rule.paths:
        words.append(f"under {', '.join(map(quote, rule.paths))}")
    return f"{', '.join(words)}."


def custom_drafts(repo: Repo) -> Iterator[Draft | Gap]:
    """A rule that is stopped in one file keeps what it found in the others."""
    for rule in repo.config.custom_rules:
        for path, file in repo.files.items() if rule.id not in repo.config.rules_off else ():
            is_in_language = not rule.languages or file.language_name in rule.languages
            if not (file.lines.added and is_in_language and _covers(rule, path)):
                continue
            answer = repo.get(Match(rule, file.change))
            if isinstance(answer, Found):
                yield from answer.value
            elif isinstance(answer, Unknown):
                reason = f"the custom rule {quote(rule.id)} was stopped: {answer.reason}"
                yield Gap(path, reason, GapKind.LOST)


def match(custom: CustomRule, file: ChangedFile) -> Answer[tuple[Draft, ...]]:
    rule = as_rule(custom)
    by_line: dict[int, Draft] = {}
    for each in brought_by_change(rule, hits_in(rule, file.head), file):
        # Stored dismissals know a custom finding by the lines that it shows.
        line, shown = each.finding.line, squash(each.finding.snippet)
        by_line.setdefault(line, each._replace(identity=f"{symbol_at(file.head, line)}\0{shown}"))
    return Found(tuple(by_line.values()))


def _hits(rule: CustomRule, file: Facts) -> Iterator[Hit]:
    """The first match that starts on each line."""
    if not _covers(rule, file.path):
        return
    lines = set()
    for span in _by_query(rule.query, file) if rule.query else _by_pattern(rule, file):
        if span.line in lines or span.line > len(file.lines):
            continue
        context = context_at(file, span.start)
        if not rule.contexts or context in rule.contexts:
            lines.add(span.line)
            matched = f"{quote(file.text_of(span))} matches this repository's rule."
            yield Hit(span, rule.message or matched, context, key=squash(file.lines[span.line - 1]))


def _covers(rule: CustomRule, path: str) -> bool:
    is_listed = not rule.paths or _matcher(rule.paths)(path)
    return is_listed and not path.endswith(".github/hunkwise.yml")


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

    from detectors.languages.nodes import span_of
    from detectors.syntax.parse import grammar_of

    cursor = QueryCursor(Query(grammar_of(file.language), query))
    for _, captures in cursor.matches(file.syntax.root):
        nodes = captures.get(_MARK) or [node for each in captures.values() for node in each]
        if nodes:
            yield span_of(min(nodes, key=lambda node: (node.start_byte, -node.end_byte)))
