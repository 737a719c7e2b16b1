"""One side of the repository, for code that cannot go on without its answers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, wraps
from typing import Any, TypeVar, TypeVarTuple

from detectors.facts.manifests import Manifest
from detectors.files.paths import folder_of, folders_above, join
from detectors.model import Answer, Found, Side, Unknown
from detectors.needs import Entry
from detectors.packages.manifests import manifest_at
from detectors.repo import Repo, memo
from detectors.symbols.outlines import Outline

S = TypeVar("S")
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_UNREADABLE = Outline({}, open_scopes=frozenset({""}), redirects=True)


class Unsettled(Exception):
    """An answer has not come yet, or could not be had."""

    def __init__(self, answer: Unknown) -> None:
        self.answer = answer


def settled(answer: Answer[T]) -> T | None:
    """An answer's value; None if it is absent."""
    if isinstance(answer, Unknown):
        raise Unsettled(answer)
    return answer.value if isinstance(answer, Found) else None


class Tree:
    """A method that takes several paths asks for them all before it raises `Unsettled`."""

    def __init__(self, repo: Repo, side: Side) -> None:
        self.repo = repo
        self.side = side
        self.results: dict[Hashable, dict[Hashable, Any]] = defaultdict(dict)
        self._outlines: dict[str, Outline] = {}

    @cached_property
    def files(self) -> Mapping[str, Entry]:
        return settled(self.repo.paths(self.side)) or {}

    @cached_property
    def folders(self) -> Mapping[str, list[str]]:
        """The names of the files and folders in each folder."""
        folders: dict[str, list[str]] = {"": []}
        for path in self.files:
            is_new = True
            while is_new:
                path, _, name = path.rpartition("/")
                is_new = path not in folders
                folders.setdefault(path, []).append(name)
        return folders

    def names_in(self, folder: str) -> list[str]:
        return self.folders.get(folder, [])

    def is_opaque(self, path: str) -> bool:
        """Whether a path is, or lies behind, a symbolic link or a submodule."""
        entries = (self.files.get(each) for each in (path, *folders_above(path)))
        return any(entry is not None and entry.opaque for entry in entries)

    def above(self, path: str, *names: str) -> list[str]:
        """The files with these names in the folders above a path, nearest first."""
        candidates = (join(folder, name) for folder in folders_above(path) for name in names)
        return [candidate for candidate in candidates if candidate in self.files]

    def texts(self, paths: Iterable[str]) -> list[str]:
        answers = [self.repo.text(self.side, path) for path in paths]
        return [settled(answer) or "" for answer in answers]

    def manifests(self, paths: Iterable[str]) -> list[Manifest]:
        answers = [manifest_at(self.repo, self.side, path) for path in paths]
        return [manifest for answer in answers if (manifest := settled(answer))]

    def outlines(self, paths: Iterable[str]) -> list[Outline]:
        return self.each(self.outline, paths)

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            is_readable = not self.is_opaque(path)
            found = settled(self.repo.facts(self.side, path, Outline)) if is_readable else None
            self._outlines[path] = found[0] if found else _UNREADABLE
        return self._outlines[path]

    def each(self, work: Callable[[S], T], items: Iterable[S]) -> list[T]:
        """Work on every item even if one must wait, so that their questions share a round."""
        results, waiting = [], None
        for item in items:
            try:
                results.append(work(item))
            except Unsettled as unsettled:
                waiting = unsettled
        if waiting:
            raise waiting
        return results


@memo
def tree_of(repo: Repo, side: Side) -> Tree:
    return Tree(repo, side)


def files_above(repo: Repo, path: str, *names: str) -> list[str]:
    """`Tree.above` at the head, for a caller that can do without: none while it is unlisted."""
    try:
        return tree_of(repo, Side.HEAD).above(path, *names)
    except Unsettled:
        return []


def kept(function: Callable[[Tree, *Arguments], T]) -> Callable[[Tree, *Arguments], T]:
    """Remember a function's results. Any that it returns is final, since waiting raises."""

    @wraps(function)
    def remembered(tree: Tree, /, *args: *Arguments) -> T:
        results: dict[Hashable, T] = tree.results[function]
        if args not in results:
            results[args] = function(tree, *args)
        return results[args]

    return remembered


@kept
def by_stem(tree: Tree, folder: str) -> Mapping[str, list[str]]:
    """The names in a folder, by what stands before their first dot."""
    names: dict[str, list[str]] = {}
    for name in tree.names_in(folder):
        names.setdefault(name.partition(".")[0], []).append(name)
    return names


def inside(folder: str, relative: str) -> str | None:
    """A relative path from the repository's top; None if it leaves the repository."""
    path = folder
    for part in relative.split("/"):
        if part == ".." and not path:
            return None
        if part not in ("", "."):
            path = folder_of(path) if part == ".." else join(path, part)
    return path


def name_of(path: str) -> str:
    return path.rpartition("/")[2]
