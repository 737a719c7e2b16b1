"""All the work on one file that needs a parser. It runs in a worker process that can be killed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from detectors.engine.blame import Sighting, bare_lines, brought_by_change, sight
from detectors.engine.custom import match
from detectors.engine.suppressions import Suppression, suppressions_in
from detectors.facts import ChangedFile, Facts, exists_in
from detectors.facts.bounds import refusal
from detectors.facts.functions import symbol_at
from detectors.files.diff import Lines, settle
from detectors.files.skips import BINARY, Skip, skip_by_header, skip_by_shape
from detectors.files.text import decode
from detectors.guide.classify import classify
from detectors.guide.reading import Demand, demand_of
from detectors.languages import Language, language_of, languages
from detectors.model import (
    Absent,
    Answer,
    Change,
    ChangeKind,
    CustomRule,
    Found,
    Gap,
    GapKind,
    Role,
    Side,
    Status,
    Unknown,
)
from detectors.rule import Hit, Reach, Rule
from detectors.rules import rules


@dataclass(frozen=True)
class Examination:
    """What one changed file showed."""

    change: Change
    language_name: str
    role: Role
    kind: ChangeKind
    lines: Lines
    sightings: tuple[Sighting, ...] = ()
    gaps: tuple[Gap, ...] = ()
    suppressions: tuple[Suppression, ...] = ()
    #: The records that rules which look across files asked for in advance.
    facts: Mapping[tuple[Side, type], tuple[Any, ...]] = field(default_factory=dict)
    #: Each run of removed lines, as `bare_lines`.
    removed: tuple[tuple[str, ...], ...] = ()
    demand: Demand | None = None

    @property
    def path(self) -> str:
        return self.change.path

    @property
    def language(self) -> Language:
        return languages()[self.language_name]


def examine(
    change: Change, base: bytes | None, head: bytes | None, rules_off: tuple[str, ...]
) -> Answer[Examination | Skip]:
    """Examine a changed file. A side is None where it does not exist or could not be read."""
    file = _open(change, base, head)
    if not isinstance(file, ChangedFile):
        return file if isinstance(file, Unknown) else Found(file)
    within = _rules_within(file.head.language, file.head.role, rules_off)
    seen = [] if change.status is Status.DELETED else list(_run(within, file))
    kind = classify(file)
    old_lines = file.base.lines if file.base else []
    return Found(
        Examination(
            change=change,
            language_name=file.head.language.name,
            role=file.head.role,
            kind=kind,
            lines=file.lines,
            sightings=tuple(item for item in seen if isinstance(item, Sighting)),
            gaps=tuple(item for item in seen if isinstance(item, Gap)),
            suppressions=tuple(suppressions_in(file)),
            facts=_shared_facts(rules_off, file, kind),
            removed=tuple(
                bare_lines(old_lines[edit.old.start - 1 : edit.old.stop - 1])
                for edit in file.lines.edits
                if edit.old
            ),
            demand=demand_of(file) if kind is ChangeKind.CODE else None,
        )
    )


def extract(path: str, data: bytes, kinds: tuple[type, ...]) -> Answer[dict[type, tuple[Any, ...]]]:
    """Some kinds of fact about a file that a rule consults."""
    text = decode(data)
    if text is None:
        return Absent()
    file = Facts(path, text)
    return _past_limits(file) or Found({kind: file.all(kind) for kind in kinds})


def match_custom(
    rule: CustomRule, change: Change, base: bytes | None, head: bytes | None
) -> Answer[tuple[Sighting, ...]]:
    file = _open(change, base, head)
    return match(rule, file) if isinstance(file, ChangedFile) else Found(())


def _open(change: Change, base: bytes | None, head: bytes | None) -> ChangedFile | Skip | Unknown:
    """Decode both sides and settle their edits, unless the file is not one to read."""
    if change.fragment is not None:
        shown = Facts(change.path, change.fragment, fragment=True)
        return ChangedFile(change, shown, None, Lines(change.edits or (), len(shown.lines)))
    before = None if base is None else decode(base)
    after = "" if head is None else decode(head)
    if after is None or (head is None and before is None):
        return BINARY
    # A header that the change itself adds does not excuse a file from being read.
    language = language_of(change.path, after)
    established = after if before is None else before
    skip = skip_by_header(established, language) or skip_by_shape(established, language)
    if skip:
        return skip
    new = Facts(change.path, after)
    old = None if before is None else Facts(change.base_path, before)
    edits = settle(change.edits if old else None, old.lines if old else [], new.lines)
    refused = _past_limits(new) or (_past_limits(old) if old else None)
    return refused or ChangedFile(change, new, old, Lines(edits, len(new.lines)))


def _past_limits(file: Facts) -> Unknown | None:
    reason = refusal(file)
    return Unknown(reason) if reason else None


@lru_cache(maxsize=256)
def _rules_within(language: Language, role: Role, rules_off: tuple[str, ...]) -> list[Rule]:
    """The rules that need nothing but such a file."""
    active = (rule for rule in rules().values() if rule.id not in rules_off)
    return [
        r for r in active if r.reach is not Reach.REPO and role in r.roles and r.runs_on(language)
    ]


def _run(active: Iterable[Rule], file: ChangedFile) -> Iterator[Sighting | Gap]:
    if not file.lines.edits:
        return
    head = file.head
    for rule in active:
        try:
            if seen := list(rule.check(head if rule.reach is Reach.FILE else file)):
                yield from list(_placed(rule, seen, file))
        except MemoryError:
            raise
        except Exception as error:  # One rule's fault must not cost the others' findings.
            yield rule_failure(rule, head.path, error)


def _placed(rule: Rule, seen: list[Hit | Gap], file: ChangedFile) -> Iterator[Sighting | Gap]:
    head = file.head
    yield from (item for item in seen if isinstance(item, Gap))
    hits = [item for item in seen if isinstance(item, Hit)]
    if rule.reach is Reach.FILE:
        yield from brought_by_change(rule, hits, file)
    else:
        for hit in hits:
            yield sight(rule, hit, head.path, head.lines, symbol_at(head, hit.span.line))


def rule_failure(rule: Rule, path: str, error: Exception) -> Gap:
    if isinstance(error, RecursionError):
        return Gap(path, f"nested too deeply for the rule {rule.id}", GapKind.LOST)
    return Gap(path, f"the rule {rule.id} crashed ({type(error).__name__})", GapKind.LOST)


def _shared_facts(
    rules_off: tuple[str, ...], file: ChangedFile, change: ChangeKind
) -> dict[tuple[Side, type], tuple[Any, ...]]:
    status = file.change.status
    is_inert = change in (ChangeKind.DOCS, ChangeKind.FORMAT) and status is Status.MODIFIED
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
    """What the rules across files want of a file. In an inert one, no code changed."""
    kinds = (
        kind
        for rule in rules().values()
        if rule.reach is Reach.REPO and rule.id not in rules_off
        if rule.reads_comments or not is_inert
        for kind in (rule.requires if side is Side.HEAD else rule.requires_base)
    )
    return [kind for kind in dict.fromkeys(kinds) if exists_in(kind, language)]
