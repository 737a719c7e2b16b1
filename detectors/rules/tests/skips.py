"""Tests that no longer run."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from detectors.constructs.cases import TestCase
from detectors.constructs.marks import Focus, Skip
from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.files.text import quote, squash
from detectors.model import Category, Span, Tier
from detectors.phrases.reasons import cites_ticket, gives_reason
from detectors.phrases.terms import has_word
from detectors.rule import Example, Hit, rule

_DETAILED = 30
_MOST_DECORATORS = 5
_TITLED_REASON = (
    r"""(?i)(?: - |[ "'`][(\[])(?:needs?|requires?|flaky|broken|disabled|skipped|not yet)\b"""
    r"""|["'`]requires? (?-i:[A-Z]+_[A-Z])"""
)
_DESCRIPTION = (
    r"(?i)\W*(?:tests?(?! (?:is|are|fails?|hangs?|needs?|requires?|takes?|times|only|disabled)\b)"
    r"|checks?|verif(?:y|ies)|ensures?|arrange|given)\b"
)


@rule(
    id="unexplained-skip",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="test",
    summary="A test switched off with no reason and no condition.",
    exceptions=[
        "a reason in the mark, in the test's title or in a comment at the mark",
        "an override that skips an inherited test",
    ],
    question="Why is this test switched off, and what would let it run again?",
    why="Without a reason, nobody can tell when to switch it on again.",
    flags=[
        Example("test_pay.py", "@pytest.mark.skip\ndef test_total():\n    assert total()\n", [1]),
        Example("pay.test.ts", "it.skip('pays', () => {\n  expect(pay()).toBe(3);\n});\n", [1]),
    ],
    allows=[
        Example(
            "test_pay.py",
            "@pytest.mark.skip(reason='needs a GPU')\ndef test_total():\n    assert total()\n",
        )
    ],
)
def unexplained_skip(file: Facts) -> Iterator[Hit]:
    for skip in file.all(Skip):
        span, line = skip.span, file.lines[skip.span.line - 1]
        if _is_reason(skip.reason) or re.search(_TITLED_REASON, skip.title[:300]):
            continue
        if "@Override" in "".join(file.lines[max(span.line - 2, 0) : span.line + 1]):
            continue
        remark = _remark_on(file, span)
        # Any other comment is a reason only if the change wrote it along with the mark.
        if remark and (cites_ticket(remark.text) or has_word(remark.text, "why_skipped")):
            continue
        # `@Ignore` that becomes `@Disabled` is the same skip.
        key = "@" if line.lstrip().startswith("@") else squash(line)
        message = f"{quote(line)} switches a test off and gives no reason."
        yield Hit(span, message, key=key, excuse=remark.span if remark else None)


@rule(
    id="focused-test",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    where=lambda language: language.family in ("javascript", "ruby"),
    summary="A focus mark such as `it.only`, which skips all the other tests.",
    question="Was this left in from a local run?",
    why="The run stays green while the tests around this one do not run.",
    flags=[Example("pay.test.js", "it.only('pays', () => {\n  expect(pay()).toBe(3);\n});\n", [1])],
    allows=[Example("pay.test.js", "it('pays', () => {\n  expect(rows.only()).toBe(3);\n});\n")],
)
def focused_test(file: Facts) -> Iterator[Hit]:
    for (span,) in file.all(Focus):
        yield Hit(span, f"{quote(file.text_of(span))} skips every test that is not marked so.")


def explains(comment: str) -> bool:
    """Whether a comment gives a reason, as opposed to saying what a test is meant to check."""
    return _is_reason(comment) and not re.match(_DESCRIPTION, comment)


def passages_on(file: Facts, line: int, end_line: int) -> Sequence[Passage]:
    every = file.all(Passage)
    first = bisect_left(every, line, key=lambda passage: passage.span.end_line)
    return every[first : bisect_right(every, end_line, key=lambda passage: passage.span.line)]


def _is_reason(text: str) -> bool:
    """A TODO that goes into detail is a reason too."""
    return gives_reason(text) or len(text) > _DETAILED


def _remark_on(file: Facts, mark: Span) -> Passage | None:
    """A comment that says why: beside a mark or just above it, or else near and about skipping."""
    top = mark.line
    while top > max(mark.line - _MOST_DECORATORS, 1):
        if not file.lines[top - 2].lstrip().startswith(("@", "#[", "[")):
            break
        top -= 1
    for passage in passages_on(file, top - 2, mark.end_line + 1):
        span = passage.span
        adjoins = top - passage.is_alone <= span.end_line and span.line <= mark.end_line
        is_about_it = (adjoins and not passage.is_doc) or has_word(passage.text, "about_skips")
        if is_about_it and explains(passage.text):
            return passage
    return None
