"""Statements that cannot run, and control flow that is hard to follow."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.flow import DeadBranch, Unreachable
from detectors.facts.nesting import Nesting
from detectors.facts.statements import EXITS, Statement, StatementKind
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Role, Span, Tier
from detectors.phrases.reasons import gives_reason
from detectors.phrases.terms import words_of
from detectors.rule import Doubt, Example, Hit, rule

_DEEPEST_PLAIN = 3
_KNOWN_UNREACHABLE = (
    r"(?i)unreachable|not ?reached|never (?:be )?(?:reached|get here|happens?)|noqa|CS0162"
    r"|no cover|(?:satisf|appeas|placat|silenc)\w* (?:the )?(?:compiler|mypy|linter|type)"
)
#: Imports and declared types for an editor or a bundler, and the `yield` that makes a generator.
_FOR_THE_TOOLS = (
    r"(?m)\b(?:import|require|yield|expectType\w*)\b|@ts-expect-error"
    r"|(?:^|[{/])\s*+(?:final |abstract )?(?:class|interface|trait|enum) \w"
)
_OPENING = 300
_NOTHING = ("", "None", "null", "nil", "undefined", "NULL", "nullptr")
_CONSTANTS = (*_NOTHING, "0", "1", "-1", "true", "True", "false", "False", '""', "''", "[]", "{}")
_FOR_SAFETY = Doubt("for-safety", "A last `return` is often left for safety's sake.")


@rule(
    id="unreachable-code",
    category=Category.DEAD_CODE,
    tier=Tier.PROMPT,
    summary="A statement follows a return, a throw, a jump, or branches that all leave.",
    question="Was this meant to run, or can it go?",
    why="It reads as part of the behaviour and never happens. "
    "Often an early return was left in, or an edit landed on the wrong side of one.",
    exceptions=[
        "hoisted functions, labels, and the `yield` that makes a generator",
        "a second exit that is there for the compiler",
        "a line that a comment calls unreachable",
    ],
    doubts=[_FOR_SAFETY],
    requires=(Unreachable,),
    fault="unreachable",
    indirect=True,
    flags=[
        Example("app.py", "def size(job):\n    return job.size\n    job.close()\n", [3]),
        Example(
            "app.js",
            "function f(a) {\n  if (a) return 1;\n  else throw new Error();\n  save();\n}\n",
            [4],
        ),
        Example(
            "app.py",
            "def pay(card):\n    return True\n    card.debit()\n",
            [2],
            base="def pay(card):\n    card.debit()\n",
        ),
    ],
    allows=[
        Example("app.js", "function f() {\n  return g();\n  function g() {}\n}\n"),
        Example("app.py", "def nothing():\n    return\n    yield\n"),
        Example(
            "app.c", "int f(int a) {\n  if (a) goto fail;\n  return 0;\nfail:\n  return 1;\n}\n"
        ),
    ],
)
def unreachable_code(file: Facts) -> Iterator[Hit]:
    for run in () if is_kind(file.path, PathKind.FIXTURE) else file.all(Unreachable):
        if _is_defensive(run) or _is_acknowledged(file, run):
            continue
        first = run.statements[0].text
        opening = quote(run.after.text.partition("\n")[0].rstrip("{:; "), 60)
        cause = f"it follows {opening}"
        if run.after.kind is StatementKind.LOOP:
            cause = f"nothing breaks out of {opening}"
        elif run.after.kind not in EXITS:
            cause = f"every branch of {opening} leaves before it"
        shown = quote(first.partition("\n")[0], 60)
        is_fallback = run.after.kind not in EXITS and _returned(run.statements[0]) in _CONSTANTS
        # A test's double is often made to fail before the rest of its usual body.
        is_double = file.role is Role.TEST and run.after.kind is StatementKind.THROW
        is_double = is_double and run.statements[0].kind is StatementKind.RETURN
        doubts = [_FOR_SAFETY] if is_fallback or is_double else []
        # It is known by its cause, so that an edit to code that was dead already is no news.
        message = f"{shown} can never run: {cause}."
        yield Hit(run.span, message, doubts=doubts, key=run.after.kind.name)


@rule(
    id="never-true-branch",
    category=Category.DEAD_CODE,
    tier=Tier.PROMPT,
    summary="Code is switched off with `if false`, and no comment says why.",
    question="Was this switched off for a local run, or can it go?",
    why="It reads as part of the behaviour and never happens.",
    requires=(DeadBranch,),
    fault="unreachable",
    flags=[Example("app.js", "if (false) {\n  audit(order);\n}\n", [1])],
    allows=[
        Example("app.py", "if False:\n    from shop import Order\n"),
        Example("Bill.php", "<?php\nif (false) {\n    class Bill extends Invoice {}\n}\n"),
        Example("app.js", "// Only the compiler checks these calls.\nif (false) {\n  pay(1);\n}\n"),
    ],
)
def never_true_branch(file: Facts) -> Iterator[Hit]:
    for span, header in () if is_kind(file.path, PathKind.FIXTURE) else file.all(DeadBranch):
        passages = file.all(Passage)
        index = bisect_left(passages, span.line - 1, key=lambda passage: passage.span.end_line)
        near = (each for each in passages[index : index + 2] if each.span.line <= span.line + 1)
        is_explained = any(gives_reason(each.text) and not each.is_doc for each in near)
        if not is_explained and not re.search(_FOR_THE_TOOLS, file.text_of(span)[:_OPENING]):
            yield Hit(Span(span.line, span.line), f"The code under {quote(header)} can never run.")


@rule(
    id="deep-nesting",
    category=Category.DEEP_NESTING,
    tier=Tier.SIGNAL,
    summary=f"A function has more than {_DEEPEST_PLAIN} levels of control flow.",
    question="Could an early return or a helper flatten this?",
    why="Each level is one more condition that a reader must hold in mind. `else if` is flat.",
    requires=(Nesting,),
    roles=frozenset({Role.SOURCE, Role.EXAMPLE}),
    flags=[
        Example(
            "app.py",
            "def wait(groups):\n    for group in groups:\n        if group.open:\n"
            "            for job in group:\n                if job.busy:\n"
            "                    job.wait()\n",
            [1],
        )
    ],
    allows=[
        Example(
            "app.js",
            "function f(n) {\n  if (n < 1) a();\n  else if (n < 2) b();\n"
            "  else if (n < 3) c();\n  else if (n < 4) d();\n}\n",
        )
    ],
)
def deep_nesting(file: Facts) -> Iterator[Hit]:
    for function, depth, line in file.all(Nesting):
        if depth > _DEEPEST_PLAIN:
            name = quote(function.name) if function.name else "This function"
            message = f"{name} has {depth} levels of control flow, on line {line}."
            yield Hit(function.span, message, key=function.qualified_name)


def _is_defensive(run: Unreachable) -> bool:
    """Whether only a second exit is stranded, there for a compiler that doubts the first."""
    first = run.statements[0]
    if len(run.statements) > 1:
        return False
    if first.kind is StatementKind.JUMP or first.text.startswith("yield null"):
        return True
    if first.kind is StatementKind.ASSERT:
        return words_of(first.text)[1:2] in (["false"], ["0"])
    if first.kind is StatementKind.THROW:
        return run.after.kind is not StatementKind.RETURN or run.after.text == first.text
    if first.kind is not StatementKind.RETURN:
        return False
    # Calls such as `sys.exit` can be replaced in tests, and type checkers may not know them.
    if run.after.kind is StatementKind.THROW and not run.after.text.startswith(("raise", "throw")):
        return True
    return run.after.kind is not StatementKind.RETURN and _returned(first) in _NOTHING


def _returned(statement: Statement) -> str | None:
    """What a `return` gives, as written."""
    is_return = statement.kind is StatementKind.RETURN
    return statement.text.removeprefix("return").strip(" ;") if is_return else None


def _is_acknowledged(file: Facts, run: Unreachable) -> bool:
    """Whether the stranded line, or a comment just over it, says that it is never reached."""
    lines = file.lines[run.after.span.end_line - 1 : run.span.line]
    return re.search(_KNOWN_UNREACHABLE, "\n".join(lines)) is not None
