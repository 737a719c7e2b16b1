"""A file's code with its prose hidden, so that a pattern can only match what runs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.languages import Language

#: A string literal in masked code.
STRING = r'"_*"'
_LONGEST_STATEMENT = 4000


class Masked(NamedTuple):
    #: One character for each byte of the source. Comments are spaces, and strings are `"___"`.
    code: str


def has_functions(language: Language) -> bool:
    return language.kind == "code" and "function" in language.captures


@fact(Masked, where=has_functions)
def masked(file: Facts) -> Iterator[Masked]:
    syntax, code = file.syntax, bytearray(file.source)
    for node in reversed(syntax.nodes("string")):
        start, end = node.byte_range
        if start + 2 <= end <= len(code):
            code[start:end] = b'"' + b"_" * (end - start - 2) + b'"'
    for node in (*syntax.nodes("comment"), *syntax.nodes("docstring")):
        start, end = node.start_byte, min(node.end_byte, len(code))
        end -= code[end - 1 : end] == b"\n"
        code[start:end] = b" " * (end - start)
    yield Masked(code.decode("latin-1"))


def code_of(file: Facts) -> str:
    return file.all(Masked)[0].code


def lines_matching(pattern: str, hints: Sequence[str], file: Facts) -> Iterator[re.Match[str]]:
    """The matches at the start of the lines that hold a hint."""
    code, starts = code_of(file), set()
    for hint in file.lexicon.possible(hints):
        offset = code.find(hint)
        while offset >= 0:
            starts.add(code.rfind("\n", 0, offset) + 1)
            end = code.find("\n", offset)
            offset = code.find(hint, end) if end >= 0 else -1
    return filter(None, (re.compile(pattern).match(code, start) for start in sorted(starts)))


def statement_end(code: str, start: int) -> int:
    """Where the statement that goes on at an offset ends, past open brackets and chained calls."""
    depth, limit = 0, min(start + _LONGEST_STATEMENT, len(code))
    for mark in re.compile(r"[(\[{}\]);]|\n(?![ \t]*+\??(?:\.|->))").finditer(code, start, limit):
        if mark[0] == ";" and code.startswith("if ", start):
            continue  # It only ends the condition's set-up.
        if mark[0] in "([{":
            depth += 1
        elif depth and mark[0] in ")]}":
            depth -= 1
        elif not depth:
            return mark.start()
    return limit
