"""Conflict markers, syntax errors and debugger calls: one run would have shown any of them."""

from collections.abc import Iterator

from detectors.constructs.debuggers import Breakpoint
from detectors.examination import FileSide
from detectors.facts import Facts, exists_in
from detectors.facts.conflicts import Conflict
from detectors.facts.refusals import Refusal
from detectors.files.paths import PathKind, is_kind, is_specimen
from detectors.files.text import quote
from detectors.model import Category, Role, Span, Tier, value_or
from detectors.repo import Repo
from detectors.rule import Example, Hit, rule, side_rule
from detectors.symbols.scripts.early_errors import EarlyError
from detectors.symbols.waivers import Check, is_waived


@rule(
    id="conflict-marker",
    category=Category.LEFTOVER,
    tier=Tier.PROMPT,
    requires=(Conflict,),
    movable=False,
    summary="The markers of a merge conflict that was never resolved.",
    question="Which side is meant?",
    why="Both sides are still in the file, so nobody has read or run it since the merge.",
    exceptions=[
        "markers in a string, a comment or a code block of a text about merging",
        "`SEARCH` and `REPLACE` blocks, and fixtures",
    ],
    flags=[Example("a.py", "<<<<<<< HEAD\nSIZE = 1\n=======\nSIZE = 2\n>>>>>>> bulk\n", [1])],
    allows=[Example("a.rst", "Layouts\n=======\n")],
)
def conflict_marker(file: Facts) -> Iterator[Hit]:
    found = file.all(Conflict)
    if not found or is_kind(file.path, PathKind.FIXTURE):
        return
    if file.role is not Role.TEST or not is_specimen(file.path, file.role):
        for each in found:
            yield Hit(each.span, f"The conflict marker {quote(each.marker)} is still in the file.")


@rule(
    id="syntax-error",
    category=Category.LEFTOVER,
    tier=Tier.PROMPT,
    where=lambda language: exists_in(Refusal, language) or exists_in(EarlyError, language),
    roles=frozenset(Role) - {Role.DOCS},
    indirect=True,
    movable=False,
    summary="Python, JavaScript, JSON, TOML or YAML that its own parser would refuse.",
    question="Was this version of the file ever loaded?",
    why="Nothing in the file works until it parses.",
    exceptions=[
        "syntax that a later version of Python may accept",
        "comments and trailing commas in JSON, except in `package.json` and `composer.json`",
        "templates, documentation, fixtures, and data in a test's folder",
    ],
    flags=[
        Example("a.py", "connect(\n    port=80,\n    port=443,\n)\n", [3]),
        Example("package.json", '{\n  "name": "a"\n  "private": true\n}\n', [3]),
        Example("a.js", "const port = 80;\nconst port = 443;\n", [2]),
    ],
    allows=[
        Example("a.py", "type Pair[T] = tuple[T, T]\n"),
        Example("tsconfig.json", '{\n  // Why.\n  "include": ["src"],\n}\n'),
    ],
)
def syntax_error(file: Facts) -> Iterator[Hit]:
    is_test_data = file.role is Role.TEST and file.language.kind == "data"
    if is_test_data or is_specimen(file.path, file.role):
        return
    opening = f"This is not valid {file.language.label}:"
    for line, reason in file.all(Refusal):
        # A parser stops at its first error, so mending one may only uncover the next.
        yield Hit(Span(line, line), f"{opening} {quote(reason, 160)}.", key="")
    for line, reason in file.all(EarlyError):
        yield Hit(Span(line, line), f"{opening} {reason}.", key=reason.partition(" on line")[0])


@side_rule(
    id="debugger-call",
    category=Category.LEFTOVER,
    tier=Tier.PROMPT,
    requires=(Breakpoint,),
    roles=frozenset({Role.SOURCE, Role.TEST, Role.EXAMPLE}),
    summary="A call that stops the program in a debugger.",
    question="Was this left in from debugging?",
    why="Without a person at the terminal, the program hangs or fails there.",
    exceptions=[
        "a stop that is asked for, as under `if args.debug` or in a function named for debugging",
        "a line on which the repository had already switched that check off",
    ],
    flags=[
        Example("a.py", "def total(prices):\n    breakpoint()\n    return sum(prices)\n", [2]),
        Example("a.ts", "export function total() {\n  debugger;\n}\n", [2]),
    ],
    allows=[Example("a.py", "def main(args):\n    if args.debug:\n        breakpoint()\n")],
)
def debugger_call(repo: Repo, file: FileSide) -> Iterator[Hit]:
    for span, call in value_or(repo.facts(file.side, file.path, Breakpoint), ()):
        if not (is_specimen(file.path, file.role) or is_waived(repo, file, span, Check.DEBUGGERS)):
            yield Hit(span, f"{quote(call)} stops the program in a debugger.", key=call)
