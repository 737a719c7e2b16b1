"""Lock files: finding them, and reading them through the engine."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import folders_above, join
from detectors.model import Answer, Found, Side, Unknown, value_or
from detectors.needs import Ecosystem
from detectors.packages.locks.formats import FORMATS, read
from detectors.packages.locks.records import Lock
from detectors.packages.names import canonical
from detectors.repo import Repo, memo


class ParsedLock(NamedTuple):
    lock: Lock


@fact(ParsedLock, where=lambda _: True)
def _parse(file: Facts) -> Iterator[ParsedLock]:
    yield ParsedLock(read(file.path, file.text))


def lock_at(repo: Repo, side: Side, path: str) -> Answer[Lock]:
    """A malformed lock is `Unknown`."""
    answer = repo.facts(side, path, ParsedLock)
    if not isinstance(answer, Found):
        return answer
    lock = answer.value[0].lock
    return Unknown(lock.problem) if lock.problem else Found(lock)


def locks_above(repo: Repo, ecosystem: Ecosystem, manifest: str) -> list[str]:
    """The head's lock files beside or above a manifest, nearest first."""
    entries = value_or(repo.paths(Side.HEAD), {})
    names = [name for name, each in FORMATS.items() if each.ecosystem is ecosystem]
    paths = (join(folder, name) for folder in folders_above(manifest) for name in names)
    return [path for path in paths if path in entries and not entries[path].opaque]


def locked(
    repo: Repo, ecosystem: Ecosystem, manifest: str, side: Side = Side.HEAD
) -> dict[str, frozenset[str]]:
    """The canonical names in each readable lock file beside or above a manifest."""
    paths = locks_above(repo, ecosystem, manifest)
    return {path: _names(repo, ecosystem, side, path) for path in paths}


@memo
def asked_by_members(repo: Repo, ecosystem: Ecosystem, path: str) -> frozenset[str]:
    """The canonical names that a workspace's lock holds because one of its members asks."""
    lock = lock_at(repo, Side.HEAD, path)
    members = lock.value.members if isinstance(lock, Found) and lock.value.members[1:] else ()
    return frozenset(canonical(ecosystem, w.name) for each in members for w in each.wants or ())


@memo
def _names(repo: Repo, ecosystem: Ecosystem, side: Side, path: str) -> frozenset[str]:
    lock = lock_at(repo, side, path)
    entries = lock.value.entries if isinstance(lock, Found) else ()
    return frozenset(canonical(ecosystem, each.name) for each in entries)
