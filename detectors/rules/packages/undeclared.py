"""Imports of packages that no governing manifest declares."""

from collections.abc import Iterator

from detectors.files.text import count, quote
from detectors.model import Category, Gap, Role, Span, Tier, Unknown
from detectors.needs import Ecosystem
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY, provider_of
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.packages.excuses import excuse_for, excuse_for_dropping, is_aside
from detectors.rules.packages.new_imports import Undeclared, earlier_importers, undeclared
from detectors.rules.packages.removed_dependencies import still_imported
from detectors.symbols.imports import Import
from detectors.symbols.uses import Member

_PYTHON = {"requirements.txt": "PyYAML>=6\n"}
_IMPORTER = {"load.py": "import yaml\n"}
_NODE = {"package.json": '{"dependencies": {"zod": "^3.0.0"}}\n'}
_GO = {"go.mod": "module example.com/app\n\nrequire github.com/google/uuid v1.6.0\n"}
_RUST = {"Cargo.toml": '[package]\nname = "app"\n\n[dependencies]\nmd-5 = "0.10"\n'}


@repo_rule(
    id="undeclared-dependency",
    category=Category.UNDECLARED_DEPENDENCY,
    tier=Tier.PROMPT,
    summary="A newly imported package that no governing manifest declares.",
    question="Is this the package that you meant, and which manifest should declare it?",
    why="It works only where the package happens to be installed. If the name is mistaken, "
    "installing it runs a stranger's code.",
    requires=(Import, Member),
    requires_base=(Import,),
    where=lambda language: language.family in ECOSYSTEM_OF_FAMILY,
    flags=[
        Example("get.py", "import requests\n", [1], siblings=_PYTHON),
        Example("main.ts", 'import pad from "left-pad";\n', [1], siblings=_NODE),
        Example("main.go", 'package main\n\nimport "github.com/spf13/cobra"\n', [3], siblings=_GO),
        Example("src/lib.rs", "use itoa::Buffer;\n", [1], siblings=_RUST),
    ],
    allows=[
        Example("get.py", "import yaml\n", siblings=_PYTHON),
        Example("main.ts", 'import { z } from "zod/v4";\n', siblings=_NODE),
        Example("main.go", 'package main\n\nimport "github.com/google/uuid"\n', siblings=_GO),
        Example("src/lib.rs", "use md5::Md5;\n", siblings=_RUST),
    ],
)
def undeclared_dependency(repo: Repo) -> Iterator[Hit | Gap]:
    misses = repo.misses
    seen = list(undeclared(repo))
    # Lock files and a search are dear, so they wait until the manifests have all been read.
    if repo.misses != misses:
        return
    yield from (each for each in seen if isinstance(each, Gap))
    packages = [each for each in seen if isinstance(each, Undeclared)]
    excuses = [excuse_for(repo, package) for package in packages]
    unexcused = [package for package, excuse in zip(packages, excuses, strict=True) if not excuse]
    importers = iter(earlier_importers(repo, unexcused) if repo.misses == misses else ())
    for package, excuse in zip(packages, excuses, strict=True):
        importer = None if excuse else next(importers, None)
        if isinstance(importer, Unknown):
            yield Gap("", f"earlier imports of packages were not searched for: {importer.reason}")
            excuse = "It may have been imported before this change."
        elif importer:
            excuse = f"{quote(importer)} already imported it before this change."
        yield _hit(repo, package, excuse)


@repo_rule(
    id="dropped-dependency",
    category=Category.UNDECLARED_DEPENDENCY,
    tier=Tier.PROMPT,
    summary="A dependency that is taken out of its manifest while a file still imports it.",
    question="Should the declaration stay, or should that import go too?",
    why="Machines that already have the package keep working, so only a clean install fails.",
    flags=[Example("requirements.txt", "attrs\n", [1], "PyYAML\nattrs\n", _IMPORTER)],
    allows=[Example("requirements.txt", "PyYAML\n", (), "PyYAML\nattrs\n", _IMPORTER)],
)
def dropped_dependency(repo: Repo) -> Iterator[Hit | Gap]:
    for seen in still_imported(repo):
        if isinstance(seen, Gap):
            yield seen
            continue
        path, line, ecosystem, name = seen.removal
        excuse = excuse_for_dropping(repo, ecosystem, path, seen.wanted)
        message = f"{quote(name)} is no longer declared, but {quote(seen.importer)} imports it."
        yield Hit(
            Span(line, line),
            f"{message} {excuse}" if excuse else message,
            tier=Tier.SIGNAL if excuse else None,
            key=name,
            path=path,
        )


def _hit(repo: Repo, package: Undeclared, excuse: str | None) -> Hit:
    use = min(package.uses, key=lambda use: (is_aside(use, package), use.role is not Role.SOURCE))
    lines, imported = repo.files[use.path].lines, use.imported
    # One Go statement lists many packages; elsewhere it lists many names from one.
    place = imported.span if package.ecosystem is Ecosystem.GO else imported.statement
    line = lines.first_added(place) or imported.span.line
    # Where a Go module's path ends within an import's is known only to its own manifest.
    shown = imported.module if package.ecosystem is Ecosystem.GO else package.package
    message = f"{quote(shown)} is imported, but {quote(package.manifest)} does not declare it."
    known = provider_of(package.ecosystem).known_as(use.wanted)
    if known and known.replace("-", "_") != package.package.replace("-", "_").lower():
        message += f" It usually comes from {quote(known)}."
    if others := len({each.path for each in package.uses}) - 1:
        message += f" It is newly imported in {count(others, 'other file')} too."
    return Hit(
        Span(line, line),
        f"{message} {excuse}" if excuse else message,
        tier=Tier.SIGNAL if excuse else None,
        key=f"{package.manifest} {package.package}",
        path=use.path,
    )
