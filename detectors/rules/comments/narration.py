"""Comments that repeat the code, or bury it."""

import re
from collections.abc import Iterator

from detectors.constructs.cases import case_at
from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import functions_around
from detectors.facts.narration import Echo, Narration, narrated_statement
from detectors.facts.statements import Statement, StatementKind
from detectors.files.text import indent_of, quote
from detectors.model import Category, Context, Span, Tier
from detectors.rule import SOURCE_AND_TESTS, Example, Hit, rule

_SHORTEST_NARRATION = 4
_MOST_LINES_BETWEEN = 3
_SHORTEST_DISABLED_CODE = 5
_CODE_LINE = (
    r"(?![-*@]|\d+\.|(?:[A-Za-z]+,? ){4})"  # Neither an item of a list nor a sentence.
    r"(?:.*(?:[;{}(\[]|\w\(.*\),?|[)\]],?)$|[\w.\[\]\"', ]{1,80} [-+:]?= \S|\w+=\S+,$"
    r"|(?:return|import|from \S+ import|raise|break|continue|pass|end|fi|done)\b"
    r"|(?:if|elif|else|for|while|def|class|try|except|with)\b.*:$)"
)
_SHOWS_CODE = r"(?i)```|>>>|\b(?:example|usage|e\.g|like|equivalent|uncomment)\b"


@rule(
    id="restating-comment",
    category=Category.REDUNDANT_COMMENTS,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Narration,),
    roles=SOURCE_AND_TESTS,
    summary="A comment whose words are all in the one statement below it.",
    exceptions=[
        "a label for several statements, or for a step of a test",
        "a comment on a declaration",
    ],
    question="Could this comment say why, or go?",
    why="It doubles the reading, and it turns false as soon as the statement changes.",
    flags=[Example("a.py", "def tick(count):\n    # Increment count by 1\n    count += 1\n", [2])],
    allows=[
        Example("a.py", "def tick(count):\n    # The header takes a row too.\n    count += 1\n"),
        Example("a.js", "// Build the config\nlet config = load();\nmerge(config, flags);\n"),
    ],
)
def restating_comment(file: Facts) -> Iterator[Hit]:
    for narration in file.all(Narration):
        if narration.echo >= Echo.NEARLY_ALL and not _has_a_use(file, narration):
            passage, span = narration.passage, narration.passage.span
            message = f"The comment {quote(passage.text)} only restates {quote(narration.code)}."
            yield Hit(
                span, message, Context.COMMENT, fix=passage.deletion(span.line, span.end_line)
            )


def _has_a_use(file: Facts, narration: Narration) -> bool:
    """Whether it documents a declaration, or labels several statements or a step of a test."""
    if case_at(file, narration.passage.span.start):
        return narration.echo is not Echo.ALL or narration.surplus > 0
    if not narration.passage.is_alone:
        return False
    statement = narrated_statement(file, narration)
    if statement is None or _documents(file, statement):
        return True
    return narration.echo is not Echo.ALL and _heads_a_section(file, statement)


def _heads_a_section(file: Facts, statement: Statement) -> bool:
    """Whether a statement is long, or others follow with no gap or comment to set them apart."""
    if statement.span.end_line - statement.span.line > _MOST_LINES_BETWEEN:
        return True
    first = file.lines[statement.span.line - 1]
    indent = first[: indent_of(first)]
    below = file.lines[statement.span.end_line : statement.span.end_line + 1]
    if not below or not below[0].startswith(indent):
        return False
    following = below[0].strip()
    return bool(following) and not following.startswith(
        (*file.language.line_comments, "/*", "}", "return", "end")
    )


def _documents(file: Facts, statement: Statement) -> bool:
    """Outside functions, a comment on anything but an action is a declaration's documentation."""
    actions = (StatementKind.CALL, StatementKind.ASSIGN, StatementKind.IMPORT, StatementKind.LOOP)
    return statement.kind not in actions and not any(functions_around(file, statement.span.line))


@rule(
    id="narrated-block",
    category=Category.OVER_COMMENTED_BLOCK,
    tier=Tier.SIGNAL,
    requires=(Narration,),
    roles=SOURCE_AND_TESTS,
    summary="Four or more comments in a row, each telling what the next line or two do.",
    question="Which of these comments say something that the code does not?",
    why="A running commentary hides the few comments that matter.",
    flags=[
        Example(
            "a.py",
            "def mean(rows):\n    # Get the total\n    total = sum(rows)\n    # Get the size\n"
            "    size = len(rows)\n    # Divide total by size\n    mean = total / size\n"
            "    # Return the mean\n    return mean\n",
            [2],
        )
    ],
    allows=[Example("a.py", "# Copyright 2024 Example Ltd.\n#\n# Use it as the licence allows.\n")],
)
def narrated_block(file: Facts) -> Iterator[Hit]:
    for run in _runs(file):
        echoes = sum(narration.echo >= Echo.MOST for narration in run)
        if len(run) < _SHORTEST_NARRATION or 2 * echoes < len(run):
            continue
        first, last = run[0].passage, run[-1].passage
        if narrated_statement(file, run[0]):
            message = f"{len(run)} comments in a row narrate the code, from {quote(first.text)} on."
            span = Span(first.span.line, last.span.end_line, first.span.start, last.span.end)
            yield Hit(span, message, Context.COMMENT, key=first.text)


def _runs(file: Facts) -> Iterator[list[Narration]]:
    run: list[Narration] = []
    for narration in file.all(Narration):
        above = run[-1].passage.span.end_line if run else 0
        between = file.lines[above : narration.passage.span.line - 1]
        if run and sum(len(line.strip()) > 2 for line in between) > _MOST_LINES_BETWEEN:
            yield run
            run = []
        run.append(narration)
    yield run


@rule(
    id="commented-out-code",
    category=Category.OVER_COMMENTED_BLOCK,
    tier=Tier.SIGNAL,
    requires=(Passage,),
    where=lambda language: language.kind == "code",
    roles=SOURCE_AND_TESTS,
    summary="Five or more lines of code, switched off in a comment.",
    question="Is this code coming back, or can the history keep it?",
    why="Nothing compiles or tests it, and each reader has to wonder whether it matters.",
    flags=[
        Example(
            "a.js",
            "// if (cache) {\n//   cache.clear();\n//   cache = null;\n// }\n// warm();\nrun();\n",
            [1],
        )
    ],
    allows=[Example("a.js", "// Usage:\n// a();\n// b();\n// c();\n// d();\n// e();\nrun();\n")],
)
def commented_out_code(file: Facts) -> Iterator[Hit]:
    for passage in file.all(Passage):
        span = passage.span
        if passage.is_doc or span.end_line - span.line + 1 < _SHORTEST_DISABLED_CODE:
            continue
        if b"copyright" in passage.words:
            continue
        lines = [line.strip()[:200] for line in passage.text.split("\n") if line.strip()]
        code = [line for line in lines if re.match(_CODE_LINE, line)]
        is_code = len(code) >= max(_SHORTEST_DISABLED_CODE, 0.75 * len(lines))
        introduced = is_code and lines[0].endswith(":") and lines[0] != code[0]
        if is_code and not introduced and not re.search(_SHOWS_CODE, passage.text):
            message = f"{len(code)} lines of code are commented out, from {quote(code[0])} on."
            yield Hit(span, message, Context.COMMENT, key=code[0])
