"""The conclusion of a scan, and which findings the reviewer is shown inline."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from detectors.model import Analysis, Config, Finding, Gap, GapKind, Tier

#: This many hits of one rule in one file become one annotation.
FOLD_AT = 3

#: One finding, or several of one rule in one file, in line order.
Group = tuple[Finding, ...]


class Conclusion(StrEnum):
    SUCCESS = "success"
    NEUTRAL = "neutral"
    FAILURE = "failure"


@dataclass(frozen=True, slots=True)
class Verdict:
    conclusion: Conclusion
    #: A prompt reached `fail_on`.
    reached: bool
    #: What a crash or a limit kept from being scanned.
    lost: tuple[Gap, ...]
    #: Every prompt, worst first.
    prompts: tuple[Group, ...]
    #: What is annotated, worst first: prompts that have a line, and signals under `strict`.
    annotated: tuple[Group, ...]
    #: How many more annotations there would be without `max_annotations`.
    omitted: int
    #: `fail_on` could not be established, which fails the run whatever was found.
    gate_unknown: bool = False


def judge(analysis: Analysis, config: Config, gate_unknown: bool = False) -> Verdict:
    prompts = [finding for finding in analysis.findings if finding.tier is Tier.PROMPT]
    threshold = config.fail_on
    reached = threshold is not None and any(f.severity.rank >= threshold.rank for f in prompts)
    lost = tuple(gap for gap in analysis.gaps if gap.kind is GapKind.LOST)
    inline = _fold(f for f in (analysis.findings if config.strict else prompts) if f.line)
    if reached or gate_unknown:
        conclusion = Conclusion.FAILURE
    elif lost:
        conclusion = unfinished(config)
    else:
        conclusion = Conclusion.NEUTRAL if prompts else Conclusion.SUCCESS
    shown = inline[: config.max_annotations]
    omitted = len(inline) - len(shown)
    return Verdict(conclusion, reached, lost, _fold(prompts), shown, omitted, gate_unknown)


def unfinished(config: Config, gate_unknown: bool = False) -> Conclusion:
    """A neutral run satisfies a required check, so a team that gates on hunkwise gets a failure."""
    return Conclusion.FAILURE if config.fail_on or gate_unknown else Conclusion.NEUTRAL


def _fold(findings: Iterable[Finding]) -> tuple[Group, ...]:
    alike: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[finding.path, finding.rule, finding.tier, finding.severity].append(finding)
    groups: list[Group] = []
    for members in alike.values():
        groups += [tuple(members)] if len(members) >= FOLD_AT else [(f,) for f in members]
    return tuple(sorted(groups, key=_worst_first))


def _worst_first(group: Group) -> tuple[bool, int, str, int]:
    first = group[0]
    return first.tier is Tier.SIGNAL, -first.severity.rank, first.path, first.line
