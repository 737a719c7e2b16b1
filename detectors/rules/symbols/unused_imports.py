"""Imports that nothing refers to."""

import sys
from collections.abc import Iterator

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Found, Gap, Side, Tier, Unknown
from detectors.repo import Repo
from detectors.rule import Cause, Doubt, Example, Hit, side_rule
from detectors.rules.symbols.lint_settings import ignores_unused_imports
from detectors.rules.symbols.needed_imports import may_be_needed
from detectors.symbols.index.uses import runs_in_place
from detectors.symbols.unused_imports import UnusedImport

SUBMODULE = Doubt("submodule", "A package's submodule is often loaded only for what it registers.")
LINTER_IGNORES = Doubt("linter-ignores", "The project's lint settings switch that check off.")


@side_rule(
    id="unused-import",
    category=Category.UNUSED_IMPORTS,
    tier=Tier.PROMPT,
    requires=(UnusedImport,),
    fault="import",
    summary="An import that is never referred to, or whose last use the change removes.",
    question="Is this import left over, or is the code that needs it missing?",
    why="It suggests a dependency that is not there, and often marks an abandoned approach.",
    doubts=(SUBMODULE, LINTER_IGNORES),
    exceptions=(
        "a name that is exported, or that another changed file takes from this one",
        "a name used in a type comment, a quoted annotation, a documentation link or a template",
        "an import that a comment explains, or that only probes for a package",
        "a module known to work by being imported, and a test's fixtures",
        "what may be a Rust trait, a Kotlin operator or a Scala implicit",
    ),
    flags=[
        Example("tool.py", "import json\nimport os\n\nprint(os.getcwd())\n", [1]),
        Example(
            "slug.js",
            'import { trim } from "lodash";\n\nexport const slug = (text) => text;\n',
            [3],
            base='import { trim } from "lodash";\n\nexport const slug = (text) => trim(text);\n',
        ),
    ],
    allows=[
        Example("pkg/api.py", 'from decimal import Decimal\n\n__all__ = ["Decimal"]\n'),
        Example("Box.jsx", 'import React from "react";\n\nexport const Box = () => <div />;\n'),
        Example("src/lib.rs", "use std::io::Write;\n\npub fn end(f: &mut File) { f.flush(); }\n"),
    ],
)
def unused_import(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    found = repo.facts(file.side, file.path, UnusedImport)
    if isinstance(found, Unknown) and file.side is Side.BASE:
        yield Gap(file.path, f"its earlier imports could not be read: {found.reason}")
    if not isinstance(found, Found) or not runs_in_place(file.path):
        return
    for unused in found.value:
        imported, name = unused.imported, quote(unused.name)
        message, cause = f"{name} is imported but never used.", Cause(word=imported.binding or "")
        hit = Hit(imported.span, message, key=unused.name, cause=cause, fix=unused.fix)
        if file.side is Side.BASE:
            yield hit
        elif not _is_affected(repo, file, unused) or may_be_needed(repo, file, imported):
            continue
        elif unused.hidden_by:
            yield unused.hidden_by.gap(file.path, f"whether {name} is used")
        else:
            yield hit._replace(doubts=list(_doubts(repo, file, unused)))


def _is_affected(repo: Repo, file: FileSide, unused: UnusedImport) -> bool:
    """Whether the change wrote the import or took out its name. No other is worth a question."""
    if file.changed is None or file.touched(unused.imported.span):
        return True
    removed = repo.edited_lines(Side.BASE, file.changed) if file.changed.lines.removed else {}
    return any((unused.imported.binding or "") in line for line in removed.values())


def _doubts(repo: Repo, file: FileSide, unused: UnusedImport) -> Iterator[Doubt]:
    if unused.is_submodule and unused.imported.binding not in sys.stdlib_module_names:
        yield SUBMODULE
    if ignores_unused_imports(repo, file):
        yield LINTER_IGNORES
