"""The indexes that a repository chooses in its builds: by variable, or by a command's option."""

import re
from collections.abc import Iterator

from detectors.files.paths import PathKind, folder_of, folders_above, is_kind
from detectors.model import Answer, Found, Side, Unknown, value_or
from detectors.needs import Ecosystem
from detectors.packages.addresses import is_stock_index
from detectors.packages.governance import folder_served
from detectors.repo import Repo, memo

_MOST_FILES = 200
_GIVEN = r"""["']?[ \t?:=]++["']?(?P<value>[^\s"']*+)"""
#: `value` is an index's address, and `names` are the patterns of the packages that it serves.
_SETTINGS = {
    Ecosystem.PYPI: [
        rf"\b(?:(?:PIP|UV)_(?:EXTRA_)?INDEX(?:_URL)?|UV_DEFAULT_INDEX|PDM_PYPI_URL){_GIVEN}",
        rf"\bconfig set \w+\.(?:extra-)?index-url{_GIVEN}",
        # An option holds for a manifest only in a command that installs one.
        r"\b(?:pip3? install|uv sync)\b(?=.{0,300}?\s(?:-[re] ?\S|--requirement|\.[\s\[]))"
        rf".{{0,300}}?\s(?:-i|--(?:extra-)?index-url){_GIVEN}",
    ],
    Ecosystem.NPM: [
        r"(?P<names>@[\w.-]++):registry\b",
        r"(?i)\b(?:npm_config_registry|yarn_(?:npm_)?registry(?:_server)?)\b",
        r"\bconfig set (?:registry|npmRegistryServer)\b|\b(?:ci|install)\b.{0,200}?--registry\b",
    ],
    Ecosystem.GO: [
        rf"\bGO(?:PRIVATE|NOPROXY|NOSUMDB){_GIVEN.replace('value', 'names')}",
        r"\bGOPROXY\W{1,8}https?://(?![\w.]*golang\.)",
    ],
    Ecosystem.CARGO: [r"\[source\.crates-io\]|\bsource\.crates-io\.replace-with"],
    Ecosystem.MAVEN: [r"\bmvnw?\b.{0,300}?\s(?:-s|--settings)[\s=]|<mirror>"],
    Ecosystem.NUGET: [r"(?i)\bnuget (?:add source|sources add)\b"],
    Ecosystem.RUBYGEMS: [r"\bBUNDLE_MIRROR__|\bbundle config\b.{0,40}?\bmirror\."],
}


def own_index_around(repo: Repo, ecosystem: Ecosystem, manifest: str) -> Answer[list[str]]:
    """Patterns for the names that the builds around a manifest get from an index of their own."""
    by_folder = _build_files(repo)
    paths = [path for folder in folders_above(manifest) for path in by_folder.get(folder, ())]
    if len(paths) > _MOST_FILES:
        return Unknown(f"more than {_MOST_FILES} build files could each set an index")
    texts = {path: repo.text(Side.HEAD, path) for path in paths}
    for path, text in texts.items():
        if isinstance(text, Unknown):
            return Unknown(f"{path} may set an index, but {text.reason}")
    return Found([each for path in paths for each in _patterns_in(repo, ecosystem, path)])


@memo
def _build_files(repo: Repo) -> dict[str, list[str]]:
    """By the folder that each serves."""
    listing = repo.paths(Side.HEAD)
    found: dict[str, list[str]] = {}
    for path in value_or(listing, {}):
        if is_kind(path, PathKind.CI | PathKind.BUILD_ENVIRONMENT):
            found.setdefault(folder_served(folder_of(path)), []).append(path)
    return found


@memo
def _patterns_in(repo: Repo, ecosystem: Ecosystem, path: str) -> list[str]:
    lines = (line for line in repo.lines(Side.HEAD, path) if not line.lstrip().startswith("#"))
    text = "\n".join(lines).replace("\\\n", " ") + "\n"
    settings = (found for each in _SETTINGS[ecosystem] for found in re.finditer(each, text))
    return [pattern for found in settings for pattern in _served(found.groupdict())]


def _served(setting: dict[str, str]) -> Iterator[str]:
    if names := setting.get("names"):
        # What a variable holds is not known, so it may name anything.
        yield from (each.partition("$")[0] + "*" * ("$" in each) for each in names.split(","))
    elif "names" not in setting and not is_stock_index(setting.get("value", "")):
        yield "*"
