"""Follows an import to the file and the definition that it names. See docs/resolution.md.

Each family of languages has a module here with the two functions of `_Resolver`.
"""

from typing import Protocol

from detectors.languages import language_of
from detectors.model import Side, Unknown
from detectors.repo import Repo
from detectors.symbols.imports import Import, hooks_of
from detectors.symbols.resolution.tree import Tree, Unsettled, tree_of
from detectors.symbols.resolution.verdicts import Missing, Origin, Resolved, Verdict

__all__ = ["Missing", "Origin", "Resolved", "family_of", "origin_of", "resolve"]


class _Resolver(Protocol):
    def origin(self, tree: Tree, path: str, imported: Import) -> Origin: ...

    def resolve(
        self, tree: Tree, path: str, imported: Import, members: tuple[str, ...]
    ) -> Verdict: ...


def origin_of(repo: Repo, path: str, imported: Import) -> Origin:
    """Who provides the module that a file of the head imports."""
    try:
        return _resolver(repo, path).origin(tree_of(repo, Side.HEAD), path, imported)
    except Unsettled:
        return Origin.UNKNOWN


def resolve(
    repo: Repo, side: Side, path: str, imported: Import, members: tuple[str, ...] = ()
) -> Verdict | Unknown:
    """Whether an import exists, and then each of `members` through it."""
    try:
        return _resolver(repo, path).resolve(tree_of(repo, side), path, imported, members)
    except Unsettled as unsettled:
        return unsettled.answer


def family_of(repo: Repo, path: str) -> str:
    """A script with no extension is known by its first line, which its examination read."""
    file = repo.files.get(path)
    return (file.language if file else language_of(path)).family


def _resolver(repo: Repo, path: str) -> _Resolver:
    resolver: _Resolver = hooks_of(__name__, family_of(repo, path) or "python")
    return resolver
