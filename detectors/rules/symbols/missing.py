"""Imports of modules and names that provably do not exist."""

from collections.abc import Iterator

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Gap, Span, Tier
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, side_rule
from detectors.rules.symbols.failed_uses import Failure, extent, failed_uses
from detectors.symbols.index import is_indexed
from detectors.symbols.near_names import nearest
from detectors.symbols.summary import Summary

_CHECKER_TOLD = Doubt("checker-told", "A comment tells a checker that this does not resolve.")
_IN_COMMENT = Doubt(
    "type-comment", "Only a type in a comment asks for it, so nothing fails to run."
)
_SUPPRESSIONS = (
    *(
        "@ts-ignore",
        "@ts-expect-error",
        "$FlowFixMe",
        "no-unresolved",
        "no-missing-",
        "import/named",
    ),
    *("type: ignore", "type:ignore", "pyright: ignore", "ty: ignore", "PyUnresolvedReferences"),
    *("E0401", "E0611", "import-error", "no-name-in-module", "no-member"),
)
_EXCEPTIONS = [
    "what a build may generate, or the base's `.gitignore` covers",
    "what the code is ready to do without, or mocks",
    "documentation, fixtures and project templates",
]
_PATHS = {"app/__init__.py": "", "app/paths.py": "def home_folder():\n    return '/'\n"}


@side_rule(
    id="missing-module",
    category=Category.HALLUCINATION_INDICATORS,
    tier=Tier.PROMPT,
    requires=(Summary,),
    where=is_indexed,
    reads_comments=True,
    doubts=[_CHECKER_TOLD, _IN_COMMENT],
    exceptions=_EXCEPTIONS,
    fault="import",
    summary="An import of a first-party or standard-library module that does not exist.",
    question="Is a file missing from this change, or was another module meant?",
    why="The import fails as soon as it runs, so the code around it cannot have been tried.",
    flags=[
        Example("app/main.py", "from app.helpers import retry\n", [1], siblings=_PATHS),
        Example("src/main.ts", 'import { retry } from "./utils/retry";\n', [1]),
    ],
    allows=[
        Example("app/main.py", "from app.paths import home_folder\n", siblings=_PATHS),
        Example(
            "src/main.ts",
            'import { schema } from "./schema";\n',
            siblings={".gitignore": "/src/schema.ts\n"},
        ),
    ],
)
def missing_module(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for item in failed_uses(repo, file):
        if isinstance(item, Gap):
            yield item
        elif not item.missing.within:
            missing, use = item.missing, item.use
            place = "Python's standard library" if missing.is_standard else "This repository"
            seen = f"{place} has no module {quote(missing.name)}."
            if missing.meant:
                seen += f" Inside its package, that file is imported as {quote(missing.meant)}."
            yield _hit(repo, file, item, extent(use) if use.imported.name else use.span, seen)


@side_rule(
    id="missing-name",
    category=Category.HALLUCINATION_INDICATORS,
    tier=Tier.PROMPT,
    requires=(Summary,),
    where=is_indexed,
    reads_comments=True,
    doubts=[_CHECKER_TOLD, _IN_COMMENT],
    exceptions=[
        *_EXCEPTIONS,
        "modules that make names at run time, or re-export a third-party package's",
    ],
    fault="import",
    summary="A name that its first-party or standard-library module does not have.",
    question="Where is this meant to be defined?",
    why="The code fails when it reaches the name, so that path cannot have been tried.",
    flags=[
        Example("app/main.py", "from app.paths import home_dir\n", [1], siblings=_PATHS),
        Example("tool.py", "import os\n\nprint(os.path.joinpath('a', 'b'))\n", [3]),
    ],
    allows=[
        Example("tool.py", "from itertools import batched\nfrom os import startfile\n"),
        Example(
            "src/main.js",
            'import { slug } from "./kit.js";\n',
            siblings={
                "src/kit.js": 'export * from "./text.js";\n',
                "src/text.js": "export const slug = (text) => text.trim();\n",
            },
        ),
    ],
)
def missing_name(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for item in failed_uses(repo, file):
        if isinstance(item, Gap):
            yield item
        elif item.missing.within:
            missing = item.missing
            place = "This package" if missing.within == "." else quote(missing.within)
            seen = f"{place} has no {quote(missing.name)}"
            if missing.is_standard:
                seen += " since Python 2" if missing.is_retired else " in any version of Python 3"
            yield _hit(repo, file, item, item.use.span, f"{seen}.")


def _hit(repo: Repo, file: FileSide, item: Failure, span: Span, seen: str) -> Hit:
    use, missing = item
    if similar := nearest(missing.name, missing.choices):
        seen += f" The nearest real name is {quote(similar)}."
    around = _text_around(repo, file, item)
    is_commented = use.imported.type_only and around.lstrip().startswith(("*", "/*"))
    applies = {_CHECKER_TOLD: any(e in around for e in _SUPPRESSIONS), _IN_COMMENT: is_commented}
    return Hit(
        span if file.touched(span) else extent(use),
        seen,
        key=f"{missing.within} {missing.name}",
        doubts=[doubt for doubt in applies if applies[doubt]],
    )


def _text_around(repo: Repo, file: FileSide, item: Failure) -> str:
    """The lines where a suppression of a use could stand."""
    lines, whole = repo.lines(file.side, file.path), extent(item.use)
    own = [
        lines[n - 1] for n in (whole.line, item.use.span.line, whole.end_line) if n <= len(lines)
    ]
    above = lines[max(whole.line - 2, 0) : whole.line - 1]
    return "\n".join(own + [line for line in above if line.lstrip().startswith(("#", "//", "/*"))])
