"""The edits to JavaScript that can break code which the change did not touch."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.examination import Examination
from detectors.model import Side, Status, Unknown
from detectors.names import dotted
from detectors.repo import Repo, memo
from detectors.symbols.index.tree import answered, tree_of
from detectors.symbols.index.uses import runs_in_place
from detectors.symbols.misfits import Alteration, Ground, Misfit, Mismatch
from detectors.symbols.scripts.records import Objects
from detectors.symbols.traced.values import objects_in


class Alterations(NamedTuple):
    #: Members that are gone from a class or an object that stays.
    lost: dict[Ground, Alteration]
    #: Functions that were not async before.
    made_async: dict[Ground, Alteration]
    #: By name, the methods that are async now and were not there, or not async, before.
    async_methods: dict[str, Alteration]


@memo
def alterations(repo: Repo) -> Alterations:
    found = Alterations({}, {}, {})
    for path, file in repo.files.items():
        if file.is_inert or file.change.status is Status.DELETED or not runs_in_place(path):
            continue
        after = _objects(repo, Side.HEAD, path)
        if after and file.change.status is not Status.ADDED:
            if before := _objects(repo, Side.BASE, file.change.base_path):
                _compare(file, before, after, found)
        elif after:
            found.async_methods.update(_async_methods(file, {}, after))
    return found


def alteration_behind(repo: Repo, misfit: Misfit) -> Alteration | None:
    lost, made_async, _ = alterations(repo)
    if misfit.kind is Mismatch.MEMBER:
        edits = (lost.get(g._replace(name=dotted(g.name, misfit.detail))) for g in misfit.grounds)
    else:
        edits = (made_async.get(ground) for ground in misfit.grounds)
    return next(filter(None, edits), None)


def _objects(repo: Repo, side: Side, path: str) -> Objects | None:
    found = answered(objects_in, tree_of(repo, side), path)
    return None if isinstance(found, Unknown) else found


def _compare(file: Examination, before: Objects, after: Objects, found: Alterations) -> None:
    old, new = _members(before), _members(after)
    for name in old.keys() & new.keys():
        for member in old[name].keys() - new[name].keys():
            edit = Alteration(file.path, file.lines.to_head(old[name][member]), is_removal=True)
            found.lost[Ground(file.path, dotted(name, member.removeprefix("static ")))] = edit
    were_plain = {each.name for each in before.things.values() if not each.is_async}
    for thing in after.things.values():
        is_edited = file.lines.edit_at(thing.line) is not None
        if thing.is_async and is_edited and thing.name in were_plain:
            found.made_async[Ground(file.path, thing.name)] = Alteration(file.path, thing.line)
    found.async_methods.update(_async_methods(file, before.async_methods, after))


def _members(objects: Objects) -> dict[str, dict[str, int]]:
    """The line of each member, by the name of its owner."""
    found: dict[str, dict[str, int]] = {}
    for thing in (each for each in objects.things.values() if not each.is_open):
        lines = found.setdefault(thing.name, {})
        lines.update((name, each.line) for name, each in thing.of_instances.items())
        lines.update((f"static {name}", each.line) for name, each in thing.own.items())
    return found


def _async_methods(
    file: Examination, before: Mapping[str, int], after: Objects
) -> Iterator[tuple[str, Alteration]]:
    for name, line in after.async_methods.items():
        if name not in before:
            yield name, Alteration(file.path, line)
