"""The Risk Payload v1. docs/payload.md describes each field."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from bot import __version__
from bot.render import wording
from bot.render.plain import json_text, well_formed
from bot.scan.report import Report, Since
from detectors.model import (
    ChangeFact,
    DiffLine,
    FileSummary,
    Finding,
    Hidden,
    Material,
    Severity,
    Vector,
)
from scoring.brief import GENERAL_QUESTIONS, VectorBrief
from scoring.vectors import SCORING_VERSION, Share, VectorScore
from scoring.weights import MINUTES, Weighted

Json = dict[str, Any]

_MINUTES = ", ".join(f"{severity} {MINUTES[severity]:g}" for severity in Severity)
_RATES = ", ".join(f"{material.rate} {material.label}" for material in Material)
_TREE_METHOD = f"Minutes for each finding: {_MINUTES}"
_CHANGE_METHOD = f"Lines read in a minute: {_RATES}. Minutes for each prompt: {_MINUTES}"


def render(report: Report) -> str:
    return json_text(payload(report))


def payload(report: Report) -> Json:
    """Plain JSON values only, with no clock or machine in them: same input, same bytes."""
    analysis, score, brief = report.analysis, report.score, report.brief
    document = {
        "schema_version": "1.0.0",
        "engine_version": __version__,
        "scoring_version": SCORING_VERSION,
        "assessment": "heuristic_signal_not_probability",
        "calibrated": False,
        "title": wording.headline(report),
        "conclusion": report.verdict.conclusion,
        "overall_score": score.overall,
        "overall_severity": score.level,
        "top_vector": brief.top.vector if brief.top else None,
        "top_reason": brief.top.reason if brief.top else "",
        "review_time": {
            "estimate_minutes": score.minutes,
            "reading_minutes": analysis.reading_minutes,
            "method": _TREE_METHOD if analysis.whole_tree else _CHANGE_METHOD,
            "calibrated": False,
        },
        "scan_metadata": {
            "lines_scanned": analysis.lines_scanned,
            "files_scanned": analysis.files_scanned,
            "base": report.base,
            "head": report.head,
            "whole_tree": analysis.whole_tree,
        },
        "vectors": {v.value: _vector(score.vectors[v], brief.vectors[v]) for v in Vector},
        "facts": [_fact(fact) for fact in analysis.facts],
        "fact_groups": [_fact(fact) | {"count": len(members)} for fact, members in brief.groups],
        "findings": [_scored(item) for item in score.weighted],
        "unmapped_category_count": 0,
        "legacy": asdict(score.legacy),
        "by_directory": _shares("directory", score.by_directory),
        "by_category": _shares("category", score.by_category),
        "skipped": [asdict(gap) for gap in analysis.gaps],
        "files": [_file(file) for file in analysis.files],
        "reading_order": [asdict(stop) for stop in analysis.reading_order],
        "untested": analysis.untested,
        "hidden": [_hidden(hidden) for hidden in analysis.hidden],
        "suppressions_added": analysis.suppressions_added,
        "config_problems": report.config_problems,
        "since": _since(report.since) if report.since else None,
    }
    return {key: _plain(value) for key, value in document.items()}


def _vector(scored: VectorScore, said: VectorBrief) -> Json:
    severities = Counter(finding.severity for finding in scored.findings)
    return {
        "label": wording.VECTOR_LABELS[scored.vector],
        "score": scored.score,
        "severity": scored.level,
        "state": said.state,
        "status": said.status,
        "reason": said.reason,
        "question": said.question,
        "file": said.path,
        "line": said.line,
        "finding_count": len(scored.findings),
        "severity_counts": {severity.value: severities[severity] for severity in Severity},
        "finding_ids": [finding.id for finding in scored.findings],
        "rationale": GENERAL_QUESTIONS[scored.vector],
        "calibrated": False,
    }


def _fact(fact: ChangeFact) -> Json:
    return {
        "kind": fact.kind,
        "vector": fact.vector,
        "level": fact.level,
        "message": fact.message,
        "question": fact.question,
        "file": fact.path,
        "line": fact.line,
        "excerpt": _excerpt(fact.excerpt),
    }


def _finding(finding: Finding) -> Json:
    return {
        "id": finding.id,
        "rule": finding.rule,
        "category": finding.category.label,
        "severity": finding.severity,
        "tier": finding.tier,
        "file": finding.path,
        "line": finding.line,
        "end_line": finding.end_line,
        "vectors": list(dict.fromkeys([*finding.vectors, Vector.REVIEW_EFFORT])),
        "confidence": "unvalidated",
        "message": finding.message,
        "question": finding.question,
        "snippet": finding.snippet,
        "excerpt": _excerpt(finding.excerpt),
        "context": finding.context,
    }


def _excerpt(rows: Iterable[DiffLine]) -> list[Json]:
    return [{"kind": row.kind, "line": row.number, "text": row.text} for row in rows]


def _scored(item: Weighted) -> Json:
    return _finding(item.finding) | {"clustered": item.clustered, "points": item.points}


def _hidden(hidden: Hidden) -> Json:
    how = "dismissed" if hidden.dismissed else "suppressed"
    return _finding(hidden.finding) | {"how": how, "reason": hidden.reason}


def _file(file: FileSummary) -> Json:
    return {
        "path": file.path,
        "change": file.kind,
        "added": file.added,
        "removed": file.removed,
        "scanned": file.scanned,
        "owners": file.owners,
        "skim": file.skim,
    }


def _shares(key: str, shares: Iterable[Share]) -> list[Json]:
    return [{key: s.name, "findings": s.findings, "points": s.points} for s in shares]


def _since(since: Since) -> Json:
    return {
        "head": since.head,
        "new": sorted(since.new),
        "still_open": sorted(since.still_open),
        "fixed": [asdict(prompt) for prompt in since.fixed],
    }


def _plain(value: object) -> object:
    """The value as it reads back from JSON: no enums, tuples or lone surrogates."""
    if isinstance(value, str):
        return well_formed(str(value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
