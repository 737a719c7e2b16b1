import csv
from datetime import UTC, datetime
from pathlib import Path

import pytest

from detectors.model import (
    Analysis,
    Category,
    ChangeKind,
    Config,
    Context,
    FileSummary,
    Finding,
    Gap,
    GapKind,
    Severity,
    Tier,
    Vector,
)
from scoring.vectors import score, time_factor
from scoring.verdict import Conclusion, judge

PUBLISHED = Path(__file__).parents[1] / "data" / "easyr1-published-findings.csv"


def finding(category, line=1, path="a.py", tier=Tier.PROMPT, severity=None, context=Context.CODE):
    severity = severity or category.severity
    place = (path, line, line)
    about = (category.name, category, severity, tier, category.vectors)
    return Finding(f"{path}:{line}", *about, *place, "seen", "why?", context=context)


def analysis(findings, lines=1000, **fields):
    files = (FileSummary("a.py", ChangeKind.CODE, added=lines, scanned=True),)
    return Analysis(tuple(findings), files, **fields)


def test_the_published_easyr1_findings_give_the_published_report():
    categories = {category.label: category for category in Category}
    rows = list(csv.DictReader(PUBLISHED.read_text().splitlines()))
    findings = [
        finding(
            categories[row["category"]],
            int(row["line"]),
            row["file"],
            severity=Severity(row["severity"]),
            context=Context(row["context"]),
        )
        for row in rows
    ]
    result = score(analysis(findings, lines=15_042, whole_tree=True))
    assert (result.legacy.raw_score, result.points, result.minutes) == (19.1, 288, 145)
    assert [len(result.vectors[v].findings) for v in Vector] == [156, 41, 112, 245]
    assert [result.vectors[v].score for v in Vector] == [42.41, 15.31, 37.21, 61.86]
    assert [result.vectors[v].level for v in Vector] == ["MEDIUM", "LOW", "MEDIUM", "HIGH"]
    assert [w.clustered for w in result.weighted] == [row["clustered"] == "true" for row in rows]


def test_context_scales_points_except_in_block_categories():
    findings = [
        finding(Category.AI_RESPONSE_LEAKAGE, 1, context=Context.COMMENT),
        finding(Category.MAGIC_PLACEHOLDER_NAMES, 50, context=Context.STRING),
        finding(Category.STUB_IMPLEMENTATION, 90, context=Context.COMMENT),
    ]
    assert [w.points for w in score(analysis(findings)).weighted] == [7.5, 2.5, 5]


def test_findings_past_the_twenty_highest_in_a_file_count_half():
    findings = [finding(Category.UNUSED_IMPORTS, line) for line in range(1, 22)]
    findings.append(finding(Category.EMPTY_ERROR_HANDLERS, 99))
    assert score(analysis(findings)).points == 5 + 19 + 2 * 0.5


def test_a_tiny_change_is_scored_as_three_hundred_lines():
    findings = [finding(Category.DEAD_CODE)]
    assert score(analysis(findings, 3)).overall == score(analysis(findings, 300)).overall > 0


def test_on_a_change_signals_set_no_level_and_prompts_none_of_review_effort():
    findings = [
        finding(Category.DOCSTRING_BLOCK_STRUCTURE, tier=Tier.SIGNAL),
        finding(Category.UNKNOWN_PACKAGE),
    ]
    result = score(analysis(findings, lines=100_000))
    assert [result.vectors[v].level for v in Vector] == ["LOW", "CRITICAL", "LOW", "LOW"]
    assert result.level is Severity.CRITICAL


@pytest.mark.parametrize(
    ("day", "factor"), [((2020, 1, 1), 0.05), ((2023, 6, 2), 0.525), ((2024, 1, 1), 1)]
)
def test_time_factor(day, factor):
    assert time_factor(datetime(*day, tzinfo=UTC)) == pytest.approx(factor)


@pytest.mark.parametrize(
    ("tier", "gap", "fail_on", "conclusion"),
    [
        (Tier.SIGNAL, GapKind.UNVERIFIED, Severity.LOW, Conclusion.SUCCESS),
        (Tier.PROMPT, GapKind.SKIPPED, None, Conclusion.NEUTRAL),
        (Tier.PROMPT, GapKind.SKIPPED, Severity.HIGH, Conclusion.NEUTRAL),
        (Tier.PROMPT, GapKind.SKIPPED, Severity.MEDIUM, Conclusion.FAILURE),
        (Tier.SIGNAL, GapKind.LOST, None, Conclusion.NEUTRAL),
        (Tier.SIGNAL, GapKind.LOST, Severity.CRITICAL, Conclusion.FAILURE),
    ],
)
def test_conclusion(tier, gap, fail_on, conclusion):
    result = analysis([finding(Category.DEAD_CODE, tier=tier)], gaps=(Gap("b.py", "why", gap),))
    assert judge(result, Config(fail_on=fail_on)).conclusion is conclusion


def test_three_hits_fold_and_the_cap_keeps_the_worst():
    findings = [finding(Category.UNUSED_IMPORTS, line) for line in (1, 2, 3)]
    findings += [finding(Category.DEAD_CODE, line) for line in (10, 20)]
    findings.append(finding(Category.DOCSTRING_BLOCK_STRUCTURE, 30, tier=Tier.SIGNAL))

    def lines(config):
        return [[f.line for f in group] for group in judge(analysis(findings), config).annotated]

    assert lines(Config()) == [[10], [20], [1, 2, 3]]
    assert lines(Config(strict=True)) == [[10], [20], [1, 2, 3], [30]]
    assert lines(Config(max_annotations=1)) == [[10]]
    assert judge(analysis(findings), Config(max_annotations=1)).omitted == 2
