"""One side of the repository, for code that cannot go on without its answers."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, wraps
from typing import TypeVar, TypeVarTuple

from detectors.files.paths import folder_of, folders_above, join
from detectors.languages import language_of
from detectors.model import Answer, Found, Side, Unknown
from detectors.needs import Entry
from detectors.packages.manifests import manifest_at
from detectors.packages.records import Manifest
from detectors.repo import Repo, memo
from detectors.symbols.summary import Summary

S = TypeVar("S")
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_UNREADABLE = Summary(open_scopes=frozenset({""}), redirects=True)


class Unanswered(Exception):
    """An early return on an `Unknown`. `answered` turns it back into one, for the rules."""

    def __init__(self, answer: Unknown) -> None:
        self.answer = answer


def value_of(answer: Answer[T]) -> T | None:
    """An answer's value; None if it is absent."""
    if isinstance(answer, Unknown):
        raise Unanswered(answer)
    return answer.value if isinstance(answer, Found) else None


def answered(work: Callable[[*Arguments], T], *args: *Arguments) -> T | Unknown:
    try:
        return work(*args)
    except Unanswered as unanswered:
        return unanswered.answer


def together(work: Callable[[S], T], items: Iterable[S]) -> list[T]:
    """Work on every item even if one must wait, so that their questions share a round."""
    results, waiting = [], None
    for item in items:
        try:
            results.append(work(item))
        except Unanswered as unanswered:
            waiting = unanswered.answer  # The exception itself would hold this frame in a cycle.
    if waiting:
        raise Unanswered(waiting)
    return results


def ask_early(work: Callable[[S], object], items: Iterable[S]) -> None:
    """Ask now for what will probably be wanted, to share a round with the next question."""
    with suppress(Unanswered):
        together(work, items)


class Tree:
    def __init__(self, repo: Repo, side: Side) -> None:
        self.repo = repo
        self.side = side

    @cached_property
    def files(self) -> Mapping[str, Entry]:
        return value_of(self.repo.paths(self.side)) or {}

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

    def family(self, path: str) -> str:
        """A script with no extension is known by its first line, which its examination read."""
        file = self.repo.files.get(path)
        return (file.language if file else language_of(path)).family

    def text(self, path: str) -> str:
        return value_of(self.repo.text(self.side, path)) or ""

    def summary(self, path: str) -> Summary:
        """A file that cannot be read may hold anything."""
        if self.repo.is_link(self.side, path):
            return _UNREADABLE
        found = value_of(self.repo.facts(self.side, path, Summary))
        return found[0] if found else _UNREADABLE

    def manifests(self, paths: Iterable[str]) -> list[Manifest]:
        answers = [manifest_at(self.repo, self.side, path) for path in paths]
        return [manifest for answer in answers if (manifest := value_of(answer))]


@memo
def tree_of(repo: Repo, side: Side) -> Tree:
    return Tree(repo, side)


def tree_memo(function: Callable[[Tree, *Arguments], T]) -> Callable[[Tree, *Arguments], T]:
    """`memo`, for a function of one side."""

    @memo
    def of_repo(_: Repo, tree: Tree, args: tuple[*Arguments]) -> T:
        return function(tree, *args)

    @wraps(function)
    def of_tree(tree: Tree, /, *args: *Arguments) -> T:
        return of_repo(tree.repo, tree, args)

    return of_tree


def files_above(repo: Repo, path: str, *names: str) -> list[str]:
    """`Tree.above` at the head, for a caller that can do without: none while it is unlisted."""
    found = answered(tree_of(repo, Side.HEAD).above, path, *names)
    return [] if isinstance(found, Unknown) else found


@tree_memo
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
