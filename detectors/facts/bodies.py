"""Function bodies and doc comments long enough that repeating them matters."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from detectors.facts import Facts, fact
from detectors.facts.comments import Passage, has_comments
from detectors.facts.functions import Function
from detectors.facts.masked import code_of, has_functions
from detectors.model import Role, Span

SHORTEST_BODY = 8
_SHORTEST_DOC = 200
#: Without these only brackets and operators are left, which neither renaming nor layout alters.
INCIDENTAL = f'{string.ascii_letters}{string.digits} \t_",;'.encode()


class Body(NamedTuple):
    #: The whole function's.
    span: Span
    name: str
    owner: str
    #: It is a method that may fill in an interface, as a private one cannot.
    may_override: bool
    #: As masked code.
    parameters: str
    #: Equal for copies, and for few others. It is cheap, and only says which to compare.
    shape: int
    #: What it calls, once each and in order, spelled backwards. Near copies share most of them.
    calls: tuple[str, ...]
    #: As masked code, and as written. The two are of one length.
    code: str
    source: bytes
    #: Its file is run as a program.
    in_script: bool


class LongDoc(NamedTuple):
    span: Span
    checksum: int
    longest_line: str


@fact(Body, where=has_functions)
def bodies(file: Facts) -> Iterator[Body]:
    if file.role is not Role.SOURCE:
        return
    covered = 0
    in_script = file.source.startswith(b"#!") or b"\nif __name__ ==" in file.source
    for function in file.all(Function):
        body = function.body
        if (
            not function.name
            or body.start < covered
            or body.end_line - body.line < SHORTEST_BODY - 1
        ):
            continue
        covered = body.end
        code = code_of(file)[body.start : body.end]
        is_marked = any("test" in decorator.lower() for decorator in function.decorators)
        if is_marked or function.name.startswith("test_"):
            continue
        shape = crc32(code.encode("latin-1").translate(None, INCIDENTAL + b"\n"))
        source = file.source[body.start : body.end]
        listed = function.parameters or Span(0, 0, function.span.start, body.start)
        parameters = code_of(file)[listed.start : listed.end]
        # Read backwards, a call starts with its bracket, which is far quicker to search for.
        calls = tuple(dict.fromkeys(re.findall(r"\(!?(\w+)", code[::-1])))
        modifiers = code_of(file)[function.span.start : listed.end].partition("(")[0].split()
        may_override = bool(function.owner) and "private" not in modifiers
        named = function.span, function.name, function.owner, may_override
        yield Body(*named, parameters, shape, calls, code, source, in_script)


@fact(LongDoc, where=lambda language: language.kind == "code" and has_comments(language))
def long_docs(file: Facts) -> Iterator[LongDoc]:
    for passage in file.all(Passage) if file.role is Role.SOURCE else ():
        if passage.is_doc and len(passage.text) >= _SHORTEST_DOC:
            text = " ".join(passage.text.lower().split())
            if len(text) >= _SHORTEST_DOC and "copyright" not in text and "licen" not in text:
                longest = max(map(str.strip, passage.text.split("\n")), key=len)
                yield LongDoc(passage.span, crc32(text.encode()), longest)
