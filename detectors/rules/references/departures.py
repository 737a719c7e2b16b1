"""The paths that a change takes away, and the unchanged files that may still name them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import filterfalse
from typing import NamedTuple

from detectors.examination import FileSide
from detectors.files.ignores import matcher
from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, name_of
from detectors.model import Change, Found, Gap, Side, Status, Unknown
from detectors.needs import Search
from detectors.references.reading import endings_read
from detectors.references.records import References
from detectors.repo import Repo, memo
from detectors.symbols.index.search import texts_mentioning
from detectors.symbols.index.tree import answered, tree_of

#: Each word of a search costs a pass over the repository's docs and scripts.
MOST_SOUGHT = 400
_NOT_ABOUT_TODAY = PathKind.CHANGELOG | PathKind.FIXTURE | PathKind.TEMPLATE


class Departure(NamedTuple):
    """A file or a folder that the base has and the head lacks."""

    path: str
    #: The changed file that stands for it.
    cause: str
    moved_to: str | None


def _leaving(repo: Repo) -> list[Change]:
    return [each for each in repo.changes if each.status in (Status.DELETED, Status.RENAMED)]


@memo
def departures(repo: Repo) -> Mapping[str, Departure]:
    left, tree = _leaving(repo), tree_of(repo, Side.HEAD)
    if not left or isinstance(answered(lambda: tree.folders), Unknown):
        return {}
    found: dict[str, Departure] = {}
    for change in left:
        old: str = change.base_path
        new = change.path if change.status is Status.RENAMED else None
        while old and not (old in found or old in tree.files or old in tree.folders):
            found[old] = Departure(old, change.path, new)
            is_kept = new is not None and name_of(new) == name_of(old)
            old, new = folder_of(old), folder_of(new or "") or None if is_kept else None
    return found


@memo
def departures_by_name(repo: Repo) -> Mapping[str, list[Departure]]:
    found = defaultdict(list)
    for path, departure in departures(repo).items():
        found[name_of(path)].append(departure)
    return dict(found)


@memo
def affected(repo: Repo) -> list[str | Gap]:
    """The files that spell a departed path."""
    gone = departures(repo)
    # Whatever names a file in a departed folder names that folder too.
    outermost = [path for path in gone if folder_of(path) not in gone]
    if not outermost:
        listing = repo.paths(Side.HEAD) if _leaving(repo) else None
        return to_check(repo, [], listing if isinstance(listing, Unknown) else None)
    sought = outermost[:MOST_SOUGHT]
    search = Search(tuple(sorted(set(map(_spelling, sought)))), _endings(repo))
    texts, failure = texts_mentioning(repo, search, {folder_of(path) for path in sought})
    if len(outermost) > MOST_SOUGHT:
        failure = Unknown(f"more than {MOST_SOUGHT} paths were moved or deleted")
    found = [path for path, text in texts.items() if any(_may_name(path, text, g) for g in sought)]
    return to_check(repo, found, failure)


@memo
def _endings(repo: Repo) -> tuple[str, ...]:
    return endings_read(tree_of(repo, Side.HEAD).files)


def _spelling(path: str) -> str:
    """A table of contents names a page, and an entry point a module, without its extension."""
    name = name_of(path)
    is_short = name.endswith((".rst", ".py")) and not name.startswith("__")
    return name.rpartition(".")[0] if is_short else name


def _may_name(path: str, text: str, gone: str) -> bool:
    folder = folder_of(gone)
    # MkDocs starts from `docs/` without saying so.
    is_within = folder in folders_above(path) or name_of(path).startswith("mkdocs.")
    return _spelling(gone) in text and (is_within or name_of(folder) in text)


def to_check(repo: Repo, paths: list[str], failure: Unknown | None) -> list[str | Gap]:
    """What a search found, less the files that are never judged, and why there may be more."""
    is_excluded = matcher(repo.config.exclude)
    kept = (path for path in paths if is_current(path) and not is_kind(path, PathKind.RECORD))
    unchecked = "references to what the change removes were not verified"
    gaps = [Gap("", f"{unchecked}: {failure.reason}")] if failure else []
    return [*filterfalse(is_excluded, kept), *gaps]


def is_current(path: str) -> bool:
    """Whether a file speaks of this repository as it is now."""
    return not is_kind(path, _NOT_ABOUT_TODAY) and "_TEMPLATE" not in path.upper()


def references_in(repo: Repo, file: FileSide) -> Iterator[References | Gap]:
    found = repo.facts(file.side, file.path, References) if is_current(file.path) else Found(())
    if isinstance(found, Found):
        yield from found.value
    elif isinstance(found, Unknown):
        yield unverified(file.path, found)


def unverified(path: str, why: Unknown) -> Gap:
    return Gap(path, f"the paths and names that it refers to were not verified: {why.reason}")
