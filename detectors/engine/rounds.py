"""The engine asks and the bot fetches, until nothing more is wanted:

while wanted := engine.needs(snapshot):
    snapshot |= fetch(wanted)
analysis = engine.run()
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from detectors.engine.blame import (
    Sighting,
    identified,
    one_per_fault,
    sight,
    without_moved,
)
from detectors.engine.custom import custom_sightings
from detectors.engine.doubts import apply_doubts, without_crowds
from detectors.engine.examine import Examination, rule_failure
from detectors.engine.select import sides_of, triage
from detectors.engine.suppressions import hide
from detectors.files.paths import role_of
from detectors.files.renames import with_moves
from detectors.files.skips import Skip
from detectors.guide.owners import Owners, read_owners
from detectors.guide.reading import reading_order
from detectors.languages import language_of
from detectors.model import (
    Analysis,
    Change,
    ChangeKind,
    Config,
    FileSummary,
    Found,
    Gap,
    GapKind,
    Proposal,
    Role,
    Side,
    Status,
    Unknown,
)
from detectors.needs import Examine, Need, Snapshot
from detectors.repo import Repo
from detectors.rule import Hit, Reach, Rule
from detectors.rules import rules


class Engine:
    """One scan. It keeps what earlier rounds settled, so a round redoes only what was waiting."""

    def __init__(
        self,
        changes: Sequence[Change],
        config: Config,
        proposal: Proposal,
        whole_tree: bool = False,
    ) -> None:
        changes = with_moves(changes)
        self._repo = Repo(sorted(changes, key=lambda c: c.path), config, proposal, whole_tree)
        self._triaged: dict[Change, Skip | Unknown | None] | None = None
        self._examined = False
        self._owners = Owners("")
        self._waiting = [
            rule
            for rule in rules().values()
            if rule.reach is Reach.REPO and rule.id not in config.rules_off
        ]
        self._seen: list[Sighting | Gap] = []
        self._custom: list[Sighting | Gap] = []

    def needs(self, snapshot: Snapshot) -> list[Need[Any]]:
        """What to fetch next: the changed files, their examinations, then what rules ask for."""
        repo = self._repo
        repo.start_round(snapshot)
        if self._triaged is None:
            self._triage()
        if self._triaged is not None and not self._examined:
            self._collect_examinations(self._triaged)
        if self._examined:
            self._custom = list(custom_sightings(repo))
            self._waiting = [rule for rule in self._waiting if not self._finishes(rule)]
        return list(repo.wanted)

    def run(self, dismissed: Mapping[str, str], gaps: Sequence[Gap] = ()) -> Analysis:
        """The analysis, once `needs` wants nothing. `dismissed` holds reasons by finding id."""
        assert self._triaged is not None
        repo = self._repo
        files = list(repo.files.values())
        seen = [*self._seen, *self._custom, *gaps]
        seen += (sighting for file in files for sighting in file.sightings)
        seen += (gap for file in files for gap in file.gaps)
        seen += (_gap(change, why) for change, why in self._triaged.items() if why is not None)
        sightings = [
            apply_doubts(self._configured(item)) for item in seen if isinstance(item, Sighting)
        ]
        new = without_moved(sightings, (run for file in files for run in file.removed))
        new = without_crowds(new)
        suppressions = {file.path: file.suppressions for file in files}
        findings, hidden = hide(identified(one_per_fault(new)), suppressions, dismissed)
        demands = {file.path: file.demand for file in files if file.demand}
        return Analysis(
            findings=findings,
            files=tuple(self._summary(change, why) for change, why in self._triaged.items()),
            gaps=tuple(sorted({g for g in seen if isinstance(g, Gap)}, key=_gap_order)),
            hidden=hidden,
            suppressions_added=sum(s.is_new for file in files for s in file.suppressions),
            reading_order=() if repo.whole_tree else reading_order(demands, findings),
            untested=not repo.whole_tree and _is_untested(repo),
            whole_tree=repo.whole_tree,
        )

    def _triage(self) -> None:
        repo = self._repo
        misses = repo.misses
        triaged = triage(repo)
        self._owners = read_owners(repo)
        if repo.misses == misses:
            self._triaged = triaged
            return
        # Asked for now, the likely files share a request with what decides whether to read them.
        for change, why in triaged.items():
            for file in sides_of(change) if why is None else ():
                repo.get(file)

    def _collect_examinations(self, triaged: dict[Change, Skip | Unknown | None]) -> None:
        repo = self._repo
        answers = {c: repo.get(Examine(c)) for c, why in triaged.items() if why is None}
        if repo.wanted:
            return
        for change, answer in answers.items():
            if not isinstance(answer, Found):
                triaged[change] = answer if isinstance(answer, Unknown) else Unknown("not found")
            elif isinstance(answer.value, Examination):
                repo.files[change.path] = answer.value
            else:
                triaged[change] = answer.value
        self._examined = True

    def _finishes(self, rule: Rule) -> bool:
        repo = self._repo
        misses = repo.misses
        try:
            seen, _ = repo.attempt(lambda: list(rule.check(repo)))
        except Exception as error:  # One rule's fault must not cost the others' findings.
            seen = [rule_failure(rule, "", error)]
        if repo.misses != misses:
            return False
        placed = [
            sight(rule, item, item.path, repo.lines(Side.HEAD, item.path) if item.path else [])
            if isinstance(item, Hit)
            else item
            for item in seen
        ]
        if repo.misses == misses:
            self._seen += placed
        return repo.misses == misses

    def _configured(self, sighting: Sighting) -> Sighting:
        severity = self._repo.config.severities.get(sighting.finding.rule)
        if severity is None:
            return sighting
        return sighting._replace(finding=replace(sighting.finding, severity=severity))

    def _summary(self, change: Change, why: Skip | Unknown | None) -> FileSummary:
        owners = self._owners.of(change.path)
        file = self._repo.files.get(change.path)
        if why is None and file is not None:
            scanned = change.status is not Status.DELETED
            lines = file.lines
            return FileSummary(change.path, file.kind, lines.added, lines.removed, scanned, owners)
        added = sum(len(edit.new) for edit in change.edits or ())
        removed = sum(len(edit.old) for edit in change.edits or ())
        return FileSummary(change.path, _unread_kind(change, why), added, removed, False, owners)


def _gap(change: Change, why: Skip | Unknown) -> Gap:
    """Losing a program's source makes a scan incomplete; an oversized data file does not."""
    is_source = language_of(change.path).kind == "code" and change.status is not Status.DELETED
    lost = isinstance(why, Unknown) and is_source
    return Gap(change.path, why.reason, GapKind.LOST if lost else GapKind.SKIPPED)


def _gap_order(gap: Gap) -> tuple[str, str, str]:
    return gap.path, gap.kind, gap.reason


def _unread_kind(change: Change, why: Skip | Unknown | None) -> ChangeKind:
    if change.status is Status.DELETED:
        return ChangeKind.DELETED
    if isinstance(why, Skip):
        return ChangeKind.GENERATED if why.generated else ChangeKind.OTHER
    return ChangeKind.CODE if language_of(change.path).kind == "code" else ChangeKind.OTHER


def _is_untested(repo: Repo) -> bool:
    roles = (role_of(change.path, language_of(change.path)) for change in repo.changes)
    demands = repo.program_changes().values()
    if Role.TEST in roles or any(demand.touches_tests for demand in demands):
        return False
    return any(demand.alters_logic for demand in demands)
