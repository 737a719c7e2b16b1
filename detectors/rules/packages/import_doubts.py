"""Why a package that no manifest declares may be there all the same, or not be needed."""

from collections.abc import Iterator
from functools import lru_cache, partial

from detectors.files.ignores import is_ignored
from detectors.files.paths import PathKind, folders_above, is_kind, join, role_of
from detectors.languages import language_of
from detectors.model import Role
from detectors.needs import Ecosystem
from detectors.packages.governance import home_of
from detectors.packages.known import conventions
from detectors.packages.locks import asked_by_members, locked
from detectors.packages.providers import Wanted, provider_of
from detectors.repo import Repo, settled_text
from detectors.rule import Doubt
from detectors.rules.packages.new_imports import Undeclared, Use

ONLY_LOCKED = Doubt("only-locked", "A lock file holds it, so another dependency brings it for now.")
TEST_RUNNER = Doubt("test-runner", "It is a test runner, which is often installed separately.")
SIDE_CODE = Doubt(
    "side-code", "Only an example, a benchmark or a tool imports it, not the product itself."
)
ON_DEMAND = Doubt("on-demand", "It is imported only on a condition or inside a test.")
GENERATED = Doubt("generated", "Git ignores a module of that name, so a build may write it.")
IMPORTED_BEFORE = Doubt("imported-before", "Other code imported it undeclared before this change.")
NOT_SEARCHED = Doubt("not-searched", "Whether other code already imports it could not be checked.")


def about_package(
    repo: Repo, ecosystem: Ecosystem, manifest: str, wanted: Wanted
) -> Iterator[Doubt]:
    is_among = partial(provider_of(ecosystem).is_among, wanted)
    # What a sibling in the workspace declares is not installed with this package.
    if any(
        is_among(names) and not is_among(asked_by_members(repo, ecosystem, path))
        for path, names in locked(repo, ecosystem, manifest).items()
    ):
        yield ONLY_LOCKED
    if wanted.package in conventions(ecosystem).get("runners", ()):
        yield TEST_RUNNER


def about_uses(repo: Repo, package: Undeclared) -> Iterator[Doubt]:
    """A name that is not widely used may be invented, so fewer of these cover it."""
    if package.ecosystem in (Ecosystem.GO, Ecosystem.CARGO):
        return  # These do not compile without the declaration.
    uses, is_python = package.uses, package.ecosystem is Ecosystem.PYPI
    is_known = bool(provider_of(package.ecosystem).known_as(uses[0].wanted))
    is_example = is_python and all(_is_example(use.path, package.manifest) for use in uses)
    if is_example or (is_known and all(_is_side_code(use.path, package.manifest) for use in uses)):
        yield SIDE_CODE
    elif all(_is_in_test(use) or (is_known and is_aside(use, package)) for use in uses):
        yield ON_DEMAND
    if is_python and not is_known and _is_ignored(repo, uses[0].path, package.package):
        yield GENERATED


def is_aside(use: Use, package: Undeclared) -> bool:
    """Whether the product can start without this import."""
    return use.imported.conditional or _is_side_code(use.path, package.manifest)


@lru_cache(maxsize=1024)
def _is_side_code(path: str, manifest: str) -> bool:
    """Such code, with no manifest of its own, often asks its user for more installs."""
    within = path.removeprefix(home_of(manifest))
    is_tool = any(each.startswith((".", "notebook")) for each in within.split("/")[:-1])
    # An MDX page is prose, but outside the documentation a bundler builds it into the product.
    is_page = within.endswith(".mdx") and within.startswith(("src/", "app/", "pages/"))
    is_docs = role_of(within, language_of(path)) is Role.DOCS
    is_docs = is_kind(within, PathKind.DOCS) if is_page else is_docs
    return is_tool or is_docs or is_kind(within, PathKind.BENCHMARK) or _is_example(path, manifest)


@lru_cache(maxsize=1024)
def _is_example(path: str, manifest: str) -> bool:
    """As seen from its manifest's folder: an example with its own manifest is a product."""
    within = path.removeprefix(home_of(manifest))
    is_shown = role_of(within, language_of(path)) is Role.EXAMPLE
    return is_shown or is_kind(within, PathKind.EXPERIMENT)


def _is_in_test(use: Use) -> bool:
    return use.role is Role.TEST and use.imported.in_function


def _is_ignored(repo: Repo, importer: str, module: str) -> bool:
    """By the base's patterns, and by name: a folder that is ignored whole says nothing of it."""
    text_of = partial(settled_text, repo)
    folders = list(folders_above(importer))
    texts = [text_of(join(folder, ".gitignore")) or "" for folder in folders]
    forms = (f"{module}/", f"{module}.py", f"src/{module}/", f"src/{module}.py")
    return any(module in text for text in texts) and any(
        is_ignored(join(folder, form), text_of) for folder in folders for form in forms
    )
