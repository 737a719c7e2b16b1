"""A source made of two local trees and the changes between them."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.sources import Comparison
from bot.sources.trees import EmptyTree, Tree, search_tree
from detectors.model import Answer, Change, Found, Side, Status
from detectors.needs import Entry, File, Listing, Search

OPAQUE = "a symbolic link or a submodule"


class LocalSource:
    def __init__(self, comparison: Comparison, base: Tree, head: Tree) -> None:
        self._comparison = comparison
        self._trees = {Side.BASE: base, Side.HEAD: head}

    def compare(self) -> Comparison:
        return self._comparison

    def paths(self, listing: Listing) -> Answer[Mapping[str, Entry]]:
        return Found(self._trees[listing.side].entries)

    def read(self, files: Sequence[File]) -> Mapping[File, Answer[bytes]]:
        answers: dict[File, Answer[bytes]] = {}
        for side, tree in self._trees.items():
            asked = [file for file in files if file.side is side]
            answers.update(zip(asked, tree.read([file.path for file in asked]), strict=True))
        return answers

    def search(self, search: Search) -> Answer[tuple[str, ...]]:
        return search_tree(self._trees[Side.HEAD], search)


def whole_tree(tree: Tree, commit: str | None = None, date: datetime | None = None) -> LocalSource:
    """Every file of a tree, as if one change had added them all."""
    changes = tuple(added(path, entry) for path, entry in tree.entries.items())
    comparison = Comparison(changes, head=commit, committed=date, whole_tree=True)
    return LocalSource(comparison, EmptyTree(), tree)


def added(path: str, entry: Entry) -> Change:
    return Change(path, Status.ADDED, opaque=OPAQUE if entry.opaque else None)
