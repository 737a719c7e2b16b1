"""The handlers in tests that stand around an assertion."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.handlers import Handler
from detectors.facts.testcases import TestCase, case_at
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
    for handler in file.all(Handler) if file.all(TestCase) else ():
        test, guarded = case_at(file, handler.span.start), handler.guarded
        if test and guarded and re.search(_CATCHING[file.language.family], handler.caught):
            index = bisect_left(test.assertions, guarded.start, key=lambda span: span.start)
            if index < len(test.assertions) and test.assertions[index].start < guarded.end:
                yield GuardedAssertion(handler, test.assertions[index])
