"""The summary of a scan in Markdown: the check run's text, and `--format markdown`."""

from collections.abc import Iterator, Sequence

from bot.render import wording
from bot.render.brief import MARKS, each_fact, facts, vectors, where_to_read
from bot.render.markdown import code, header, link, prose, row
from bot.render.sections import Section, fit, folded
from bot.scan.report import Report, Since
from detectors.files.text import count
from detectors.model import Finding, Gap, GapKind, Tier
from scoring.verdict import Group

RETRY = "To retry, comment `/rescan` on the pull request, or press **Re-run**."
#: `--format markdown` fits wherever GitHub takes Markdown: a check run, a comment, a job summary.
_DOCUMENT_BYTES = 65_535
_LISTED = 10


def render(report: Report) -> str:
    heading = f"## {wording.headline(report)}\n\n"
    return heading + summary(report, None, _DOCUMENT_BYTES - len(heading))


def summary(report: Report, blob_url: str | None, max_bytes: int) -> str:
    """`blob_url` is where the head's files are shown. Without one, nothing is linked."""
    sections = [
        vectors(report, blob_url),
        Section("the scan's extent", [wording.coverage(report.analysis)]),
        *_warnings(report, blob_url),
        *_questions(report, blob_url),
        facts(report, blob_url),
        *where_to_read(report, blob_url),
        _hidden(report, blob_url),
        each_fact(report, blob_url),
        *_figures(report, blob_url),
        _gaps(report),
    ]
    return fit(sections, max_bytes)


def _warnings(report: Report, blob_url: str | None) -> Iterator[Section]:
    lost = [f"> - {_gap(gap)}" for gap in report.verdict.lost]
    remedy = RETRY if blob_url else "To retry, run the scan again."
    if any(gap.path and "limit" in gap.reason for gap in report.verdict.lost):
        remedy += " If a file is always past a limit, list it under `exclude` in the configuration."
    yield Section(
        "what was not scanned",
        _first(lost, "> - "),
        "> **The scan is incomplete.** Silence does not cover:\n",
        f"\n>\n> {remedy}",
    )
    yield Section(
        "the configuration's problems",
        _first([f"> - {prose(problem)}" for problem in report.config_problems], "> - "),
        "> **The configuration has problems.** What is sound in it still applies:\n",
    )


def _questions(report: Report, blob_url: str | None) -> Iterator[Section]:
    verdict, since = report.verdict, report.since
    changed = ""
    if since and (since.new or since.still_open or since.fixed):
        changed = f"Since the last scan ({code(since.head[:7])}): {wording.progress(since)}."
    if verdict.prompts:
        items = [
            _prompt(number, group, since, blob_url)
            for number, group in enumerate(verdict.prompts, 1)
        ]
        opening = "### Questions\n\n" + (f"{changed}\n\n" if changed else "")
        yield Section("the questions", items, opening, _how_to_answer(report, blob_url))
    elif changed:
        yield Section("what changed since the last scan", [changed])
    if since:
        fixed = [
            f"- {code(prompt.path) + ': ' if prompt.path else ''}{prose(prompt.message)}"
            for prompt in since.fixed
        ]
        yield folded("what was fixed", f"{len(fixed):,} fixed", fixed)


def _prompt(number: int, group: Group, since: Since | None, blob_url: str | None) -> str:
    first = group[0]
    heading = [f"{MARKS[first.severity]} **{first.severity.title()}**", first.category.label]
    if first.path:
        more = f" and {len(group) - 1:,} more" if len(group) > 1 else ""
        heading.append(_place(first, blob_url) + more)
    if since and any(finding.id in since.new for finding in group):
        heading.append("**new**")
    seen = [prose(line) for line in wording.seen(group)]
    asked = f"**Ask:** {prose(first.question)} <sub>{code(first.rule)} {code(first.id)}</sub>"
    marker = f"{number}. "
    # Two spaces end a line without ending the item.
    return marker + f"  \n{' ' * len(marker)}".join([" · ".join(heading), *seen, asked])


def _how_to_answer(report: Report, blob_url: str | None) -> str:
    notes = []
    if any(group[0].line for group in report.verdict.prompts):
        notes.append("A `hunkwise: ignore[rule] reason` comment in the code suppresses a finding.")
    if blob_url:
        notes.append("Commenting `/hunkwise dismiss ID reason` here dismisses a finding.")
        if omitted := report.verdict.omitted:
            limit = f"`max_annotations` is {report.config.max_annotations:,}"
            notes.append(f"{limit}, which leaves out {count(omitted, 'annotation')}.")
    return f"\n\n<sub>{' '.join(notes)}</sub>" if notes else ""


def _hidden(report: Report, blob_url: str | None) -> Section:
    rows = [
        row(
            _place(hidden.finding, blob_url),
            code(hidden.finding.rule),
            "dismissed" if hidden.dismissed else "suppressed",
            prose(hidden.reason) or "none given",
        )
        for hidden in report.analysis.hidden
    ]
    label = f"{count(len(rows), 'finding')} suppressed or dismissed"
    return folded("the suppressions", label, rows, header("Where", "Rule", "How", "Reason"))


def _figures(report: Report, blob_url: str | None) -> Iterator[Section]:
    findings, score = report.analysis.findings, report.score
    if not findings:
        return
    signals = [
        row(_place(f, blob_url), f.category.label, f.severity.title(), prose(f.message))
        for f in sorted(findings, key=lambda finding: -finding.severity.rank)
        if f.tier is Tier.SIGNAL
    ]
    label = f"{count(len(signals), 'signal')}: weak hints, often harmless"
    yield folded("the signals", label, signals, header("Where", "Category", "Severity", "Seen"))
    shares = [
        row(code(wording.directory(share.name)), f"{share.findings:,}", f"{share.points:g}")
        for share in score.by_directory
    ]
    columns = header("Directory", "Findings", "Points")
    yield folded("the directories", "Points by directory", shares, columns)
    figures = [
        *((wording.VECTOR_LABELS[v], f"{s.score:g} of 100") for v, s in score.vectors.items()),
        ("Overall", f"{score.overall:g} of 100"),
        *wording.legacy_figures(score.legacy),
    ]
    rows = [*(row(*figure) for figure in figures), f"\n{wording.CAVEAT}"]
    yield folded("the figures", "Scores and legacy figures", rows, header("Figure", "Value"))


def _gaps(report: Report) -> Section:
    gaps = report.analysis.gaps
    items = [
        f"- {label}: {_gap(gap)}"
        for kind, label in wording.GAP_LABELS.items()
        for gap in gaps
        if gap.kind is kind
    ]
    # The warning at the top has already listed these.
    if len(gaps) <= _LISTED and all(gap.kind is GapKind.LOST for gap in gaps):
        items = []
    return folded("what was skipped", wording.gap_counts(report.analysis), items)


def _gap(gap: Gap) -> str:
    return f"{code(gap.path)}: {prose(gap.reason)}" if gap.path else prose(gap.reason)


def _place(finding: Finding, blob_url: str | None) -> str:
    if not finding.path:
        return "the whole change"
    label = wording.place(finding.path, finding.line)
    return link(label, blob_url, finding.path, finding.line, finding.end_line)


def _first(items: Sequence[str], bullet: str) -> Sequence[str]:
    """Few enough items that they cannot crowd out the questions."""
    if len(items) <= _LISTED:
        return items
    return [*items[:_LISTED], f"{bullet}and {len(items) - _LISTED:,} more"]
