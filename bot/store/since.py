"""What is new, fixed and still open between a stored scan and the present one."""

from collections.abc import Iterable, Mapping
from typing import Any

from bot.scan.report import EarlierPrompt, Report, Since
from detectors.model import GapKind, Tier


def compare(head: str, findings: Iterable[Mapping[str, Any]], report: Report) -> Since:
    """Compare `report` with the payload findings of the scan of `head`.

    A prompt is fixed only where this scan would have seen it: not when it was dismissed,
    suppressed, demoted or switched off, nor when its file went unread or its rule unanswered.
    """
    analysis = report.analysis
    earlier = {found["id"]: found for found in findings if found["tier"] == Tier.PROMPT}
    prompts = frozenset(found.id for found in analysis.findings if found.tier is Tier.PROMPT)
    present = {found.id for found in analysis.findings}
    present |= {hidden.finding.id for hidden in analysis.hidden}
    unread = {gap.path for gap in analysis.gaps if gap.kind is not GapKind.UNVERIFIED}
    unsure = analysis.unsettled | report.config.rules_off

    def was_checked(found: Mapping[str, Any]) -> bool:
        return found["rule"] not in unsure and unread.isdisjoint(("", found["file"]))

    fixed = tuple(
        EarlierPrompt(found["id"], found["rule"], found["file"], found["message"])
        for found in earlier.values()
        if found["id"] not in present and was_checked(found)
    )
    return Since(head, prompts.difference(earlier), prompts.intersection(earlier), fixed)
