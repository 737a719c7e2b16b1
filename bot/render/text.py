"""The report for a terminal. The verdict comes last, where the eye lands."""

from collections import defaultdict
from collections.abc import Iterator

from bot.render import wording
from bot.render.plain import clip, log_line, printable
from bot.scan.report import Report
from detectors.files.text import count, some
from detectors.model import Finding, GapKind, Severity, Tier
from scoring.brief import State
from scoring.verdict import Group

_BOLD, _DIM, _GREEN, _YELLOW, _CYAN = "1", "2", "1;32", "33", "36"
_LEVELS = {
    Severity.LOW: "1;34",
    Severity.MEDIUM: "1;33",
    Severity.HIGH: "1;31",
    Severity.CRITICAL: "1;35",
}
_SNIPPET_LINES, _SNIPPET_WIDTH = 4, 110
_STOPS, _FACTS = 7, 8
_NAMED = 3


def render(report: Report, *, colour: bool) -> str:
    return _Page(report, colour).text()


class _Page:
    def __init__(self, report: Report, colour: bool) -> None:
        self.report, self.analysis, self.colour = report, report.analysis, colour

    def text(self) -> str:
        signals = [group for group in self.report.verdict.annotated if _is_signal(group[0])]
        blocks = [
            *map(self.finding, (*self.report.verdict.prompts, *signals)),
            self.signals(),
            self.facts(),
            self.where_to_read(),
            self.gaps(),
            self.notes(),
            self.vectors(),
            self.verdict(),
        ]
        return "\n\n".join(filter(None, ("\n".join(map(log_line, b)) for b in blocks))) + "\n"

    def paint(self, text: str, style: str = "") -> str:
        """Every piece of untrusted text passes through here."""
        text = printable(text)
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style else text

    def finding(self, group: Group) -> Iterator[str]:
        first = group[0]
        place = wording.place(first.path, first.line) or "The whole change"
        tier = " signal" if _is_signal(first) else ""
        yield "  ".join(
            [
                self.paint(place, _BOLD),
                self.paint(first.severity.lower() + tier, _LEVELS[first.severity]),
                f"{first.category.label} {self.paint(f'[{first.rule}]', _DIM)}",
            ]
        )
        if len(group) == 1 and first.snippet:
            for line in first.snippet.split("\n")[:_SNIPPET_LINES]:
                yield "  " + self.paint(f"| {clip(line.expandtabs(4), _SNIPPET_WIDTH)}", _DIM)
        for line in wording.seen(group):
            yield f"  {self.paint(line)}"
        yield f"  {self.paint(first.question, _CYAN)}"

    def signals(self) -> Iterator[str]:
        places: dict[str, list[str]] = defaultdict(list)
        for finding in filter(_is_signal, self.analysis.findings):
            places[finding.category.label].append(wording.place(finding.path, finding.line))
        if places:
            yield self.paint("Signals", _BOLD) + " (weak hints; --format html shows each)"
        for label, found in sorted(places.items(), key=lambda item: -len(item[1])):
            yield f"  {label}: {self.paint(some(found, _NAMED), _DIM)}"

    def where_to_read(self) -> Iterator[str]:
        stops = self.analysis.reading_order
        if not wording.needs_guide(self.report) or len(self.analysis.files) == 1:
            return
        yield self.paint("Where to read", _BOLD)
        for number, stop in enumerate(stops[:_STOPS], 1):
            names = f", in {some(stop.functions, _NAMED)}" if stop.functions else ""
            yield f"  {number}. {self.paint(wording.place(stop.path, stop.line) + names)}"
            yield f"     {self.paint(stop.reason, _DIM)}"
        if rest := [stop.path for stop in stops[_STOPS:]]:
            yield f"  Then {self.paint(some(rest, _NAMED))}."
        for why, paths in wording.skimmable(self.analysis.files).items():
            yield f"  Skim. {why}: {self.paint(some(paths, _NAMED), _DIM)}"
        if owners := [owner for owner, _ in wording.owners(self.analysis.files)]:
            yield f"  Code owners: {self.paint(some(owners, _NAMED))}"

    def gaps(self) -> Iterator[str]:
        for kind, label in wording.GAP_LABELS.items():
            paths: dict[str, list[str]] = defaultdict(list)
            for gap in self.analysis.gaps:
                if gap.kind is kind:
                    paths[gap.reason] += filter(None, [gap.path])
            if paths:
                yield self.paint(label, _YELLOW if kind is GapKind.LOST else _BOLD)
            for reason, named in paths.items():
                listed = some(named, len(named) if kind is GapKind.LOST else _NAMED)
                yield "  " + self.paint(f"{listed}: {reason}" if named else reason)

    def notes(self) -> Iterator[str]:
        for problem in self.report.config_problems:
            yield self.paint(f"Configuration: {problem}", _YELLOW)
        if self.analysis.hidden:
            yield f"{count(len(self.analysis.hidden), 'finding')} suppressed or dismissed."

    def facts(self) -> Iterator[str]:
        groups = self.report.brief.other_groups
        if groups:
            yield self.paint("Also in this change", _BOLD)
        for fact, _ in groups[:_FACTS]:
            level = self.paint(f"{fact.level.lower():<8}", _LEVELS[fact.level])
            place = self.place(fact.path, fact.line)
            yield f"  {level}  {self.paint(fact.message)} {place}".rstrip()
            yield f"{' ' * 12}{self.paint(fact.question, _CYAN)}"
        if more := sum(len(group.members) for group in groups[_FACTS:]):
            yield f"  And {more:,} more, which --format json lists."

    def vectors(self) -> Iterator[str]:
        brief, whole_tree = self.report.brief, self.analysis.whole_tree
        if brief.is_quiet or (whole_tree and not self.analysis.findings):
            return
        for vector, said in brief.vectors.items():
            style = _LEVELS[said.level] if said.state is State.FOUND else ""
            reason = self.paint(wording.reason(self.report, said))
            status = self.paint(said.status.lower().ljust(14 if reason else 0), style)
            yield f"{wording.VECTOR_LABELS[vector]:<17} {status}{reason}"
            if said.reason and (said.question or said.path):
                asked = filter(
                    None, [self.paint(said.question, _CYAN), self.place(said.path, said.line)]
                )
                yield " " * 32 + " ".join(asked)

    def place(self, path: str, line: int) -> str:
        return self.paint(f"({wording.place(path, line)})", _DIM) if path else ""

    def verdict(self) -> Iterator[str]:
        report = self.report
        if report.brief.is_quiet and self.analysis.files:
            yield self.paint(wording.quiet(report))
        is_clean = report.score.level is Severity.LOW or self.analysis.whole_tree
        style = (
            _GREEN if is_clean and not (report.verdict.prompts or report.verdict.lost) else _BOLD
        )
        headline = self.paint(f"{wording.headline(report)}.", style)
        yield f"{headline} {wording.coverage(self.analysis)}"


def _is_signal(finding: Finding) -> bool:
    return finding.tier is Tier.SIGNAL
