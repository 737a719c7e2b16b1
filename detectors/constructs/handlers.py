"""The places where code catches an error, in whichever form its language has."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.facts.statements import (
    Statement,
    StatementKind,
    before_clauses,
    describe,
    kind_of,
    members,
    steps_of,
)
from detectors.files.text import indent_of
from detectors.languages.nodes import lineage, span_of
from detectors.model import Span
from detectors.phrases.terms import names_in
from detectors.symbols.binder import binder_of
from detectors.syntax.parse import Group, Syntax, span_over

_SUPPRESS = ("contextlib.suppress", "suppress")
_LINES_ABOVE = 4
_NEARBY_COMMENTS = 8
_ALIAS = re.compile(r"\bas\s+(\w+)\Z")
#: `_`, `e`, `e: Type` or `Extractor(e)`.
_PATTERN = re.compile(r"(?:(_|[a-z]\w*+)\s*+(?:[:@]|\Z))?\s*+([^(]*+)(?:\((\w+)\))?")


class Form(Enum):
    #: `except`, `catch` or `rescue`.
    CLAUSE = auto()
    #: Part of a statement, such as `.catch(...)`, `suppress(...)` or a trailing `rescue`.
    INLINE = auto()
    #: A test of an error value, as in Go and Rust.
    CHECK = auto()


class Handler(NamedTuple):
    span: Span
    form: Form
    #: The error types as written; empty where it names none.
    caught: str
    #: It takes any error, and no condition narrows that.
    is_broad: bool
    #: What it calls the error, if anything.
    name: str
    body: tuple[Statement, ...]
    #: The code whose errors it takes, where that is known.
    guarded: Span | None
    #: The whole construct, such as the `try` statement.
    whole: Span
    #: No other handler of the same code follows it.
    is_last: bool
    #: It stands in a `finally`, a `defer`, a destructor or another handler.
    in_cleanup: bool
    #: It gives a default to an expression whose value is used.
    is_value: bool
    #: Its construct is the last statement of a loop.
    ends_loop: bool


@fact(Handler, where="handler")
def handlers(file: Facts) -> Iterator[Handler]:
    syntax = file.syntax
    groups = [group for group in syntax.groups("handler") if _catches(file, group)]
    cleanups = syntax.nodes("cleanup")[::-1]
    cleanup_end = 0
    wholes = [_whole(syntax, group, _form(group)) for group in groups]
    last = {whole.id: group for whole, group in zip(wholes, groups, strict=True)}
    guarded = {whole.id: _guarded(syntax, last[whole.id], whole) for whole in set(wholes)}
    for group, whole in zip(groups, wholes, strict=True):
        span = _extent(group)
        while cleanups and cleanups[-1].start_byte <= span.start:
            cleanup_end = max(cleanup_end, cleanups.pop().end_byte)
        caught, name = _caught_and_name(syntax, group)
        yield Handler(
            span,
            _form(group),
            caught,
            "handler.filter" not in group and _is_broad(syntax, caught),
            name,
            tuple(describe(syntax, member) for member in _body(syntax, group)),
            guarded[whole.id],
            span_of(whole),
            group is last[whole.id],
            # A panic can only be recovered in a `defer`, so there it is no part of any clean-up.
            span.start < cleanup_end and syntax.source.find(b"recover()", span.start, span.end) < 0,
            "handler.inline" in group and _is_value(syntax, whole),
            _ends_loop(syntax, whole),
        )
        cleanup_end = max(cleanup_end, span.end)


def guarded_steps(file: Facts, handler: Handler) -> list[Statement]:
    """The simple statements whose errors a handler takes."""
    if handler.guarded is None:
        return []
    syntax, span = file.syntax, handler.guarded
    node = syntax.node_at(span)
    nodes = [node]
    if node.byte_range != (span.start, span.end):
        nodes = [part for part in before_clauses(syntax, node) if span.holds(span_of(part))]
    return [step for node in nodes for step in steps_of(syntax, node)]


def own_comments(file: Facts, handler: Handler) -> list[str]:
    """The comments in a handler, at the end of its lines, or directly over its clause."""
    syntax, span = file.syntax, handler.span
    start = file.span_of_lines(span.line, span.line).start
    end = file.span_of_lines(span.end_line, span.end_line).end
    found = syntax.between("comment", span.start, span.end)
    found += syntax.between("comment", span.end, end)[:1]
    indent = indent_of(file.lines[span.line - 1])
    # Where no bracket closes a handler, a comment that ends it can fall outside its node.
    for number in range(span.end_line + 1, len(file.lines) + 1):
        comment = _comment_on(file, number)
        if comment is None or indent_of(file.lines[number - 1]) <= indent:
            break
        found.append(comment)
    if handler.whole.line < span.line and not file.source[start : span.start].strip(b" \t."):
        found += [c for c in _comments_over(file, span.line) if c.start_point[1] <= indent]
    return [syntax.text(node) for node in found]


def nearby_comments(file: Facts, handler: Handler) -> list[str]:
    """The comments directly over a handler's whole construct, and in the code that it guards."""
    found = _comments_over(file, handler.whole.line)
    if handler.guarded is not None:
        end = file.span_of_lines(handler.guarded.end_line, handler.guarded.end_line).end
        found += _comments_over(file, handler.guarded.line)
        start = min(handler.whole.start, handler.guarded.start)
        found += file.syntax.between("comment", start, end)[:_NEARBY_COMMENTS]
    return [file.syntax.text(node) for node in dict.fromkeys(found)]


def _comments_over(file: Facts, line: int) -> list[Node]:
    found: list[Node] = []
    for number in range(line - 1, max(line - 1 - _LINES_ABOVE, 0), -1):
        if (comment := _comment_on(file, number)) is None:
            break
        found.insert(0, comment)
    return found


def _comment_on(file: Facts, line: int) -> Node | None:
    """The comment that a line opens with, or lies within."""
    offset = file.span_of_lines(line, line).start + indent_of(file.lines[line - 1])
    return file.syntax.covering("comment", offset)


def _catches(file: Facts, group: Group) -> bool:
    """A call that is given error types is a handler only if it means `contextlib.suppress`."""
    callee = group.get("handler.callee")
    return not callee or binder_of(file).qualified_name(callee[0]) in _SUPPRESS


def _is_value(syntax: Syntax, whole: Node) -> bool:
    kinds = syntax.kinds
    holder = next((each for each, _ in lineage(whole) if each.type not in kinds.wrappers), whole)
    return holder.type not in kinds.blocks and holder.type not in kinds.accesses


def _ends_loop(syntax: Syntax, whole: Node) -> bool:
    loop = whole.parent and whole.parent.parent
    is_last = whole.next_named_sibling is None
    return is_last and loop is not None and kind_of(syntax, loop) is StatementKind.LOOP


def _form(group: Group) -> Form:
    if "handler.inline" in group:
        return Form.INLINE
    return Form.CHECK if "handler.check" in group else Form.CLAUSE


def _extent(group: Group) -> Span:
    # An error check ends with its own block, and leaves out any `else`.
    ending = "handler.body" if "handler.check" in group else "handler.inline"
    return span_over([*group["handler"], *group.get(ending, ())])


def _caught_and_name(syntax: Syntax, group: Group) -> tuple[str, str]:
    caught, name, pattern = (
        ", ".join(map(syntax.text, group.get(f"handler.{part}", ())))
        for part in ("type", "name", "pattern")
    )
    if pattern and (parts := _PATTERN.match(pattern)):
        return parts[2] or ("" if parts[1] else pattern), parts[1] or parts[3] or ""
    if alias := _ALIAS.search(caught):
        before = caught[: alias.start()].strip()
        # Swift binds first and then names the type: `let error as NSError`.
        return (alias[1], before[4:]) if before.startswith("let ") else (before, alias[1])
    return caught, "".join(names_in(name)[-1:]).lstrip("$")


def _is_broad(syntax: Syntax, caught: str) -> bool:
    if not caught:
        return True
    # `errors.Error` is somebody's own type; `java.lang.Error` and `std::exception` are not.
    bare = re.sub(r"\b(?:java\.lang|System|kotlin|builtins)\.|\bstd::|(?<!\w)(?:\\|::)", "", caught)
    return not syntax.kinds.broad_errors.isdisjoint(re.findall(r"[\w.:\\]+", bare))


def _body(syntax: Syntax, group: Group) -> list[Node]:
    node = group["handler"][0]
    bodies = group.get("handler.body") or node.children_by_field_name("body")
    return [each for body in bodies if body.is_named for each in members(syntax.kinds, body)]


def _whole(syntax: Syntax, group: Group, form: Form) -> Node:
    node = group["handler"][0]
    if form is Form.INLINE and group["handler.inline"][0] != node:
        return group["handler.inline"][0]
    if form is Form.CLAUSE and node.type in syntax.kinds.clauses:
        return node.parent or node
    if form is Form.CHECK and node.type not in syntax.kinds.cases:
        return node
    # A case or an item stands in a list, which stands in the construct or in its clause.
    whole = (node.parent or node).parent or node
    return (whole.parent or whole) if whole.type in syntax.kinds.clauses else whole


def _guarded(syntax: Syntax, group: Group, whole: Node) -> Span | None:
    if "handler.guarded" in group:
        return span_of(group["handler.guarded"][0])
    if node := whole.child_by_field_name("body") or whole.child_by_field_name("value"):
        return span_of(node)
    if whole == group["handler"][0]:
        before = whole.prev_named_sibling
        while before is not None and before.is_extra:
            before = before.prev_named_sibling
        return None if before is None else span_of(before)
    parts = before_clauses(syntax, whole)
    return span_over(parts) if parts else None
