"""The scripts inside a component or a page: Vue, Svelte, Astro and MDX."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.files.text import blanked
from detectors.languages import Language, languages

# An attribute's value can hold a ">", as in `generic="T extends Map<K, V>"`.
_OPENING = re.compile(rb"""<!--|<script((?:\s(?:[^<>"']++|"[^"]{0,2000}+"|'[^']{0,2000}+')*+)?)>""")
_NOT_A_SCRIPT = re.compile(
    rb"""\b(?:lang|type)=["']?+(?![jt]sx?\b|module|(?:text/)?(?:java|type)script)|/\Z"""
)
_ASKS_FOR_JSX = re.compile(rb"""\blang=["']?[jt]sx""")
_FRONTMATTER = re.compile(rb"(?ms)\s*(?:<!--.*?-->\s*)?---(.*?)^[ \t]*---")


class _Script(NamedTuple):
    start: int
    end: int
    has_jsx: bool = False


def scripts_of(language: Language, source: bytes) -> tuple[Language, bytes]:
    """The language to parse in, and the source with all but its scripts blanked in place."""
    visible = bytearray(blanked(source))
    for start, end, has_jsx in _READERS[language.scripts_in](source):
        visible[start:end] = source[start:end]
        language = languages()["tsx"] if has_jsx else language
    return language, bytes(visible)


def _script_elements(source: bytes, position: int = 0) -> Iterator[_Script]:
    while tag := _OPENING.search(source, position):
        attributes = tag[1]
        closer = b"-->" if attributes is None else b"" if attributes.endswith(b"/") else b"</script"
        position = source.find(closer, tag.end())
        if position < 0:
            return
        if attributes is not None and not _NOT_A_SCRIPT.search(attributes):
            yield _Script(tag.end(), position, _ASKS_FOR_JSX.search(attributes) is not None)


def _frontmatter_and_elements(source: bytes) -> Iterator[_Script]:
    frontmatter = _FRONTMATTER.match(source)
    if frontmatter:
        yield _Script(*frontmatter.span(1))
    yield from _script_elements(source, frontmatter.end() if frontmatter else 0)


def _module_paragraphs(source: bytes) -> Iterator[_Script]:
    """The paragraphs that open with `import` or `export`, outside code fences and comments."""
    end, closer, open_brackets = 0, b"", 0
    in_module, at_paragraph = False, True
    for line in source.split(b"\n"):
        start, end, bare = end, end + len(line) + 1, line.strip()
        if closer:
            is_fence = closer[0] in b"`~"
            is_closed = bare.startswith(closer) and not bare.strip(b"`~")
            closer = b"" if (is_closed if is_fence else closer in line) else closer
        elif in_module or (at_paragraph and line.startswith((b"import ", b"export "))):
            open_brackets += sum(map(line.count, b"([{")) - sum(map(line.count, b")]}"))
            in_module = bool(bare) or open_brackets > 0
            open_brackets *= in_module
            yield _Script(start, min(end, len(source)))
        else:
            closer = _closer_of(bare)
        at_paragraph = not bare or bare.startswith((b"---", b"#", b"```", b"~~~"))


def _closer_of(line: bytes) -> bytes:
    """What ends the code fence or the comment that a line leaves open, if it does."""
    for mark in (b"`", b"~"):
        rest = line.lstrip(mark)
        if len(line) - len(rest) >= 3 and mark not in rest:
            return line[: len(line) - len(rest)]
    comments = ((b"{/*", b"*/"), (b"<!--", b"-->"))
    return next((end for start, end in comments if line.startswith(start) and end not in line), b"")


_READERS = {
    "elements": _script_elements,
    "astro": _frontmatter_and_elements,
    "mdx": _module_paragraphs,
}
