"""Keys that stand twice in the formats that have no grammar here."""

import re
from collections.abc import Callable, Iterator, Mapping

from detectors.facts import Facts
from detectors.facts.repeats.keys import may_repeat
from detectors.facts.repeats.records import Repeat, Repeated
from detectors.model import Role, Span

_JSON_TOKEN = rb'"((?:[^"\\\n]++|\\.)*+)"(\s*+:)?|//.*+|/\*(?s:.*?)(?:\*/|\Z)|[{}]|[\'"<%]'
#: `KEY=value`, with the lines that a quote or a backslash adds to the value.
_SETTING = (
    rb"""(?m)^(?:export )?([\w.-]++)[ \t]*+=[ \t]*+"""
    rb"""((?:"(?:[^"\\]++|\\.)*+"|'[^']*+'|["'](?s:.*))?(?:\\\n|.)*+)"""
)


def _in_json(file: Facts) -> Iterator[Repeat]:
    objects: list[dict[bytes, int]] = [{}]
    for token in re.finditer(_JSON_TOKEN, file.source):
        if token[2]:
            if token[1] in objects[-1] and not may_repeat(token[1].decode()):
                yield _repeat(file, token[1], objects[-1][token[1]], token.start())
            objects[-1][token[1]] = token.start()
        elif token[0] == b"{":
            objects.append({})
        elif token[0] == b"}" and len(objects) > 1:
            objects.pop()
        elif len(token[0]) == 1:
            return  # It is a template, or not JSON.


def _in_settings(file: Facts) -> Iterator[Repeat]:
    """An example may list alternatives, and a value may build on the one before."""
    is_flat = file.language.name == "dotenv" or file.path.endswith(".properties")
    if not is_flat or file.role is Role.EXAMPLE or re.search(r"(?m)^(?:[#!]---|\[|if )", file.text):
        return
    seen: dict[bytes, int] = {}
    for setting in re.finditer(_SETTING, file.source):
        key, value = setting.groups()
        if b"$" in value:
            for used in re.findall(rb"\$\{?([\w.-]+)", value):
                seen.pop(used, None)
        if key in seen:
            yield _repeat(file, key, seen[key], setting.start())
        seen[key] = setting.start()


def _repeat(file: Facts, key: bytes, *offsets: int) -> Repeat:
    first, second = (Span(line, line) for line in map(file.line_at, offsets))
    return Repeat(Repeated.KEY, key.decode(), first, second)


READERS: Mapping[str, Callable[[Facts], Iterator[Repeat]]] = {
    "json": _in_json,
    "dotenv": _in_settings,
    "ini": _in_settings,
}
