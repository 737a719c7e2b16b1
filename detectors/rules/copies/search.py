"""The originals of a change's new bodies: in the change itself, or in the same folders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias, TypeVar

from detectors.facts import exists_in
from detectors.facts.bodies import Body, LongDoc
from detectors.files.paths import folder_of, role_of
from detectors.files.skips import skip_by_header, skip_by_path
from detectors.files.text import count
from detectors.languages import language_of
from detectors.model import Found, Gap, Role, Side, Status
from detectors.repo import Examination, FileSide, Repo, memo
from detectors.rule import Doubt
from detectors.rules.copies.likeness import (
    Place,
    Reading,
    doubts_about,
    is_substantial,
    read,
    rows_of,
)

#: What one scan reads of the files beside the changed ones, and how many new bodies it seeks there.
_NEIGHBOURS = 300
_NEIGHBOUR_BYTES = 4_000_000
_SOUGHT_PER_FOLDER = 200
#: A body is compared with this many of the same shape, so that a crowd of them stays linear.
_COMPARISONS = 20
_NEW_SHARE = 0.8
#: Near copies start, or end, with the same few calls, and share most calls and rows.
_END_CALLS = 2
_SHARED = 0.7

T = TypeVar("T")
#: By folder and family of languages: for each thing sought, pieces of text that it holds.
_Sought: TypeAlias = dict[tuple[str, str], list[list[str]]]
#: A kind of file, and something that bodies in it may share: a shape, some calls, or a name.
_Key: TypeAlias = tuple[str, object]


class Copy(NamedTuple):
    place: Place
    original: Place
    doubts: list[Doubt]


def copies(repo: Repo) -> Iterator[Copy | Gap]:
    new, standing = _changed_bodies(repo)
    neighbours, unread = _beside(repo, _sought_bodies(repo), Body)
    earlier: dict[_Key, list[Place]] = defaultdict(list)
    for place in (*standing, *map(Place._make, neighbours)) if new else ():
        for key in _keys(place):
            earlier[key].append(place)
    moved: Counter[_Key] = Counter()
    arrivals = Counter((_kind_of(place), place.body.name) for place in new)
    for place in new:
        keys = _keys(place)
        alike = {id(p): p for key in keys for p in earlier[key][:_COMPARISONS]}.values()
        if copy := _best_copy(repo, place, [p for p in alike if _may_repeat(place.body, p.body)]):
            shape = keys[0]
            moved[shape] += 1
            if moved[shape] > _removed(repo)[shape] - _first_arrivals(repo, earlier[shape]):
                name = _kind_of(place), place.body.name
                is_old = _removed(repo)[name] >= (arrivals[name] if earlier[shape] else 1)
                yield from () if is_old else [copy]
        for key in keys:
            earlier[key].append(place)
    if unread:
        yield Gap("", f"new functions were not compared with {count(unread, 'file')} beside them")


def _kind_of(place: Place) -> str:
    """Its file's extension, with `.tsx` taken for `.ts`."""
    return place.path.rpartition(".")[2].removesuffix("x")


def _keys(place: Place) -> list[_Key]:
    """Where to look for a body's original, its own shape first."""
    kind, calls = _kind_of(place), place.body.calls
    ends = (calls[:_END_CALLS], calls[-_END_CALLS:]) if len(calls) > _END_CALLS else ()
    return [(kind, trait) for trait in (place.body.shape, *ends)]


def _may_repeat(one: Body, other: Body) -> bool:
    """A quick test, for reading a body closely is slow."""
    if one.shape == other.shape:
        return True
    shared = len(set(one.calls).intersection(other.calls))
    if shared < _SHARED * max(len(one.calls), len(other.calls)):
        return False
    ours, theirs = rows_of(one), rows_of(other)
    return (ours & theirs).total() >= _SHARED * max(ours.total(), theirs.total())


def _first_arrivals(repo: Repo, earlier: list[Place]) -> int:
    """1 if the first body of a shape is itself new: it then accounts for one that was removed."""
    file = repo.files.get(earlier[0].path) if earlier else None
    return int(file is not None and _is_new(file, earlier[0].body))


def _best_copy(repo: Repo, place: Place, earlier: list[Place]) -> Copy | None:
    if not earlier or not is_substantial(place, ours := _reading(repo, place.body)):
        return None
    weaker = None
    for original in earlier[:_COMPARISONS]:
        doubts = doubts_about(place, original, ours, _reading(repo, original.body))
        if doubts == []:
            return Copy(place, original, doubts)
        weaker = weaker or (Copy(place, original, doubts) if doubts else None)
    return weaker


@memo
def _reading(repo: Repo, body: Body) -> Reading:
    return read(body)


def _is_new(file: Examination, body: Body) -> bool:
    span = body.span
    return file.lines.added_within(span) >= _NEW_SHARE * (span.end_line - span.line + 1)


@memo
def _changed_bodies(repo: Repo) -> tuple[list[Place], list[Place]]:
    """The changed files' bodies: those that the change wrote, and those that stood there."""
    new: list[Place] = []
    standing: list[Place] = []
    for file in repo.files.values():
        for body in file.facts.get((Side.HEAD, Body), ()):
            (new if _is_new(file, body) else standing).append(Place(file.path, body))
    return new, standing


@memo
def _removed(repo: Repo) -> Counter[_Key]:
    """How many bodies of each shape and name went, so that as many may only have moved."""
    removed: Counter[_Key] = Counter()
    for file in repo.files.values():
        if file.change.status is Status.ADDED or not any(len(run) > 3 for run in file.removed):
            continue
        before = repo.facts(Side.BASE, file.change.base_path, Body)
        if isinstance(before, Found):
            after = file.facts.get((Side.HEAD, Body), ())
            kept = (body for body in after if not _is_new(file, body))
            removed += _census(file.path, before.value) - _census(file.path, kept)
    return removed


def _census(path: str, bodies: Iterable[Body]) -> Counter[_Key]:
    shapes = ((_keys(Place(path, body))[0], body.name) for body in bodies)
    return Counter(key for shape, name in shapes for key in (shape, (shape[0], name)))


def docs_in(repo: Repo, file: FileSide) -> tuple[LongDoc, ...]:
    docs = repo.facts(file.side, file.path, LongDoc)
    return docs.value if isinstance(docs, Found) else ()


@memo
def doc_places(repo: Repo, side: Side) -> dict[int, list[str]]:
    """For each long docstring, the files that hold it: those that edit it, then the others."""
    edited: list[tuple[str, LongDoc]] = []
    standing: list[tuple[str, LongDoc]] = []
    sought: _Sought = defaultdict(list)
    for file in (repo.file_side(side, path) for path in repo.files):
        for doc in docs_in(repo, file) if exists_in(LongDoc, file.language) else ():
            (edited if file.touched(doc.span) else standing).append((file.path, doc))
            if file.touched(doc.span):
                sought[folder_of(file.path), file.language.family].append([doc.longest_line])
    places: dict[int, dict[str, None]] = defaultdict(dict)
    for path, doc in (*edited, *standing, *_beside(repo, sought, LongDoc)[0]):
        places[doc.checksum][path] = None
    return {checksum: list(paths) for checksum, paths in places.items()}


@memo
def _sought_bodies(repo: Repo) -> _Sought:
    sought: _Sought = defaultdict(list)
    for place in () if repo.whole_tree else _changed_bodies(repo)[0]:
        key = folder_of(place.path), repo.files[place.path].language.family
        if len(sought.get(key, ())) >= _SOUGHT_PER_FOLDER:
            continue
        if is_substantial(place, reading := _reading(repo, place.body)):
            sought[key].append(sorted(set(reading.names), key=len, reverse=True))
    return sought


def _beside(repo: Repo, sought: _Sought, kind: type[T]) -> tuple[list[tuple[str, T]], int]:
    """The facts of unchanged files that may hold an original, and how many files went unread."""
    paths, unread = _affordable(repo, set(sought))
    found: list[tuple[str, T]] = []
    for path in paths:
        text, language = repo.text(Side.HEAD, path), language_of(path)
        if not isinstance(text, Found):
            continue
        # Parsing is the cost, and a file that lacks the pieces of a text cannot hold the whole.
        wanted = sought[folder_of(path), language.family][:_SOUGHT_PER_FOLDER]
        is_likely = any(_holds_most(text.value, pieces) for pieces in wanted)
        if is_likely and not skip_by_header(text.value, language):
            facts = repo.facts(Side.HEAD, path, kind)
            found += ((path, fact) for fact in (facts.value if isinstance(facts, Found) else ()))
    return found, unread


def _holds_most(text: str, pieces: list[str]) -> bool:
    """A near copy has a few names of its own."""
    lacking = (piece for piece in pieces if piece not in text)
    return next(islice(lacking, min(len(pieces) // 3, 2), None), None) is None


def _affordable(repo: Repo, sought: set[tuple[str, str]]) -> tuple[list[str], int]:
    if not sought or repo.whole_tree:
        return [], 0
    listing, folders = repo.paths(Side.HEAD), repo.folders()
    if not isinstance(listing, Found) or not isinstance(folders, Found):
        return [], 0
    changed = repo.changed_paths
    paths = [
        path
        for folder, family in sorted(sought)
        for path in folders.value.get(folder, ())
        if (language := language_of(path)).family == family and path not in changed
        if role_of(path, language) is Role.SOURCE and not skip_by_path(path)
    ]
    chosen, room = [], _NEIGHBOUR_BYTES
    for path in islice(paths, _NEIGHBOURS):
        if listing.value[path].size <= room:
            room -= listing.value[path].size
            chosen.append(path)
    return chosen, len(paths) - len(chosen)
