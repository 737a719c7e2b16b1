"""SARIF 2.1.0, as GitHub's code scanning and editors read it."""

from collections.abc import Iterator

from bot import __version__
from bot.render import wording
from bot.render.markdown import prose
from bot.render.payload import Json
from bot.render.plain import json_text, printable, url_path, well_formed
from bot.scan.report import Report
from detectors.model import Finding, GapKind, Severity, Tier
from detectors.rules import rules

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {
    Severity.LOW: "note",
    Severity.MEDIUM: "warning",
    Severity.HIGH: "error",
    Severity.CRITICAL: "error",
}
#: Code scanning refuses a run with more.
_MOST_RESULTS = 25_000
#: The only fingerprint that code scanning reads.
_LINE_HASH = "primaryLocationLineHash"
# Even a plain SARIF message has markup: "[text](target)" is a link, and "{0}" a placeholder.
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_LITERAL = _BRACES | str.maketrans({"\\": "\\\\", "[": r"\[", "]": r"\]"})


def render(report: Report) -> str:
    # Readers annotate every result, so signals follow the profile, as annotations do.
    findings = [
        finding
        for finding in report.analysis.findings
        if finding.line and (report.config.strict or finding.tier is Tier.PROMPT)
    ]
    findings.sort(key=lambda finding: (finding.tier is Tier.SIGNAL, -finding.severity.rank))
    left_out = len(findings[_MOST_RESULTS:])
    findings = sorted(findings[:_MOST_RESULTS], key=lambda f: (f.path, f.line, f.rule))
    descriptors = {finding.rule: _descriptor(finding) for finding in findings}
    indexes = {rule: index for index, rule in enumerate(descriptors)}
    driver = {"name": "hunkwise", "version": __version__, "rules": list(descriptors.values())}
    invocation = {
        # Code scanning refuses the whole file otherwise. What was not scanned is a notification.
        "executionSuccessful": True,
        "toolExecutionNotifications": list(_notifications(report, left_out)),
        "toolConfigurationNotifications": [
            _notification("warning", problem) for problem in report.config_problems
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": [_result(finding, indexes[finding.rule]) for finding in findings],
    }
    return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _descriptor(finding: Finding) -> Json:
    """From the catalogue. A team's own rule is known only by its findings."""
    rule = rules().get(finding.rule)
    declared = rule or finding
    summary, why = (rule.summary, rule.why) if rule else (finding.category.label, finding.question)
    return {
        "id": finding.rule,
        "shortDescription": _message(summary),
        "fullDescription": _message(why),
        "help": _message(f"{why} {rule.question}" if rule else why),
        "defaultConfiguration": {"level": _level(declared.tier, declared.severity)},
        "properties": {"tags": [finding.category.label, *finding.vectors]},
    }


def _result(finding: Finding, rule_index: int) -> Json:
    region: Json = {"startLine": finding.line, "endLine": max(finding.end_line, finding.line)}
    if finding.snippet:
        region["snippet"] = {"text": well_formed(finding.snippet)}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _level(finding.tier, finding.severity),
        "message": _message(_said(finding)),
        "locations": [{"physicalLocation": _artifact(finding.path) | {"region": region}}],
        "partialFingerprints": {"hunkwiseId/v1": finding.id, _LINE_HASH: f"{finding.id}:1"},
        "properties": {"severity": finding.severity, "tier": finding.tier},
    }


def _notifications(report: Report, left_out: int) -> Iterator[Json]:
    if left_out:
        text = f"Left out: the {left_out:,} mildest results, past the limit of {_MOST_RESULTS:,}."
        yield _notification("warning", text)
    for finding in report.analysis.findings:
        # Code scanning refuses a whole file if one of its results has no location.
        if not finding.line:
            yield _notification(_level(finding.tier, finding.severity), _said(finding))
    for gap in report.analysis.gaps:
        level = "warning" if gap.kind is GapKind.LOST else "note"
        yield _notification(level, f"{wording.GAP_LABELS[gap.kind]}: {gap.reason}", gap.path)


def _notification(level: str, text: str, path: str = "") -> Json:
    locations = [{"physicalLocation": _artifact(path)}] if path else []
    return {"level": level, "message": _message(text), "locations": locations}


def _artifact(path: str) -> Json:
    return {"artifactLocation": {"uri": url_path(path), "uriBaseId": "%SRCROOT%"}}


def _said(finding: Finding) -> str:
    return f"{wording.sentence(finding.message)} {finding.question}"


def _message(text: str) -> Json:
    return {"text": printable(text).translate(_LITERAL), "markdown": prose(text).translate(_BRACES)}


def _level(tier: Tier, severity: Severity) -> str:
    return "note" if tier is Tier.SIGNAL else _LEVELS[severity]
