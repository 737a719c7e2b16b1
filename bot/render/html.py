"""One self-contained page, rendered from the Risk Payload alone."""

from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.render import wording
from bot.render.links import line_url, quoted_place
from bot.render.payload import Json, payload
from bot.render.plain import printable, quotations
from bot.scan.report import Report
from detectors.files.text import count
from detectors.model import ChangeKind, Severity, Tier
from scoring.vectors import Legacy

_BARS = 8
_STOPS = 5
_NOUNS = {Tier.PROMPT: "question", Tier.SIGNAL: "signal"}
#: Fewer findings than this are quicker to read than to filter.
_FILTERS_FROM = 4


def render(report: Report, origin: Json | None = None) -> str:
    return page(payload(report) | {"origin": origin})


def page(payload: Json) -> str:
    """It loads nothing, and has one inline style and one inline script.

    `payload["origin"]`, if it is there, says where the change came from.
    """
    # Reports that were stored before there were facts have none of these keys.
    values: Json = {"origin": None, "facts": [], "fact_groups": []} | payload
    findings = sorted(payload["findings"], key=lambda each: -Severity(each["severity"]).rank)
    prompts = [each for each in findings if each["tier"] == Tier.PROMPT]
    tallies = Counter((finding["severity"], finding["tier"]) for finding in findings)
    severities = [
        (severity.value, tallies[severity, Tier.PROMPT], tallies[severity, Tier.SIGNAL])
        for severity in reversed(Severity)
    ]
    deleted = {file["path"] for file in payload["files"] if file["change"] == ChangeKind.DELETED}
    address = partial(_address, values, deleted)
    template = environment().get_template("report.html")
    return template.render(
        values,
        wording=wording,
        address=address,
        predates_facts="facts" not in payload,
        brief=[_said(payload, key) for key in wording.VECTOR_LABELS],
        asks=bool(prompts) or payload["overall_severity"] != Severity.LOW,
        prompts=prompts,
        signals=_by_category([each for each in findings if each["tier"] == Tier.SIGNAL]),
        has_filters=len(findings) >= _FILTERS_FROM,
        only_counted=_only_counted(values),
        skimmable=_skimmable(payload["files"]),
        severities=severities,
        commonest=max(prompts + signals for _, prompts, signals in severities),
        directories=_bars(payload["by_directory"]),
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
    shared.filters |= {"printable": printable, "quoted": _quoted, "counted": count, "utc": _utc}
    return shared


def _quoted(text: str, address: Callable[[str, int], str] | None = None) -> Markup:
    """Escaped, with what stood between backticks as code. With `address`, places are links."""

    def code(part: str) -> Markup:
        shown = Markup("<code>%s</code>") % part
        if address and (place := quoted_place(part)) and (url := address(*place)):
            return Markup('<a href="%s">%s</a>') % (url, shown)
        return shown

    return Markup().join(code(part) if q else part for q, part in quotations(printable(text)))


def _utc(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _address(payload: Json, deleted: set[str], path: str, line: int, commit: str = "") -> str:
    """Where a place can be read, if anywhere. Only the base still has a deleted file."""
    origin, scanned = payload["origin"], payload["scan_metadata"]
    commit = commit or scanned["base" if path in deleted else "head"]
    if not (origin and origin["repository_url"] and commit):
        return ""
    return line_url(f"{origin['repository_url']}/blob/{commit}", path, line)


def _said(payload: Json, key: str) -> Json:
    """A vector's line of the brief. Without facts, its findings are all the reason there is."""
    vector: Json = payload["vectors"][key]
    if "facts" in payload and not payload["scan_metadata"]["whole_tree"]:
        return vector
    tiers = Counter(each["tier"] for each in payload["findings"] if key in each["vectors"])
    return vector | {
        "state": "found" if tiers else "nothing_found",
        "status": vector["severity"].title() if tiers else "Nothing found",
        "reason": ", ".join(count(tiers[tier], _NOUNS[tier]) for tier in Tier if tiers[tier]),
        "question": "",
        "file": "",
    }


def _only_counted(payload: Json) -> list[Json]:
    """The facts for which a group speaks."""
    told = {(group["message"], group["file"], group["line"]) for group in payload["fact_groups"]}
    return [f for f in payload["facts"] if (f["message"], f["file"], f["line"]) not in told]


def _skimmable(files: list[Json]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for file in files:
        if file.get("skim", file["change"] in wording.SKIMMABLE):
            why = wording.SKIMMABLE.get(file["change"], wording.REPEATS)
            groups.setdefault(why, []).append(file["path"])
    return groups


def _bars(shares: list[Json]) -> list[Json]:
    """The directories with most points, and one bar for all the rest."""
    if len(shares) <= _BARS:
        return shares
    rest = shares[_BARS - 1 :]
    sums = {key: sum(share[key] for share in rest) for key in ("findings", "points")}
    return [*shares[: _BARS - 1], {"directory": f"{len(rest):,} others", **sums}]


def _by_category(findings: list[Json]) -> dict[str, list[Json]]:
    groups: dict[str, list[Json]] = {}
    for finding in findings:
        groups.setdefault(finding["category"], []).append(finding)
    return groups
