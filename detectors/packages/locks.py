"""The names that lock files hold. They are large, so they are matched by line and not parsed."""

import re

from detectors.files.paths import folders_above, join
from detectors.model import Found, Side
from detectors.needs import Ecosystem
from detectors.packages.names import canonical
from detectors.repo import Repo, memo

_TOML = r'^name = "([^"\n]+)"'
_JSON_KEY = r'"(?:[^"\n]{0,400}node_modules/)?([^"\s]++)":\s*+[{\[]'
_PATTERNS = {
    Ecosystem.PYPI: {
        **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), _TOML),
        "Pipfile.lock": _JSON_KEY,
        "requirements.lock": r"^(\w[\w.-]*+)==",
    },
    Ecosystem.NPM: {
        **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json", "bun.lock"), _JSON_KEY),
        "yarn.lock": r'^"?(@?[^@\s"]++)@',
        "pnpm-lock.yaml": r"^  '?/?((?:@[\w.-]++/)?[\w.-]++)[@/]",
    },
    Ecosystem.GO: {"go.sum": r"^(\S++) "},
    Ecosystem.CARGO: {"Cargo.lock": _TOML},
    Ecosystem.RUBYGEMS: {"Gemfile.lock": r"^    ([\w.-]++) \("},
    Ecosystem.NUGET: {"packages.lock.json": _JSON_KEY},
    Ecosystem.MAVEN: {"gradle.lockfile": r"^([\w.-]++:[\w.-]++):"},
}


def locked(repo: Repo, ecosystem: Ecosystem, manifest: str) -> dict[str, frozenset[str]]:
    """The canonical names in each readable lock file beside or above a manifest."""
    listing = repo.paths(Side.HEAD)
    return {
        path: _names(repo, ecosystem, path, pattern)
        for folder in folders_above(manifest)
        for name, pattern in _PATTERNS[ecosystem].items()
        if isinstance(listing, Found) and (path := join(folder, name)) in listing.value
    }


@memo
def _names(repo: Repo, ecosystem: Ecosystem, path: str, pattern: str) -> frozenset[str]:
    text = repo.text(Side.HEAD, path)
    names = set(re.findall(pattern, text.value, re.MULTILINE)) if isinstance(text, Found) else ()
    return frozenset(canonical(ecosystem, name) for name in names)
