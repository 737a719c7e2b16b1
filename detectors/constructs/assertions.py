"""Assertions, in whichever framework they are written."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.constructs.cases import holds_tests
from detectors.constructs.claims import Claim, claims_at
from detectors.facts import Facts, fact
from detectors.facts.masked import code_of, has_functions, statement_end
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
    #: The same, without any comment at its end.
    text: str
    #: It holds if any of these does. There are several only for `a or b`.
    claims: tuple[Claim, ...]


@fact(Assertion, where=has_functions)
def assertions(file: Facts) -> Iterator[Assertion]:
    end = 0
    for offset in _offsets(file) if holds_tests(file) else ():
        if offset >= end:
            code = code_of(file)
            openers = (code.rfind(mark, end, offset) + len(mark) for mark in ("\n", "{", "=> "))
            start = offset - len(code[min(max(end, *openers), offset) : offset].lstrip(" \t;"))
            end = statement_end(code, offset)
            text = file.source[start : start + len(code[start:end].rstrip())]
            claims = tuple(claims_at(file.syntax, offset))
            yield Assertion(file.span_at(start, end), text.decode(errors="replace"), claims)


def assertions_in(every: Sequence[Assertion], span: Span) -> Sequence[Assertion]:
    first, last = (
        bisect_left(every, edge, key=lambda each: each.span.start)
        for edge in (span.start, span.end)
    )
    return every[first:last]


def _offsets(file: Facts) -> list[int]:
    """Where the words that assert stand, in order."""
    code, offsets = code_of(file), []
    for stem in file.lexicon.possible(_WORDS):
        word = re.escape(stem)
        offsets += [m.start() for m in re.finditer(rf"{word}(?<![\w$]{word}){_WORDS[stem]}", code)]
    if condition := _CONDITIONS.get(file.language.family):
        offsets += (match.start(1) for match in re.finditer(condition, code))
    return sorted(offsets)
