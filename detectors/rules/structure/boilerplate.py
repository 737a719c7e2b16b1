"""Structure that adds lines and no behaviour."""

import re
from collections import Counter
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.functions import Function
from detectors.facts.masked import code_of, lines_matching
from detectors.facts.statements import statements_in
from detectors.files.paths import name_of
from detectors.files.text import quote, squash
from detectors.model import Category, Span, Tier
from detectors.phrases.terms import names_in
from detectors.rule import SOURCE_ONLY, Example, Hit, rule

_MOST_PARAMETERS = 8
_LONGEST_WRAPPER = 300
_RETURNED = r"return (\$?\w+)[\s;}]*(?:end\s*)?$"
_FORWARDED = r"[\s{]*+(?:return )?(?:await )?(\w+)\(([\w$,\s]+)\)[\s;}]*"
_LOGGER = (
    r"(?:logging\.getLogger|(?:structlog\.)?get_logger)\(__(?:name|file)__\)"
    r"|LoggerFactory\.getLogger\(|Log(?:ger|Manager)\.[gG]et\w*Logger\(|KotlinLogging\.logger"
    r"|(?:winston\.)?createLogger\(|(?:log4js\.)?getLogger\((?=\")"
)
_SCAFFOLD = (
    r"(?m)^(?:(?:const|let|var|val) |[ \t]*+private [\w <>]{0,60}?\b)?(\w+)(?: ?: ?[\w.]+)?"
    rf" ?= ?(?:{_LOGGER}|(?:typing\.)?TypeVar\()"
)
_SCAFFOLD_HINTS = ("ogger", "TypeVar")
_HOLLOW_HINTS = ("TYPE_CHECKING", "if __name__", "init__(self)")
_HOLLOW = (
    r"(?m)^[ \t]*+(if (?:typing\.)?TYPE_CHECKING|if __name__ == \"_*\""
    r"|def __(?:post_)?init__\(self\)(?: -> None)?):\s++pass\n(?!\s*+else)"
)


@rule(
    id="assign-then-return",
    category=Category.AI_STRUCTURAL_PATTERNS,
    tier=Tier.SIGNAL,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary="A variable that is assigned only to be returned on the next line.",
    question="Could the value be returned directly?",
    why="The reader has one more name to follow, and learns nothing from it.",
    flags=[Example("a.py", "def name(job):\n    result = job.name\n    return result\n", [2])],
    allows=[Example("a.py", "def name(job):\n    text: str = job.name\n    return text\n")],
)
def assign_then_return(file: Facts) -> Iterator[Hit]:
    code = code_of(file)
    for function in file.all(Function):
        body = function.body
        returned = re.compile(_RETURNED).search(code, max(body.start, body.end - 80), body.end)
        # A variable that the function uses elsewhere is more than a stop on the way out.
        if returned is None or code.count(returned[1], function.span.start, body.end) != 2:
            continue
        for statement in statements_in(file, body)[-2:-1]:
            stored = re.match(rf"([\w<>\[\]]+ )?{re.escape(returned[1])} :?= ", statement.text)
            # Where variables are declared, a bare assignment is to a field or a global.
            if stored and (stored[1] or "$" in stored[0] or not statement.text.endswith(";")):
                message = f"{quote(returned[1])} is assigned only to be returned."
                yield Hit(statement.span, message, key=function.name)


@rule(
    id="pass-through-wrapper",
    category=Category.AI_STRUCTURAL_PATTERNS,
    tier=Tier.SIGNAL,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary="A function that only hands its arguments to another.",
    question="Could callers use the inner function directly?",
    why="It is a second name for the same thing, and one more step for the reader.",
    flags=[Example("a.py", "def fetch_user(key):\n    return load_user(key)\n", [1])],
    allows=[Example("a.py", "def fetch_user(key):\n    return load(key, User)\n")],
)
def pass_through_wrapper(file: Facts) -> Iterator[Hit]:
    code = code_of(file)
    for function in file.all(Function):
        body = function.body
        is_free = function.name and not (function.owner or function.decorators)
        if not is_free or function.parent is not None or body.end - body.start > _LONGEST_WRAPPER:
            continue
        call = re.compile(_FORWARDED).fullmatch(code, body.start, body.end)
        # Exporting a private function under its own name is the wrapper's job.
        if call is None or call[1].lower().strip("_") == function.name.lower().strip("_"):
            continue
        arguments, parameters = squash(call[2]).rstrip(",").split(","), _parameters(file, function)
        if len(arguments) == len(parameters) and all(
            argument in names_in(parameter) and "=" not in parameter
            for argument, parameter in zip(arguments, parameters, strict=True)
        ):
            message = f"{quote(function.name)} only passes its arguments to {quote(call[1])}."
            yield Hit(function.span, message, key=function.name)


@rule(
    id="long-parameter-list",
    category=Category.AI_STRUCTURAL_PATTERNS,
    tier=Tier.SIGNAL,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary=f"A function with more than {_MOST_PARAMETERS} required parameters.",
    question="Do some of these parameters belong together?",
    why="Callers can swap two arguments without anything noticing.",
    flags=[Example("a.js", "function draw(a, b, c, d, e, f, g, h, i) {\n  paint();\n}\n", [1])],
    allows=[Example("a.js", "function draw({ a, b, c, d, e, f, g, h, i }) {\n  paint();\n}\n")],
)
def long_parameter_list(file: Facts) -> Iterator[Hit]:
    for function in file.all(Function):
        span = function.parameters
        if (
            not span
            or not function.name
            or file.source.count(b",", span.start, span.end) < _MOST_PARAMETERS
        ):
            continue
        positional = ",".join(_parameters(file, function)).partition(",*")[0].split(",")
        required = [each for each in positional if "=" not in each and each not in ("self", "cls")]
        if len(required) > _MOST_PARAMETERS:
            message = f"{quote(function.name)} takes {len(required)} required parameters."
            yield Hit(Span(function.span.line, span.end_line), message, key=function.name)


def _parameters(file: Facts, function: Function) -> list[str]:
    """Each parameter as written, less whatever it holds in brackets."""
    span = function.parameters
    text = code_of(file)[span.start : span.end].replace("=>", "").replace("->", "") if span else ""
    depth, outer = 0, []
    for piece in re.split(r"([()\[\]{}<>])", text.removeprefix("(")):
        depth += (piece in ("(", "[", "{", "<")) - (piece in (")", "]", "}", ">"))
        if depth == 0 and piece not in (")", "]", "}", ">"):
            outer.append(piece)
    return [each.strip() for each in "".join(outer).split(",") if each.strip()]


@rule(
    id="unused-scaffolding",
    category=Category.STRUCTURAL_BOILERPLATE,
    tier=Tier.SIGNAL,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary="A logger or type variable that nothing uses, or a block with nothing in it.",
    question="Is this needed yet?",
    why="It suggests behaviour that is not there.",
    flags=[Example("a.py", "import logging\n\nlogger = logging.getLogger(__name__)\n", [3])],
    allows=[
        Example("a.py", "import logging\n\nlog = logging.getLogger(__name__)\nlog.info('up')\n")
    ],
)
def unused_scaffolding(file: Facts) -> Iterator[Hit]:
    if b"pass" in file.lexicon.words:
        for match in lines_matching(_HOLLOW, _HOLLOW_HINTS, file):
            span = file.span_at(match.start(1), match.end() - 1)
            if squash(file.text_of(span)).endswith(":pass"):
                yield Hit(span, f"{quote(file.text_of(span))} does nothing.")
    # Other modules import what a file of these names defines.
    if any(cue in name_of(file.path).lower() for cue in ("log", "typ", "__init__")):
        return
    declared = list(lines_matching(_SCAFFOLD, _SCAFFOLD_HINTS, file))
    uses = Counter(names_in(file.text) if declared else ())
    for match in declared:
        name, span = match[1], file.span_at(*match.span(1))
        if uses[name] <= names_in(file.lines[span.line - 1]).count(name):
            yield Hit(span, f"Nothing in this file uses {quote(name)}.")
