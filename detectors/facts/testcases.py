"""Tests and their assertions, in whichever framework they are written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.functions import Function, symbol_at
from detectors.facts.masked import STRING, code_of, has_functions, statement_end
from detectors.model import Role, Span
from detectors.syntax import span_of

ASSERTION = r"""(?x)(?=[aesrvtfmwpAECRXSVBT])(?<![\w$])(?:
    (?:assert|Assert|XCTAssert|XCTFail|XCTUnwrap|(?:TEST_)?ASSERT_|EXPECT_|BOOST_CHECK|refute)\w*
  | (?<!\.)expect(?:TypeOf)?(?=\ ?[({.]) | expectException\w*
  | (?:REQUIRE|CHECK)\w*(?=\() | require(?=\.[A-Z])
  | t\.(?:(?:Error|Fatal)f?|Fail(?:Now)?|is|true|false|ok|equal|deepEqual|throws)(?=\()
  | (?:pytest\.(?:raises|warns|fail)|fail|[vV]erify)(?=\()
  | should(?:Be\w*|Equal|Throw|_not)?\b(?=\ ?[\w(.]) | Should(?:Be\w*)?(?=\() | (?:must|wont)_\w+
)"""
#: Shell tests assert with a bare condition, and Go's with a condition around a failure.
_CONDITIONS = {
    "bash": r"(?m)^[ \t]*+(\[\[? )",
    "go": r"(?m)^[ \t]*+(if )[^\n]*+\s++t\.(?:Error|Fatal|Fail)",
}
_TEST_NAME = r"test(?:[_A-Z\d]|$)|(?:TYPED_)?TEST(?:_[FP])?$"
_MARKER = (
    r"@(?:\w+\.)*\w*Test\b|#\[(?:\w+::)*(?:rs)?test\b|\[(?:Fact|Theory|Test(?:Method|Case)?)\b"
    r"|func (?:Test\w*\(\w+ \*testing\.T\)|\([^()]*\) Test\w+\(\))"
)
_OPENER = rf"""(?xm)^[ \t]*+(?:
    (?:[xf]?it|x?test|specify|scenario|[ts]\.Run|Deno\.test|@test|TEST_CASE)
    (?:\.(?:only|skip|concurrent|serial|each|for|skipIf|runIf))*(?=[(\ ])
  | (?:it|{STRING})(?:\ (?:should|must|can)\ {STRING})?\ (?:in|-)(?=\ \{{)
)"""
#: What may stand between an opener and a block, as in `it "adds" do` or `test("adds") {`.
_TITLE = rf"[ (]*+(?:{STRING}(?:, ?[:\w\"][^\n{{)]*?)?\)? ?)?(?=\{{|do\b)"
_LONGEST_HEADER = 2000


class TestCase(NamedTuple):
    span: Span
    name: str
    body: Span
    #: Its decorators and signature.
    header: str
    assertions: tuple[Span, ...]


def holds_tests(file: Facts) -> bool:
    """Fixtures only look like tests. Rust keeps its tests beside the code."""
    if file.role is Role.TEST:
        return not re.search(r"(?i)(?:fixtures?_*|test_?data|templates?)/", file.path)
    return b"#[test]" in file.source or b"::test]" in file.source


@fact(TestCase, where=has_functions)
def cases(file: Facts) -> Iterator[TestCase]:
    if not holds_tests(file):
        return
    code = code_of(file)
    assertions = list(_assertions(file, code))
    starts = [span.start for span in assertions]
    for test in sorted([*_declared(file, code), *_registered(file, code)], key=_start):
        first, last = bisect_left(starts, test.body.start), bisect_left(starts, test.body.end)
        yield test._replace(assertions=tuple(assertions[first:last]))


def case_at(file: Facts, offset: int) -> TestCase | None:
    """The last test that starts by an offset, if it also holds that offset."""
    every = file.all(TestCase)
    index = bisect_right(every, offset, key=_start) - 1
    return every[index] if index >= 0 and offset < every[index].span.end else None


def _start(test: TestCase) -> int:
    return test.span.start


def _assertions(file: Facts, code: str) -> Iterator[Span]:
    """Each assertion's statement, from the start of its line."""
    starts = [match.start() for match in re.finditer(ASSERTION, code)]
    if condition := _CONDITIONS.get(file.language.family):
        starts = sorted([*starts, *(match.start(1) for match in re.finditer(condition, code))])
    end = 0
    for offset in starts:
        if offset >= end:
            openers = (code.rfind(mark, end, offset) + len(mark) for mark in ("\n", "{", "=> "))
            start = min(max(end, *openers), offset)
            end = statement_end(code, offset)
            yield file.span_at(offset - len(code[start:offset].lstrip(" \t;")), end)


def _declared(file: Facts, code: str) -> Iterator[TestCase]:
    """Functions that are tests by their name, or by an annotation."""
    for function in file.all(Function):
        if not function.name or function.parent is not None:
            continue
        header = " ".join(function.decorators) + code[function.span.start : function.body.start]
        is_named = re.match(_TEST_NAME, function.name) and file.language.family != "javascript"
        if (is_named and "fixture" not in header) or re.search(_MARKER, header):
            name = function.qualified_name
            if function.name.isupper() and function.parameters:
                name = file.text_of(function.parameters).strip("()")
            yield TestCase(function.span, name, function.body, header, ())


def _registered(file: Facts, code: str) -> Iterator[TestCase]:
    """Blocks and callbacks that follow a title, as in `it("adds", () => {...})`."""
    for opener in re.finditer(_OPENER, code):
        start = opener.end() - len(opener[0].lstrip())
        title = re.compile(_TITLE).match(code, opener.end(), opener.end() + _LONGEST_HEADER)
        body = _block_at(file, code, title.end()) if title else _callback(file, code, opener.end())
        if body is not None:
            header = code[start : body.start]
            name = _title(file, start, header) or symbol_at(file, body.line) or header.strip()
            yield TestCase(file.span_at(start, body.end), name, body, header, ())


def _title(file: Facts, start: int, header: str) -> str:
    """The last string before the body. Those before it belong to a table of cases."""
    *_, title = None, *re.finditer(STRING, header)
    if title is None:
        return ""
    return file.source[start + title.start() + 1 : start + title.end() - 1].decode(errors="replace")


def _callback(file: Facts, code: str, offset: int) -> Span | None:
    """The body of the function that is a later argument of the call whose brackets open here."""
    functions = file.all(Function)
    index = bisect_left(functions, offset, key=lambda function: function.span.start)
    if index == len(functions) or functions[index].span.start - offset > _LONGEST_HEADER:
        return None
    function = functions[index]
    between = code[offset : function.span.start].rstrip()
    is_argument = between.endswith(",") and between.count("(") == between.count(")") + 1
    is_same_call = statement_end(between, 0) == len(between)
    return function.body if is_argument and is_same_call else None


def _block_at(file: Facts, code: str, offset: int) -> Span | None:
    if file.language.family == "bash":  # To the shell's grammar, this brace is only a word.
        return file.span_at(offset, min(statement_end(code, offset), len(code)))
    block = file.syntax.node_at(Span(0, 0, offset, offset + 1)).parent
    is_block = block is not None and block.start_byte == offset and block.type != "object"
    return span_of(block) if block is not None and is_block else None
