"""Imports of packages that no governing manifest declares."""

from collections.abc import Iterator, Sequence

from detectors.files.text import count, quote
from detectors.model import Category, Gap, Role, Span, Tier, Unknown
from detectors.needs import Ecosystem
from detectors.packages.providers import ECOSYSTEM_OF_FAMILY, provider_of
from detectors.packages.records import Purpose
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.packages import import_doubts as doubts
from detectors.rules.packages.importers import imported_before
from detectors.rules.packages.new_imports import Undeclared, undeclared
from detectors.rules.packages.removed_dependencies import still_imported
from detectors.symbols.summary import Summary

_DECLARED_FOR = {
    Purpose.RUNTIME: "only for the package, not for its build script",
    Purpose.DEVELOPMENT: "only for tests, examples and benchmarks",
    Purpose.BUILD: "only for the build script",
}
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
    doubts=(
        doubts.ONLY_LOCKED,
        doubts.TEST_RUNNER,
        doubts.SIDE_CODE,
        doubts.ON_DEMAND,
        doubts.GENERATED,
        doubts.IMPORTED_BEFORE,
        doubts.NOT_SEARCHED,
    ),
    exceptions=(
        "an import that the code is prepared to do without",
        "a module that a host, a declared package or the repository supplies",
        "a file that no manifest governs",
        "test fixtures and project templates",
    ),
    requires=(Summary,),
    requires_base=(Summary,),
    reads_comments=True,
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
    seen = list(undeclared(repo))
    # Lock files and a search are dear, so each waits until what comes before it has been read.
    if repo.waiting:
        return
    yield from (each for each in seen if isinstance(each, Gap))
    undoubted = []
    for package in (each for each in seen if isinstance(each, Undeclared)):
        if any(use.declared_for for use in package.uses):
            yield _hit(repo, package)
            continue
        wanted = package.uses[0].wanted
        found = list(doubts.about_package(repo, package.ecosystem, package.manifest, wanted))
        if found := found + list(doubts.about_uses(repo, package)):
            yield _hit(repo, package, found)
        else:
            undoubted.append(package)
    if repo.waiting:
        return
    for package, is_old in zip(undoubted, imported_before(repo, undoubted), strict=True):
        if isinstance(is_old, Unknown):
            yield Gap("", f"earlier imports of packages were not searched for: {is_old.reason}")
            yield _hit(repo, package, [doubts.NOT_SEARCHED])
        else:
            yield _hit(repo, package, [doubts.IMPORTED_BEFORE] if is_old else [])


@repo_rule(
    id="dropped-dependency",
    category=Category.UNDECLARED_DEPENDENCY,
    tier=Tier.PROMPT,
    summary="A dependency that is taken out of its manifest while a file still imports it.",
    question="Should the declaration stay, or should that import go too?",
    why="Machines that already have the package keep working, so only a clean install fails.",
    doubts=(doubts.ONLY_LOCKED, doubts.TEST_RUNNER),
    exceptions=("Go and Rust, whose builds refuse such a change", "optional imports"),
    flags=[Example("requirements.txt", "attrs\n", [1], "PyYAML\nattrs\n", _IMPORTER)],
    allows=[Example("requirements.txt", "PyYAML\n", (), "PyYAML\nattrs\n", _IMPORTER)],
)
def dropped_dependency(repo: Repo) -> Iterator[Hit | Gap]:
    for seen in still_imported(repo):
        if isinstance(seen, Gap):
            yield seen
            continue
        path, line, ecosystem, name = seen.removal
        message = f"{quote(name)} is no longer declared, but {quote(seen.importer)} imports it."
        found = list(doubts.about_package(repo, ecosystem, path, seen.wanted))
        yield Hit(Span(line, line), message, doubts=found, key=name, path=path)


def _hit(repo: Repo, package: Undeclared, found: Sequence[Doubt] = ()) -> Hit:
    use = min(package.uses, key=lambda u: (doubts.is_aside(u, package), u.role is not Role.SOURCE))
    imported, is_go = use.imported, package.ecosystem is Ecosystem.GO
    # One Go statement lists many packages; elsewhere it lists many names from one.
    place = imported.span if is_go else imported.statement
    line = repo.files[use.path].lines.first_added(place) or imported.span.line
    # Where a Go module's path ends within an import's is known only to its own manifest.
    shown = imported.module if is_go else package.package
    lack = (
        f"declares it {_DECLARED_FOR[use.declared_for]}"
        if use.declared_for
        else "does not declare it"
    )
    message = f"{quote(shown)} is imported, but {quote(package.manifest)} {lack}."
    known = provider_of(package.ecosystem).known_as(use.wanted)
    if known and known.replace("-", "_") != package.package.replace("-", "_").lower():
        message += f" It usually comes from {quote(known)}."
    if others := len({each.path for each in package.uses}) - 1:
        message += f" It is newly imported in {count(others, 'other file')} too."
    key = f"{package.manifest} {package.package}"
    return Hit(Span(line, line), message, doubts=found, key=key, path=use.path)
