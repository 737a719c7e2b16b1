"""The scripts inside a Vue or Svelte component."""

import re
from collections.abc import Iterator

from detectors.languages import Language, languages

# An attribute's value can hold a ">", as in `generic="T extends Map<K, V>"`.
_OPENING = rb"""<!--|<script((?:\s(?:[^<>"']++|"[^"]{0,2000}+"|'[^']{0,2000}+')*+)?)>"""
_NOT_A_SCRIPT = rb"""\b(?:lang|type)=["']?+(?![jt]sx?\b|module|(?:text/)?(?:java|type)script)"""
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def scripts_of(language: Language, source: bytes) -> tuple[Language, bytes]:
    """The language to parse in, and the source with all but its scripts blanked in place."""
    visible = bytearray(source.translate(_BLANKS))
    for attributes, start, end in _scripts(source):
        visible[start:end] = source[start:end]
        if re.search(rb"""\blang=["']?[jt]sx""", attributes):
            language = languages()["tsx"]
    return language, bytes(visible)


def _scripts(source: bytes) -> Iterator[tuple[bytes, int, int]]:
    opening, position = re.compile(_OPENING), 0
    while tag := opening.search(source, position):
        attributes = tag[1]
        position = source.find(b"-->" if attributes is None else b"</script", tag.end())
        if position < 0:
            return
        if attributes is not None and not re.search(_NOT_A_SCRIPT, attributes):
            yield attributes, tag.end(), position
