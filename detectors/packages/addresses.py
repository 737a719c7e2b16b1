"""What the paths, addresses and git references in a manifest say."""

import posixpath
import re

from detectors.files.paths import folder_of

_COMMIT = r"[0-9a-fA-F]{7,64}"
_RELEASE = r"(?i)(?:^|[-_/@.])(?:v|r|rel|b)?\d|\d[._]\d"
_BRANCH = (
    r"^refs/(?:heads|pull)/|^(?:origin|feat|feature|fix|bugfix|hotfix|chore|dev|wip|pr|patch|issue"
    r"|releases?(?=/v?\d+$))[-_/]|[.-]x$|[-_/](?:branch|stable|maintenance|main|master)$"
)
_ARCHIVE = (
    r"://(?:codeload\.)?git(?:hub|lab)\.com/[^/]++/[^/]++/(?:-/)?(?:archive|tarball|zipball|tar\.gz)"
    r"/((?:refs/\w+/)?[^/#]+?)(?:/|\.zip|\.tar\.gz|#|$)"
)
_STOCK_INDEX = r"https?://(?:www\.)?[a-z]+\.org(?:/simple)?/?"


def beside(manifest: str, relative: str) -> str:
    """The path, from the repository's top, that a manifest means by a relative one."""
    path = posixpath.normpath(posixpath.join(folder_of(manifest), relative.replace("\\", "/")))
    return "" if path == "." else path


def branch_of(reference: str | None) -> str | None:
    """The branch that a git reference follows, "" for the default one; None if it is a pin.

    Git spells tags and branches alike, so a name that holds a version is taken for a tag.
    """
    if not reference:
        return ""
    if re.search(_BRANCH, reference) and not re.search(r"\d\.\d+\.\d", reference):
        return reference
    is_variable = any(mark in reference for mark in "${%")
    is_tag = reference.startswith(("refs/tags/", "tags/", "semver:")) or re.search(
        _RELEASE, reference
    )
    return None if is_variable or is_tag or re.fullmatch(_COMMIT, reference) else reference


def archived_branch(address: str) -> str | None:
    """The branch whose latest state a forge's archive, such as `…/archive/main.zip`, holds."""
    found = re.search(_ARCHIVE, address)
    return branch_of(found[1]) if found else None


def is_stock_index(address: str) -> bool:
    """Whether it is the public index that Pipenv and Bundler write into every new manifest.

    Those stand at the top of a `.org` domain, with no login. A company's stands below its domain.
    """
    return bool(re.fullmatch(_STOCK_INDEX, address))
