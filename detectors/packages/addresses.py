"""What the paths, addresses and git references in a manifest say."""

import posixpath
import re
from pathlib import PureWindowsPath

from detectors.files.paths import folder_of
from detectors.needs import Ecosystem

_PIN = (
    r"(?i)^(?:(?:refs/)?tags/|semver:|[0-9a-f]{7,64}$)"  # A tag, a range or a commit.
    r"|[$%{]"  # A variable, which may well hold one.
    r"|(?:^|[-_/@.])(?:v|r|rel|b)?\d|\d[._]\d"  # A version.
)
#: Names of branches, which may hold a number too, unless that is a whole version.
_BRANCH = (
    r"(?!.*\d\.\d+\.\d)(?:refs/(?:heads|pull)/"
    r"|(?:origin|feat|feature|fix|bugfix|hotfix|chore|dev|wip|pr|patch|issue)[-_/]"
    r"|releases?/v?\d+$|.*(?:[.-]x|[-_/](?:branch|stable|maintenance|main|master))$)"
)
_ARCHIVE = (
    r"://(?:codeload\.)?git(?:hub|lab)\.com/[^/]++/[^/]++/(?:-/)?(?:archive|tarball|zipball|tar\.gz)"
    r"/((?:refs/\w+/)?[^/#]+?)(?:/|\.zip|\.tar\.gz|#|$)"
)
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
#: A login runs to the last "@", and a backslash ends the host as a slash does.
_PLACE = re.compile(r"(?:://(?:[^/\\?#\s]*@)?|^git@)([\w.-]++)(?::\d++(?=/))?[/:]?([\w.-]*+)")
_HOME = ("~", "$HOME", "${HOME}", "%USERPROFILE%")


def beside(manifest: str, written: str) -> str:
    """The path, from the repository's top, that a manifest means. An absolute one stays so."""
    written = written.replace("\\", "/")
    start = "" if _is_absolute(written) else folder_of(manifest)
    path = posixpath.normpath(posixpath.join(start, written))
    return "" if path == "." else path


def is_outside(path: str) -> bool:
    """Whether a result of `beside` leaves the repository. With a variable, that is not known."""
    has_variable = any(mark in path for mark in "$%{") and not path.startswith(_HOME)
    return not has_variable and (_is_absolute(path) or path.partition("/")[0] == "..")


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", *_HOME)) or PureWindowsPath(path).is_absolute()


def without_file_scheme(address: str) -> str:
    return address.removeprefix("file:").removeprefix("//")


def branch_of(reference: str | None) -> str | None:
    """The branch that a git reference follows, "" for the default one; None if it is a pin.

    Git spells tags and branches alike, so a name that holds a version is taken for a tag.
    """
    if not reference:
        return ""
    return reference if re.match(_BRANCH, reference) or not re.search(_PIN, reference) else None


def archived_branch(address: str) -> str | None:
    """The branch whose latest state a forge's archive, such as `…/archive/main.zip`, holds."""
    found = re.search(_ARCHIVE, address)
    return branch_of(found[1]) if found else None


def origin_of(address: str) -> str:
    """The host in an address, and on a forge the account too; "" if it has none. Never a login."""
    found = _PLACE.search(address)
    host = found[1].lower().removeprefix("codeload.") if found else ""
    return f"{host}/{found[2].lower()}" if found and host in _FORGES else host


def is_public_index(address: str) -> bool:
    """As `is_stock_index`, or npm's registry, which only a team that means it spells out."""
    *_, name, top = f".{origin_of(address)}".split(".")
    return is_stock_index(address) or (name == "npmjs" and top == "org")


def is_stock_index(address: str) -> bool:
    """Whether it is the public index, as Pipenv, Bundler and NuGet write it into new files.

    Each stands at the top of the `.org` domain that has its ecosystem's name.
    """
    place = address.partition("://")[2].rstrip("/")
    place = re.sub(r"^(?:www|api|repo)\.", "", place)
    name, _, rest = place.partition(".")
    return name in tuple(Ecosystem) and rest in ("org", "org/simple", "org/v3/index.json")
