"""The summary's vectors, facts and reading order, in Markdown."""

from collections.abc import Iterator

from bot.render import wording
from bot.render.markdown import code, header, link, prose, row
from bot.render.sections import Section, folded
from bot.scan.report import Report
from detectors.files.paths import name_of
from detectors.files.text import count, some
from detectors.model import ChangeKind, Severity, Stop
from scoring.brief import State, VectorBrief

MARKS = {Severity.LOW: "🔵", Severity.MEDIUM: "🟡", Severity.HIGH: "🟠", Severity.CRITICAL: "🔴"}
_FACTS, _FOLDED_FACTS = 6, 100
_STOPS, _STOPS_WHEN_LOW = 5, 3
_NAMED = 3


class _Links:
    """A deleted file is named without a link, since the head has no page for it."""

    def __init__(self, report: Report, blob_url: str | None) -> None:
        self._url = blob_url
        self._deleted = {f.path for f in report.analysis.files if f.kind is ChangeKind.DELETED}

    def to(self, path: str, line: int = 0, label: str = "") -> str:
        url = None if path in self._deleted else self._url
        return link(wording.place(label or path, line), url, path, line)

    def after(self, text: str, path: str, line: int) -> str:
        """Plain text, and then its place. Where a link gives the folders, the label omits them."""
        label = name_of(path) if self._url and path not in self._deleted else path
        return f"{prose(text)} ({self.to(path, line, label)})".lstrip() if path else prose(text)


def vectors(report: Report, blob_url: str | None) -> Section:
    analysis, links = report.analysis, _Links(report, blob_url)
    if analysis.whole_tree and not analysis.findings:
        extent = " in what was scanned" if report.verdict.lost else ""
        names = "ownership, supply chain, over-engineering or review effort"
        return Section("the vectors", [f"Nothing found in {names}{extent}."])
    if report.brief.is_quiet:
        return Section("the vectors", [prose(wording.quiet(report))])
    rows = []
    for vector, said in report.brief.vectors.items():
        label, reason = f"**{wording.VECTOR_LABELS[vector]}**", wording.reason(report, said)
        why = links.after(reason, said.path, said.line)
        rows.append(row(label, _status(said), why, prose(said.question)))
    columns = header("Vector", "Level", "Findings" if analysis.whole_tree else "Why", "Ask")
    return Section("the vectors", rows, columns)


def _status(said: VectorBrief) -> str:
    return (
        f"{MARKS[said.level]}&nbsp;**{said.status}**" if said.state is State.FOUND else said.status
    )


def facts(report: Report, blob_url: str | None) -> Section:
    """The facts that the vectors have not told."""
    links, groups = _Links(report, blob_url), report.brief.other_groups
    items = [
        f"- {MARKS[fact.level]} **{fact.level.title()}** · "
        f"{links.after(fact.message, fact.path, fact.line)} {prose(fact.question)}"
        for fact, _ in groups[:_FACTS]
    ]
    more = sum(len(group.members) for group in groups[_FACTS:])
    closing = f"\n\nAnother {count(more, 'fact')} can be unfolded below." if more else ""
    return Section("the facts", items, "### Also in this change\n\n", closing)


def each_fact(report: Report, blob_url: str | None) -> Section:
    """The facts that the summary has only counted, or left out."""
    links, brief = _Links(report, blob_url), report.brief
    left_out = {id(group) for group in brief.other_groups[_FACTS:]}
    groups = [group for group in brief.groups if len(group.members) > 1 or id(group) in left_out]
    # No group may crowd out the others.
    room = max(_FOLDED_FACTS // max(len(groups), 1), 1)
    items: list[str] = []
    for _, members in groups:
        items += (f"- {links.after(f.message, f.path, f.line)}" for f in members[:room])
        items += [f"- And {len(members) - room:,} more like these."] * (len(members) > room)
    total = sum(len(group.members) for group in groups)
    return folded("the facts one by one", f"{count(total, 'fact')}, one by one", items)


def where_to_read(report: Report, blob_url: str | None) -> Iterator[Section]:
    analysis, links = report.analysis, _Links(report, blob_url)
    if not wording.needs_guide(report):
        return
    most = _STOPS_WHEN_LOW if report.score.level is Severity.LOW else _STOPS
    stops = [
        f"{number}. {_stop(stop, links)}"
        for number, stop in enumerate(analysis.reading_order[:most], 1)
    ]
    rest = [links.to(stop.path) for stop in analysis.reading_order[most:]]
    closing = f"\n\nThen {some(rest, _NAMED)}." if rest else ""
    yield Section("where to read", stops, "### Where to read\n\n", closing)
    notes = [
        f"- **Skim.** {why}: {some([code(path) for path in paths], _NAMED)}."
        for why, paths in wording.skimmable(analysis.files).items()
    ]
    if owners := wording.owners(analysis.files):
        named = [f"{code(owner)} ({count(files, 'file')})" for owner, files in owners]
        notes.append(f"- **Code owners.** {some(named, _NAMED)}.")
    yield Section("where to read", notes)


def _stop(stop: Stop, links: _Links) -> str:
    # In bold also because a line that opens with "[" could be read as a link's definition.
    text = f"**{links.to(stop.path, stop.line)}**"
    if stop.functions:
        text += f", in {some([code(name) for name in stop.functions], _NAMED)}"
    return f"{text}: {prose(stop.reason)}"
