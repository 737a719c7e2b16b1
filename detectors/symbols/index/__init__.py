"""Answers questions about names across files, on demand and for either side of a change.

This module follows one import. `uses` lists what a file asks of other modules, `changes` says what
a change did to definitions, and `users` finds who relies on one. All of it rests on each blob's
`Summary`, and reads only the files that a question leads to. See docs/resolution.md.
"""

from collections.abc import Sequence

from detectors.languages import Language
from detectors.model import Side, Unknown
from detectors.names import Definition, Import
from detectors.repo import Repo
from detectors.symbols.index.finders import FINDERS
from detectors.symbols.index.tree import Tree, answered, tree_of
from detectors.symbols.index.verdicts import Missing, Origin, Resolved, Verdict
from detectors.symbols.index.walk import Walk

__all__ = [
    "Missing",
    "Origin",
    "Resolved",
    "definitions_of",
    "is_indexed",
    "offer_of",
    "origin_of",
    "resolve",
]


def is_indexed(language: Language) -> bool:
    """Whether its imports are followed into other files."""
    return language.family in FINDERS and language.grammar is not None


def origin_of(repo: Repo, path: str, imported: Import) -> Origin:
    """Who provides the module that a file of the head imports."""
    tree = tree_of(repo, Side.HEAD)
    finder = FINDERS.get(tree.family(path))
    origin = answered(finder.origin, tree, path, imported) if finder else None
    return origin if isinstance(origin, Origin) else Origin.UNKNOWN


def resolve(
    repo: Repo, side: Side, path: str, imported: Import, members: Sequence[str] = ()
) -> Verdict | Unknown:
    """Whether a file's import exists, and then each of `members` through it."""
    return answered(_follow, tree_of(repo, side), path, imported, members, False)


def definitions_of(repo: Repo, side: Side, path: str, imported: Import) -> tuple[Definition, ...]:
    """What an import is, through any re-exports. Nothing where that cannot be seen."""
    verdict = answered(_follow, tree_of(repo, side), path, imported, (), True)
    return verdict.definitions if isinstance(verdict, Resolved) else ()


def offer_of(tree: Tree, path: str, name: str, deep: bool = False) -> Verdict:
    """What asking a file's module for a dotted name comes to, even if that file is gone."""
    finder = FINDERS[tree.family(path)]
    start = finder.address(tree, path)
    if start is None:
        return Missing(path)
    return Walk(tree, finder).descend(start._replace(names=[*start.names, *name.split(".")]), deep)


def _follow(tree: Tree, path: str, imported: Import, members: Sequence[str], deep: bool) -> Verdict:
    finder = FINDERS.get(tree.family(path))
    return Walk(tree, finder).follow(path, imported, members, deep) if finder else None
