"""The handlers in tests that stand around an assertion."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.masked import code_of
from detectors.facts.testcases import case_at, holds_tests
from detectors.model import Span
from detectors.syntax import span_of

_JVM = r"\b(?:Throwable|AssertionError|AssertionFailedError|Error|TestFailedException|NonFatal)\b"
#: For each family, the handlers that a failed assertion reaches. On the JVM it is no `Exception`.
_CATCHING = {
    "python": r"except\s*:|\b(?:AssertionError|Exception|BaseException)\b",
    "javascript": r"catch",
    "csharp": r"catch\s*\{|\b(?:Exception|Assert\w*Exception|XunitException)\b",
    "php": r"\b(?:Exception|Throwable|AssertionFailedError|ExpectationFailedException)\b",
    "ruby": r"\b(?:Exception|Assertion|ExpectationNotMetError)\b",
    "java": _JVM,
    "kotlin": _JVM,
    "scala": _JVM,
}


class GuardedAssertion(NamedTuple):
    handler: Span
    #: The handler's body, as masked code.
    response: str
    assertion: Span


@fact(GuardedAssertion, where=lambda language: language.family in _CATCHING)
def guarded_assertions(file: Facts) -> Iterator[GuardedAssertion]:
    if not holds_tests(file):
        return
    code, catching = code_of(file), _CATCHING[file.language.family]
    for word in re.finditer(r"(?:catch|except|rescue)\b", code):
        keyword = file.syntax.node_at(Span(0, 0, *word.span()))
        clause, test = keyword.parent, case_at(file, word.start())
        if keyword.is_named or not test or not clause or not clause.parent or clause.has_error:
            continue
        text = code[clause.start_byte : clause.end_byte]
        header = re.match(
            r"catch\s*\{\s*case[^=]*=>|[^:{\n]*(?:::[^:{\n]*)*(?:\s*\{|[:\n]|$)", text
        )
        if header is None or not re.search(catching, header[0]):
            continue
        attempt = clause.parent
        guarded_end = next(c for c in attempt.children if c.type == clause.type).start_byte
        index = bisect_left(test.assertions, attempt.start_byte, key=lambda span: span.start)
        if index < len(test.assertions) and test.assertions[index].start < guarded_end:
            yield GuardedAssertion(span_of(clause), text[header.end() :], test.assertions[index])
