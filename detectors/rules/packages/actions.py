"""Third-party GitHub Actions that follow a branch."""

import re
from collections.abc import Iterator

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Gap, Span, Tier, value_or
from detectors.packages.addresses import branch_of
from detectors.packages.workflows import Action, Workflow
from detectors.repo import Repo, memo, settled_text
from detectors.rule import Doubt, Example, Hit, side_rule

_OWN = Doubt("own-action", "It looks like an action or a workflow of the project's own account.")
_CHANNEL = Doubt("release-channel", "Its makers offer this branch as the way to get releases.")

GITHUBS_OWN = ("actions/", "github/")
_CHANNELS = ("stable", "beta", "nightly", "release", "releases")
#: These have no releases to follow, or their reference names the tool to install.
_UNVERSIONED = (
    "taiki-e/install-action", "dtolnay/install", "dtolnay/rust-toolchain", "google/oss-fuzz",
    "Homebrew/actions",
)  # fmt: skip
_TOP_MANIFESTS = ("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "composer.json")
_HOME = (
    r"""(?im)^[ \t"]*+(?:module|repository|homepage|source[ \w]*+|url|issues|bug[ \w]*+)\W{1,8}"""
    r"(?:[a-z+]++://)?github\.com/([\w-]++)/"
)
_WORKFLOW = ".github/workflows/ci.yml"


@side_rule(
    id="action-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A third-party action that follows a branch.",
    question="Can this action be pinned to a commit or a release?",
    why="Whoever can push to that branch runs code in this workflow, with its secrets.",
    doubts=(_OWN, _CHANNEL),
    exceptions=("GitHub's own actions",),
    requires=(Workflow,),
    requires_base=(Workflow,),
    flags=[Example(_WORKFLOW, "steps:\n  - uses: someone/deploy@main\n", [2])],
    allows=[Example(_WORKFLOW, "steps:\n  - uses: someone/deploy@v2\n")],
)
def action_on_branch(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    for workflow in value_or(repo.facts(file.side, file.path, Workflow), ()):
        if workflow.problem:
            yield Gap(file.path, f"its actions were not checked: {workflow.problem}")
        first = {f"{each.repository}@{each.reference}": each for each in workflow.actions[::-1]}
        for key, action in first.items():
            if branch_of(action.reference) and not action.name.startswith(GITHUBS_OWN):
                written = Span(action.written, action.written)
                span = written if file.touched(written) else Span(action.line, action.line)
                message = f"{quote(action.name)} follows the branch {quote(action.reference)}."
                doubts = list(_doubts(repo, action)) if file.touched(span) else []
                yield Hit(span, message, doubts=doubts, key=key)


def _doubts(repo: Repo, action: Action) -> Iterator[Doubt]:
    # What is kept under `.github` is mostly shared within one organisation.
    if "/.github/" in action.name or action.name.partition("/")[0].lower() in own_accounts(repo):
        yield _OWN
    if action.reference.partition("/")[0] in _CHANNELS or action.repository in _UNVERSIONED:
        yield _CHANNEL


@memo
def own_accounts(repo: Repo) -> set[str]:
    """The GitHub accounts that the base's top manifests give as the project's home."""
    text = "\n".join(settled_text(repo, name) or "" for name in _TOP_MANIFESTS)
    return {account.lower() for account in re.findall(_HOME, text)}
