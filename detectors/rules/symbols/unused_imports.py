"""Imports that nothing refers to."""

import re
import sys
from collections.abc import Iterator

from detectors.engine.examine import Examination
from detectors.facts import exists_in
from detectors.files.text import quote
from detectors.model import Category, Found, Side, Span, Status, Tier, Unknown
from detectors.repo import Repo, memo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.symbols.lint_settings import python_ignorer
from detectors.rules.symbols.needed_imports import may_be_needed
from detectors.symbols.imports import Import
from detectors.symbols.resolution.references import edited_programs, is_specimen
from detectors.symbols.uses import UnusedImport


@repo_rule(
    id="unused-import",
    category=Category.UNUSED_IMPORTS,
    tier=Tier.PROMPT,
    requires=(UnusedImport,),
    fault="import",
    summary="An import that is never referred to, or whose last use the change removes.",
    question="Is this import left over, or is the code that needs it missing?",
    why="It suggests a dependency that is not there, and often marks an abandoned approach.",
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
def unused_import(repo: Repo) -> Iterator[Hit]:
    for file in edited_programs(repo):
        if file.change.status is Status.DELETED or not exists_in(UnusedImport, file.language):
            continue
        unused = repo.facts(Side.HEAD, file.path, UnusedImport)
        if isinstance(unused, Found) and unused.value and not is_specimen(file.path):
            yield from _newly_unused(repo, file, unused.value)


def _newly_unused(repo: Repo, file: Examination, unused: tuple[UnusedImport, ...]) -> Iterator[Hit]:
    for imported, fix in unused:
        shown = _shown(imported)
        if file.lines.first_added(imported.span):
            hit = Hit(imported.span, f"{quote(shown)} is imported but never used.", fix=fix)
        elif line := _removed_words(repo, file.path).get(imported.binding or ""):
            seen = f"This edit removes the last use of {quote(shown)}"
            hit = Hit(Span(line, line), f"{seen}, which line {imported.span.line} still imports.")
        else:
            continue
        old = _unused_on_base(repo, file.change.base_path)
        if old is None or shown in old or may_be_needed(repo, file.path, imported):
            continue
        hit = hit._replace(tier=_tier(imported), key=shown, path=file.path)
        if file.language.family == "python" and (
            settings := python_ignorer(repo, file.path, "F401")
        ):
            message = f"{hit.message} {quote(settings)} switches that check off."
            hit = hit._replace(message=message, tier=Tier.SIGNAL)
        yield hit


@memo
def _unused_on_base(repo: Repo, base_path: str) -> set[str] | None:
    before = repo.facts(Side.BASE, base_path, UnusedImport)
    if isinstance(before, Unknown):
        return None
    return {_shown(each.imported) for each in before.value} if isinstance(before, Found) else set()


def _shown(imported: Import) -> str:
    return imported.module if _is_submodule(imported) else imported.binding or imported.module


def _is_submodule(imported: Import) -> bool:
    """Python's `import a.b`, which binds only `a`."""
    is_dotted = imported.module.startswith(f"{imported.binding}.") and "/" not in imported.module
    return imported.name is None and is_dotted


def _tier(imported: Import) -> Tier | None:
    """A package's submodule is often loaded only for what it registers."""
    is_loaded = _is_submodule(imported) and imported.binding not in sys.stdlib_module_names
    return Tier.SIGNAL if is_loaded else None


@memo
def _removed_words(repo: Repo, path: str) -> dict[str, int]:
    """Each word on a removed line, with the head line where the last of them stood."""
    file = repo.files[path]
    return {
        word: file.lines.to_head(number)
        for number, line in repo.edited_lines(Side.BASE, file).items()
        for word in re.findall(r"[\w$]+", line)
    }
