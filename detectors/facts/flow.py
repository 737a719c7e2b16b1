"""Code that can never run."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.facts.exits import always_exits
from detectors.facts.statements import EXITS, Statement, StatementKind, describe, kind_of, unwrapped
from detectors.languages import Kinds
from detectors.languages.nodes import span_of
from detectors.model import Span
from detectors.syntax.parse import Syntax, span_over

_EXIT_KEYWORDS = ("return", "throw", "raise", "break", "continue", "goto", "next", "retry", "exit")
#: The rest of a plain line, and then the end of its block.
_LAST_IN_BLOCK = re.compile(rb"[^\n;{}]{0,300}+;?\s{0,300}+(?:\}|(?<=\s)(?:end|fi)\b)")
_ENDS_BLOCK = re.compile(rb"\s*+\}")
_TO_NEXT_LINE = re.compile(rb"[^\n;]{0,300}+(?<![(\[{,\\\"'])\n{1,9}+( *+)[^\s#]")
_ENDLESS = re.compile(rb"while ?\(?[Tt]rue\)?\s*[:{]|(?:for|loop) \{")
_NEVER = rb"(?:if|while) ?\(?[Ff]alse\)?(?=\s*+(?:[:{]|then\b|do\b)|\n)"


class Unreachable(NamedTuple):
    """The statements that follow, in one block, a statement that never ends normally."""

    span: Span
    statements: tuple[Statement, ...]
    after: Statement


class DeadBranch(NamedTuple):
    """A conditional or a loop whose condition is the constant `false`."""

    span: Span
    header: str


@fact(Unreachable, where="branch")
def unreachable(file: Facts) -> Iterator[Unreachable]:
    syntax = file.syntax
    covered = 0
    words = sorted(_exit_words(syntax))
    exits = (*_exits(syntax, words), *_closed_branches(syntax, words))
    found = {node.id: node for node in exits}
    runs = [run for node in found.values() if (run := _run_after(file, node))]
    redefined = _redefined_exits(file) if runs else []
    for run in sorted(runs, key=lambda run: run.span.start):
        if run.span.start >= covered and not any(word in run.after.text for word in redefined):
            covered = run.span.end
            yield run


@fact(DeadBranch, where="branch")
def dead_branches(file: Facts) -> Iterator[DeadBranch]:
    source = file.source
    end = 0
    while (end := source.find(b"alse", end) + 1) > 0:
        if source.endswith((b"if ", b"if (", b"if(", b"while ", b"while ("), 0, end - 2):
            for node in file.syntax.between("branch", end - len("while (fa"), end):
                header = re.compile(_NEVER).match(source, node.start_byte)
                if header and not file.syntax.between("label", *node.byte_range):
                    yield DeadBranch(span_of(node), header[0].decode())


def _exit_words(syntax: Syntax) -> Iterator[int]:
    """Where the words that can open an exit stand. A search costs far less than a query."""
    source = syntax.source
    for word in _exit_spellings(syntax.kinds):
        start = -1
        while (start := source.find(word, start + 1)) >= 0:
            end = start + len(word)
            if source[start - 1 : start] in b" \t\n;{:)" and source[end : end + 1] in b" \t\n;(@}":
                yield start


@cache
def _exit_spellings(kinds: Kinds) -> frozenset[bytes]:
    types = " ".join(name for kind in EXITS for name in kinds.statements.get(kind, ()))
    spelled = [word for kind in EXITS for word in kinds.words.get(kind, ())]
    # A grammar names each exit after its keyword, as in `return_statement`.
    keywords = (word for word in _EXIT_KEYWORDS if word in types)
    return frozenset(word.encode() for word in (*keywords, *spelled))


def _exits(syntax: Syntax, words: list[int]) -> Iterator[Node]:
    """The exits that have something after them."""
    for start in words:
        if _is_plainly_last(syntax, start):
            continue
        node = syntax.root.named_descendant_for_byte_range(start, start + 1)
        statement = _as_statement(syntax, node) if node and node.start_byte == start else None
        if statement and statement.next_named_sibling and always_exits(syntax, statement):
            yield statement


def _is_plainly_last(syntax: Syntax, start: int) -> bool:
    """Whether the text alone shows that a statement ends its block, as nearly every exit does."""
    source = syntax.source
    if not syntax.kinds.indented:
        return _LAST_IN_BLOCK.match(source, start) is not None
    following = _TO_NEXT_LINE.match(source, start)
    return following is not None and len(following[1]) < start - source.rfind(b"\n", 0, start) - 1


def _closed_branches(syntax: Syntax, words: list[int]) -> Iterator[Node]:
    """The branching statements of which every arm exits, and the loops that have no end."""
    source = syntax.source
    for node in syntax.nodes("branch"):
        (start, end), name = node.byte_range, node.type
        is_endless = _ENDLESS.match(source, start) and name != "call"
        if is_endless:
            if any(
                source.find(word, start, end) >= 0 for word in (b"break", b"goto", b"continue ")
            ):
                continue
        elif (
            (name in syntax.kinds.conditionals and source.find(b"else", start, end) < 0)
            or bisect_left(words, end) - bisect_left(words, start) < (1 if "try" in name else 2)
            or _ENDS_BLOCK.match(source, end)
        ):
            continue
        if is_endless or always_exits(syntax, node):
            statement = _as_statement(syntax, node)
            if statement and unwrapped(syntax.kinds, statement) == node:
                yield statement


def _as_statement(syntax: Syntax, node: Node) -> Node | None:
    """The statement that opens with a node, if it stands in a run of statements."""
    kinds, start = syntax.kinds, node.start_byte
    while (parent := node.parent) is not None:
        if parent.type in kinds.blocks or parent.type in kinds.sequences:
            return node
        if parent.start_byte != start:
            break
        node = parent
    return None


def _run_after(file: Facts, exit_: Node) -> Unreachable | None:
    """A notebook's next cell can be run however the last one ended."""
    syntax, ends = file.syntax, file.cell_ends
    cell = bisect_left(ends, span_of(exit_).line)
    nodes = [n for n in _stranded(syntax, exit_) if bisect_left(ends, span_of(n).line) == cell]
    if not nodes or _is_misparsed(syntax, exit_):
        return None
    # Kotlin's grammar ends a `return` before a name that starts like `import`.
    if syntax.source[exit_.start_byte : nodes[0].start_byte] == b"return ":
        return None
    after = describe(syntax, exit_)
    if syntax.kinds.return_continues and after.text == "return":
        return None
    return Unreachable(span_over(nodes), tuple(describe(syntax, node) for node in nodes), after)


def _redefined_exits(file: Facts) -> list[str]:
    """The functions that usually never return, such as Lua's `error`, which this file defines."""
    definition = r"\b(?:local|function|def|func|fun) {}\b"
    words = file.syntax.kinds.words.get(StatementKind.THROW, ())
    return [word for word in words if re.search(definition.format(re.escape(word)), file.text)]


def _stranded(syntax: Syntax, exit_: Node) -> Iterator[Node]:
    """The statements after an exit, up to the next place that control can reach."""
    kinds = syntax.kinds
    node = exit_.next_sibling
    while node is not None and not _is_entry(syntax, node):
        if node.is_named and not node.is_extra and not _is_hoisted(kinds, node):
            belongs = kinds.after_exit and re.match(kinds.after_exit, syntax.text(node))
            if belongs or always_exits(syntax, node):
                # What follows a second exit is reported after that one.
                yield from [] if belongs else [node]
                return
            if kind_of(syntax, node) is not StatementKind.NOOP:
                yield node
        node = node.next_sibling


def _is_hoisted(kinds: Kinds, node: Node) -> bool:
    return node.type in kinds.hoisted or unwrapped(kinds, node).type in kinds.hoisted


def _is_entry(syntax: Syntax, node: Node) -> bool:
    name, kinds = node.type, syntax.kinds
    if name in kinds.entries or name in kinds.clauses or name in kinds.cases:
        return True
    if name.startswith("preproc"):
        return True
    return bool(syntax.between("label", node.start_byte, node.end_byte))


def _is_misparsed(syntax: Syntax, node: Node) -> bool:
    if not syntax.root.has_error:
        return False
    block = node.parent
    if block is None or block.has_error or (block.parent and block.parent.has_error):
        return True
    while (block := block.parent) is not None:
        if block.is_error:
            return True
    return False
