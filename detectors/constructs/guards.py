"""The handlers in tests that stand around an assertion."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.constructs.assertions import Assertion, assertions_in
from detectors.constructs.cases import case_at, holds_tests
from detectors.constructs.handlers import Form, Handler
from detectors.facts import Facts, fact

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
    assertion: Assertion


@fact(GuardedAssertion, where=lambda language: language.family in _CATCHING)
def guarded_assertions(file: Facts) -> Iterator[GuardedAssertion]:
    for handler in file.all(Handler) if holds_tests(file) else ():
        catches = re.search(_CATCHING[file.language.family], handler.caught)
        if catches and handler.guarded and case_at(file, handler.span.start):
            # In `await expect(x).resolves.catch(...)` the statement starts before the promise.
            guarded = handler.guarded
            lead = file.source[max(guarded.start - 7, 0) : guarded.start]
            if handler.form is Form.INLINE and lead.endswith((b"await ", b"return ")):
                guarded = guarded._replace(start=guarded.start - len(lead.lstrip()))
            for assertion in assertions_in(file.all(Assertion), guarded)[:1]:
                yield GuardedAssertion(handler, assertion)
