"""The engine asks and the bot fetches, until nothing more is wanted:

while wanted := engine.needs(snapshot):
    snapshot |= fetch(wanted)
analysis = engine.run()
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from detectors.engine.across import Timer, run_across
from detectors.engine.blame.moves import Moves
from detectors.engine.change_facts import added_suppressions, unverified_vectors
from detectors.engine.custom import as_rule, custom_drafts
from detectors.engine.doubts import doubted, once_per_sweep
from detectors.engine.examine import Examined
from detectors.engine.excerpts import with_excerpts
from detectors.engine.findings import Draft, identified, one_per_fault
from detectors.engine.losses import failures, must_be_read
from detectors.engine.masking import masked
from detectors.engine.opening import judge_oversized
from detectors.engine.saved import as_saved
from detectors.engine.select import sides_of, triage
from detectors.engine.suppressions import dismiss, suppress
from detectors.fact_kind import FactKind
from detectors.files.paths import role_of
from detectors.files.renames import with_moves
from detectors.files.skips import Skip
from detectors.guide.owners import Owners, read_owners
from detectors.guide.reading import with_reading_order
from detectors.guide.reading_time import reading_time
from detectors.languages import language_of
from detectors.model import (
    Absent,
    Analysis,
    Change,
    ChangeFact,
    ChangeKind,
    Config,
    FileSummary,
    Finding,
    Found,
    Gap,
    GapKind,
    Hidden,
    Proposal,
    Role,
    Side,
    Status,
    Unknown,
    Vector,
)
from detectors.needs import Examine, Need, Snapshot, TooLarge
from detectors.repo import Repo
from detectors.rule import Rule
from detectors.rules import fact_kinds, rules
from detectors.rules.suppressions.added import SUPPRESSION_ADDED


class Engine:
    """One scan. It keeps what earlier rounds settled, so a round redoes only what was waiting."""

    def __init__(
        self,
        changes: Sequence[Change],
        config: Config,
        proposal: Proposal,
        whole_tree: bool,
        timer: Timer,
    ) -> None:
        changes = with_moves(changes)
        self._repo = Repo(sorted(changes, key=lambda c: c.path), config, proposal, whole_tree)
        self._timer = timer
        self._triaged: dict[Change, Skip | Unknown | None] | None = None
        self._examined: list[Examined] | None = None
        self._owners = Owners("")
        self._waiting = [
            rule
            for rule in rules().values()
            if rule.looks_across and rule.id not in config.rules_off
        ]
        kinds = () if whole_tree else fact_kinds().values()
        self._unobserved = [kind for kind in kinds if kind.id not in config.rules_off]
        self._seen: list[Draft | ChangeFact | Gap] = []
        #: The vectors of the checks that gave each gap.
        self._concerns: dict[Gap, list[Vector]] = defaultdict(list)
        self._unsettled: set[str] = set()
        #: The file rules' drafts, until it is known which of them only moved.
        self._moves: Moves | None = None
        self._unmoved: list[Draft] = []

    def needs(self, snapshot: Snapshot) -> list[Need[Any]]:
        """What to fetch next: the changed files, their examinations, then what rules ask for."""
        self._repo.start_round(snapshot)
        if self._triaged is None:
            self._triage()
        if self._triaged is not None and self._examined is None:
            self._collect_examinations(self._triaged)
        if self._examined is not None:
            self._collect_file_rules(self._examined)
            self._waiting = [rule for rule in self._waiting if not self._finishes(rule)]
            self._unobserved = [kind for kind in self._unobserved if not self._finishes(kind)]
        return list(self._repo.wanted)

    def run(self, dismissed: Mapping[str, str], gaps: Sequence[Gap] = ()) -> Analysis:
        """The analysis, once `needs` wants nothing. `dismissed` holds reasons by finding id."""
        assert self._triaged is not None and self._examined is not None
        repo = self._repo
        findings, hidden = self._findings(self._examined, dismissed)
        gaps = [*gaps, *failures(repo), *(item for item in self._seen if isinstance(item, Gap))]
        gaps += (_gap(change, why) for change, why in self._triaged.items() if why is not None)
        gaps = sorted(set(gaps), key=_gap_order)
        analysis = Analysis(
            findings=tuple(findings),
            files=tuple(self._summary(change, why) for change, why in self._triaged.items()),
            gaps=tuple(gaps),
            hidden=tuple(sorted(hidden, key=lambda each: (each.finding.path, each.finding.line))),
            suppressions_added=sum(s.is_new for each in self._examined for s in each.suppressions),
            untested=not repo.whole_tree and _is_untested(repo),
            whole_tree=repo.whole_tree,
            unsettled=frozenset(self._unsettled),
        )
        if not repo.whole_tree:
            analysis = replace(
                analysis,
                facts=self._facts(self._examined, hidden),
                unverified=unverified_vectors(repo, gaps, self._concerns),
                reading_minutes=round(reading_time(repo).minutes),
            )
            analysis = with_reading_order(repo, analysis)
        # Masking reads the lines that the rules saw, so it comes before findings leave those.
        return as_saved(repo, masked(with_excerpts(repo, analysis), repo))

    def _triage(self) -> None:
        repo = self._repo
        (triaged, self._owners), is_final = repo.attempt(lambda: (triage(repo), read_owners(repo)))
        if is_final:
            self._triaged = triaged
            self._repo = Repo(list(triaged), repo.config, repo.proposal, repo.whole_tree)
            self._repo.start_round(repo.snapshot)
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
        self._examined = []
        for change, answer in answers.items():
            if isinstance(answer, TooLarge):
                sides = {file.side: repo.get(file) for file in sides_of(change)}
                base, head = (sides.get(side, Absent()) for side in (Side.BASE, Side.HEAD))
                triaged[change] = judge_oversized(change, base, head) or answer
            elif not isinstance(answer, Found):
                triaged[change] = answer if isinstance(answer, Unknown) else Unknown("not found")
            elif isinstance(answer.value, Examined):
                repo.files[change.path] = answer.value.file
                self._examined.append(answer.value)
            else:
                triaged[change] = answer.value
        repo.lost = [c for c, why in triaged.items() if why and _gap(c, why).kind is GapKind.LOST]

    def _collect_file_rules(self, examined: Sequence[Examined]) -> None:
        repo = self._repo
        if self._moves is None:
            seen, is_final = repo.attempt(lambda: list(custom_drafts(repo)))
            if not is_final:
                return
            seen += (item for each in examined for item in each.seen)
            self._seen += (item for item in seen if isinstance(item, Gap))
            removed = {file.change.base_path: file.removed for file in repo.files.values()}
            self._moves = Moves([item for item in seen if isinstance(item, Draft)], removed)
        self._unmoved = self._moves.unmoved(repo)

    def _finishes(self, check: Rule | FactKind) -> bool:
        seen, is_final = run_across(self._repo, check, self._timer)
        if is_final:
            self._seen += seen
            for gap in (item for item in seen if isinstance(item, Gap)):
                self._concerns[gap] += check.vectors if isinstance(check, Rule) else [check.vector]
                self._unsettled.update([check.id] if isinstance(check, Rule) else ())
        return is_final

    def _facts(
        self, examined: Sequence[Examined], hidden: Sequence[Hidden]
    ) -> tuple[ChangeFact, ...]:
        added = added_suppressions({e.file.path: e.suppressions for e in examined}, hidden)
        facts = [item for item in self._seen if isinstance(item, ChangeFact)]
        facts += SUPPRESSION_ADDED.facts(added, self._repo.config)
        order = list(fact_kinds())
        return tuple(sorted(facts, key=lambda fact: order.index(fact.kind)))

    def _findings(
        self, examined: Sequence[Examined], dismissed: Mapping[str, str]
    ) -> tuple[list[Finding], list[Hidden]]:
        config = self._repo.config
        drafts = [*(item for item in self._seen if isinstance(item, Draft)), *self._unmoved]
        findings = identified(one_per_fault(_weighed(each, config) for each in drafts))
        shown, suppressed = suppress(findings, {e.file.path: e.suppressions for e in examined})
        known = {**rules(), **{custom.id: as_rule(custom) for custom in config.custom_rules}}
        shown, waved = dismiss(once_per_sweep(shown, known, config.fail_on), dismissed)
        return shown, [*suppressed, *waved]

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


def _weighed(each: Draft, config: Config) -> Draft:
    """A draft with the severity that the team chose, and the tier that its doubts leave."""
    severity = config.severities.get(each.finding.rule, each.finding.severity)
    return each._replace(finding=doubted(replace(each.finding, severity=severity), each.doubts))


def _gap(change: Change, why: Skip | Unknown) -> Gap:
    is_unread = isinstance(why, Unknown) and change.status is not Status.DELETED
    lost = is_unread and must_be_read(change.path)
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
    efforts = repo.program_changes().values()
    if Role.TEST in roles or any(file.kind is ChangeKind.TEST for file in repo.files.values()):
        return False
    if any(effort.touches_tests for effort in efforts):
        return False
    return any(effort.alters_logic for effort in efforts)
