"""The handlers in tests that stand around an assertion."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.assertions import Assertion, assertions_in, asserts
from detectors.facts.handlers import Form, Handler
from detectors.facts.testcases import case_at, holds_tests
from detectors.model import Span

_JVM = r"\b(?:Throwable|AssertionError|AssertionFailedError|Error|TestFailedException|NonFatal)\b"
#: For each family, the caught types that take a failed assertion. On the JVM it is no `Exception`.
_CATCHING = {
    "python": r"^$|\b(?:AssertionError|Exception|BaseException)\b",
    "javascript": r"",
    "csharp": r"^$|\b(?:Exception|Assert\w*Exception|XunitException)\b",
    "php": r"\b(?:Exception|Throwable|AssertionFailedError|ExpectationFailedException)\b",
    "ruby": r"\b(?:Exception|Assertion|ExpectationNotMetError)\b",
    "java": _JVM,
    "kotlin": _JVM,
    "scala": rf"^$|{_JVM}",
}


class GuardedAssertion(NamedTuple):
    handler: Handler
    assertion: Span


@fact(GuardedAssertion, where=lambda language: language.family in _CATCHING)
def guarded_assertions(file: Facts) -> Iterator[GuardedAssertion]:
    for handler in file.all(Handler) if holds_tests(file) else ():
        catches = re.search(_CATCHING[file.language.family], handler.caught)
        if catches and handler.guarded and case_at(file, handler.span.start):
            # In `await expect(x).resolves.catch(...)` the statement starts before the promise.
            start = file.span_of_lines(handler.guarded.line, handler.guarded.line).start
            is_chained = handler.form is Form.INLINE
            guarded = handler.guarded._replace(start=start) if is_chained else handler.guarded
            for assertion in assertions_in(file.all(Assertion), guarded)[:1]:
                if not is_chained or asserts(file.text_of(handler.guarded)):
                    yield GuardedAssertion(handler, assertion)
