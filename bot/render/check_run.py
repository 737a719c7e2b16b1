"""What a check run shows: its title, its summary and its annotations."""

from dataclasses import dataclass
from typing import Any

from bot.render import wording
from bot.render.markdown import prose
from bot.render.plain import clip, printable, well_formed
from bot.render.summary import RETRY, summary
from bot.scan.report import Report
from detectors.model import Finding, Severity, Tier
from scoring.verdict import Group

# A folded group lists about 20 lines, so this keeps any message far below GitHub's 64 KB.
_LINE_WIDTH = 600
_REASON_WIDTH = 2000


@dataclass(frozen=True, slots=True)
class Output:
    title: str
    summary: str
    annotations: tuple[dict[str, Any], ...] = ()


def output(report: Report, blob_url: str | None, max_bytes: int) -> Output:
    """`blob_url` is like https://host/owner/repo/blob/<head>. `max_bytes` bounds the summary."""
    annotations = tuple(_annotation(group, report) for group in report.verdict.annotated)
    return Output(wording.headline(report), summary(report, blob_url, max_bytes), annotations)


def unfinished(reason: str) -> Output:
    """For a scan that gave no report. The reason is plain text."""
    why = prose(wording.sentence(clip(reason, _REASON_WIDTH)))
    text = f"**This change was not checked.** The reason: {why}\n\n{RETRY}\n"
    return Output("The scan could not finish", text)


def level(finding: Finding, fail_on: Severity | None) -> str:
    """GitHub's level for an annotation. Only what fails the run is shown as a failure."""
    if finding.tier is Tier.SIGNAL:
        return "notice"
    if fail_on is not None and finding.severity.rank >= fail_on.rank:
        return "failure"
    return "notice" if finding.severity is Severity.LOW else "warning"


def title(group: Group) -> str:
    first = group[0]
    places = f", {len(group):,} places" if len(group) > 1 else ""
    return f"{first.category.label} ({first.severity.lower()}{places})"


def message(group: Group) -> str:
    """What was seen, then one question. GitHub shows this as plain text."""
    lines = [*wording.seen(group), "", group[0].question]
    return "\n".join(clip(printable(line), _LINE_WIDTH) for line in lines)


def _annotation(group: Group, report: Report) -> dict[str, Any]:
    first = group[0]
    dismissal = f"{first.rule} · to dismiss: /hunkwise dismiss {first.id} <reason>"
    if others := [f"{finding.id} (line {finding.line})" for finding in group[1:]]:
        dismissal += f"\nThe others: {wording.some(others, 20)}"
    return {
        "path": well_formed(first.path),
        # GitHub draws an annotation below its last line, and only if the diff shows that line.
        "start_line": first.line,
        "end_line": first.line,
        "annotation_level": level(first, report.config.fail_on),
        "title": title(group),
        "message": f"{message(group)}\n\n{dismissal}",
    }
