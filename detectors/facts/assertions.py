"""Assertions, in whichever framework they are written."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.masked import code_of, has_functions, statement_end
from detectors.facts.testcases import holds_tests
from detectors.model import Span

#: How an assertion's word starts, and goes on. A search for a fixed start is many times faster.
_WORDS = {
    **dict.fromkeys(("assert", "Assert", "refute", "must_", "wont_", "mustBe", "is_expected"), ""),
    **dict.fromkeys(("ASSERT_", "TEST_ASSERT", "EXPECT_", "BOOST_CHECK", "debug_assert"), ""),
    **dict.fromkeys(("REQUIRE", "CHECK"), r"\w*\("),
    **dict.fromkeys(("fail", "Verify", "Expect"), r"\("),
    **dict.fromkeys(("CollectionAssert", "StringAssert"), r"\."),
    "verify": r"(?:\(| \{)",
    "XCT": "(?:Assert|Fail|Unwrap)",
    "expect": r"(?:(?<!\.expect)(?:TypeOf)? ?[({.]|Exception)",
    "require.": "[A-Z]",
    "t.": r"(?:(?:Error|Fatal)f?|Fail(?:Now)?|is|true|false|ok|same|throws"
    r"|(?:deep|strict)?[Ee]qual)\(",
    "s.": r"(?:Require|Equal|NoError|True|False)\(",
    "pytest.": r"(?:raises|warns|fail)\(",
    "should": r"(?:Be\w*|Equal|Throw|_not)?\b ?[\w(.]",
    "Should": r"(?:Be\w*)?\(",
}
#: Shell tests assert with a bare condition, and Go's with a condition around a failure.
_CONDITIONS = {
    "bash": r"(?m)^[ \t]*+(\[\[? )",
    "go": r"\n[ \t]*+(if )[^\n]*+\s++t\.(?:Error|Fatal|Fail)",
}


class Assertion(NamedTuple):
    #: Its statement, from the start of its line.
    span: Span


@fact(Assertion, where=has_functions)
def assertions(file: Facts) -> Iterator[Assertion]:
    return map(Assertion, statements_at(file, assertion_words(file)))


def assertions_in(every: Sequence[Assertion], span: Span) -> list[Span]:
    first, last = (
        bisect_left(every, edge, key=lambda each: each.span.start)
        for edge in (span.start, span.end)
    )
    return [each.span for each in every[first:last]]


def assertion_words(file: Facts) -> list[int]:
    """Where the words that assert stand, in order."""
    if not holds_tests(file):
        return []
    code = code_of(file)
    offsets = list(_offsets(code, file.lexicon.possible(_WORDS)))
    if condition := _CONDITIONS.get(file.language.family):
        offsets += (match.start(1) for match in re.finditer(condition, code))
    return sorted(offsets)


def asserts(text: str) -> bool:
    return next(_offsets(text, _WORDS), None) is not None


def statements_at(file: Facts, offsets: Sequence[int]) -> Iterator[Span]:
    end = 0
    for offset in offsets:
        if offset >= end:
            code = code_of(file)
            openers = (code.rfind(mark, end, offset) + len(mark) for mark in ("\n", "{", "=> "))
            start = min(max(end, *openers), offset)
            end = statement_end(code, offset)
            yield file.span_at(offset - len(code[start:offset].lstrip(" \t;")), end)


def _offsets(code: str, stems: Iterable[str]) -> Iterator[int]:
    for stem in stems:
        if stem in code:
            word, rest = re.escape(stem), _WORDS[stem]
            yield from (m.start() for m in re.finditer(rf"{word}(?<![\w$]{word}){rest}", code))
