"""The phrases that every format shares, as plain text."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.scan.report import Report, Since
from detectors.files.text import count, some
from detectors.model import (
    Analysis,
    ChangeKind,
    FileSummary,
    Finding,
    GapKind,
    Severity,
    Tier,
    Vector,
)
from scoring.brief import VectorBrief
from scoring.vectors import Legacy
from scoring.verdict import Group

VECTOR_LABELS = {
    Vector.OWNERSHIP: "Ownership",
    Vector.SUPPLY_CHAIN: "Supply chain",
    Vector.OVER_ENGINEERING: "Over-engineering",
    Vector.REVIEW_EFFORT: "Review effort",
}
SKIMMABLE = {
    ChangeKind.DOCS: "Only prose, comments or docstrings",
    ChangeKind.FORMAT: "Only formatting",
    ChangeKind.MOVED: "Moved",
    ChangeKind.GENERATED: "Generated",
}
REPEATS = "Only a repeated edit"
GAP_LABELS = {
    GapKind.LOST: "Not scanned",
    GapKind.UNVERIFIED: "Unverified",
    GapKind.SKIPPED: "Skipped",
}
UNTESTED = "Code changed and no test was touched."
CAVEAT = "Findings are prompts to verify. Scores are heuristics, not probabilities or verdicts."
_LISTED_LINES = 20


def headline(report: Report) -> str:
    """The verdict in a few words. It holds none of the change's text."""
    verdict = report.verdict
    asked = sum(map(len, verdict.prompts))
    text = f"{count(asked, 'question')} for the reviewer" if asked else "No questions"
    if verdict.reached:
        text += f" (fails at {report.config.fail_on} or above)".lower()
    if verdict.gate_unknown:
        return f"The configuration could not be read: {text.lower()}"
    if verdict.lost:
        return f"Incomplete scan: {text.lower()} so far"
    raised = [each for each in report.brief.vectors.values() if each.level is not Severity.LOW]
    if asked:
        return text
    if raised and not report.analysis.whole_tree:
        raised.sort(key=lambda each: -each.level.rank)
        named = [f"{VECTOR_LABELS[each.vector]} ({each.level})".lower() for each in raised]
        return f"Worth a close look: {some(named, len(named))}"
    return f"{text} for the reviewer" if report.analysis.files else "No changes to scan"


def reason(report: Report, said: VectorBrief) -> str:
    """Why a vector stands where it does. A whole tree's level follows from its findings."""
    if report.analysis.whole_tree:
        return tally(report.score.vectors[said.vector].findings)
    answering = round(report.score.minutes - report.analysis.reading_minutes)
    if said.group and said.group.fact.kind == "size" and answering:
        return f"{said.reason} The questions add {count(answering, 'minute')}."
    return sentence(said.reason) if said.reason else ""


def quiet(report: Report) -> str:
    """All four vectors of a quiet change, on one line."""
    effort = report.brief.vectors[Vector.REVIEW_EFFORT]
    if not effort.reason:
        return "Nothing found in ownership, supply chain, over-engineering or review effort."
    clean = "Nothing found in ownership, supply chain or over-engineering."
    return f"{clean} Review effort is low. {reason(report, effort)}"


def needs_guide(report: Report) -> bool:
    """Whether there is a choice of where to read, or enough to read that skimming matters."""
    analysis = report.analysis
    is_large = report.brief.vectors[Vector.REVIEW_EFFORT].level is not Severity.LOW
    return not analysis.whole_tree and (bool(analysis.reading_order) or is_large)


def coverage(analysis: Analysis) -> str:
    """What the scan covered, and how much its silence does not."""
    lines = count(analysis.lines_scanned, "line" if analysis.whole_tree else "added line")
    text = f"Scanned {lines} in {count(analysis.files_scanned, 'file')}"
    gaps = gap_counts(analysis)
    return f"{text}; {gaps}." if gaps else f"{text}."


def gap_counts(analysis: Analysis) -> str:
    """Such as "1 check unverified, 2 files skipped"."""
    counts = []
    for kind, label in GAP_LABELS.items():
        if paths := [gap.path for gap in analysis.gaps if gap.kind is kind]:
            noun = "check" if kind is GapKind.UNVERIFIED else "file" if all(paths) else "part"
            counts.append(f"{count(len(paths), noun)} {label.lower()}")
    return ", ".join(counts)


def tally(findings: Iterable[Finding]) -> str:
    """Such as "1 prompt, 2 signals"."""
    tiers = Counter(finding.tier for finding in findings)
    return ", ".join(count(tiers[tier], tier) for tier in Tier if tiers[tier]) or "none"


def progress(since: Since) -> str:
    new, still_open, fixed = len(since.new), len(since.still_open), len(since.fixed)
    return f"{new:,} new, {fixed:,} fixed, {still_open:,} still open"


def suppressions(number: int) -> str:
    return f"This change adds {count(number, 'suppression')} (`hunkwise: ignore`)."


def legacy_figures(legacy: Legacy) -> list[tuple[str, str]]:
    return [
        ("Pattern signal, per 1,000 lines", f"{legacy.raw_score:g}"),
        ("Time factor", f"{legacy.time_factor:.0%}"),
        ("Adjusted signal", f"{legacy.adjusted_score:g}"),
        ("High and critical findings per file", f"{legacy.hc_hit_rate:g}"),
    ]


def skimmable(files: Sequence[FileSummary]) -> dict[str, list[str]]:
    """The paths that need no close reading, under the reason."""
    groups: dict[str, list[str]] = {why: [] for why in (*SKIMMABLE.values(), REPEATS)}
    for file in files:
        if file.skim:
            groups[SKIMMABLE.get(file.kind, REPEATS)].append(file.path)
    return {why: paths for why, paths in groups.items() if paths}


def owners(files: Iterable[FileSummary]) -> list[tuple[str, int]]:
    """Each owner with the number of changed files that are theirs, most first."""
    return Counter(owner for file in files for owner in file.owners).most_common()


def directory(name: str) -> str:
    return "(top level)" if name == "." else name


def place(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path


def seen(group: Group) -> list[str]:
    """What a group of findings saw: one sentence for each distinct message, with its lines."""
    if len(group) == 1:
        return [sentence(group[0].message)]
    lines: dict[str, list[str]] = {}
    for finding in group:
        lines.setdefault(sentence(finding.message), []).append(str(finding.line))
    said = [
        f"{'Line' if len(numbers) == 1 else 'Lines'} {some(numbers, _LISTED_LINES)}: {message}"
        for message, numbers in lines.items()
    ]
    rest = [number for numbers in list(lines.values())[_LISTED_LINES:] for number in numbers]
    return said[:_LISTED_LINES] + ([f"Also at {some(rest, _LISTED_LINES)}."] if rest else [])


def sentence(text: str) -> str:
    """The text with a full stop, so that a question can follow it."""
    return text if text.endswith((".", "?", "!")) else f"{text}."
