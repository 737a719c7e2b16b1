"""Code that is missing, and says so."""

import re
from collections.abc import Iterator

from detectors.constructs.assertions import Assertion
from detectors.constructs.cases import is_in_test_module
from detectors.facts import Facts
from detectors.facts.functions import Function, functions_around
from detectors.facts.mentions import Mention, mentions_of
from detectors.facts.statements import Statement, StatementKind, statements_in
from detectors.files.paths import name_of
from detectors.files.text import quote
from detectors.model import Category, Context, Role, Tier
from detectors.phrases.phrasebook import Kind
from detectors.phrases.reasons import cites_ticket
from detectors.phrases.tables import word_list
from detectors.phrases.terms import has_word, words_of
from detectors.rule import SOURCE_AND_TESTS, SOURCE_ONLY, Doubt, Example, Hit, rule

_PLANNED = Doubt("planned", "The comment names a ticket or a later stage for the rest.")
_EXPLAINED = Doubt("explained", "The comment seems to say why an empty answer will do.")
_TEST_DATA = Doubt("test-data", "In a test, such words are often about the data.")
_REFUSAL = Doubt("refusal", "The error may be a deliberate refusal of something unsupported.")
_STRING = r"\"[^\"]*\"|'[^']*'"
_UNWRITTEN = (
    rb"todo!\(|TODO\(\)"
    rb"|[\"'(](?:TODO\b|[Ii]mplement me|[Nn]ot (?:yet impl|implemented yet))"
)
_LOGS = r"(?i)(?:print|console\.|(?:self\.|this\.)?_?log|fmt\.Print|_ = )"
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
    roles=SOURCE_AND_TESTS,
    summary='A comment such as "... rest of the code unchanged ..." where code should be.',
    exceptions=["an example in a longer comment", "a remark on the line beside or below it"],
    doubts=[_TEST_DATA],
    question="Was any code lost here, and can the comment go?",
    why="It abbreviates code in a reply. Pasted into a file, it replaces the code that it names.",
    flags=[Example("a.js", "function pay() {\n  check();\n  // ... existing code ...\n}\n", [3])],
    allows=[Example("a.js", "// The rest of the function assumes sorted rows.\nrows.sort();\n")],
)
def elided_code(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.ELISION):
        has_dots = "..." in mention.text or "…" in mention.text
        if _stands_alone(mention) and (has_dots or not _describes_its_line(file, mention)):
            message = f"The comment {quote(mention.text)} is how a reply leaves code out."
            # A remark on the data may trail off, but does not open with dots.
            is_about_code = mention.text.lstrip("([ ").startswith(("...", "…"))
            is_about_code |= not {"code", "tests"}.isdisjoint(words_of(mention.text))
            doubts = [_TEST_DATA] if file.role is Role.TEST and not is_about_code else []
            yield Hit(mention.span, message, Context.COMMENT, doubts=doubts)


def _describes_its_line(file: Facts, mention: Mention) -> bool:
    """Beside a call or a conditional's arm, or at a check, “unchanged” is said of data."""
    comment = mention.passage.span
    start = file.span_of_lines(comment.line, comment.line).start
    before = file.source[start : comment.start].strip()
    if before.endswith((b")", b");")) or before in (b"?", b":"):
        return True
    checked = (each.span.line - comment.end_line for each in file.all(Assertion))
    return words_of(mention.text)[0] in ("check", "verify", "ensure") or not {0, 1}.isdisjoint(
        checked
    )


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
    roles=SOURCE_ONLY,
    summary="Code that its own comment calls a stand-in for the real thing.",
    exceptions=[
        "“for now” on a function that does real work",
        "mocks, base classes, a migration's rollback, and features that are switched off",
    ],
    doubts=[_PLANNED, _EXPLAINED],
    question="Is the real behaviour still to come, and what relies on this in the meantime?",
    why="Callers get an answer that looks real, so nothing fails until somebody trusts it.",
    flags=[
        Example("a.py", "def allowed(user):\n    # Simplified for now\n    return True\n", [2]),
        Example("a.js", "// In a real app, this would query the database.\nlet users = [];\n", [1]),
    ],
    allows=[Example("a.py", "def rank(rows):\n    # By age, for now.\n    return sorted(rows)\n")],
)
def stand_in_body(file: Facts) -> Iterator[Hit]:
    reported: set[int] = set()
    for mention in mentions_of(file, Kind.STAND_IN, Kind.SHORTCUT, Kind.VAGUE_TODO):
        function = _function_of(file, mention)
        place = function.span.start if function else mention.passage.span.start
        name = function.qualified_name if function else ""
        if place in reported or _is_empty_by_design(file, function):
            continue
        if mention.kind is Kind.STAND_IN:
            message = f"The comment {quote(mention.text)} says that this code is a stand-in."
        elif function and function.name and _is_hollow(file, function, mention):
            message = f"{quote(name)} does no work, and its comment says {quote(mention.text)}."
        else:
            continue
        reported.add(place)
        yield Hit(mention.span, message, Context.COMMENT, doubts=list(_stand_in_doubts(mention)))


def _stand_in_doubts(mention: Mention) -> Iterator[Doubt]:
    text = mention.passage.text
    if cites_ticket(text) or "TODO(" in text or has_word(text, "later_stages"):
        yield _PLANNED
    if mention.kind is not Kind.STAND_IN and has_word(text, "justifying"):
        yield _EXPLAINED


def _is_empty_by_design(file: Facts, function: Function | None) -> bool:
    """Doubles, defaults, hooks and migrations with no way back do nothing on purpose."""
    if function and function.name.lower() in ("downgrade", "down"):
        return True
    names = (function.qualified_name, *function.decorators) if function else ()
    return has_word(" ".join((name_of(file.path), *names)), "doubles")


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
    if has_word(mention.passage.text, "switched_off"):
        return False
    work = [each for each in _statements(file, function) if not re.match(_LOGS, each.text)]
    if mention.kind is Kind.VAGUE_TODO and not (work and "implement" in mention.text.lower()):
        return False
    return not work or (len(work) == 1 and _is_constant(work[0].text))


def _is_constant(statement: str) -> bool:
    values = re.sub(rf"{_STRING}|\b\w+\s?:(?!:)|\b[A-Z]\w*(?=\{{|<)", " ", statement[:2000])
    return word_list("constants").issuperset(word for word in words_of(values) if word.isalpha())


@rule(
    id="unwritten-function",
    category=Category.STUB_IMPLEMENTATION,
    tier=Tier.PROMPT,
    requires=(Function,),
    roles=SOURCE_ONLY,
    summary="A function whose whole body is `todo!()`, or an error that says it is unwritten.",
    exceptions=["abstract methods, mocks and base classes"],
    doubts=[_REFUSAL],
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
        gives_up = body[0].kind is StatementKind.THROW or text.startswith("TODO(")
        if gives_up and unwritten.search(text.encode()):
            doubts = [_REFUSAL] if "yet" in text and "todo" not in text.lower() else []
            yield Hit(body[0].span, f"All that {quote(name)} does is {quote(text)}.", doubts=doubts)
