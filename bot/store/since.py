"""What is new, fixed and still open between a stored scan and the present one."""

from collections.abc import Iterable, Mapping
from typing import Any

from bot.scan.report import EarlierPrompt, Report, Since
from detectors.model import Category, GapKind, Tier

#: These rest on a registry, other files or a team's own pattern, and vanish when that fails.
_CAN_GO_UNVERIFIED = {
    category.label
    for category in (
        Category.CROSS_FILE_REPETITION,
        Category.CUSTOM,
        Category.HALLUCINATION_INDICATORS,
        Category.REMOVED_SYMBOL,
        Category.SUSPICIOUS_PACKAGE,
        Category.UNDECLARED_DEPENDENCY,
        Category.UNEXPLAINED_CHANGE,
        Category.UNKNOWN_PACKAGE,
    )
}


def compare(head: str, findings: Iterable[Mapping[str, Any]], report: Report) -> Since:
    """Compare `report` with the payload findings of the scan of `head`.

    A prompt is fixed only where this scan would have seen it: not when it was dismissed,
    suppressed, demoted or switched off, nor when its file went unread.
    """
    analysis = report.analysis
    earlier = {found["id"]: found for found in findings if found["tier"] == Tier.PROMPT}
    prompts = frozenset(found.id for found in analysis.findings if found.tier is Tier.PROMPT)
    present = {found.id for found in analysis.findings}
    present |= {hidden.finding.id for hidden in analysis.hidden}
    unread = {gap.path for gap in analysis.gaps if gap.kind is not GapKind.UNVERIFIED}
    unverified = {gap.path for gap in analysis.gaps}

    def was_checked(found: Mapping[str, Any]) -> bool:
        blind = unverified if found["category"] in _CAN_GO_UNVERIFIED else unread
        switched_off = found["rule"] in report.config.rules_off
        return not switched_off and blind.isdisjoint(("", found["file"]))

    fixed = tuple(
        EarlierPrompt(found["id"], found["rule"], found["file"], found["message"])
        for found in earlier.values()
        if found["id"] not in present and was_checked(found)
    )
    return Since(head, prompts.difference(earlier), prompts.intersection(earlier), fixed)
