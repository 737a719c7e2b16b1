"""The files that nobody reviews line by line, known by their path, their header or their shape."""

import re
from typing import NamedTuple

from detectors.files.headers import Header, header_of
from detectors.files.paths import PathKind, is_kind
from detectors.languages import Language, language_of


class Skip(NamedTuple):
    """Why a file is not read line by line."""

    reason: str
    #: Made by a tool or copied in, as opposed to binary or excluded.
    generated: bool = True


GENERATED, VENDORED, MINIFIED = Skip("generated"), Skip("vendored"), Skip("minified")
LOCK_FILE, BINARY = Skip("a lock file"), Skip("binary", generated=False)

_BY_PATH = {
    PathKind.VENDORED: VENDORED,
    PathKind.GENERATED: GENERATED,
    PathKind.LOCK_FILE: LOCK_FILE,
    PathKind.MINIFIED: MINIFIED,
    PathKind.BINARY: BINARY,
}
#: How esbuild, and the bundlers built on it, open their output.
_BUNDLERS_HELPER, _PRELUDE = "var __defProp = Object.defineProperty;", 500
_SMALLEST_MINIFIED, _LONG_LINE = 2000, 500
#: Packed code has a brace or a semicolon at least this often. A long string or an image has not.
_STATEMENT_LENGTH = 60
#: A file that somebody wrote may hold this much packed code, such as a tracker's snippet.
_PASTED_LINES, _PASTED_CHARACTERS = 4, 20_000
_LAID_OUT = re.compile(r"\s.{1,120}[{;]")
_STRING = re.compile(r""""[^"]*"|'[^']*'""")


def skip_by_path(path: str) -> Skip | None:
    return next((skip for kind, skip in _BY_PATH.items() if is_kind(path, kind)), None)


def skip_by_content(path: str, before: str | None, after: str | None) -> Skip | None:
    """A side is None where the file does not exist. What the change adds excuses no old file."""
    sides = [text for text in (before, after) if text is not None]
    skips = [_skip(path, text, is_new=before is None) for text in sides]
    return skips[-1] if all(skips) else None


def skip_by_header(text: str, language: Language) -> Skip | None:
    """For a file that the change leaves alone."""
    return None if header_of(text, language) is Header.NONE else GENERATED


def _skip(path: str, text: str, is_new: bool) -> Skip | None:
    language = language_of(path, text)
    if text.startswith("version https://git-lfs.") or (language.kind == "text" and "\0" in text):
        return BINARY
    header = header_of(text, language)
    if header is Header.CONVENTIONAL or (header is Header.LOOSE and not is_new):
        return GENERATED
    if len(text) <= _SMALLEST_MINIFIED or not language.minifiable:
        return None
    if language.kind != "code":
        return MINIFIED if _is_dense(text) and not is_kind(path, PathKind.JSON_MANIFEST) else None
    if _BUNDLERS_HELPER in text[:_PRELUDE]:
        return GENERATED
    return MINIFIED if _is_packed(text) else None


def _is_dense(text: str) -> bool:
    """Whether long lines are the rule, and not one long value among ordinary lines."""
    lengths = [len(line) for line in text.split("\n") if line]
    return 4 * sum(length > _LONG_LINE / 2 for length in lengths) >= len(lengths)


def _is_packed(script: str) -> bool:
    """A bundler keeps the line ends inside templates, so most of a bundle's lines may be short."""
    lines = script.split("\n")
    packed = [line for line in lines if len(line) > _LONG_LINE and _is_packed_line(line)]
    size = sum(map(len, packed))
    if len(packed) > _PASTED_LINES:
        return size > len(script) / 10
    is_laid_out = any(map(_LAID_OUT.fullmatch, lines))
    return size > len(script) / 3 and (size > _PASTED_CHARACTERS or not is_laid_out)


def _is_packed_line(line: str) -> bool:
    code = _STRING.sub("", line)
    return sum(map(code.count, ";{}")) > len(line) / _STATEMENT_LENGTH
