"""All the work on one file that needs a parser. It runs in a worker process that can be killed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from detectors.catalog import Hit, Reach, Rule, rules
from detectors.diff import Lines, settle
from detectors.facts import ChangedFile, Facts, exists_in
from detectors.facts.bounds import refusal
from detectors.facts.functions import symbol_at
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
from detectors.review.classify import classify
from detectors.review.custom import match
from detectors.review.reading import Demand, demand_of
from detectors.review.suppressions import Suppression, suppressions_in
from detectors.sightings import Sighting, bare_lines, brought_by_change, sight
from detectors.skips import BINARY, Skip, skip_by_header, skip_by_shape
from detectors.text import decode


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
    active = [rule for rule in rules().values() if rule.id not in rules_off]
    seen = [] if change.status is Status.DELETED else list(_run(active, file))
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
            facts=_shared_facts(active, file, kind),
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


def _run(active: Iterable[Rule], file: ChangedFile) -> Iterator[Sighting | Gap]:
    if not file.lines.edits:
        return
    head = file.head
    for rule in active:
        if rule.reach is Reach.REPO or head.role not in rule.roles:
            continue
        if rule.runs_on(head.language):
            try:
                seen = list(rule.check(head if rule.reach is Reach.FILE else file))
                yield from list(_placed(rule, seen, file)) if seen else ()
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
    active: Iterable[Rule], file: ChangedFile, change: ChangeKind
) -> dict[tuple[Side, type], tuple[Any, ...]]:
    head = None if file.change.status is Status.DELETED else file.head
    across = [rule for rule in active if rule.reach is Reach.REPO]
    if change in (ChangeKind.DOCS, ChangeKind.FORMAT) and file.change.status is Status.MODIFIED:
        across = [rule for rule in across if rule.reads_comments]
    wanted = (
        (Side.HEAD, head, dict.fromkeys(kind for rule in across for kind in rule.requires)),
        (Side.BASE, file.base, dict.fromkeys(k for rule in across for k in rule.requires_base)),
    )
    return {
        (side, kind): facts.all(kind)
        for side, facts, kinds in wanted
        for kind in kinds
        if facts is not None and exists_in(kind, facts.language)
    }
