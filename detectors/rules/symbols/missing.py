"""Imports of modules and names that provably do not exist."""

from collections.abc import Iterator

from detectors.files.text import quote
from detectors.model import Category, Gap, Span, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.symbols.invented import Invention, inventions
from detectors.symbols.imports import Import
from detectors.symbols.near_names import nearest
from detectors.symbols.outlines import Outline
from detectors.symbols.uses import Member

_PATHS = {"app/__init__.py": "", "app/paths.py": "def home_folder():\n    return '/'\n"}


@repo_rule(
    id="missing-module",
    category=Category.HALLUCINATION_INDICATORS,
    tier=Tier.PROMPT,
    requires=(Import, Member, Outline),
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
def missing_module(repo: Repo) -> Iterator[Hit | Gap]:
    for item in inventions(repo):
        if isinstance(item, Gap):
            yield item
        elif not item.missing.within:
            place = "Python's standard library" if item.missing.is_standard else "This repository"
            seen = f"{place} has no module {quote(item.missing.name)}."
            whole = (
                item.reference.span if item.reference.members else item.reference.imported.statement
            )
            is_listed = item.reference.imported.name is None
            yield _hit(repo, item, item.reference.span if is_listed else whole, seen)


@repo_rule(
    id="missing-name",
    category=Category.HALLUCINATION_INDICATORS,
    tier=Tier.PROMPT,
    requires=(Import, Member, Outline),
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
def missing_name(repo: Repo) -> Iterator[Hit | Gap]:
    for item in inventions(repo):
        if isinstance(item, Gap):
            yield item
        elif item.missing.within:
            missing = item.missing
            place = "This package" if missing.within == "." else quote(missing.within)
            seen = f"{place} has no {quote(missing.name)}"
            if missing.is_standard:
                seen += " since Python 2" if missing.is_retired else " in any version of Python 3"
            yield _hit(repo, item, item.reference.span, f"{seen}.")


def _hit(repo: Repo, item: Invention, span: Span, seen: str) -> Hit:
    missing, lines = item.missing, repo.files[item.path].lines
    line = lines.first_added(span) or lines.first_added(item.reference.imported.statement)
    if similar := nearest(missing.name, missing.choices):
        seen += f" The nearest real name is {quote(similar)}."
    place = Span(line or span.line, line or span.line)
    return Hit(place, seen, key=f"{missing.within} {missing.name}", path=item.path)
