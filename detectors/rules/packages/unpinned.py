"""Dependencies that can change without a commit here."""

from collections.abc import Iterator

from detectors.facts import Facts
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Gap, Role, Span, Tier
from detectors.packages.additions import Addition, additions
from detectors.packages.addresses import is_outside
from detectors.packages.commands import Command, installs_from_branches, is_script
from detectors.packages.governance import is_fixture
from detectors.packages.locks import locked
from detectors.packages.references import ENDINGS, branches_followed
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule, rule
from detectors.rules.packages.downloads import first_of_each
from detectors.rules.packages.new_packages import hit_on

_LOCKED = Doubt("locked-commit", "A lock file that this change updates records the commit.")
_TEST_MATRIX = Doubt("test-matrix", "It is for a test job, which may be meant to try the latest.")
_MODULE = 'module "kit" {{\n  source = "git::https://example.com/kit.git?ref={}"\n}}\n'


@repo_rule(
    id="dependency-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A new git dependency that follows a branch.",
    question="Which commit or release was this tested with, and can it be pinned to that?",
    why="Whoever can push to that branch decides what the next install runs.",
    doubts=(_LOCKED, _TEST_MATRIX),
    exceptions=("a commit, a tag, or a reference that holds a version number",),
    flags=[Example("requirements.txt", "kit @ git+https://example.com/kit.git@main\n", [1])],
    allows=[Example("requirements.txt", "kit @ git+https://example.com/kit.git@v1.4.0\n")],
)
def dependency_on_branch(repo: Repo) -> Iterator[Hit | Gap]:
    found = additions(repo)
    yield from found.gaps
    for addition in found.entries:
        branch = addition.dependency.branch
        if branch is not None:
            followed = f"the branch {quote(branch)}" if branch else "the default branch"
            message = f"{quote(addition.dependency.name)} follows {followed} of a git repository."
            yield hit_on(addition, message, *_branch_doubts(repo, addition))


def _branch_doubts(repo: Repo, addition: Addition) -> Iterator[Doubt]:
    locks = locked(repo, addition.ecosystem, addition.path).items()
    if any(path in repo.changed_paths and addition.name in names for path, names in locks):
        yield _LOCKED
    if not {"ci", "gemfiles"}.isdisjoint(addition.path.split("/")):
        yield _TEST_MATRIX


@repo_rule(
    id="dependency-outside-repository",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A new dependency on a path outside the repository.",
    question="Is this left over from local work, and which release or commit should it use?",
    why="It installs only on a machine that has that path, and takes whatever lies there.",
    exceptions=("a path that holds a variable", "a project template"),
    crowd=4,
    flags=[Example("Gemfile", 'gem "rack", path: "/Users/sam/forks/rack"\n', [1])],
    allows=[Example("web/package.json", '{"dependencies": {"kit": "file:../kit"}}\n')],
)
def dependency_outside_repository(repo: Repo) -> Iterator[Hit]:
    for addition in additions(repo).entries:
        name, folder = addition.dependency.name, addition.dependency.folder or ""
        if is_outside(folder) and not is_kind(addition.path, PathKind.TEMPLATE):
            message = f"{quote(name)} is taken from {quote(folder)}, outside the repository."
            yield hit_on(addition, message)


@rule(
    id="module-on-branch",
    category=Category.UNPINNED_SOURCE,
    rewordable=False,  # Another address is another source, however like the old one.
    tier=Tier.PROMPT,
    summary="A pre-commit hook, or a Terraform, CMake, Swift, CocoaPods or Mix dependency, that "
    "follows a git branch.",
    question="Which commit or release was this tested with, and can it be pinned to that?",
    why="Whoever can push to that branch decides what the next build runs.",
    flags=[Example("main.tf", _MODULE.format("main"), [2])],
    allows=[Example("main.tf", _MODULE.format("v1.4.0"))],
)
def module_on_branch(file: Facts) -> Iterator[Hit]:
    if file.path.endswith(ENDINGS) and not is_fixture(file.path):
        for found in first_of_each(branches_followed(file.path, file.lines)):
            yield _hit(found, f"{quote(found.source)} follows the branch {quote(found.text)}.")


@rule(
    id="install-from-branch",
    category=Category.UNPINNED_SOURCE,
    rewordable=False,  # Another address is another source, however like the old one.
    tier=Tier.SIGNAL,
    summary="A script that installs a package from a git branch.",
    question="Is following this branch deliberate, or can it be pinned to a commit?",
    why="The same script installs different code from one day to the next.",
    roles=frozenset(Role) - {Role.DOCS},
    flags=[Example("Dockerfile", "RUN pip install git+https://example.com/kit.git\n", [1])],
    allows=[Example("Dockerfile", "RUN pip install git+https://example.com/kit.git@v1.4.0\n")],
)
def install_from_branch(file: Facts) -> Iterator[Hit]:
    if "git+" in file.text and is_script(file.path, file.text):
        for command in first_of_each(installs_from_branches(file.lines)):
            yield _hit(command, f"{quote(command.text, 120)} follows a branch.")


def _hit(command: Command, message: str) -> Hit:
    return Hit(Span(command.line, command.line), message, key=command.source)
