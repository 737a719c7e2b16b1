"""Comments that repeat the code, or bury it."""

import re
from collections.abc import Iterator

from detectors.catalog import Example, Hit, rule
from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import functions_around
from detectors.facts.narration import Echo, Narration, narrated_statement
from detectors.facts.statements import Statement, StatementKind
from detectors.model import Category, Context, Role, Span, Tier
from detectors.text import quote

_NOT_FOR_TEACHING = frozenset({Role.SOURCE, Role.TEST})
_SHORTEST_NARRATION = 4
_MOST_LINES_BETWEEN = 3
_SHORTEST_DISABLED_CODE = 5
#: Words that only read an operator or a keyword aloud.
_READS_ALOUD = {
    StatementKind.ASSIGN: r"(?:in|de)cre(?:ment|ase)|(?:set|initiali[sz]e) .* to |add (?:1|one) to",
    StatementKind.RETURN: r"return",
    StatementKind.CALL: r"call the \w+ (?:function|method)\W*$",
    StatementKind.IMPORT: r"import (?:the )?\w+(?: module| library| package)?\W*$",
}
_CODE_LINE = (
    r".*(?:[;{}(\[]|\w\(.*\),?|[)\]],?)$|[\w.\[\]\"', ]{1,80} [-+:]?= \S|\w+=\S+,$"
    r"|(?:return|import|from \S+ import|raise|break|continue|pass|end|fi|done)\b"
    r"|(?:if|elif|else|for|while|def|class|try|except|with)\b.*:$"
)
_SHOWS_CODE = r"(?i)```|>>>|\b(?:example|usage|e\.g|like|equivalent|uncomment|copyright)\b"


@rule(
    id="restating-comment",
    category=Category.REDUNDANT_COMMENTS,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Narration,),
    roles=_NOT_FOR_TEACHING,
    summary="A comment whose words are all in the one statement below it. It is a prompt where it "
    "only reads an operator or a keyword aloud, and otherwise a signal.",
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
        statement = narration.echo >= Echo.NEARLY_ALL and narrated_statement(file, narration)
        if not statement:
            continue
        passage, span = narration.passage, narration.passage.span
        is_local = next(functions_around(file, span.line), None) is not None
        is_exact = _reads_aloud(narration, statement)
        is_label = narration.echo is not Echo.ALL and _heads_a_section(file, statement)
        if is_label or _documents(statement, is_local):
            continue
        # In tests such comments label the arranging, acting and asserting.
        if file.role is Role.TEST and (not is_exact or statement.kind is StatementKind.CALL):
            continue
        is_prompt = is_exact and file.role is Role.SOURCE
        yield Hit(
            span,
            f"The comment {quote(passage.text)} only restates {quote(narration.code)}.",
            Context.COMMENT,
            tier=None if is_prompt else Tier.SIGNAL,
            fix=passage.deletion(span.line, span.end_line),
        )


def _reads_aloud(narration: Narration, statement: Statement) -> bool:
    # Some grammars take `n++` for an expression of no particular kind.
    words = _READS_ALOUD.get(statement.kind, _READS_ALOUD[StatementKind.ASSIGN])
    is_whole = narration.echo is Echo.ALL and statement.span.line == statement.span.end_line
    return is_whole and re.match(words, narration.passage.text.strip().lower()) is not None


def _heads_a_section(file: Facts, statement: Statement) -> bool:
    """Whether a statement is long, or others follow with no gap or comment to set them apart."""
    if statement.span.end_line - statement.span.line > _MOST_LINES_BETWEEN:
        return True
    first = file.lines[statement.span.line - 1]
    indent = first[: len(first) - len(first.lstrip())]
    below = file.lines[statement.span.end_line : statement.span.end_line + 1]
    if not below or not below[0].startswith(indent):
        return False
    following = below[0].strip()
    return bool(following) and not following.startswith(
        (*file.language.line_comments, "/*", "}", "return", "end")
    )


def _documents(statement: Statement, is_local: bool) -> bool:
    """Outside functions, a comment on anything but an action is a declaration's documentation."""
    actions = (StatementKind.CALL, StatementKind.ASSIGN, StatementKind.IMPORT, StatementKind.LOOP)
    return not is_local and statement.kind not in actions


@rule(
    id="narrated-block",
    category=Category.OVER_COMMENTED_BLOCK,
    tier=Tier.SIGNAL,
    requires=(Narration,),
    roles=_NOT_FOR_TEACHING,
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
    roles=_NOT_FOR_TEACHING,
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
        lines = [line.strip()[:200] for line in passage.text.split("\n") if line.strip()]
        code = [line for line in lines if _looks_like_code(line)]
        is_code = len(code) >= max(_SHORTEST_DISABLED_CODE, 0.75 * len(lines))
        introduced = is_code and lines[0].endswith(":") and lines[0] != code[0]
        if is_code and not introduced and not re.search(_SHOWS_CODE, passage.text):
            message = f"{len(code)} lines of code are commented out, from {quote(code[0])} on."
            yield Hit(span, message, Context.COMMENT, key=code[0])


def _looks_like_code(line: str) -> bool:
    is_prose = re.match(r"[-*@]|\d+\.|(?:[A-Za-z]+,? ){4}", line)
    return not is_prose and re.match(_CODE_LINE, line) is not None
