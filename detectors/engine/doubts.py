"""Prompt or signal? A prompt with a doubt becomes a signal, and its message says why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from detectors.model import Finding, Severity, Tier
from detectors.rule import Doubt, Rule

#: The engine raises these two itself, for the rules that set `habit` and `crowd`.
HABIT = Doubt("habit", "The file already had others like it before this change.")
SWEEP = Doubt("sweep", "The change does this in several places, and the first has the question.")


def doubts_of(rule: Rule) -> list[Doubt]:
    """Every doubt that a rule's findings can carry."""
    return [*rule.doubts, *[HABIT] * bool(rule.habit), *[SWEEP] * bool(rule.crowd)]


def doubted(finding: Finding, doubts: Sequence[Doubt]) -> Finding:
    if finding.tier is Tier.SIGNAL or not doubts:
        return finding
    message = f"{finding.message} {doubts[0].sentence}"
    names = tuple(doubt.name for doubt in doubts)
    return replace(finding, tier=Tier.SIGNAL, message=message, doubts=names)


def once_per_sweep(
    findings: Sequence[Finding], rules: Mapping[str, Rule], fail_on: Severity | None
) -> list[Finding]:
    """Ask once about an edit that is repeated over the files of one kind.

    The author chooses how often to repeat it, so a prompt that would fail the check is left alone.
    """
    sweeps: dict[tuple[str, Severity, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        gates = fail_on is not None and finding.severity.rank >= fail_on.rank
        if finding.tier is Tier.PROMPT and not gates:
            sweeps[finding.rule, finding.severity, finding.path.rpartition(".")[2]].append(finding)
    swept: dict[str, Finding] = {}
    for first, *others in sweeps.values():
        crowd = rules[first.rule].crowd
        if crowd and 1 + len(others) >= crowd:
            message = f"{first.message} The change has {len(others)} more like it."
            swept[first.id] = replace(first, message=message)
            swept |= {each.id: doubted(each, [SWEEP]) for each in others}
    return [swept.get(finding.id, finding) for finding in findings]
