"""Directives that switch off every check of a linter or a type checker, and name none."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.comments import Comment, comment_at, has_comments
from detectors.facts.literals import context_at
from detectors.model import Context, Span

_CUES = b"noqa ignore disable nolint nosec nosonar skip-file :off -suppress @ts- $flow".split()
#: Nothing follows but a reason, or the comment's end.
_NO_CODE = r"(?=\s*(?:$|--|\*/|\#|//|-\s))"
_FOR_A_FILE = rf"""
    (?:flake8|ruff):\s*noqa(?!:) | mypy:\s*ignore-errors
  | pylint:\s*(?:skip-file|disable\s?=\s?all\b)
  | pyre-ignore-all-errors(?!\[) | @ts-nocheck | (?:es|ox|style)lint-disable{_NO_CODE}
  | tslint:disable{_NO_CODE} | deno-lint-ignore-file{_NO_CODE} | biome-ignore-all\ lint(?!/)
  | (?:rubocop|standard|swiftlint):\s?(?:disable|todo)(?::\w+)?\ all\b
  | shellcheck\ disable=all
  | phpcs:(?:ignoreFile|disable){_NO_CODE} | @codingStandardsIgnore(?:File|Start)
  | @psalm-suppress\ all | @diagnostic\ disable{_NO_CODE} | NOLINTBEGIN(?!\()
  | (?:scalastyle|checkstyle|scalafix):\s?off{_NO_CODE} | ktlint-disable{_NO_CODE}
  | yamllint\ disable(?:-file)?{_NO_CODE} | ReSharper\ disable\ All | tflint-ignore(?:-file)?:\ all
"""
_FOR_A_LINE = rf"""
    noqa\b(?!:?\s*[A-Z]+\d|:\s*\w) | (?:type|pyright|ty|pyrefly):\s*ignore\b(?!\s*\[|-)
  | nosec\b(?!:?\s*[BG]\d) | @ts-(?:ignore|expect-error) | \$FlowFixMe(?!\[)
  | (?:es|ox|style|ts|yaml)lint[-:\ ]disable-(?:next-)?line{_NO_CODE} | biome-ignore\ lint(?!/)
  | deno-lint-ignore{_NO_CODE} | nolint(?:nextline)?(?::all)?\b(?![:(]) | NOSONAR
  | phpcs:ignore{_NO_CODE} | @phpstan-ignore-(?:next-)?line | luacheck:\s*ignore{_NO_CODE}
  | @diagnostic\ disable-(?:next-)?line{_NO_CODE}
"""
_CODE_CUES = (b"allow(", b"@Suppress", b"#pragma", b"@nowarn", b":Suppress")
_IN_CODE = rb"""(?mx)
    \#!?\[allow\((?:[\w:]+,\s*){0,9}(?:warnings|clippy::all)(?:,\s*[\w:]+){0,9}\)\]
  | \#!\[allow\(unused\)\] | @(?:file:)?Suppress(?:Warnings|Lint)?\(\{?"(?i:all|warnings)"\}?\)
  | \#pragma\ warning\ disable(?=[ \t]*(?:$|//)) | \#pragma\ warning\s?\(push,\s?0\)
  | \#pragma\ (?:GCC|clang)\ diagnostic\ ignored\ "-W(?:all|everything)" | @nowarn\b(?!\()
"""


class Silencer(NamedTuple):
    span: Span
    directive: str
    #: It covers a whole file or region, and not one line.
    is_wide: bool
    context: Context
    #: What else its comment says.
    remark: str = ""


@fact(Silencer, where=has_comments)
def silencers(file: Facts) -> Iterator[Silencer]:
    for comment in _comments_with_cues(file):
        if not comment.text.endswith(('"""', "'''")):
            match = _in_comments().search(comment.text[:300])
            if match:
                remark = comment.text.replace(match[1], " ")
                is_wide = match["wide"] is not None
                yield Silencer(comment.span, match[1], is_wide, Context.COMMENT, remark)
    if file.language.grammar and any(cue in file.source for cue in _CODE_CUES):
        for found in re.finditer(_IN_CODE, file.source):
            if context_at(file, found.start()) is Context.CODE:
                yield Silencer(file.span_at(*found.span()), found[0].decode(), True, Context.CODE)


def _comments_with_cues(file: Facts) -> list[Comment]:
    lowered = file.source.lower()
    offsets = (at for cue in _CUES for at in _occurrences(cue, lowered))
    return sorted({comment for at in offsets if (comment := comment_at(file, at))})


def _occurrences(cue: bytes, source: bytes) -> Iterator[int]:
    at = -1
    while (at := source.find(cue, at + 1)) >= 0:
        yield at


@cache
def _in_comments() -> re.Pattern[str]:
    """Tools heed a directive only right after a comment's marker."""
    marker = r"(?:\#|//|/\*\*?|--|<!--)\s?\s?"
    return re.compile(rf"(?ix){marker}((?P<wide>{_FOR_A_FILE})|{_FOR_A_LINE})")
