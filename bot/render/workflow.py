"""Annotations as GitHub Actions workflow commands."""

from bot.render import check_run, wording
from bot.render.plain import printable
from bot.scan.report import Report
from detectors.files.text import count
from detectors.model import GapKind
from scoring.verdict import Group

_COMMANDS = {"notice": "notice", "warning": "warning", "failure": "error"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    verdict = report.verdict
    unplaced = [group for group in verdict.prompts if not group[0].line]
    lines = [
        _command("warning", printable(problem), title="Invalid hunkwise configuration")
        for problem in report.config_problems
    ]
    lines += [_annotation(group, report) for group in (*verdict.annotated, *unplaced)]
    for gap in report.analysis.gaps:
        label = wording.GAP_LABELS[gap.kind]
        text = printable(f"{gap.path}: {gap.reason}" if gap.path else gap.reason)
        is_lost = gap.kind is GapKind.LOST
        lines.append(_command("warning", text, title=label) if is_lost else f"{label}: {text}")
    if verdict.omitted:
        lines.append(f"max_annotations leaves out {count(verdict.omitted, 'annotation')}.")
    lines.append(f"{wording.headline(report)}. {wording.coverage(report.analysis)}")
    return "\n".join(lines) + "\n"


def _annotation(group: Group, report: Report) -> str:
    first = group[0]
    place = {"file": printable(first.path), "line": str(first.line)} if first.line else {}
    name = _COMMANDS[check_run.level(first, report.config.fail_on)]
    text = f"{check_run.message(group)} [{first.rule}]"
    return _command(name, text, **place, title=check_run.title(group))


def _command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_IN_MESSAGE)}"
