"""What every JavaScript engine refuses before it runs a line, as far as that can be proved here."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.facts.conflicts import Conflict
from detectors.facts.repeats import PREPROCESSED
from detectors.files.text import quote
from detectors.languages.nodes import child_of_type, span_of
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.scopes import Binding, Scope
from detectors.symbols.scripts.hosts import is_plain_javascript

_LEXICAL = ("lexical_declaration", "class_declaration")
_BRACKETS = (("{", "}"), ("(", ")"), ("[", "]"))
_TEXT = ("string", "comment", "regex", "jsx_text", "string_fragment")


class EarlyError(NamedTuple):
    line: int
    reason: str


@fact(EarlyError, where=is_plain_javascript)
def early_errors(file: Facts) -> Iterator[EarlyError]:
    if file.all(Conflict) or b"@flow" in file.source or re.search(PREPROCESSED, file.text):
        return
    if file.broken:
        yield from _unpaired(file)
    else:
        binder = binder_of(file)
        yield from _redeclared(binder)
        yield from _misplaced_awaits(binder)


def _redeclared(binder: Binder) -> Iterator[EarlyError]:
    for scope in (binder.scopes.root, *binder.scopes.inner):
        for name, bindings in scope.bindings.items():
            parameters = _parameters_called(name, scope)
            if len(parameters) + len(bindings) < 2:
                continue
            declared = parameters + [b for b in bindings if _is_declared_in(b, binder, scope.start)]
            if len(declared) > 1 and any(map(_is_lexical, declared)):
                first, second = (span_of(each.node).line for each in declared[:2])
                yield EarlyError(second, f"{quote(name)} is already declared on line {first}")


def _parameters_called(name: str, scope: Scope) -> list[Binding]:
    """Those of the function whose body a scope is."""
    around = scope.parent
    if around is None or name not in around.bindings or scope.kind != "block":
        return []
    is_body = around.node.child_by_field_name("body") == scope.node
    found = around.bindings[name] if is_body else ()
    return [each for each in found if each.declaration.type == "formal_parameters"]


def _is_declared_in(binding: Binding, binder: Binder, start: int) -> bool:
    """A function in an inner block may share the name of a variable outside it."""
    if binding.is_assignment or binding.declaration.type in ("class", "catch_clause"):
        return False
    is_function = "function" in binding.declaration.type
    return not is_function or binder.scopes.around(binding.declaration).start == start


def _is_lexical(binding: Binding) -> bool:
    is_imported = binding.imported is not None and not binding.imported.is_call
    return is_imported or binding.declaration.type in _LEXICAL


def _misplaced_awaits(binder: Binder) -> Iterator[EarlyError]:
    """Outside an async function, `await (x)` may be a call, and `await [x]` an element."""
    for token in binder.dialect.tokens_with(b"await "):
        following = binder.source[token.end_byte + 1 : token.end_byte + 2]
        if token.type != "await" or not following.isalpha():
            continue
        function = binder.scopes.at(token.start_byte).nearest("function")
        body = function.node.child_by_field_name("body") if function else None
        is_inside = body is not None and body.start_byte <= token.start_byte
        if function and is_inside and not child_of_type(function.node, "async"):
            yield EarlyError(span_of(token).line, "`await` stands in a function that is not async")


def _unpaired(file: Facts) -> Iterator[EarlyError]:
    """The grammar may misread a string as code, so the raw text must have the same surplus."""
    surplus = {pair: file.text.count(pair[0]) - file.text.count(pair[1]) for pair in _BRACKETS}
    if not any(surplus.values()):
        return
    tokens: Counter[str] = Counter()
    pending = [file.syntax.root]
    while pending:
        node = pending.pop()
        if node.child_count and node.type not in _TEXT:
            pending += node.children
        elif not node.is_missing:
            tokens[node.type.removeprefix("$")] += 1
    for (opening, closing), more in surplus.items():
        if more and more == tokens[opening] - tokens[closing]:
            many, few = (opening, closing) if more > 0 else (closing, opening)
            line = min(file.broken[0].span.line, len(file.lines))
            yield EarlyError(line, f"the file has more `{many}` than `{few}`")
            return
