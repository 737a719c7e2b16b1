"""What to ask of the type checker about a change, and which edit is behind each answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from detectors.examination import Examination
from detectors.model import Found, Gap, GapKind, Role, Side, Status, Unknown
from detectors.names import Definition, Kind, Passing, Signature
from detectors.repo import Repo, memo
from detectors.symbols.index.changes import NameChange, name_changes
from detectors.symbols.misfits import Alteration, Ground, Misfit, Mismatch
from detectors.symbols.typed.records import Checked, TypeCheck, is_run

#: A line that may hold a call, an argument or a member, and is no import or comment.
_MAY_MISFIT = re.compile(r"(?!\s*+(?:from |import |#))(?:.*?(?:\(|[^\d\s]\.[^\W\d]|,)|\s+\w+=)")
_RETURNS_SEVERAL = re.compile(r"\s*+return\b.*[,(]|\s*+[\w.\[\]]+,$")
_WHOLE_FILE = ((1, 10**9),)


class _Alterations(NamedTuple):
    """Each as in a `TypeCheck`."""

    altered: dict[Ground, Alteration]
    rebuilt: dict[Ground, Alteration]
    rebased: dict[Ground, Alteration]


@memo
def misfits_at_head(repo: Repo) -> tuple[Mapping[str, Sequence[Misfit]], list[Gap]]:
    """By path. Those on untouched lines may be old."""
    files = [file for file in _python_files(repo) if file.change.status is not Status.DELETED]
    lines = tuple((file.path, _edited_runs(file)) for file in files if _may_misfit(repo, file))
    altered, rebuilt, rebased = map(tuple, _alterations(repo))
    if repo.waiting or not (lines or altered or rebuilt or rebased):
        return {}, []
    return _ask(repo, TypeCheck(Side.HEAD, lines, altered, rebuilt, rebased))


@memo
def misfits_at_base(repo: Repo) -> tuple[Mapping[str, Sequence[Misfit]], list[Gap]]:
    """In the files where the head has some, and in those that they may have moved from."""
    head, _ = misfits_at_head(repo)
    words = {_word(each) for misfits in head.values() for each in misfits}
    paths = {path for path in head if path not in repo.files}
    for file in _python_files(repo):
        removed = (
            "\n".join(repo.edited_lines(Side.BASE, file).values()) if file.lines.removed else ""
        )
        is_origin = not words.isdisjoint(re.findall(r"\w+", removed))
        if is_origin or not all(_is_inserted(file, each) for each in head.get(file.path, ())):
            paths.add(file.change.base_path)
    if repo.waiting or not paths:
        return {}, []
    return _ask(repo, TypeCheck(Side.BASE, tuple((path, _WHOLE_FILE) for path in sorted(paths))))


def alteration_behind(repo: Repo, misfit: Misfit) -> Alteration | None:
    altered, rebuilt, rebased = _alterations(repo)
    if misfit.kind is Mismatch.MEMBER:
        names = [f"{each.name}.{misfit.detail}" for each in misfit.grounds]
        # The class may have moved to another file.
        gone = (
            edit for ground, edit in altered.items() if ground.name in names and edit.is_removal
        )
        return next(gone, None) or next(filter(None, map(rebased.get, misfit.grounds)), None)
    owners = (g._replace(name=g.name.removesuffix(".__init__")) for g in misfit.grounds)
    edits = (altered.get(each) or rebuilt.get(each) or rebased.get(each) for each in owners)
    return next(filter(None, edits), None)


def _ask(repo: Repo, need: TypeCheck) -> tuple[Mapping[str, Sequence[Misfit]], list[Gap]]:
    answer = repo.get(need)
    reason = answer.reason if isinstance(answer, Unknown) else ""
    misfits, why, has_failed = answer.value if isinstance(answer, Found) else Checked({}, reason)
    kind = GapKind.LOST if has_failed else GapKind.UNVERIFIED
    gap = Gap("", f"Python's calls and members were not checked: {why}", kind)
    return misfits, [gap] if why else []


def _is_inserted(file: Examination, misfit: Misfit) -> bool:
    """Whether it lies wholly on lines that replace nothing, so that the base cannot have it."""
    edit = file.lines.edit_at(misfit.span.line)
    return edit is not None and not edit.old and misfit.span.end_line in edit.new


def _word(misfit: Misfit) -> str:
    return misfit.detail if misfit.kind is Mismatch.MEMBER else misfit.subject.rpartition(".")[2]


def _python_files(repo: Repo) -> Iterator[Examination]:
    for path, file in repo.files.items():
        if is_run(path) and not file.is_inert and file.role is not Role.DOCS:
            yield file


def _may_misfit(repo: Repo, file: Examination) -> bool:
    sides = list(Side) if file.lines.removed else [Side.HEAD]
    lines = (line for side in sides for line in repo.edited_lines(side, file).values())
    return any(map(_MAY_MISFIT.match, lines))


def _edited_runs(file: Examination) -> tuple[tuple[int, int], ...]:
    """Where lines were only removed, the line that follows stands for them."""
    return tuple((e.new.start, max(e.new.start, e.new.stop - 1)) for e in file.lines.edits)


@memo
def _alterations(repo: Repo) -> _Alterations:
    found = _Alterations({}, {}, {})
    paths = {file.path for file in _python_files(repo)}
    changes = [e for e in name_changes(repo) if e.file.path in paths] if paths else []
    kept = {each.name for each in changes if each.after and each.after.definitions}
    old = {(each.file.path, each.name) for each in changes if each.before}
    for change in changes:
        parent = change.name.rpartition(".")[0]
        is_in_old_class = (change.file.path, parent) in old and parent in kept
        if parent and not is_in_old_class:
            continue
        _note(repo, change, found)
    return found


def _note(repo: Repo, change: NameChange, found: _Alterations) -> None:
    before = change.before.definitions[-1] if change.before and change.before.definitions else None
    after = change.after.definitions[-1] if change.after and change.after.definitions else None
    either, file = after or before, change.file
    if either is None or (file.role is Role.TEST and either.name.startswith("test")):
        return
    line = change.former_place.line
    if after:
        line = (
            file.lines.first_added(after.span)
            or file.lines.first_cut(after.span)
            or after.span.line
        )
    edit, ground = Alteration(file.path, line, after is None), Ground(file.path, change.name)
    if before and after and after.kind is Kind.CLASS:
        if not set(before.bases) <= set(after.bases) or before.decorators != after.decorators:
            found.rebased[ground] = edit._replace(line=after.span.line)
        return
    is_altered = _is_altered(repo, file, before, after) if before and after else bool(either.parent)
    if not is_altered:
        return
    is_abstract = any("abstract" in each for each in either.decorators)
    is_field = either.kind is Kind.VARIABLE and not either.name.isupper()
    if either.parent and (either.name == "__init__" or is_abstract or is_field or after is None):
        found.rebuilt.setdefault(Ground(file.path, either.parent), edit)
    # A new method can break only the calls that it takes over from a base.
    is_override = after and after.signature and _has_bases(repo, file, either.parent)
    if (either.name == "__call__" or not either.name.endswith("__")) and (before or is_override):
        found.altered[ground] = edit


def _is_altered(repo: Repo, file: Examination, before: Definition, after: Definition) -> bool:
    if not (before.signature and after.signature):
        lost_default = before.fingerprint is not None and after.fingerprint is None
        return before.signature != after.signature or (bool(after.parent) and lost_default)
    if before.decorators != after.decorators or _narrows(before.signature, after.signature):
        return True
    if before.fingerprint == after.fingerprint:
        return False
    sides = ((Side.HEAD, after.span), (Side.BASE, before.span))
    return any(
        span.line <= number <= span.end_line
        for side, span in sides
        for number in _edited_returns(repo, file, side)
    )


@memo
def _edited_returns(repo: Repo, file: Examination, side: Side) -> list[int]:
    """The edited lines that may be, or be part of, a `return` of several values."""
    return [n for n, line in repo.edited_lines(side, file).items() if _RETURNS_SEVERAL.match(line)]


def _narrows(before: Signature, after: Signature) -> bool:
    """Whether some call that fitted may no longer do so."""
    old, new = before.parameters, after.parameters
    if before.is_async != after.is_async or len(new) < len(old):
        return True
    for was, now in zip(old, new, strict=False):
        if (was.name, was.passing) != (now.name, now.passing) or was.optional > now.optional:
            return True
    rests = (Passing.REST, Passing.NAMED_REST)
    return any(not each.optional and each.passing not in rests for each in new[len(old) :])


def _has_bases(repo: Repo, file: Examination, name: str) -> bool:
    return Ground(file.path, name) in _heirs(repo)


@memo
def _heirs(repo: Repo) -> set[Ground]:
    return {
        Ground(each.file.path, each.name)
        for each in name_changes(repo)
        if each.after and any(definition.bases for definition in each.after.definitions)
    }
