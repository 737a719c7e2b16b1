"""The GitHub accounts that a project calls home."""

import re

from detectors.engine.select import settled_text
from detectors.repo import Repo, memo

_TOP_MANIFESTS = ("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "composer.json")
_HOME = (
    r"""(?i)[\s"]*+(?:module|repository|homepage|source[ \w]*+|url|issues|bug[ \w]*+)\W{1,8}"""
    r"(?:[a-z+]++://)?github\.com/([\w-]++)/"
)


def is_own(repo: Repo, repository: str) -> bool:
    """Whether `owner/name` has the owner that a manifest at the top gives for the project."""
    return repository.partition("/")[0].lower() in _accounts(repo)


@memo
def _accounts(repo: Repo) -> set[str]:
    """The base is asked, since the head could lie."""
    lines = "\n".join(settled_text(repo, name) or "" for name in _TOP_MANIFESTS).split("\n")
    return {found[1].lower() for line in lines if (found := re.match(_HOME, line))}
