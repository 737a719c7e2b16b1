"""The places where a program stops for a debugger."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from detectors.constructs.calls import Chain, chains_with, meaning_of
from detectors.facts import Facts, fact
from detectors.facts.functions import symbol_at
from detectors.facts.masked import lines_matching
from detectors.languages.nodes import field_text, lineage, span_of, text_of
from detectors.model import Span

_PYTHON_DEBUGGERS = ("pdb", "ipdb", "pudb", "pdbp", "rpdb", "web_pdb", "remote_pdb", "pytest")
#: By family, the calls under their full names.
_CALLS: Mapping[str, tuple[str, ...]] = {
    "python": (
        *(f"{module}.set_trace" for module in _PYTHON_DEBUGGERS),
        *("breakpoint", "builtins.breakpoint", "debugpy.breakpoint", "ray.util.pdb.set_trace"),
        *("torch.distributed.breakpoint", "IPython.core.debugger.set_trace"),
        "celery.contrib.rdb.set_trace",
    ),
    "javascript": ("cy.pause", "cy.debug"),
    "ruby": ("binding.pry", "binding.irb", "binding.break", "binding.remote_pry", "byebug"),
    "php": ("xdebug_break",),
    "csharp": tuple(
        f"{prefix}Debugger.{name}"
        for prefix in ("", "System.Diagnostics.")
        for name in ("Break", "Launch")
    ),
}
#: In these, `debugger` is a statement by itself.
_HAVE_A_KEYWORD = ("javascript", "ruby")
#: In the name of a function or in a condition, this says that somebody asked to stop.
_ON_REQUEST = r"(?i)debug|pdb|break_?(?:point|on)|pause|interactive|inspect|attach|env\b|environ"


class Breakpoint(NamedTuple):
    span: Span
    #: As written.
    call: str


@fact(Breakpoint, where=lambda language: language.family in _CALLS and bool(language.grammar))
def breakpoints(file: Facts) -> Iterator[Breakpoint]:
    """Those that are not offered as a feature."""
    for node in (*_calls(file), *_keywords(file)):
        span = span_of(node)
        conditions = [field_text(above, "condition") for above, _ in lineage(node)]
        function = symbol_at(file, span.line)
        purpose = "" if function.lower().startswith("test") else function
        if not re.search(_ON_REQUEST, " ".join([purpose, *conditions])):
            yield Breakpoint(span, text_of(node).rstrip(";"))


def _calls(file: Facts) -> Iterator[Node]:
    calls = _CALLS[file.language.family]
    cues = {name.rpartition(".")[2] if "Debugger" not in name else "Debugger" for name in calls}
    if file.lexicon.possible(cues):
        chains = chains_with(file, cues)
        yield from (each.node for each in chains if _callee(file, each) in calls)


def _callee(file: Facts, chain: Chain) -> str | None:
    """Its full name, if it is called. Ruby needs no parentheses."""
    if file.language.family == "ruby":
        is_call = len(chain.links) > 1 or _stands_alone(file, chain.node)
        return ".".join(chain.names) if is_call else None
    first = chain.links[0]
    if chain.links[-1].arguments is None:
        return None
    if first.name == "__import__" and first.arguments:
        return ".".join([text_of(first.arguments[0][0]).strip("\"'"), *chain.names[1:]])
    return meaning_of(file, chain)


def _stands_alone(file: Facts, name: Node) -> bool:
    line = file.lines[span_of(name).line - 1]
    return re.match(rf"\s*{re.escape(text_of(name))}\s*(?:$|#|if |unless )", line) is not None


def _keywords(file: Facts) -> Iterator[Node]:
    if file.language.family not in _HAVE_A_KEYWORD or b"debugger" not in file.lexicon.words:
        return
    is_a_name = re.search(r"def debugger\b|\bdebugger ?[=,|]|\(:?debugger\b", file.text)
    for line in lines_matching(r".*?\b(debugger)\b", ["debugger"], file):
        token = file.syntax.root.descendant_for_byte_range(*line.span(1))
        if token is None:
            continue
        if (token.type == "debugger" and not (token.parent and token.parent.is_error)) or (
            token.type == "identifier" and not is_a_name and _stands_alone(file, token)
        ):
            yield token
