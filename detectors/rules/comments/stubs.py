"""Code that is missing, and says so."""

import re
from collections.abc import Iterator
from itertools import pairwise

from detectors.facts import Facts
from detectors.facts.assertions import asserts
from detectors.facts.comments import Passage
from detectors.facts.functions import Function, functions_around
from detectors.facts.mentions import Mention, mentions_of
from detectors.facts.statements import Statement, StatementKind, statements_in
from detectors.facts.testcases import is_in_test_module
from detectors.files.text import quote
from detectors.model import Category, Context, Role, Tier
from detectors.phrases.phrasebook import Kind
from detectors.phrases.tables import word_list
from detectors.phrases.terms import words_of
from detectors.rule import Example, Hit, rule

_SOURCE = frozenset({Role.SOURCE})
_TRACKED = r"https?://|#\d|\b(?:PR|[Pp]hase|[Mm]ilestone) ?\d|\b[A-Z]{2,10}-\d|TODO ?\("
#: The comment says what callers make of the empty answer, when the rest comes, or why none is due.
_FORESEEN = (
    r"(?i)fall(?:s|ing)?[- ]?back|to indicate|coming soon|(?:future|later|follow-up) (?:PR|release)"
    r"|to satisfy|required by|is called|(?:n't|not|no) need|\bbecause\b|to avoid|compatib"
    r"|handled (?:at|by|in|elsewhere)|would require|for future"
)
_STRING = r"\"[^\"]*\"|'[^']*'"
_UNWRITTEN = (
    rb"todo!\(|TODO\(\)"
    rb"|[\"'(](?:TODO\b|[Ii]mplement me|[Nn]ot (?:yet impl|implemented yet))"
)
_GIVES_UP = r"(?:raise|throw|panic|fatalError|error|todo!|unimplemented!|TODO)(?!\w)"
_LONGEST_STUB = 25
_LARGEST_UNWRITTEN = 600
_MOST_LINES_BESIDE = 2


@rule(
    id="elided-code",
    category=Category.STUB_IMPLEMENTATION,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Mention,),
    where=lambda language: language.kind != "prose",
    roles=frozenset({Role.SOURCE, Role.TEST}),
    summary='A comment such as "... rest of the code unchanged ..." where code should be.',
    question="Was any code lost here, and can the comment go?",
    why="It abbreviates code in a reply. Pasted into a file, it replaces the code that it names.",
    flags=[Example("a.js", "function pay() {\n  check();\n  // ... existing code ...\n}\n", [3])],
    allows=[Example("a.js", "// The rest of the function assumes sorted rows.\nrows.sort();\n")],
)
def elided_code(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.ELISION):
        if _stands_alone(mention) and not _describes_its_line(file, mention):
            message = f"The comment {quote(mention.text)} is how a reply leaves code out."
            # In a test, what is left out or unchanged is more often the data.
            is_weak = file.role is Role.TEST and not re.search(
                r"(?i)\.\.\.|…|code|tests", mention.text
            )
            yield Hit(mention.span, message, Context.COMMENT, tier=Tier.SIGNAL if is_weak else None)


def _describes_its_line(file: Facts, mention: Mention) -> bool:
    """Beside a call or a conditional's arm, or over an assertion, “unchanged” is said of data."""
    comment = mention.passage.span
    before = file.source[file.span_of_lines(comment.line, comment.line).start : comment.start]
    is_beside = re.search(rb"(?:\);?|\A\s*+[?:])\s*+\Z", before[-200:])
    below = "".join(file.lines[comment.end_line : comment.end_line + 1])
    is_checked = file.role is Role.TEST and asserts(below + before.decode(errors="replace"))
    narrates = re.match(
        r"(?i)check|verify|ensure|continue with(?!.*\b(?:your|code)\b)", mention.text
    ) and re.search(r"\w", below)
    return bool(is_beside or is_checked or narrates) and not re.search(r"\.\.\.|…", mention.text)


def _stands_alone(mention: Mention) -> bool:
    """Within a longer comment, an elision only shortens an example."""
    whole, own = mention.passage.span, mention.span
    others = (whole.end_line - whole.line) - (own.end_line - own.line)
    if others > _MOST_LINES_BESIDE and own.line != whole.line:
        return False
    return not mention.passage.is_doc or "\n" not in mention.passage.text.strip()


@rule(
    id="stand-in-body",
    category=Category.STUB_IMPLEMENTATION,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Mention,),
    where=lambda language: language.kind in ("code", "text"),
    roles=_SOURCE,
    summary='Code that its own comment calls a stand-in: "in a real implementation", or "for now" '
    "in a function that only returns a constant.",
    question="Is the real behaviour still to come, and what relies on this in the meantime?",
    why="Callers get an answer that looks real, so nothing fails until somebody trusts it.",
    flags=[
        Example("a.py", "def allowed(user):\n    # Simplified for now\n    return True\n", [2]),
        Example("a.js", "// In a real app, this would query the database.\nlet users = [];\n", [1]),
    ],
    allows=[Example("a.py", "def rank(rows):\n    # By age, for now.\n    return sorted(rows)\n")],
)
def stand_in_body(file: Facts) -> Iterator[Hit]:
    if re.search(r"(?:^|/)(?:prototypes?/|spikes?/|(?:example|sample|demo)[-_][^/]*$)", file.path):
        return
    reported: set[int] = set()
    for mention in mentions_of(file, Kind.STAND_IN, Kind.SHORTCUT, Kind.VAGUE_TODO):
        function = _function_of(file, mention)
        place = function.span.start if function else mention.passage.span.start
        name = function.qualified_name if function else ""
        if place in reported or _is_in_demo(file, mention) or _is_empty_by_design(file, function):
            continue
        if mention.kind is Kind.STAND_IN:
            message = f"The comment {quote(mention.text)} says that this code is a stand-in."
        elif function and function.name and _is_hollow(file, function, mention):
            message = f"{quote(name)} does no work, and its comment says {quote(mention.text)}."
        else:
            continue
        reported.add(place)
        is_candid = re.search(_TRACKED, text := mention.passage.text) or (
            mention.kind is not Kind.STAND_IN and re.search(_FORESEEN, text)
        )
        tier = Tier.SIGNAL if is_candid or _is_declared_a_stub(file) else None
        yield Hit(mention.span, message, Context.COMMENT, tier=tier)


def _is_declared_a_stub(file: Facts) -> bool:
    """Whether the documentation that opens the file explains at length that it is a stub."""
    opening = file.all(Passage)[0]
    is_long = opening.is_doc and opening.span.line <= 3 < opening.span.end_line - opening.span.line
    return is_long and re.search(r"(?i)\bstub|placeholder", opening.text) is not None


def _is_in_demo(file: Facts, mention: Mention) -> bool:
    """Whether it stands in the block that shows a Python module's use."""
    start = file.source.rfind(b"\nif __name__ ==", 0, mention.span.start)
    return start >= 0 and not re.search(rb"\n[^\s#]", file.source[start + 1 : mention.span.start])


def _is_empty_by_design(file: Facts, function: Function | None) -> bool:
    """Doubles, defaults, hooks and migrations with no way back do nothing on purpose."""
    if function and function.name.lower() in ("downgrade", "down"):
        return True
    names = (function.qualified_name, *function.decorators) if function else ()
    words = words_of(" ".join((file.path.rpartition("/")[2], *names)))
    return not word_list("doubles").isdisjoint(words) or ("no", "op") in pairwise(words)


def _function_of(file: Facts, mention: Mention) -> Function | None:
    """The function that a comment stands right above, or else the one that it is in."""
    below = mention.passage.span.end_line + 1
    function = next(functions_around(file, below), None)
    if function and function.span.line == below and mention.passage.is_alone:
        return function
    return next(functions_around(file, mention.span.line), None)


def _statements(file: Facts, function: Function) -> list[Statement]:
    body = statements_in(file, function.body)
    return [statement for statement in body if statement.kind is not StatementKind.NOOP]


def _is_hollow(file: Facts, function: Function, mention: Mention) -> bool:
    """Whether a function does no more than log, and return a constant.

    A TODO in a body that is plainly empty deceives nobody, and is left to `vague-todo`.
    """
    if function.span.end_line - function.span.line > _LONGEST_STUB:
        return False
    # A feature that is switched off on purpose does not pretend to work.
    if not word_list("switched_off").isdisjoint(words_of(mention.passage.text)):
        return False
    logs = r"(?i)(?:print|console\.|(?:self\.|this\.)?_?log|fmt\.Print|_ = )"
    work = [each for each in _statements(file, function) if not re.match(logs, each.text)]
    if mention.kind is Kind.VAGUE_TODO and not (work and "implement" in mention.text.lower()):
        return False
    return not work or (len(work) == 1 and _is_constant(work[0].text))


def _is_constant(statement: str) -> bool:
    values = re.sub(rf"{_STRING}|\b\w+\s?:(?!:)|\b[A-Z]\w*(?=\{{|<)", " ", statement[:2000])
    return word_list("constants").issuperset(re.findall(r"\b[a-z_]\w*", values.lower()))


@rule(
    id="unwritten-function",
    category=Category.STUB_IMPLEMENTATION,
    tier=Tier.PROMPT,
    requires=(Function,),
    roles=_SOURCE,
    summary="A function whose whole body is `todo!()`, or an error that says it is unwritten.",
    question="Can anything call this before it is written?",
    why="It compiles and can be called like finished code, and it fails only when it runs.",
    flags=[Example("a.js", 'function refund() {\n  throw new Error("TODO: implement");\n}\n', [2])],
    allows=[
        Example("a.py", "class Shape:\n    def area(self):\n        raise NotImplementedError\n")
    ],
)
def unwritten_function(file: Facts) -> Iterator[Hit]:
    unwritten = re.compile(_UNWRITTEN)
    for function in file.all(Function):
        start, end = function.body.start, function.body.end
        if end - start > _LARGEST_UNWRITTEN or not unwritten.search(file.source, start, end):
            continue
        name, body = function.qualified_name, _statements(file, function)
        if len(body) != 1 or not function.name or _is_empty_by_design(file, function):
            continue
        text = body[0].text
        if is_in_test_module(file, start):
            continue  # Some only have to compile.
        if re.match(_GIVES_UP, text) and unwritten.search(text.encode()):
            # A message in full words is often a considered refusal of something unsupported.
            tier = None if "todo" in text.lower() or "yet" not in text else Tier.SIGNAL
            yield Hit(body[0].span, f"All that {quote(name)} does is {quote(text)}.", tier=tier)
