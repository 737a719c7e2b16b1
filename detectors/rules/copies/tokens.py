"""A body as it is compared: its tokens, without the names of its variables."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from detectors.facts.bodies import INCIDENTAL, Body

_TOKEN = r'("_*"|\d[\w.]*)|(?:(\.|->|::)\s*+)?([^\W\d]\w*)(\s?\(|!(?!=)|)|([^\s,;]|\n)'
_ANNOTATION = r"(?m)^([ \t]*+(?:(?:let|const|var|val|mut) )*+[\w.]++)(: [^=\n]++)(?==)"
CONTROL = frozenset({
    "if", "for", "while", "switch", "match", "case", "when", "try", "foreach", "loop", "unless",
    "guard",
})  # fmt: skip
KEYWORDS = CONTROL | {
    "and", "as", "async", "await", "break", "catch", "continue", "def", "defer", "del", "do",
    "elif", "else", "end", "except", "false", "finally", "in", "is", "new", "nil", "not", "null",
    "or", "raise", "range", "return", "self", "then", "this", "throw", "true", "with", "yield",
}  # fmt: skip
#: Keywords of a few kinds of file, which others use as the names of variables.
_RESERVED_IN = {
    "end": "rb rake lua", "then": "rb rake lua sh bash scala", "unless": "rb rake",
    "match": "rs scala php", "when": "rb rake kt kts cs", "loop": "rs rb rake", "guard": "swift",
    "range": "go", "defer": "go swift", "def": "py rb rake scala", "del": "py",
}  # fmt: skip
_PRIMITIVES = frozenset({"int", "long", "short", "float", "double", "decimal", "bool", "boolean"})


class Tokens(NamedTuple):
    """A body's tokens, with each variable replaced by the order of its first use."""

    outline: tuple[str | int, ...]
    #: The functions, members and types that it uses, in order.
    names: tuple[str, ...]
    literals: tuple[bytes, ...]
    #: The words of its parameter list that are no variables of the body.
    types: frozenset[str]
    #: Its lines of more than brackets, with all variables alike, and all literals.
    lines: Counter[str]


def keywords_of(path: str) -> frozenset[str]:
    return _keywords(path.rpartition(".")[2])


@cache
def _keywords(suffix: str) -> frozenset[str]:
    free = {word for word, kinds in _RESERVED_IN.items() if suffix not in kinds.split()}
    return KEYWORDS - free - ({"new", "case"} if suffix == "py" else set())


def read(body: Body, keywords: frozenset[str]) -> Tokens:
    outline: list[str | int] = []
    names, literals = [], []
    variables: dict[str, int] = {}
    parameters = set(re.findall(r"\w+", body.parameters)) - {body.name}
    passed = set(re.findall(r"[(,]\s*+(\w++)(?= ?[,):=])", body.parameters))
    # A word that only ever stands before a dot, as `json` does, is a module or a field.
    local = parameters.union(re.findall(r"\b\w++(?!\.)", body.code))
    code = re.sub(_ANNOTATION, lambda match: match[1] + " " * len(match[2]), body.code)
    plain: list[str] = []
    local -= _PRIMITIVES
    for token in re.finditer(_TOKEN, code):
        literal, access, word, call, mark = token.groups()
        if literal:
            literals.append(body.source[token.start() : token.end()].replace(b"'", b'"'))
            outline.append('"')
            plain.append('"')
        elif mark or word in keywords:
            outline += [] if mark == "\n" else [mark or word]
            plain.append(mark or word)
        elif access or (call and word not in passed) or word[0].isupper() or word not in local:
            names.append(word)
            outline.append(f"{access}name{call.strip()}")
            plain.append(word)
        else:
            outline.append(variables.setdefault(word, len(variables)))
            plain.append("_")
    types = frozenset(parameters - variables.keys() - keywords)
    lines = Counter(line for line in "".join(plain).split("\n") if line.strip("{}()[]"))
    return Tokens(tuple(outline), tuple(names), tuple(literals), types, lines)


def length_of(body: Body) -> int:
    """Its lines of code, without the braces around it."""
    inner = body.code.strip().removeprefix("{").removesuffix("}")
    return sum(1 for line in inner.split("\n") if line.strip())


def rows_of(body: Body) -> Counter[bytes]:
    """The brackets and operators of each line that has any."""
    return Counter(body.code.encode("latin-1").translate(None, INCIDENTAL).split())
