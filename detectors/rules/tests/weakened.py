"""Tests that can no longer fail."""

import re
from collections.abc import Iterator

from detectors.constructs.assertions import Assertion, assertions_in
from detectors.constructs.cases import TestCase, case_at
from detectors.constructs.guards import GuardedAssertion
from detectors.constructs.marks import Skip
from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.masked import code_of
from detectors.facts.statements import StatementKind, statements_in
from detectors.files.text import quote
from detectors.model import Category, Span, Tier
from detectors.phrases.terms import has_word, names_in
from detectors.rule import Doubt, Example, Hit, rule
from detectors.rules.tests.skips import explains, passages_on
from detectors.rules.tests.tautologies import always_fails, cannot_fail

_MARKS_A_PATH = Doubt("marks-a-path", "It may only mark that getting here is a pass.")
#: With these the compiler does the checking, or a plan counts the assertions.
_CHECKED_OTHERWISE = ("expectType", "assertType", "t.plan(")
_NEAR_LINES = 4
_NO_CODE = {"do", "end", "pass", "return"}
_RETURNS_NOTHING = {"return", "None", "Ok", "if", "true", "True"}
_RETRIES = r"(?i)sleep|\bfail\w*\(|\braise\b|\bthrow\b|else:"
_ONLY_REPORTS = (
    r"(?:pass|nil|\(\)|\.\.\.|return;?)$|print|puts|echo|console\.|log|System\.|Console\."
    r"|\w+\.printStackTrace|traceback\.|warnings\."
)


@rule(
    id="vacuous-assertion",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="test",
    summary="An assertion that holds whatever the code does.",
    exceptions=[
        "a test whose name, comment or message says that the code only has to run",
        "a value compared with itself in a test of equality or caching",
        "`assert True` in one branch where the other fails the test, and skipped tests",
    ],
    doubts=[_MARKS_A_PATH],
    question="What should this test check, and would it fail if that broke?",
    why="The test passes and counts as coverage, but this line can catch nothing.",
    flags=[
        Example("test_pay.py", "def test_refund():\n    refund()\n    assert True\n", [3]),
        Example("pay.test.js", "it('pays', () => {\n  expect(sum).toBe(sum);\n});\n", [2]),
    ],
    allows=[Example("test_pay.py", "def test_equality():\n    assert price == price\n")],
)
def vacuous_assertion(file: Facts) -> Iterator[Hit]:
    every = file.all(Assertion)
    for index, assertion in enumerate(every):
        span, test = assertion.span, case_at(file, assertion.span.start)
        if test is None or not cannot_fail(assertion, test.name, file.language):
            continue
        near = (
            e
            for e in every[max(index - 1, 0) : index + 2]
            if abs(e.span.line - span.line) <= _NEAR_LINES
        )
        if not (any(map(always_fails, near)) or _is_meant(file, span, test)):
            doubts = [_MARKS_A_PATH] if _marks_a_path(file, assertion, test) else []
            message = f"{quote(assertion.text)} cannot fail, whatever the code does."
            yield Hit(span, message, doubts=doubts)


def _is_meant(file: Facts, assertion: Span, test: TestCase) -> bool:
    words = " ".join([test.name, *file.lines[max(assertion.line - 2, 0) : assertion.end_line]])
    is_checked = any(
        code_of(file).find(cue, test.body.start, assertion.start) >= 0 for cue in _CHECKED_OTHERWISE
    )
    return is_checked or has_word(words, "only_runs") or _is_skipped(file, assertion)


def _marks_a_path(file: Facts, assertion: Assertion, test: TestCase) -> bool:
    """Whether it opens a handler, precedes a `return`, or is the assertion that PHPUnit demands."""
    span = assertion.span
    above, below = file.lines[span.line - 2], "".join(file.lines[span.end_line : span.end_line + 1])
    if "$this->" in assertion.text and ";" in code_of(file)[test.body.start : span.end]:
        return True
    in_handler = not {"catch", "except", "rescue"}.isdisjoint(names_in(above))
    return in_handler or names_in(below)[:1] == ["return"]


def _is_skipped(file: Facts, span: Span) -> bool:
    return any(skip.skipped.holds(span) for skip in file.all(Skip))


@rule(
    id="empty-test",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="test",
    summary="A test with nothing in its body.",
    question="What is this test meant to check?",
    why="It passes under a name that promises a check.",
    flags=[Example("pay_test.go", "package pay\n\nfunc TestRefund(t *testing.T) {}\n", [3])],
    allows=[
        Example("test_pay.py", "def test_loads(app):\n    pass  # The fixture raises if not.\n")
    ],
)
def empty_test(file: Facts) -> Iterator[Hit]:
    for test in file.all(TestCase):
        code = code_of(file)[test.body.start : test.body.end]
        if "(" in code or not _NO_CODE.issuperset(names_in(code)):
            continue
        is_explained = any(
            map(_excuses_emptiness, passages_on(file, test.span.line, test.span.end_line))
        )
        if not (
            is_explained or has_word(test.header, "meant_empty") or _is_skipped(file, test.body)
        ):
            yield Hit(test.span, f"The test {quote(test.name)} has an empty body.", key=test.key)


def _excuses_emptiness(remark: Passage) -> bool:
    """A doctest does, and so does a reason. A promise, or what used to be a check, does not."""
    is_promise = remark.is_doc or any(
        cue in remark.text.lower() for cue in ("assert", "(", "todo", "implement", "placeholder")
    )
    return ">>>" in remark.text or (explains(remark.text) and not is_promise)


@rule(
    id="test-returns-early",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="unreachable",
    summary="A test that always returns before its assertions.",
    question="Should the assertions below still run, or should the test be skipped with a reason?",
    why="The test is reported as passed, not as skipped.",
    flags=[Example("test_pay.py", "def test_total():\n    return\n    assert total() == 3\n", [2])],
    allows=[
        Example("test_pay.py", "def test_gpu():\n    if not GPU:\n        return\n    assert f()\n")
    ],
)
def returns_early(file: Facts) -> Iterator[Hit]:
    for test in file.all(TestCase):
        if code_of(file).find("return", test.body.start, test.body.end) < 0:
            continue
        if not (assertions := assertions_in(file.all(Assertion), test.body)):
            continue
        statements = statements_in(file, test.body)
        # A local function is called from above, wherever it stands.
        helpers = [each.span for each in statements if each.kind is StatementKind.DEFINITION]
        own = (
            each.span
            for each in reversed(assertions)
            if not any(h.holds(each.span) for h in helpers)
        )
        if (last := next(own, None)) is None:
            continue
        for statement in statements:
            span = statement.span
            words = set(names_in(code_of(file)[span.start : span.end]))
            if span.end <= last.start and "return" in words and words <= _RETURNS_NOTHING:
                message = f"The test {quote(test.name)} returns before {quote(file.text_of(last))}."
                yield Hit(file.span_at(span.start, last.end), message, key=test.key)
                break


@rule(
    id="swallowed-assertion",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(GuardedAssertion,),
    fault="handler",
    summary="A handler in a test that catches a failed assertion and carries on.",
    question="How would this test fail if the assertion did not hold?",
    why="A failed assertion is an exception, so the handler turns it into a pass.",
    flags=[
        Example(
            "pay.test.js",
            "it('pays', () => {\n  try {\n    expect(pay()).toBe(3);\n"
            "  } catch (error) {\n    console.log(error);\n  }\n});\n",
            [4],
        )
    ],
    allows=[
        Example(
            "test_pay.py",
            "def test_pay():\n    try:\n        assert pay()\n    except OSError:\n        pass\n",
        )
    ],
)
def swallowed_assertion(file: Facts) -> Iterator[Hit]:
    for handler, assertion in file.all(GuardedAssertion):
        # A failure raised after the handler, as when retries run out, still counts.
        after = code_of(file)[handler.span.end : handler.span.end + 200]
        test = case_at(file, handler.span.start)
        is_retry = test and re.search(_RETRIES, after[: max(test.span.end - handler.span.end, 0)])
        if not is_retry and all(re.match(_ONLY_REPORTS, each.text) for each in handler.body):
            message = f"This handler swallows a failure of {quote(assertion.text)}."
            yield Hit(handler.span, message)
