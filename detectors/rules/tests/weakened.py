"""Tests that can no longer fail, or no longer run."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.assertions import Assertion, assertion_words, assertions_in, statements_at
from detectors.facts.comments import Passage
from detectors.facts.guards import GuardedAssertion
from detectors.facts.masked import code_of
from detectors.facts.statements import StatementKind, statements_in
from detectors.facts.testcases import TestCase, case_at, holds_tests
from detectors.files.paths import is_benchmark
from detectors.files.text import count, quote, squash
from detectors.model import Category, Span, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule, rule
from detectors.rules.tests.ci_steps import lenient_steps, runs_commands
from detectors.rules.tests.removed_assertions import removals
from detectors.rules.tests.skips import bare_skips, explains, focus_marks, skipped_blocks
from detectors.rules.tests.tautologies import (
    cannot_fail,
    compares_a_property,
    doubtful,
    marks_survival,
)

_FAILS_OUTRIGHT = (
    r"(?i)\bfail\(|assert\w*[ (!]+false|expect\((?:false\)\.toBe\(true|true\)\.toBe\(false)"
)
_MOST_SKIPPED = 100
#: Scripts that run tests to learn something else than whether they pass.
_MEASURES = r"(?i)bisect|profiling|(?:^|/)skills/"
#: A comment says that getting this far is the check.
_REACHED = r"(?i)(?:#|//) if (?:we|it|this) (?:get|got|reach|compile)"
_SPEAKS_OF_SKIPS = r"(?i)\btests\b[^.]{0,80}\b(?:ignored?|skipped|disabled)\b"
_NAMED_AS_SMOKE = (
    r"(?i)document(?:ed|ation)|smoke|compiles|runnable"
    r"|(?:no|not|n't|without)[\W_]?(?:an?[\W_]?)?(?:exception|throw|rais|crash|panic|error)"
)
_CHECKS_TYPES, _NEAR = r"expectTypeOf|assertType|expectType\b", 2000
_HAS_PROPERTIES = ("python", "ruby", "swift", "scala")
_EMPTY_BODY = r"(?:[\s{};]|\b(?:do|end|pass|return)\b|\.\.\.)*+"
#: These are empty on purpose: switched off, supplied by a framework, or testing their set-up.
_MEANT_EMPTY = r"(?i)skip|ignore|disabled|abstract|override|scenario|contextLoads|compile|^x|todo"
_RETURNS_NOTHING = r"return(?: None| Ok\(\(\)\))?(?= *+(?:[\n;}]|\Z))"
_BARE_RETURN = rf"(?:if \(?[Tt]rue\)?:?[\s{{]*)?{_RETURNS_NOTHING}[\s;}}]*"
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
    question="What should this test check, and would it fail if that broke?",
    why="The test passes and counts as coverage, but this line can catch nothing.",
    flags=[
        Example("test_pay.py", "def test_refund():\n    refund()\n    assert True\n", [3]),
        Example("pay.test.js", "it('pays', () => {\n  expect(sum).toBe(sum);\n});\n", [2]),
    ],
    allows=[Example("test_pay.py", "def test_equality():\n    assert price == price\n")],
)
def vacuous_assertion(file: Facts) -> Iterator[Hit]:
    offsets = assertion_words(file)
    spans = list(statements_at(file, doubtful(code_of(file), offsets))) if offsets else []
    skipped = skipped_blocks(file)[:_MOST_SKIPPED] if spans else []
    for span in spans:
        if (test := case_at(file, span.start)) is None or any(s.holds(span) for s in skipped):
            continue
        text = file.source[span.start : span.start + len(_code(file, span).rstrip())]
        assertion = text.decode(errors="replace")
        if not cannot_fail(assertion, test.name) or marks_survival(assertion):
            continue
        if re.search(_REACHED, " ".join(file.lines[span.line - 2 : span.end_line])):
            continue
        if re.search(_CHECKS_TYPES, code_of(file)[test.body.start : span.start][-_NEAR:]):
            continue  # The compiler does the checking.
        if assertion.startswith("t.") and b"plan" in file.lexicon.words:
            continue  # A plan counts the assertions, so reaching this one is the check.
        if file.language.family in _HAS_PROPERTIES and compares_a_property(assertion):
            continue
        # Beside a branch that fails outright, `assert True` only marks the branch that passes.
        if not re.search(_FAILS_OUTRIGHT, _near(file, span)):
            tier = Tier.SIGNAL if _only_marks_the_end(file, span, test) else None
            yield Hit(span, f"{quote(assertion)} cannot fail, whatever the code does.", tier=tier)


def _only_marks_the_end(file: Facts, assertion: Span, test: TestCase) -> bool:
    """Whether the test shows that getting there is all that it asks."""
    above, below = (
        file.lines[assertion.line - 2],
        file.lines[assertion.end_line : assertion.end_line + 1],
    )
    remarks = re.findall(r"(?:#|//) .*", f"{above}\n{file.lines[assertion.end_line - 1]}")
    if any(re.search(_NAMED_AS_SMOKE, each) for each in (test.name, *remarks)):
        return True
    if re.match(r"\s*if\b", above) and re.match(r"\s*return\b", "".join(below)):
        return True
    # PHPUnit calls a test without an assertion risky, so one is added after the calls.
    if file.language.family == "php" and ";" in code_of(file)[test.body.start : assertion.start]:
        return True
    return re.search(r"\b(?:catch|except|rescue)\b", above) is not None


def _code(file: Facts, span: Span) -> str:
    return code_of(file)[span.start : span.end]


def _near(file: Facts, span: Span) -> str:
    above = file.lines[max(span.line - 5, 0) : span.line - 1]
    return "\n".join(above + file.lines[span.end_line : span.end_line + 3])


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
        if not re.compile(_EMPTY_BODY).fullmatch(code_of(file), test.body.start, test.body.end):
            continue
        passages = file.all(Passage)
        first = bisect_left(passages, test.span.start, key=lambda passage: passage.span.start)
        last = bisect_right(passages, test.span.end_line, key=lambda passage: passage.span.line)
        is_explained = any(map(_excuses_emptiness, passages[first:last]))
        if not is_explained and not re.search(_MEANT_EMPTY, test.header):
            yield Hit(test.span, f"The test {quote(test.name)} has an empty body.", key=test.name)


def _excuses_emptiness(remark: Passage) -> bool:
    """A doctest does, and so does a reason. A promise, or what used to be a check, does not."""
    is_promise = remark.is_doc or re.search(
        r"(?i)assert|\w\(|todo|implement|placeholder", remark.text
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
        if not re.compile(_RETURNS_NOTHING).search(code_of(file), test.body.start, test.body.end):
            continue
        if not (assertions := assertions_in(file.all(Assertion), test.body)):
            continue
        statements = statements_in(file, test.body)
        # A local function is called from above, wherever it stands.
        helpers = [each.span for each in statements if each.kind is StatementKind.DEFINITION]
        own = (each for each in reversed(assertions) if not any(h.holds(each) for h in helpers))
        if (last := next(own, None)) is None:
            continue
        for statement in statements:
            span = statement.span
            if span.end <= last.start and re.fullmatch(_BARE_RETURN, _code(file, span)):
                message = f"The test {quote(test.name)} returns before {quote(file.text_of(last))}."
                yield Hit(file.span_at(span.start, last.end), message, key=test.name)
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
        after = re.split(r"\n\s*(?:def |it\(|test\(|@)", after)[0]
        is_retry = re.search(r"(?i)sleep|\bfail\w*\(|\braise\b|\bthrow\b|else:", after)
        if not is_retry and all(re.match(_ONLY_REPORTS, each.text) for each in handler.body):
            message = f"This handler swallows a failure of {quote(file.text_of(assertion))}."
            yield Hit(handler.span, message)


@rule(
    id="unexplained-skip",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="test",
    summary="A test switched off with no reason and no condition.",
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
    skips = list(bare_skips(file)) if holds_tests(file) else []
    for span, remark in skips if skips and not _explains_its_skips(file) else ():
        mark = quote(file.lines[span.line - 1])
        # `@Ignore` that becomes `@Disabled` is the same skip.
        key = "@" if mark.startswith("`@") else squash(file.lines[span.line - 1])
        yield Hit(span, f"{mark} switches a test off and gives no reason.", key=key, excuse=remark)


def _explains_its_skips(file: Facts) -> bool:
    opening = file.all(Passage)[:1]
    return any(each.span.line <= 3 and re.search(_SPEAKS_OF_SKIPS, each.text) for each in opening)


@rule(
    id="focused-test",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    where=lambda language: language.family in ("javascript", "ruby"),
    summary="A focus mark, which skips all the other tests.",
    question="Was this left in from a local run?",
    why="The run stays green while the tests around this one do not run.",
    flags=[Example("pay.test.js", "it.only('pays', () => {\n  expect(pay()).toBe(3);\n});\n", [1])],
    allows=[Example("pay.test.js", "it('pays', () => {\n  expect(rows.only()).toBe(3);\n});\n")],
)
def focused_test(file: Facts) -> Iterator[Hit]:
    for span in focus_marks(file) if holds_tests(file) else ():
        yield Hit(span, f"{quote(file.text_of(span))} skips every test that is not marked so.")


_CHECKED_TWICE = (
    "def test_pay():\n    bill = pay()\n    assert bill.paid\n    assert bill.total == 3\n"
)


@repo_rule(
    id="removed-assertion",
    crowd=6,
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    requires=(TestCase,),
    fault="test",
    summary="Assertions removed, commented out or loosened in a test that stays. It is a signal "
    "where the rest of the test is adapted too, where much of the program changes, or where the "
    "title speaks of assertions, flakiness or a revert.",
    question="Does this no longer hold, or is it checked somewhere else?",
    why="The test keeps its name and its green mark, and checks less.",
    flags=[
        Example(
            "test_pay.py",
            "def test_pay():\n    bill = pay()\n    assert bill.total == 3\n",
            [3],
            base=_CHECKED_TWICE,
        )
    ],
    allows=[
        Example(
            "test_pay.py",
            "def test_pay():\n    bill = pay()\n    assert bill == Bill(paid=True, total=3)\n",
            base=_CHECKED_TWICE,
        )
    ],
)
def removed_assertion(repo: Repo) -> Iterator[Hit]:
    for file in repo.files.values():
        for removal in removals(repo, file):
            first, *others = removal.assertions
            more = f" and {count(len(others), 'more assertion')}" if others else ""
            left = f", leaving {quote(removal.weaker)}" if removal.weaker else ""
            where = f"in the test {quote(removal.test)}"
            message = f"This {removal.verb} {quote(first)}{more} {where}{left}."
            span = Span(removal.line, removal.line)
            yield Hit(span, message, tier=removal.tier, key=removal.test, path=file.path)


@rule(
    id="non-fatal-test-step",
    category=Category.WEAKENED_TESTS,
    tier=Tier.PROMPT,
    where=lambda language: language.kind != "prose",
    movable=False,
    summary="A test command in CI, a build file or a script whose failure is ignored.",
    question="Should failing tests still fail this step?",
    why="The build stays green whatever the tests find.",
    flags=[
        Example("Makefile", "test:\n\tpytest -q || true\n", [2]),
        Example(
            ".github/workflows/ci.yml",
            "jobs:\n  test:\n    steps:\n      - run: npm test\n        continue-on-error: true\n",
            [5],
        ),
    ],
    allows=[Example("Makefile", "test:\n\trm -r .cache || true\n\tpytest -q\n")],
)
def non_fatal_test_step(file: Facts) -> Iterator[Hit]:
    is_gate = not (is_benchmark(file.path) or re.search(_MEASURES, file.path))
    if is_gate and (runs_commands(file.path) or file.language.family == "bash"):
        for step in lenient_steps(file.path, file.lines):
            message = f"{quote(step.mark)} lets {quote(step.command)} fail without failing the run."
            excuse = Span(step.line - 1, step.line - 1) if step.is_commented else None
            yield Hit(
                file.span_of_lines(step.line, step.line), message, key=step.mark, excuse=excuse
            )
