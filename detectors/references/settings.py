"""The paths and entry points that manifests and settings name, by the keys in `settings.toml`."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from detectors.model import Span
from detectors.names import Import
from detectors.packages.readers.documents import Value
from detectors.references.builds import literal_part
from detectors.references.commands import as_path
from detectors.references.records import TOP, Claim, Mention, Named, beside
from detectors.references.shell import Script

Keys = Mapping[str, list[str]]

_CLAIMS = {"certain": Claim.CERTAIN, "input": Claim.INPUT, "named": Claim.NAMED}
_ENTRY_POINT = r"(\w[\w.]*+)\s*+(?::\s*+(\w++)[\w.]*+)?"
#: `name = module:function`, as `setup.py` and `setup.cfg` list them.
_LISTED_ENTRY_POINT = r"""(?:^\s++|["'])[\w.-]++ ?= ?(\w[\w.]*+:\w++)(?:["']|$)"""


def keys_of(name: str) -> Keys:
    return next((keys for pattern, keys in _table().items() if re.fullmatch(pattern, name)), {})


@cache
def _table() -> dict[str, Keys]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def paths_in(path: str, document: Value, keys: Keys) -> Iterator[Mention]:
    script, start = Script(path), beside(path)
    for line, text in _texts(document, keys.get("commands", [])):
        if "/" in text or "." in text:
            script.read(text.replace("\n", ";"), line, start)
    yield from script.mentions()
    for column, claim in _CLAIMS.items():
        for line, text in _texts(document, keys.get(column, [])):
            if named := literal_part(text.removeprefix("/") if claim is Claim.INPUT else text):
                yield Mention(line, named, start, claim if named == text else _weaker(claim))
    for line, text in _texts(document, keys.get("from_top", [])):
        if named := literal_part(text.removeprefix("/")):
            yield Mention(line, named, TOP, Claim.CERTAIN)


def _weaker(claim: Claim) -> Claim:
    """A glob may match nothing."""
    return Claim.INPUT if claim is Claim.CERTAIN else claim


def pages_in(path: str, document: Value) -> Iterator[Mention]:
    """The pages in the navigation of a MkDocs site."""
    start = beside(path).entering(document.get("docs_dir").text or "docs")
    for line, text in _texts(document, ["nav", "nav.**"]):
        if text.endswith(".md") and as_path(text):
            yield Mention(line, text, start, Claim.CERTAIN, is_page=True)


def dockerfiles_in(path: str, document: Value) -> Iterator[Mention]:
    """A Compose service names its Dockerfile from its build's context."""
    for build in _below(_below(_below([document], "services"), "*"), "build"):
        start, named = (
            beside(path).entering(build.get("context").text or "."),
            build.get("dockerfile"),
        )
        if named.text and as_path(named.text):
            yield Mention(named.line, named.text, start, Claim.INPUT)


def entry_points_in(document: Value, keys: Keys) -> Iterator[Named]:
    for line, text in _texts(document, keys.get("entry_points", [])):
        yield from entry_point(line, text)


def listed_entry_points(lines: Sequence[str]) -> Iterator[Named]:
    for number, line in enumerate(lines, 1):
        if ":" in line and not line.lstrip().startswith("#"):
            for text in re.findall(_LISTED_ENTRY_POINT, line):
                yield from entry_point(number, text)


def entry_point(line: int, text: str) -> Iterator[Named]:
    if found := re.fullmatch(_ENTRY_POINT, text.partition("[")[0].strip()):
        span = Span(line, line)
        yield Named(line, ".py", Import(span, span, found[1], found[2]))


def _texts(document: Value, keys: list[str]) -> Iterator[tuple[int, str]]:
    for key in keys:
        values = [document]
        for step in key.split("."):
            values = _all_below(values) if step == "**" else _below(values, step)
        yield from ((value.line, value.text) for value in values if value.text)


def _below(values: list[Value], key: str) -> list[Value]:
    # Aliases share their anchor's data, which is therefore visited once.
    tables = {id(each.data): each.data for each in values if isinstance(each.data, dict)}
    found = (v for table in tables.values() for name, v in table.items() if key in ("*", name))
    return [item for v in found for item in v.alternatives()]


def _all_below(values: list[Value]) -> list[Value]:
    found = []
    while values:
        found += values
        values = _below(values, "*")
    return found
