"""What a check run shows: its title, its summary and its annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.render import wording
from bot.render.markdown import code, prose
from bot.render.plain import clip, printable, well_formed
from bot.render.summary import RETRY, summary
from bot.scan.report import Report
from detectors.files.text import some
from detectors.model import Finding, Severity, Tier
from scoring.verdict import Group

# A folded group lists about 20 lines, so this keeps any message far below GitHub's 64 KB.
_LINE_WIDTH = 600
_REASON_WIDTH = 2000
_BRANCH_WIDTH = 200
#: What `failing_for` may add to a summary.
NOTE_BYTES = 500
#: How the title of a run starts when it fails only for another pull request. Runs are read back.
FAILS_FOR_ANOTHER = "Same commit as failing pull request"


@dataclass(frozen=True, slots=True)
class Output:
    title: str
    summary: str
    annotations: tuple[dict[str, Any], ...] = ()


def output(report: Report, blob_url: str | None, max_bytes: int) -> Output:
    """`blob_url` is like https://host/owner/repo/blob/<head>. `max_bytes` bounds the summary."""
    annotations = tuple(_annotation(group, report) for group in report.verdict.annotated)
    return Output(wording.headline(report), summary(report, blob_url, max_bytes), annotations)


def unfinished(reason: str, config_problems: Sequence[str] = ()) -> Output:
    """For a scan that gave no report. The reason and the problems are plain text."""
    why, *problems = (
        prose(wording.sentence(clip(text, _REASON_WIDTH))) for text in (reason, *config_problems)
    )
    parts = [f"**This change was not checked.** The reason: {why}", *problems, RETRY]
    return Output("The scan could not finish", "\n\n".join(parts))


def failing_for(number: int, own: Output) -> Output:
    """In place of a passing run, which would hide the failure of another pull request."""
    note = (
        f"> **Pull request #{number} has the same head commit, and fails.** GitHub counts only a "
        f"commit's newest run, so this one fails too. Mend or close #{number}, then comment "
        f"`/rescan` here. This pull request's own result: {own.title}."
    )
    return replace(own, title=f"{FAILS_FOR_ANOTHER} #{number}", summary=f"{note}\n\n{own.summary}")


def subject(number: int, branch: str = "", base: str = "", queued: bool = False) -> str:
    """What a run scanned. 0 and the empty text stand for what is not known."""
    pull = f"pull request #{number}" if number else "a pull request"
    what = f"the merge queue's commit for {pull}" if queued else pull
    names = [code(name) for name in (clip(branch, _BRANCH_WIDTH), base[:7]) if name]
    against = f", against {' at '.join(names)}" if names else ""
    return f"<sub>This run is of {what}{against}.</sub>"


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
        dismissal += f"\nThe others: {some(others, 20)}"
    return {
        "path": well_formed(first.path),
        # GitHub draws an annotation below its last line, and only if the diff shows that line.
        "start_line": first.line,
        "end_line": first.line,
        "annotation_level": level(first, report.config.fail_on),
        "title": title(group),
        "message": f"{message(group)}\n\n{dismissal}",
    }
