"""One self-contained page, rendered from the Risk Payload alone."""

from collections import Counter
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.render import wording
from bot.render.payload import Json, payload
from bot.render.plain import printable, quotations
from bot.scan.report import Report
from detectors.files.text import count
from detectors.model import Severity, Tier
from scoring.vectors import Legacy

_BARS = 8
_STOPS = 7


def render(report: Report) -> str:
    return page(payload(report))


def page(payload: Json) -> str:
    """It loads nothing, and has one inline style and one inline script."""
    findings = payload["findings"]
    tallies = Counter((finding["severity"], finding["tier"]) for finding in findings)
    severities = [
        (severity.value, tallies[severity, Tier.PROMPT], tallies[severity, Tier.SIGNAL])
        for severity in reversed(Severity)
    ]
    template = environment().get_template("report.html")
    return template.render(
        payload,
        wording=wording,
        severities=severities,
        commonest=max(prompts + signals for _, prompts, signals in severities),
        directories=_bars(payload["by_directory"]),
        categories=_by_category(payload),
        figures=wording.legacy_figures(Legacy(**payload["legacy"])),
        owners=sorted({owner for file in payload["files"] for owner in file["owners"]}),
        new=frozenset(payload["since"]["new"] if payload["since"] else ()),
        most_stops=_STOPS,
    )


@cache
def environment() -> Environment:
    """Escapes everything. The server's pages overlay it, to share `base.css`."""
    shared = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    shared.filters |= {"printable": printable, "quoted": _quoted, "counted": count}
    return shared


def _quoted(text: str) -> Markup:
    """A message, with what it quotes between backticks as code."""
    pieces = quotations(printable(text))
    return Markup().join(Markup("<code>%s</code>") % part if q else part for q, part in pieces)


def _bars(shares: list[Json]) -> list[Json]:
    """The directories with most points, and one bar for all the rest."""
    if len(shares) <= _BARS:
        return shares
    rest = shares[_BARS - 1 :]
    sums = {key: sum(share[key] for share in rest) for key in ("findings", "points")}
    return [*shares[: _BARS - 1], {"directory": f"{len(rest):,} others", **sums}]


def _by_category(payload: Json) -> list[tuple[str, list[Json]]]:
    """Prompts before signals, and then the worst first."""
    groups: dict[str, list[Json]] = {}
    for finding in sorted(payload["findings"], key=_worst_first):
        groups.setdefault(finding["category"], []).append(finding)
    return list(groups.items())


def _worst_first(finding: Json) -> tuple[bool, int]:
    return finding["tier"] == Tier.SIGNAL, -Severity(finding["severity"]).rank
