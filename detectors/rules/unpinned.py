"""Code that is fetched from somewhere that can change without a commit here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from detectors.catalog import Example, Hit, change_rule, repo_rule
from detectors.ecosystems.additions import additions
from detectors.ecosystems.addresses import branch_of
from detectors.ecosystems.commands import Command, installs_from_branches, piped_downloads
from detectors.ecosystems.governance import is_fixture
from detectors.ecosystems.references import ENDINGS, branches_followed
from detectors.facts import ChangedFile, Facts
from detectors.model import Category, Gap, Role, Span, Tier
from detectors.repo import Repo
from detectors.text import quote

_USES = r"""[\s{-]*+uses:\s*+["']?(([\w-]++)/[\w.-]++)([\w./-]*+)@([^\s"'#,}]++)"""
_GITHUBS_OWN = ("actions", "github")
#: Branches that their actions document as the way to choose a release or a toolchain.
_CHANNEL = r"stable|beta|nightly|releases?/.*"
_SCRIPT = (
    r"(?i)\.(?:sh|bash|zsh|ksh|fish|ps1|bat|cmd|mk|ya?ml|tf|hcl|tpl)$"
    r"|(?:^|[/.])(?:dockerfile|containerfile|(?:gnu)?makefile|justfile|jenkinsfile|vagrantfile"
    r"|(?:mise|netlify|pixi|pyproject)\.toml"
    r"|earthfile|procfile|package\.json|devcontainer\.json)(?:[.-][^/]*)?$"
)
_WORKFLOW = ".github/workflows/ci.yml"
_MODULE = 'module "kit" {{\n  source = "git::https://example.com/kit.git?ref={}"\n}}\n'


@repo_rule(
    id="dependency-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A new git dependency that follows a branch.",
    question="Which commit or release was this tested with, and can it be pinned to that?",
    why="Whoever can push to that branch decides what the next install runs.",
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
            yield addition.hit(
                f"{quote(addition.dependency.name)} follows {followed} of a git repository."
            )


@change_rule(
    id="module-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A pre-commit hook, or a Terraform, CMake, Swift, CocoaPods or Mix dependency, that "
    "follows a git branch.",
    question="Which commit or release was this tested with, and can it be pinned to that?",
    why="Whoever can push to that branch decides what the next build runs.",
    flags=[Example("main.tf", _MODULE.format("main"), [2])],
    allows=[Example("main.tf", _MODULE.format("v1.4.0"))],
)
def module_on_branch(file: ChangedFile) -> Iterator[Hit]:
    path = file.head.path
    if path.endswith(ENDINGS) and not is_fixture(path):
        for found in _new(file, partial(branches_followed, path)):
            yield _hit(found, f"{quote(found.source)} follows the branch {quote(found.text)}.")


@change_rule(
    id="action-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A third-party action that follows a branch.",
    question="Can this action be pinned to a commit or a release?",
    why="Whoever can push to that branch runs code in this workflow, with its secrets.",
    where=lambda language: language.kind != "code",
    flags=[Example(_WORKFLOW, "steps:\n  - uses: someone/deploy@main\n", [2])],
    allows=[Example(_WORKFLOW, "steps:\n  - uses: someone/deploy@v2\n")],
)
def action_on_branch(file: ChangedFile) -> Iterator[Hit]:
    path = file.head.path
    is_workflow = ".github/" in path or path.endswith(("action.yml", "action.yaml"))
    if not is_workflow or not path.endswith((".yml", ".yaml")):
        return
    for command in _new(file, _actions_on_branches):
        action, _, branch = command.text.partition("@")
        # Workflows and actions kept under `.github` are mostly shared within one organisation.
        is_weak = "/.github/" in action or re.fullmatch(_CHANNEL, branch)
        message = f"{quote(action)} follows the branch {quote(branch)}."
        yield _hit(command, message)._replace(tier=Tier.SIGNAL if is_weak else None)


def _actions_on_branches(lines: Sequence[str]) -> Iterator[Command]:
    for number, line in enumerate(lines, 1):
        uses = re.match(_USES, line) if "uses:" in line else None
        if uses and uses[2] not in _GITHUBS_OWN and branch_of(uses[4]):
            yield Command(number, number, f"{uses[1]}@{uses[4]}", f"{uses[1]}{uses[3]}@{uses[4]}")


@change_rule(
    id="piped-download",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A download that is piped straight to a shell.",
    question="Can this fetch a fixed version, and check its checksum before running it?",
    why="It runs whatever that address serves on the day, unread.",
    roles=frozenset(Role) - {Role.DOCS},
    flags=[Example("Dockerfile", "RUN curl -fsSL https://example.dev/install.sh | sh\n", [1])],
    allows=[
        Example("Dockerfile", "RUN curl -fsSL https://example.dev/kit.tgz | sha256sum\n"),
        Example("check.sh", 'echo "To install: curl https://example.dev/install.sh | sh"\n'),
    ],
)
def piped_download(file: ChangedFile) -> Iterator[Hit]:
    if _is_script(file.head):
        for command in _new(file, piped_downloads):
            yield _hit(command, f"{quote(command.text, 120)} runs a download unchecked.")


@change_rule(
    id="install-from-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.SIGNAL,
    summary="A script that installs a package from a git branch.",
    question="Is following this branch deliberate, or can it be pinned to a commit?",
    why="The same script installs different code from one day to the next.",
    roles=frozenset(Role) - {Role.DOCS},
    flags=[Example("Dockerfile", "RUN pip install git+https://example.com/kit.git\n", [1])],
    allows=[Example("Dockerfile", "RUN pip install git+https://example.com/kit.git@v1.4.0\n")],
)
def install_from_branch(file: ChangedFile) -> Iterator[Hit]:
    if "git+" in file.head.text and _is_script(file.head):
        for command in _new(file, installs_from_branches):
            yield _hit(command, f"{quote(command.text, 120)} follows a branch.")


def _is_script(file: Facts) -> bool:
    if "ISSUE_TEMPLATE" in file.path or is_fixture(file.path):
        return False
    if file.text.startswith("#!") and "sh" in file.lines[0]:
        return True
    return bool(re.search(_SCRIPT, file.path))


def _new(
    file: ChangedFile, find: Callable[[Sequence[str]], Iterable[Command]]
) -> Iterator[Command]:
    """The first command for each source that the file did not fetch from before."""
    commands = list(find(file.head.lines))
    seen = {each.source for each in find(file.base.lines)} if commands and file.base else set()
    for command in commands:
        line = file.lines.first_added(Span(command.line, command.end_line))
        if line and command.source not in seen:
            seen.add(command.source)
            yield command._replace(line=line)


def _hit(command: Command, message: str) -> Hit:
    return Hit(Span(command.line, command.line), message, key=command.source)
