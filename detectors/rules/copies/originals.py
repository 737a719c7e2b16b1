"""The originals of a change's new functions and blocks: in the change, or in their packages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypeAlias

from detectors.examination import Examination
from detectors.facts.bodies import Body
from detectors.model import Found, Gap, Side, Status
from detectors.repo import Repo, memo
from detectors.rule import Doubt
from detectors.rules.copies.blocks import (
    SHORTEST_BLOCK,
    Run,
    probes_for,
    repeats,
    run_of,
    split_by_age,
)
from detectors.rules.copies.candidates import (
    home_of,
    kind_of_file,
    likely_originals,
    probe,
    records_in,
)
from detectors.rules.copies.likeness import Place, doubts_about, doubts_about_block, is_substantial
from detectors.rules.copies.tokens import Tokens, keywords_of, read, rows_of

#: A body is compared with this many of the same shape, so that a crowd of them stays linear.
_COMPARISONS = 20
_NEW_SHARE = 0.8
#: Near copies start, or end, with the same few calls, and share most calls and rows.
_END_CALLS = 2
_SHARED = 0.7

#: A near copy may have this many names of its own.
_OWN_NAMES = 2

#: A kind of file, and something that bodies in it may share: a shape, some calls, or a name.
_Key: TypeAlias = tuple[str, object]


class Copy(NamedTuple):
    place: Place
    original: Place
    doubts: list[Doubt]


@memo
def copies(repo: Repo) -> list[Copy]:
    return list(_copies(repo))


def _copies(repo: Repo) -> Iterator[Copy]:
    new, standing = _changed_bodies(repo)
    others = _unchanged_bodies(repo)
    if repo.waiting:
        return
    earlier: dict[_Key, list[Place]] = defaultdict(list)
    for place in (*standing, *others) if new else ():
        for key in _keys(place):
            earlier[key].append(place)
    moved: Counter[_Key] = Counter()
    arrivals = Counter((kind_of_file(place.path), place.body.name) for place in new)
    for place in new:
        keys = _keys(place)
        alike = {id(p): p for key in keys for p in earlier[key][:_COMPARISONS]}.values()
        if copy := _best_copy(repo, place, [p for p in alike if _may_repeat(place.body, p.body)]):
            shape = keys[0]
            moved[shape] += 1
            if moved[shape] > _removed(repo)[shape] - _first_arrivals(repo, earlier[shape]):
                name = kind_of_file(place.path), place.body.name
                is_old = _removed(repo)[name] >= (arrivals[name] if earlier[shape] else 1)
                yield from () if is_old else [copy]
        for key in keys:
            earlier[key].append(place)


def copied_blocks(repo: Repo) -> Iterator[tuple[Run, Run, list[Doubt]]]:
    """Each new block with its original, unless its whole function is a copy or it only moved."""
    new, standing = _changed_runs(repo)
    whole = {(copy.place.path, copy.place.body.span) for copy in copies(repo)} if new else None
    if whole is None or repo.waiting:
        return
    removed = {line for file in repo.files.values() for run in file.removed for line in run}
    for copy, original in repeats(new, [*standing, *map(run_of, _unchanged_bodies(repo))]):
        has_moved = 2 * sum(line in removed for line in copy.written()) > len(copy.rows)
        if has_moved or (copy.place.path, copy.place.body.span) in whole:
            continue
        strings = copy.strings - original.strings
        doubts = doubts_about_block(
            copy.place, original.place, strings, copy.has_logic, copy.is_mostly_guards
        )
        if doubts is not None:
            yield copy, original, doubts


def unsearched(repo: Repo) -> Iterator[Gap]:
    if reason := _search(repo)[1]:
        yield Gap("", f"new code was not compared with all of its package: {reason}")


def _keys(place: Place) -> list[_Key]:
    """Where to look for a body's original, its own shape first."""
    kind, calls = kind_of_file(place.path), place.body.calls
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
    if not earlier or not is_substantial(place, ours := _tokens(repo, place)):
        return None
    weaker = None
    for original in earlier[:_COMPARISONS]:
        doubts = doubts_about(place, original, ours, _tokens(repo, original))
        if doubts == []:
            return Copy(place, original, doubts)
        weaker = weaker or (Copy(place, original, doubts) if doubts else None)
    return weaker


@memo
def _tokens(repo: Repo, place: Place) -> Tokens:
    return read(place.body, keywords_of(place.path))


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
            place = Place(file.path, body, home_of(repo, file.path))
            (new if _is_new(file, body) else standing).append(place)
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


@memo
def _changed_runs(repo: Repo) -> tuple[list[Run], list[Run]]:
    """The changed files' runs of lines: those that the change wrote, and those that stood there."""
    new: list[Run] = []
    standing: list[Run] = []
    edits = (edit for file in repo.files.values() for edit in file.lines.edits)
    if repo.whole_tree or all(len(edit.new) < SHORTEST_BLOCK - 1 for edit in edits):
        return new, standing
    for place in chain(*_changed_bodies(repo)):
        for is_new, run in split_by_age(run_of(place), repo.files[place.path].lines):
            (new if is_new else standing).append(run)
    return new, standing


@memo
def _search(repo: Repo) -> tuple[list[str], str]:
    sought = []
    for place in () if repo.whole_tree else _changed_bodies(repo)[0]:
        if is_substantial(place, tokens := _tokens(repo, place)):
            sought.append((place.path, probe(tokens.names, len(place.body.code), _OWN_NAMES)))
    sought += ((run.place.path, each) for run in _changed_runs(repo)[0] for each in probes_for(run))
    return likely_originals(repo, sought)


@memo
def _unchanged_bodies(repo: Repo) -> list[Place]:
    found = records_in(repo, _search(repo)[0], Body)
    return [Place(path, body, home_of(repo, path)) for path, body in found]
