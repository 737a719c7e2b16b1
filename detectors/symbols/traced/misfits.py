"""The members that plain JavaScript asks for in vain, and the promises that it takes for values."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.examination import FileSide
from detectors.files.paths import folder_of, name_of
from detectors.model import Gap, Role, Side, Status, Unknown
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.symbols.index.search import suffixes_of, texts_mentioning, words_in
from detectors.symbols.index.tree import Tree, answered, tree_of
from detectors.symbols.index.uses import runs_in_place
from detectors.symbols.misfits import Ground, Misfit, Mismatch
from detectors.symbols.near_names import nearest
from detectors.symbols.scripts.records import CALL, Access, Consumed, Lack
from detectors.symbols.traced import suppliers
from detectors.symbols.traced.alterations import alteration_behind, alterations
from detectors.symbols.traced.values import (
    SUFFIXES,
    Traced,
    family_of,
    members_of,
    objects_in,
    thing_of,
    value_of,
)

_MOST_SOUGHT = 100
#: Every object or function has these, or a test library or a bundler adds them.
_OF_EVERYTHING = re.compile(
    r"constructor|prototype|name|length|call|apply|bind|toString|toLocaleString|valueOf|should"
    r"|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|default|__\w+"
)


class _Suspect(NamedTuple):
    """A misfit, unless the rest of the repository explains it."""

    misfit: Misfit
    #: What lacks the member. For a call, None unless the callee is known only by its name.
    owner: Traced | None = None
    is_proved: bool = False
    #: The use is of an instance, whose class gives it no data and never had the member.
    is_stateless: bool = False

    @property
    def owners(self) -> list[str]:
        return [each.name for each in self.misfit.grounds] if self.owner else []

    @property
    def word(self) -> str:
        return self.misfit.detail if self.owner else self.misfit.subject


def misfits_in(repo: Repo, file: FileSide) -> Iterator[Misfit | Gap]:
    """Those of the base only excuse those of the head, so they need no confirming."""
    for each in _suspects(repo, file):
        if isinstance(each, Unknown):
            yield Gap(file.path, f"its members and calls were not verified: {each.reason}")
        elif file.side is Side.BASE or each.is_proved:
            yield each.misfit
        elif not repo.waiting:
            sought, texts, failure = _mentions(repo)
            if each.word not in sought:
                failure = Unknown(f"more than {_MOST_SOUGHT} members seem to be missing")
            if not _is_explained(each, texts):
                unverified = f"its members were not verified: {failure and failure.reason}"
                yield Gap(file.path, unverified) if failure else each.misfit


def users_left_behind(repo: Repo) -> Iterator[str | Gap]:
    paths, failure = _users(repo)
    yield from paths
    if failure:
        yield Gap("", f"uses of changed JavaScript members were not verified: {failure.reason}")


@memo
def _users(repo: Repo) -> tuple[list[str], Unknown | None]:
    """The files that name an altered member, and its owner or its module."""
    lost, made_async, _ = alterations(repo)
    grounds = [each for each in (*lost, *made_async) if _word(each)]
    if repo.waiting or not grounds:
        return [], None
    words = sorted({f".{_word(each)}" if each in lost else _word(each) for each in grounds})
    near = {folder_of(each.path) for each in grounds}
    texts, failure = texts_mentioning(repo, Search(tuple(words), SUFFIXES), near)
    homes = {word for each in grounds for word in _homes(each)}
    altered, paths = _altered_words(repo), {each.path for each in grounds}
    return [
        path
        for path, text in texts.items()
        if not altered.isdisjoint(held := set(words_in(text)))
        and (path in paths or not homes.isdisjoint(held))
    ], failure


def _word(ground: Ground) -> str:
    return ground.name.rpartition(".")[2]


def _homes(ground: Ground) -> list[str]:
    stem = name_of(ground.path.rpartition(".")[0].removesuffix("/index"))
    return [ground.name.partition(".")[0], *words_in(stem)[-1:]]


@memo
def _altered_words(repo: Repo) -> set[str]:
    lost, made_async, _ = alterations(repo)
    return {_word(each).removeprefix("#") for each in (*lost, *made_async)}


@memo
def _suspects(repo: Repo, file: FileSide) -> list[_Suspect | Unknown]:
    """On the head, only edited lines and uses of altered members are looked at."""
    tree = tree_of(repo, file.side)
    if file.role is Role.DOCS or not runs_in_place(file.path):
        return []
    objects = answered(objects_in, tree, file.path)
    if objects is None or isinstance(objects, Unknown):
        return [objects] if objects else []
    uses: list[Access | Consumed] = [*objects.accesses, *objects.consumed]
    if file.side is Side.HEAD:
        altered = _altered_words(repo)
        uses = [u for u in uses if file.touched(u.span) or u.name.removeprefix("#") in altered]
    else:
        names = _suspected_words(repo)
        uses = [each for each in uses if each.name in names]
    found = (
        answered(_missing, tree, file, use)
        if isinstance(use, Access)
        else answered(_unawaited, tree, file, use)
        for use in uses
    )
    return list(dict.fromkeys(filter(None, found)))


def _missing(tree: Tree, file: FileSide, access: Access) -> _Suspect | None:
    if _OF_EVERYTHING.fullmatch(access.name):
        return None
    value = value_of(tree, file.path, access.owner)
    if value is None or value.is_promised:
        return None
    values, inherited = family_of(tree, value, 0)
    tables = [members_of(tree, each) for each in values]
    if inherited is None or any(access.name in each for each in (inherited, *tables)):
        return None
    thing, similar = thing_of(tree, value), nearest(access.name, {n for t in tables for n in t})
    grounds = tuple(Ground(each.path, thing_of(tree, each).name) for each in values)
    subject = thing.name or name_of(value.path)
    misfit = Misfit(Mismatch.MEMBER, access.span, subject, access.name, similar or "", grounds)
    # An object may be mixed into another, and data may be meant to lack a field.
    is_loose = not thing.is_class and (value.is_receiver or not thing.own)
    is_doubtful = is_loose or (access.lack is Lack.READS_UNDEFINED and not access.name.isupper())
    if file.side is Side.BASE or alteration_behind(tree.repo, misfit):
        return _Suspect(misfit, value)
    is_stateless = value.is_instance and not any(thing_of(tree, v).has_state for v in values)
    return None if is_doubtful else _Suspect(misfit, value, is_stateless=is_stateless)


def _unawaited(tree: Tree, file: FileSide, call: Consumed) -> _Suspect | None:
    misfit = Misfit(Mismatch.UNAWAITED, call.span, call.name, hint=call.how)
    if value := value_of(tree, file.path, call.callee):
        thing = thing_of(tree, value)
        misfit = misfit._replace(grounds=(Ground(value.path, thing.name),))
        return _Suspect(misfit, is_proved=True) if thing.is_async else None
    # The receiver is unknown, but the change itself wrote an async method of a telling name.
    edit = alterations(tree.repo).async_methods.get(call.name)
    is_unknown = call.callee is None or CALL in call.callee.steps
    if edit is None or not is_unknown or call.name.islower() or file.side is Side.BASE:
        return None
    return _Suspect(misfit._replace(grounds=(Ground(edit.path, call.name),)))


@memo
def _all_suspects(repo: Repo) -> list[_Suspect]:
    edited = (
        path
        for path, file in repo.files.items()
        if path.endswith(SUFFIXES) and not file.is_inert
        if file.change.status is not Status.DELETED
    )
    files = (repo.file_side(Side.HEAD, p) for p in dict.fromkeys((*edited, *_users(repo)[0])))
    return [each for file in files for each in _suspects(repo, file) if isinstance(each, _Suspect)]


@memo
def _suspected_words(repo: Repo) -> set[str]:
    return {each.word for each in _all_suspects(repo)}


@memo
def _mentions(repo: Repo) -> tuple[set[str], Mapping[str, str], Unknown | None]:
    """One search for all that may explain a suspect."""
    suspects = [each for each in _all_suspects(repo) if not each.is_proved]
    sought = set(list(dict.fromkeys(each.word for each in suspects))[:_MOST_SOUGHT])
    if repo.waiting:
        return sought, {}, None
    chosen = (each for each in suspects if each.word in sought)
    words = {word for each in chosen for word in suppliers.words_to_seek(each.word, each.owners)}
    search = Search(tuple(sorted(words)), suffixes_of(["javascript"]))
    return sought, *texts_mentioning(repo, search)


def _is_explained(suspect: _Suspect, texts: Mapping[str, str]) -> bool:
    owner, word = suspect.owner, suspect.word
    if owner is None:
        return not suppliers.is_only_async(texts, word)
    if suppliers.is_assigned(texts, word, suspect.owners):
        return True
    name = suspect.misfit.subject
    return owner.is_receiver and (
        suppliers.may_be_in_subclass(texts, word, name, owner.path)
        or suppliers.may_be_lent(texts, word, name, suspect.is_stateless)
    )
