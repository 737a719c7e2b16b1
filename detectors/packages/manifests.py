"""Finding a repository's manifests, and reading them through the engine."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import folder_of
from detectors.model import Answer, Found, Gap, Side, Status, Unknown
from detectors.needs import Ecosystem
from detectors.packages.kinds import kind_of
from detectors.packages.readers import read
from detectors.packages.records import Manifest
from detectors.repo import Repo, memo


class Parsed(NamedTuple):
    """A manifest is read as a fact, so that hostile files meet only a killable worker."""

    manifest: Manifest


@fact(Parsed, where=lambda _: True)
def _parse(file: Facts) -> Iterator[Parsed]:
    yield Parsed(read(file.path, file.text))


def manifest_at(repo: Repo, side: Side, path: str) -> Answer[Manifest]:
    """A malformed manifest is `Unknown`. A file of no known kind is read as pip requirements."""
    answer = fetch_manifest(repo, side, path)
    problem = answer.value.problem if isinstance(answer, Found) else None
    return Unknown(problem) if problem else answer


def fetch_manifest(repo: Repo, side: Side, path: str) -> Answer[Manifest]:
    """As `manifest_at`, but a malformed one is found, with its `problem`."""
    answer = repo.facts(side, path, Parsed)
    return Found(answer.value[0].manifest) if isinstance(answer, Found) else answer


def manifest_paths(repo: Repo, ecosystem: Ecosystem) -> Answer[Mapping[str, Sequence[str]]]:
    """The head's manifests of one ecosystem, by the folder that holds them."""
    index = _index(repo)
    return Found(index.value.get(ecosystem, {})) if isinstance(index, Found) else index


@memo
def _index(repo: Repo) -> Answer[Mapping[Ecosystem, Mapping[str, Sequence[str]]]]:
    listing = repo.paths(Side.HEAD)
    if not isinstance(listing, Found):
        return listing
    index: dict[Ecosystem, dict[str, list[str]]] = defaultdict(dict)
    for path in listing.value:
        if (kind := kind_of(path)) and "node_modules/" not in path:
            index[kind.ecosystem].setdefault(folder_of(path), []).append(path)
    return Found(index)


def has_script_metadata(repo: Repo, path: str) -> bool:
    """Whether a changed Python file may declare its own dependencies, as PEP 723 allows."""
    change = repo.files[path].change
    if change.status is Status.DELETED or change.fragment is not None:
        return False
    data = repo.read(Side.HEAD, path)
    return isinstance(data, Found) and b"# /// script" in data.value


def unverified_manifest(path: str, reason: str) -> Gap:
    return Gap(path, f"its dependencies were not verified: {reason}")
