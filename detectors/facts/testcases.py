"""Tests, in whichever framework they are written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.functions import Function, symbol_at
from detectors.facts.masked import STRING, code_of, has_functions, statement_end
from detectors.model import Role, Span
from detectors.syntax.parse import span_of

_TEST_NAME = r"test(?:[_A-Z\d]|$)|(?:TYPED_)?TEST(?:_[FP])?$"
_MARKER = (
    r"@(?:\w+\.)*\w*Test\b|#\[(?:\w+::)*(?:rs)?test\b|\[(?:Fact|Theory|Test(?:Method|Case)?)\b"
    r"|func (?:Test\w*\(\w+ \*testing\.T\)|\([^()]*\) Test\w+\(\))"
)
_OPENER = rf"""(?x)\n[ \t]*+(?:
    (?:[xf]?it|x?test|specify|scenario|[ts]\.Run|Deno\.test|@test|TEST_CASE)
    (?:\.(?:only|skip|concurrent|serial|each|for|skipIf|runIf))*(?=[(\ ])
  | (?:it|{STRING})(?:\ (?:should|must|can)\ {STRING})?\ (?:in|-)(?=\ \{{)
)"""
#: What may stand between an opener and a block, as in `it "adds" do` or `test("adds") {`.
_TITLE = rf"[ (]*+(?:{STRING}(?:, ?[:\w\"][^\n{{)]*?)?\)? ?)?(?=\{{|do\b)"
_LONGEST_HEADER = 2000
#: How many subtests are passed over in search of the test around them.
_SUBTESTS = 50


class TestCase(NamedTuple):
    span: Span
    name: str
    body: Span
    #: Its decorators and signature.
    header: str


def holds_tests(file: Facts) -> bool:
    """Fixtures only look like tests. Rust keeps its tests beside the code."""
    if file.role is Role.TEST:
        return not re.search(
            r"(?i)(?:fixtures?_*|test_?data|templates?|tests/(?:\w+/)?(?:fail|ui|data))/", file.path
        )
    return b"#[test]" in file.source or b"::test]" in file.source


@fact(TestCase, where=has_functions)
def cases(file: Facts) -> Iterator[TestCase]:
    if holds_tests(file):
        code = code_of(file)
        yield from sorted([*_declared(file, code), *_registered(file, code)], key=_start)


def case_at(file: Facts, offset: int) -> TestCase | None:
    """The innermost test that holds an offset."""
    every = file.all(TestCase)
    last = bisect_right(every, offset, key=_start)
    nearest = reversed(every[max(last - _SUBTESTS, 0) : last])
    return next((test for test in nearest if offset < test.span.end), None)


def is_in_test_module(file: Facts, offset: int) -> bool:
    """Whether an offset lies in the tests that close a Rust file."""
    return 0 <= file.source.rfind(b"#[cfg(test)]\nmod ") < offset


def _start(test: TestCase) -> int:
    return test.span.start


def _declared(file: Facts, code: str) -> Iterator[TestCase]:
    """Functions that are tests by their name, or by an annotation."""
    for function in file.all(Function):
        if not function.name or function.parent is not None:
            continue
        header = " ".join(function.decorators) + code[function.span.start : function.body.start]
        is_named = bool(re.match(_TEST_NAME, function.name))
        is_named &= file.language.family not in ("javascript", "rust")
        # JUnit and Minitest find a test by its name alone only if it takes no arguments.
        if is_named and file.language.family in ("java", "ruby") and function.parameters:
            is_named = file.text_of(function.parameters) == "()"
        if (is_named and "fixture" not in header) or re.search(_MARKER, header):
            name = function.qualified_name
            if function.name.isupper() and function.parameters:
                name = file.text_of(function.parameters).strip("()")
            yield TestCase(function.span, name, function.body, header)


def _registered(file: Facts, code: str) -> Iterator[TestCase]:
    """Blocks and callbacks that follow a title, as in `it("adds", () => {...})`."""
    titled = re.compile(_TITLE)
    for opener in re.finditer(_OPENER, f"\n{code}"):
        end = opener.end() - 1
        start = end - len(opener[0].lstrip())
        title = titled.match(code, end, end + _LONGEST_HEADER)
        body = _block_at(file, code, title.end()) if title else _callback(file, code, end)
        if body is not None:
            header = code[start : body.start]
            name = _title(file, start, header) or symbol_at(file, body.line) or header.strip()
            yield TestCase(file.span_at(start, body.end), name, body, header)


def _title(file: Facts, start: int, header: str) -> str:
    """The last string before the body. Those before it belong to a table of cases."""
    end = header.rfind('"')
    first = header.rfind('"', 0, end) + 1
    return file.source[start + first : start + end].decode(errors="replace") if first else ""


def _callback(file: Facts, code: str, offset: int) -> Span | None:
    """The body of the function that is a later argument of the call whose brackets open here."""
    functions = file.all(Function)
    index = bisect_left(functions, offset, key=lambda function: function.span.start)
    if index == len(functions) or functions[index].span.start - offset > _LONGEST_HEADER:
        return None
    function = functions[index]
    between = code[offset : function.span.start].rstrip()
    is_argument = between.endswith(",") and between.count("(") == between.count(")") + 1
    is_same_call = between.startswith("(") and ")" not in between
    is_same_call = is_same_call or statement_end(between, 0) == len(between)
    return function.body if is_argument and is_same_call else None


def _block_at(file: Facts, code: str, offset: int) -> Span | None:
    if file.language.family == "bash":  # To the shell's grammar, this brace is only a word.
        return file.span_at(offset, min(statement_end(code, offset), len(code)))
    block = file.syntax.node_at(Span(0, 0, offset, offset + 1)).parent
    is_block = block is not None and block.start_byte == offset and block.type != "object"
    return span_of(block) if block is not None and is_block else None
