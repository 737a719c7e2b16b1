"""Where a local change came from, so that its HTML report can name that and link to it."""

import os
import re
from argparse import Namespace
from urllib.parse import urlsplit

from bot.errors import InputError
from bot.render.payload import Json
from bot.sources import Comparison, git
from bot.sources.git_command import Git
from detectors.engine.secrets import mask

_PULL_REF = re.compile(r"refs/pull/([0-9]+)/merge")
_REMOTE = re.compile(
    r"""(?:(?P<scheme>https?|ssh|git)://)?(?:[^/]*@)?
    (?P<host>[\w-]+(?:\.[\w-]+)+)(?(scheme)(?P<port>:\d+)?/|:/?)
    (?P<name>[\w.-]+(?:/[\w.-]+)+)""",
    re.VERBOSE | re.ASCII,
)


def origin(options: Namespace, change: Comparison) -> Json:
    """The date is the commit's, so that the same input still gives the same bytes."""
    try:
        repository = git.repository(options.repo, offline=True)
    except InputError:
        url = subject = ""
    else:
        url = web_address(repository.line("remote", "get-url", "origin") or "")
        subject = _subject(repository, change)
    name = urlsplit(url).path.strip("/")
    number = _pull_number(name)
    return {
        "repository": name,
        "repository_url": url,
        "number": number,
        "url": f"{url}/pull/{number}" if number else "",
        "title": mask(options.title or subject),
        "author": "",
        "committed_at": change.committed.isoformat() if change.head and change.committed else "",
    }


def web_address(remote: str) -> str:
    """A remote's page, without any login. Empty for a folder, or for an alias of an SSH host."""
    if not (found := _REMOTE.fullmatch(remote.rstrip("/").removesuffix(".git"))):
        return ""
    if found["scheme"] in ("http", "https"):
        return f"{found['scheme']}://{found['host']}{found['port'] or ''}/{found['name']}"
    return f"https://{found['host'].removeprefix('ssh.')}/{found['name']}"


def _subject(repository: Git, change: Comparison) -> str:
    """A commit's subject names the change only where it is the whole change."""
    if not (change.base and change.head):
        return ""
    log = ("log", "-1", "--no-show-signature", "--format=%P%n%s", change.head, "--")
    parent, _, subject = (repository.line(*log) or "").partition("\n")
    return subject if parent == change.base else ""


def _pull_number(repository: str) -> int:
    """The pull request for which GitHub Actions runs this scan, or 0."""
    pull = _PULL_REF.fullmatch(os.environ.get("GITHUB_REF", ""))
    return int(pull[1]) if pull and os.environ.get("GITHUB_REPOSITORY") == repository else 0
