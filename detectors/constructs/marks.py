"""Marks that skip tests whatever the circumstances, or that focus on some and skip the rest."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.constructs.calls import (
    Argument,
    Chain,
    chain_around,
    chains_with,
    meaning_of,
    text_of,
)
from detectors.constructs.cases import Registration, TestCase, holds_tests
from detectors.constructs.frameworks import names
from detectors.facts import Facts, fact
from detectors.facts.masked import code_of, has_functions
from detectors.languages.nodes import lineage, span_of
from detectors.model import Span
from detectors.syntax.parse import span_over

_LEADS_A_CALL = ("", "return", "await", "throw", "raise")


class Skip(NamedTuple):
    span: Span
    #: The reason that the mark itself holds, if any.
    reason: str
    #: The test or suite that it skips; under a class's decorator, the first test.
    skipped: Span
    #: The title of the test or suite that the mark registers, if it does.
    title: str = ""


class Focus(NamedTuple):
    span: Span


@fact(Skip, where=has_functions)
def skips(file: Facts) -> list[Skip]:
    if not holds_tests(file):
        return []
    found = [*_registered(file), *_named(file), *_decorated(file), *_called(file)]
    return sorted({skip.span.line: skip for skip in reversed(found)}.values())


@fact(Focus, where=has_functions)
def focuses(file: Facts) -> Iterator[Focus]:
    for call in file.all(Registration):
        spelled = [link.name for link in call.links]
        is_prefixed = spelled[0] in names("registering", "focused_tests", "focused_suites")
        # `fit(x, y)` is also how a model is trained.
        if ("only" in spelled and call.arguments) or (is_prefixed and _title_of(file, call)):
            last = 0 if is_prefixed else spelled.index("only")
            last += spelled[last + 1 : last + 2] in (["each"], ["for"])
            yield Focus(span_over([call.node, call.links[last].node]))
        for key, value, node in _options(file, call.arguments) if call.body else ():
            if key in names("focusing", "options") and value == "true":
                yield Focus(span_of(node))


def _registered(file: Facts) -> Iterator[Skip]:
    """Such as `xit(...)`, `it.skip(...)` and `it("adds", { skip: true }, ...)`."""
    for call in file.all(Registration):
        title, whole = _title_of(file, call), span_of(call.node)
        if not (title or call.body) or _is_under_a_condition(file, call.node):
            continue
        if _is_skipped_by_name(file, call):
            yield Skip(span_over([call.node, call.links[0].node]), "", whole, title)
        elif option := _skipping_option(file, call.arguments):
            yield Skip(span_of(option[0]), option[1], whole, title)


def _is_skipped_by_name(file: Facts, call: Registration) -> bool:
    first, *modifiers = call.links
    if first.name in names("registering", "skipped_tests", "skipped_suites"):
        return bool(_title_of(file, call)) and bool(call.body or first.name.startswith("x"))
    # Given only a function, or a function and then a reason, Playwright's `skip` takes a condition.
    if (
        call.body
        and call.arguments[0][0].end_byte >= call.body.end
        and "describe" not in (link.name for link in call.links)
    ):
        return call.arguments[0][0].type == "object" and _has_skip_modifier(call)
    conditions = (m for m in modifiers if m.name in names("skipping", "conditional_modifiers"))
    return _has_skip_modifier(call) or any(
        m.arguments and _always_skips(m.name, text_of(file.syntax, m.arguments[0]))
        for m in conditions
    )


def _has_skip_modifier(call: Registration) -> bool:
    return any(link.name in names("skipping", "modifiers") for link in call.links[1:])


def _named(file: Facts) -> Iterator[Skip]:
    """GoogleTest's `DISABLED_Adds`, and ScalaTest's `"adds" ignore {...}`."""
    for test in file.all(TestCase):
        is_disabled = test.header.startswith("TEST") and "DISABLED_" in test.name
        if is_disabled or test.header.rstrip().endswith('" ignore'):
            yield Skip(file.span_at(test.span.start, test.body.start), "", test.span, test.name)


def _decorated(file: Facts) -> Iterator[Skip]:
    syntax, tests = file.syntax, file.all(TestCase)
    for chain in _decorators(file):
        last = (meaning_of(file, chain) or "").replace("::", ".").rpartition(".")[2]
        arguments = chain.links[-1].arguments or []
        if last in names("skipping", "decorators"):
            is_conditional = last in ("skipif", "skipIf", "skipUnless") and not arguments
            reason = None if is_conditional else _reason_among(file, last, arguments)
        elif last in names("skipping", "declaring"):
            reason = option[1] if (option := _skipping_option(file, arguments)) else None
        else:
            continue
        if reason is not None:
            span = span_of(syntax.covering("decorator", chain.node.start_byte) or chain.node)
            index = bisect_right(tests, span.start, key=lambda test: test.span.end)
            yield Skip(span, reason, tests[index].span if index < len(tests) else span)


def _decorators(file: Facts) -> Iterator[Chain]:
    """The decorators, and the marks that `pytestmark` gives to a whole module."""
    syntax = file.syntax
    for decorator in syntax.nodes("decorator"):
        parts = [decorator] if decorator.type in syntax.kinds.accesses else decorator.named_children
        yield from (chain for part in parts if (chain := chain_around(syntax, part)).links)
    for chain in chains_with(file, ["pytestmark"]):
        assignment = chain.node.parent
        value = assignment.child_by_field_name("right") if assignment else None
        if assignment and value and assignment.start_point[1] == 0:
            marks = value.named_children if value.type in ("list", "tuple") else [value]
            yield from (chain_around(syntax, mark) for mark in marks)


def _called(file: Facts) -> Iterator[Skip]:
    """Such as `t.Skip()`, where a test or a suite always comes to it."""
    calls = names("skipping", "calls")
    for chain in chains_with(file, (name.rpartition(".")[2] for name in calls)):
        meaning = meaning_of(file, chain) or ""
        spellings = {".".join(chain.names), meaning, ".".join(meaning.split(".")[-2:])}
        arguments = chain.links[-1].arguments or []
        # Only ScalaTest's `cancel` takes a reason; any other is a context's.
        if calls.isdisjoint(spellings) or (chain.names == ["cancel"] and not arguments):
            continue
        reason = _reason_among(file, chain.links[-1].name, arguments)
        if reason is not None and (body := _body_that_reaches(file, chain.node)):
            yield Skip(span_of(chain.node), reason, body)


def _body_that_reaches(file: Facts, call: Node) -> Span | None:
    """The body of the test or suite in which a call is a statement that always runs."""
    syntax, code, span = file.syntax, code_of(file), span_of(call)
    bodies = [test.body for test in file.all(TestCase)]
    bodies += (each.body for each in file.all(Registration) if each.body)
    body = max((each for each in bodies if each.holds(span)), key=lambda b: b.start, default=None)
    if body is None or "return" in code[body.start : span.start].split()[:-1]:
        return None
    before = code[max(code.rfind(mark, 0, span.start) for mark in "\n{;") + 1 : span.start]
    after = code[span.end : body.end].partition("\n")[0].strip()
    if before.strip() not in _LEADS_A_CALL or after[:1] not in ("", ";", "}", "<"):
        return None
    # A block that is a function starts where its body does.
    starts = {"branch": body.start, "function": body.start + 1}
    around = (syntax.between(name, start, span.start) for name, start in starts.items())
    is_nested = any(node.end_byte > span.start for nodes in around for node in nodes)
    return None if is_nested else body


def _is_under_a_condition(file: Facts, node: Node) -> bool:
    return any(each.type in file.syntax.kinds.conditionals for each, _ in lineage(node))


def _title_of(file: Facts, call: Registration) -> str:
    """The last string among its arguments, unless a condition or another value comes first."""
    titles = [each for each in call.arguments if _is_string(file, each)]
    is_titled = titles and (call.body or titles[0] == call.arguments[0] or len(call.links) > 2)
    return text_of(file.syntax, titles[-1]) if is_titled else ""


def _reason_among(file: Facts, mark: str, arguments: list[Argument]) -> str | None:
    """The strings that a mark is given. None if anything else makes it depend on circumstances."""
    reasons = []
    for argument in arguments:
        text = text_of(file.syntax, argument)
        if code_of(file)[argument[-1].end_byte - 1] == '"':
            reasons.append(text.removeprefix("reason="))
        elif not (_always_skips(mark, text) or text == "strict=False"):
            return None
    return " ".join(reasons)


def _skipping_option(file: Facts, arguments: list[Argument]) -> tuple[Node, str] | None:
    """The option that skips, such as `skip: true`, and the reason that it gives."""
    for key, value, node in _options(file, arguments):
        if key in names("skipping", "options"):
            if value.startswith(("'", '"', "`")):
                return node, value
            if _always_skips(key, value):
                return node, ""
    return None


def _options(file: Facts, arguments: list[Argument]) -> Iterator[tuple[str, str, Node]]:
    """Named arguments and the entries of objects, by key and value. A bare `:skip` is true."""
    code = code_of(file)
    for argument in arguments:
        for node in argument[0].named_children if argument[0].type == "object" else argument[:1]:
            start, end = node.byte_range
            key, is_pair, _ = code[start:end].replace("=", ":").lstrip(":").partition(":")
            if is_pair:
                value = file.syntax.text(node).partition(key)[2].lstrip(":=> \n")
                yield key.strip(), value, node
            elif code[start] in ":.":
                yield key.strip(".()"), "true", node


def _always_skips(mark: str, condition: str) -> bool:
    return condition.lower() == ("false" if mark in names("skipping", "when_false") else "true")


def _is_string(file: Facts, argument: Argument) -> bool:
    return code_of(file)[argument[0].start_byte] == '"'
