"""Comments that repeat the code, or bury it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import functions_around
from detectors.facts.narration import Echo, Narration, narrated_statement
from detectors.facts.statements import Statement, StatementKind
from detectors.facts.testcases import case_at
from detectors.files.paths import is_benchmark
from detectors.files.text import indent_of, quote
from detectors.model import Category, Context, Role, Span, Tier
from detectors.phrases.terms import stem, term_list, words_of
from detectors.rule import Example, Hit, rule

_NOT_FOR_TEACHING = frozenset({Role.SOURCE, Role.TEST})
_SHORTEST_NARRATION = 4
_MOST_LINES_BETWEEN = 3
_SHORTEST_DISABLED_CODE = 5
#: Past this many terms of its own, a statement may be easier to take in with a summary.
_MOST_SURPLUS = 3
_EMPTY = r"(?:(?:new )?[A-Z]\w*(?:::new)?)?[\[\](){}\"']*;?|(?i:null|nil|0);?"
_NAMES_A_START = r"(?i)\b(?:empty|new|initiali[sz]e|reset|set)\b"
_LOG_LINE = r"(?i)[\w.]*(?:log(?:ger|ging)?|console)\.\w+\(|print(?:ln!?)?\("
_CHECKS_IT = r"\s*(?:if\b|return\b|\}|throw\b|raise\b|//|#)"
_TARGET = r"(?:(?:let|var|await) )?([\w.$>-]++)(?:\(|(?:, \w+)? ?[-+:]?=(?!=))"
_SECTION_LINES = 10
_IN_SEQUENCE = r"(?i)\s*(?:step \d|\d+[.)]|then\b)"
_CODE_LINE = (
    r".*(?:[;{}(\[]|\w\(.*\),?|[)\]],?)$|[\w.\[\]\"', ]{1,80} [-+:]?= \S|\w+=\S+,$"
    r"|(?:return|import|from \S+ import|raise|break|continue|pass|end|fi|done)\b"
    r"|(?:if|elif|else|for|while|def|class|try|except|with)\b.*:$"
)
_SHOWS_CODE = r"(?i)```|>>>|\b(?:example|usage|e\.g|like|equivalent|uncomment)\b"


@rule(
    id="restating-comment",
    category=Category.REDUNDANT_COMMENTS,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Narration,),
    roles=_NOT_FOR_TEACHING,
    habit=2,
    summary="A comment whose words are all in the one statement below it. It is a signal where it "
    "has a verb of its own, may sum up a longer statement, heads several or numbers a step, in "
    "tests, and in a file that had such comments already.",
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
        if narration.echo >= Echo.NEARLY_ALL and (tier := _tier_of(file, narration)):
            passage, span = narration.passage, narration.passage.span
            message = f"The comment {quote(passage.text)} only restates {quote(narration.code)}."
            fix = passage.deletion(span.line, span.end_line)
            yield Hit(span, message, Context.COMMENT, tier=tier, fix=fix)


def _tier_of(file: Facts, narration: Narration) -> Tier | None:
    """None where the comment has a use: as documentation, or as a label for several statements."""
    is_exact = narration.echo is Echo.ALL
    is_plain = is_exact and narration.surplus <= _MOST_SURPLUS
    if narration.passage.is_alone:
        statement = narrated_statement(file, narration)
        if statement is None or _documents(file, statement):
            return None
        is_start = _is_only_a_start(file, narration, statement)
        if _heads_a_section(file, statement):
            if not is_exact and (is_start or narration.surplus > _MOST_SURPLUS):
                return None
            is_plain = is_plain and not _is_used_below(file, narration, statement)
            is_plain = is_plain and not _is_continued(file, narration, statement)
            is_plural = re.search(r"\ball\b|^\s*import \w+s\s*$", narration.passage.text.lower())
            is_plain = is_plain and not (is_plural and "all" not in narration.code.lower())
        is_plain = is_plain and not is_start and _covers(narration, statement)
    elif "=" not in narration.code or re.search(rf"= ?(?:None|{_EMPTY})$", narration.code):
        is_plain = is_plain and not re.match(r"\w+s ", narration.passage.text)
    is_plain = is_plain and not _is_one_of_a_series(file, narration.passage)
    is_plain = is_plain and not _is_a_label(narration)
    if file.role is not Role.TEST:
        is_plain = is_plain and not is_benchmark(file.path)
        return Tier.PROMPT if is_plain else Tier.SIGNAL
    # Within a test, such comments label the arranging, acting and asserting.
    is_step = (narration.surplus or not is_exact) and case_at(file, narration.passage.span.start)
    return None if is_step else Tier.SIGNAL


def _is_a_label(narration: Narration) -> bool:
    """Whether it names a thing, or announces the work that a log line announces too."""
    words, code = words_of(narration.passage.text), narration.code.lower()
    if re.match(_LOG_LINE, narration.code):
        return not re.match("log|print|output|show|display", words[0])
    is_order = stem(words[0]) in term_list("narrating_verbs") or f".{words[0]}(" in code
    if words[:2] == ["return", "as"]:
        return True
    return "state" in words[:1] + words[-1:] or not (is_order or f"{words[0]}(" in code)


def _is_used_below(file: Facts, narration: Narration, statement: Statement) -> bool:
    """Whether the statement makes a value with a call, as the first step of what follows."""
    made = re.search(r"(\w+) ?:?=(?!=) ?.*\w\(", narration.code)
    below = takewhile(str.strip, file.lines[statement.span.end_line : statement.span.end_line + 4])
    steps = [line for line in below if not re.match(_CHECKS_IT, line)]
    return bool(made) and len(steps) > 1


def _is_continued(file: Facts, narration: Narration, statement: Statement) -> bool:
    """Whether the lines below make the same call again, or go on to set the same variable."""
    head = re.match(_TARGET, narration.code)
    end = statement.span.end_line
    below = takewhile(str.strip, file.lines[end : end + _SECTION_LINES])
    targets = (re.match(_TARGET, line.lstrip()) for line in below)
    return head is not None and any(each and each[1] == head[1] for each in targets)


def _is_one_of_a_series(file: Facts, comment: Passage) -> bool:
    """Whether it numbers or orders a step, or labels the last of a column of arguments."""
    above = file.lines[comment.span.line - 2] if comment.span.line > 1 else ""
    is_label = not comment.is_alone and re.search(r", *(?://|#|/\*|--)", above)
    return bool(is_label or re.match(_IN_SEQUENCE, comment.text))


def _covers(narration: Narration, statement: Statement) -> bool:
    """Whether a comment is about the statement's first line, and not about a body below it."""
    text = narration.passage.text.lower()
    if statement.kind is StatementKind.BRANCH:
        return " if " in text or " whether " in text or " err " in narration.code
    return statement.kind is StatementKind.LOOP or statement.span.line == statement.span.end_line


def _is_only_a_start(file: Facts, narration: Narration, statement: Statement) -> bool:
    """Whether a statement only makes room for a value, which the lines below go on to build."""
    if re.search(_NAMES_A_START, narration.passage.text):
        return False
    named = re.search(r"(\w+) ?:?=(?!=) ?(.*)", narration.code)
    is_exact = narration.echo is Echo.ALL
    if named is None:
        return not is_exact
    below = "".join(file.lines[statement.span.end_line : statement.span.end_line + 1])
    is_built_on = not is_exact and re.match(rf"\s*(?:\w+\()?\$?{named[1]}\b", below)
    return bool(is_built_on or re.fullmatch(_EMPTY, named[2]))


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
        if b"copyright" in passage.words:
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
