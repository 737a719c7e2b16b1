"""All the work on one file that needs a parser. It runs in a worker process that can be killed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from detectors.engine.blame.file_rules import brought_by_change, hits_in
from detectors.engine.blame.moves import BaseHits, removed_runs
from detectors.engine.custom import as_rule, match
from detectors.engine.findings import Draft, rule_failure
from detectors.engine.opening import open_change, unparsed
from detectors.engine.suppressions import Suppression, suppressions_in
from detectors.examination import Examination
from detectors.fact_kind import FactKind
from detectors.facts import ChangedFile, Facts, exists_in
from detectors.facts.bounds import refusal
from detectors.files.paths import PathKind, is_kind
from detectors.files.skips import Skip
from detectors.files.text import decode, squash
from detectors.guide.classify import classify
from detectors.guide.effort import effort_of
from detectors.guide.rewrites import rewrites_of
from detectors.languages import Language
from detectors.model import (
    Absent,
    Answer,
    Change,
    ChangeKind,
    CustomRule,
    Found,
    Gap,
    Role,
    Side,
    Status,
    Unknown,
)
from detectors.rule import Hit, Rule
from detectors.rules import fact_kinds, rules


class Examined(NamedTuple):
    """What one changed file showed. Rules see only `file`; the rest is the engine's."""

    file: Examination
    seen: tuple[Draft | Gap, ...]
    suppressions: tuple[Suppression, ...]


def examine(
    change: Change, base: bytes | None, head: bytes | None, rules_off: tuple[str, ...]
) -> Answer[Examined | Skip]:
    """Examine a changed file. A side is None where it does not exist or could not be read."""
    file = open_change(change, base, head)
    if not isinstance(file, ChangedFile):
        return file if isinstance(file, Unknown) else Found(file)
    within = _rules_within(file.head.language, file.head.role, rules_off)
    seen = [] if change.status is Status.DELETED else list(_run(within, file))
    kind = classify(file)
    read = Examination(
        change=change,
        language_name=file.head.language.name,
        role=file.head.role,
        kind=kind,
        lines=file.lines,
        facts={},
        removed=removed_runs(file.lines, file.base.lines if file.base else []),
        effort=effort_of(file) if kind is ChangeKind.CODE else None,
        rewrites=rewrites_of(file, kind),
    )
    read = replace(read, facts=_shared_facts(rules_off, file, read.is_inert))
    return Found(Examined(read, (*seen, *unparsed(file)), tuple(suppressions_in(file))))


def extract(path: str, data: bytes, kinds: tuple[type, ...]) -> Answer[dict[type, tuple[Any, ...]]]:
    """Some kinds of fact about a file that a rule consults."""
    text = decode(data)
    if text is None:
        return Absent()
    file = Facts(path, text)
    # A lock file is read by its own parser, and is too large to measure with a grammar.
    reason = None if is_kind(path, PathKind.LOCK_FILE) else refusal(file)
    return Unknown(reason) if reason else Found({kind: file.all(kind) for kind in kinds})


def base_hits(need: BaseHits, data: bytes) -> Answer[frozenset[tuple[str, str]]]:
    file = Facts(need.path, decode(data) or "")
    asked = (rules()[each] if isinstance(each, str) else as_rule(each) for each in need.rules)
    hits = ((rule.id, hit.span.line) for rule in asked for hit in hits_in(rule, file))
    return Found(frozenset((id, squash(file.lines[line - 1])) for id, line in hits))


def match_custom(
    rule: CustomRule, change: Change, base: bytes | None, head: bytes | None
) -> Answer[tuple[Draft, ...]]:
    file = open_change(change, base, head)
    return match(rule, file) if isinstance(file, ChangedFile) else Found(())


@lru_cache(maxsize=256)
def _rules_within(language: Language, role: Role, rules_off: tuple[str, ...]) -> list[Rule]:
    """The rules that need nothing but such a file."""
    active = (rule for rule in rules().values() if rule.id not in rules_off)
    return [r for r in active if not r.looks_across and r.reads(language, role)]


def _run(active: Iterable[Rule], file: ChangedFile) -> Iterator[Draft | Gap]:
    if not file.lines.edits:
        return
    head = file.head
    for rule in active:
        try:
            if seen := list(rule.check(head)):
                yield from list(_placed(rule, seen, file))
        except MemoryError:
            raise
        except Exception as error:  # One rule's fault must not cost the others' findings.
            yield rule_failure(rule, head.path, error)


def _placed(rule: Rule, seen: list[Hit | Gap], file: ChangedFile) -> Iterator[Draft | Gap]:
    yield from (item for item in seen if isinstance(item, Gap))
    yield from brought_by_change(rule, [item for item in seen if isinstance(item, Hit)], file)


def _shared_facts(
    rules_off: tuple[str, ...], file: ChangedFile, is_inert: bool
) -> dict[tuple[Side, type], tuple[Any, ...]]:
    status = file.change.status
    sides = {Side.HEAD: None if status is Status.DELETED else file.head, Side.BASE: file.base}
    return {
        (side, kind): facts.all(kind)
        for side, facts in sides.items()
        if facts is not None
        for kind in _shared_kinds(side, facts.language, is_inert, rules_off)
    }


@lru_cache(maxsize=256)
def _shared_kinds(
    side: Side, language: Language, is_inert: bool, rules_off: tuple[str, ...]
) -> list[type]:
    """What the checks across files want of a file. In an inert one, no code changed."""
    across: list[Rule | FactKind] = [rule for rule in rules().values() if rule.looks_across]
    kinds = (
        kind
        for rule in (*across, *fact_kinds().values())
        if rule.id not in rules_off
        if rule.reads_comments or not is_inert
        for kind in (rule.requires if side is Side.HEAD else rule.requires_base)
    )
    return [kind for kind in dict.fromkeys(kinds) if exists_in(kind, language)]
