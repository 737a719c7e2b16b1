"""Tests, in whichever framework they are written."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from detectors.constructs.calls import Argument, Chain, Link, chains_with, meaning_of
from detectors.constructs.frameworks import names
from detectors.facts import Facts, fact
from detectors.facts.functions import Function, symbol_at
from detectors.facts.masked import code_of, has_functions, statement_end
from detectors.files.paths import PathKind, is_kind
from detectors.languages.nodes import span_of
from detectors.model import Role, Span

_TEST_NAME = r"test(?:[_A-Z\d]|$)|(?:TYPED_)?TEST(?:_[FP])?$"
_MARKER = (
    r"@(?:\w+\.)*\w*Test\b|#\[(?:\w+::)*(?:rs)?test\b|\[(?:Fact|Theory|Test(?:Method|Case)?)\b"
    r"|func (?:Test\w*\(\w+ \*testing\.T\)|\([^()]*\) Test\w+\(\))"
)
_NEED_A_MARKER = ("go", "java", "kotlin", "csharp")
_JUNIT_3 = b"junit.framework"
#: Playwright and Vitest derive a `test` with more fixtures, which may go by any name.
_EXTENDED = r"(?:const|let|var) (\w+) = (?:\w*[tT]est|base|it)\.extend\b"
_TESTS = ("tests", "skipped_tests", "focused_tests")
_SUITES = ("suites", "skipped_suites", "focused_suites")
#: How many subtests are passed over in search of the test around them.
_SUBTESTS = 50


class TestCase(NamedTuple):
    span: Span
    #: Its title, or its function's name.
    name: str
    body: Span
    #: Its decorators and signature, with strings masked.
    header: str
    #: What the ids of its findings are made from.
    key: str
    #: False where it is only named like a test, and lacks the annotation that its runner wants.
    runs: bool = True


class Registration(NamedTuple):
    """A call such as `describe.only("adds", () => {...})`. For extractors only."""

    node: Node
    #: From `it` or `describe` on, under the framework's own name for it.
    links: list[Link]
    body: Span | None

    @property
    def arguments(self) -> list[Argument]:
        return [argument for link in self.links for argument in link.arguments or ()]

    @property
    def is_suite(self) -> bool:
        return any(link.name in names("registering", *_SUITES) for link in self.links)


def holds_tests(file: Facts) -> bool:
    """Fixtures only look like tests. Rust keeps its tests beside the code."""
    if file.role is Role.TEST:
        return not is_kind(file.path, PathKind.FIXTURE | PathKind.TEMPLATE)
    return b"#[test]" in file.source or b"::test]" in file.source


@fact(TestCase, where=has_functions)
def cases(file: Facts) -> list[TestCase]:
    return sorted([*_declared(file), *_titled(file)], key=_start) if holds_tests(file) else []


@fact(Registration, where=has_functions)
def registrations(file: Facts) -> Iterator[Registration]:
    if not holds_tests(file):
        return
    extended = re.findall(_EXTENDED, code_of(file)) if b"extend" in file.lexicon.words else []
    known = names("registering", *_TESTS, *_SUITES, "modules")
    bodies = {function.span.start: function.body for function in file.all(Function)}
    for chain in chains_with(file, [*known, *extended]):
        if any(link.arguments for link in chain.links) and (
            links := _registering_links(file, chain, extended)
        ):
            found = Registration(chain.node, links, None)
            given = (_body_of(file, each[-1], bodies) for each in reversed(found.arguments))
            yield found._replace(body=next(filter(None, given), None))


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


def _declared(file: Facts) -> Iterator[TestCase]:
    """Functions that are tests by their name, or by an annotation."""
    code = code_of(file)
    by_name = file.language.family not in _NEED_A_MARKER or _JUNIT_3 in file.source
    for function in file.all(Function):
        if not function.name or function.parent is not None:
            continue
        header = " ".join(function.decorators) + code[function.span.start : function.body.start]
        is_named = bool(re.match(_TEST_NAME, function.name))
        is_named &= file.language.family not in ("javascript", "rust")
        # JUnit and Minitest find a test by its name alone only if it takes no arguments.
        if is_named and file.language.family in ("java", "ruby") and function.parameters:
            is_named = file.text_of(function.parameters) == "()"
        is_marked = re.search(_MARKER, header) is not None
        if is_marked or (is_named and "fixture" not in header):
            name = function.qualified_name
            if is_named and function.name.isupper() and function.parameters:
                name = file.text_of(function.parameters).strip("()")
            yield TestCase(function.span, name, function.body, header, name, is_marked or by_name)


def _titled(file: Facts) -> Iterator[TestCase]:
    """Blocks and callbacks that follow a title."""
    code = code_of(file)
    for call in file.all(Registration):
        if call.body and not call.is_suite:
            strings = (span_of(a[0]) for a in call.arguments if code[a[0].start_byte] == '"')
            titles = [file.text_of(each)[1:-1] for each in strings if each.end <= call.body.start]
            yield _case(file, call.node.start_byte, call.body, "".join(titles[-1:]))
    for group in file.syntax.groups("test"):
        yield _case(file, group["test"][0].start_byte, span_of(group["test.body"][0]))


def _case(file: Facts, start: int, body: Span, title: str = "") -> TestCase:
    header = code_of(file)[start : body.start]
    end = header.rfind('"')
    first = header.rfind('"', 0, end) + 1
    last_string = file.source[start + first : start + end].decode(errors="replace") if first else ""
    key = last_string or symbol_at(file, body.line) or header.strip()
    return TestCase(file.span_at(start, body.end), title or key, body, header, key)


def _registering_links(file: Facts, chain: Chain, extended: list[str]) -> list[Link]:
    """The links from `it` or `describe` on; none if the chain is something else."""
    first, *rest = chain.links
    known = names("registering", *_TESTS, *_SUITES)
    meaning = meaning_of(file, chain._replace(links=[first])) or first.name
    is_owner = not names("registering", "owners").isdisjoint((meaning, first.name))
    if is_owner and first.arguments is None and rest and rest[0].name in known:
        first, *rest = rest
    elif meaning in names("registering", "modules") or first.name in extended:
        first = first._replace(name="test")
    elif (original := meaning.rpartition(".")[2].lstrip("@")) in known:
        first = first._replace(name=original)
    modifiers = takewhile(lambda link: link.name in names("registering", "modifiers"), rest)
    return [first, *modifiers] if first.name in known else []


def _body_of(file: Facts, argument: Node, bodies: dict[int, Span]) -> Span | None:
    """The body of an argument that is a function or a block, or that has one under `fn`."""
    start = argument.start_byte
    if start in bodies:
        return bodies[start]
    if argument.type in file.syntax.kinds.blocks:
        return span_of(argument)
    if file.syntax.text(argument) == "{":  # To the shell's grammar, this brace is only a word.
        return file.span_at(start, statement_end(code_of(file), start))
    for member in argument.named_children if argument.type == "object" else ():
        function = member.child_by_field_name("value") or member
        name = member.child_by_field_name("key") or member.child_by_field_name("name")
        if name and file.syntax.text(name) == "fn":
            return bodies.get(function.start_byte)
    return None
