"""Whether a library's users could import a removed name, and the reasons to doubt that any do."""

from itertools import takewhile
from typing import NamedTuple

from detectors.model import Role, Side, value_or
from detectors.names import EVERYTHING
from detectors.repo import Repo, memo
from detectors.rule import Doubt
from detectors.symbols.index import Missing, offer_of
from detectors.symbols.index.changes import NameChange, added_names, removals
from detectors.symbols.index.libraries import PACKAGING, Exposure, is_internal, library_of
from detectors.symbols.index.tree import tree_of
from detectors.symbols.index.users import may_spell, removal_behind
from detectors.symbols.index.uses import uses_in
from detectors.symbols.index.verdicts import Step

_NOTICE = Doubt("gave-notice", "It was marked as deprecated or experimental.")
_PROGRAM = Doubt("program", "The package is also a program, so this may serve only that.")
_UNPUBLISHED = Doubt("unpublished", "The package shows no sign of being published.")
_MOVED = Doubt("moved", "It has only moved, from a place that users were not told to import from.")
_INNER = Doubt("inner-name", "It was shared inside the package, but not marked for its users.")
DOUBTS = (_NOTICE, _PROGRAM, _UNPUBLISHED, _MOVED, _INNER)

_MARKS = ("@", "#", "/", "*")
_PROVISIONAL = ("@Experimental", "@Beta", "@Incubating", "@Internal", "@Unstable", "@ApiStatus.")
_NOTICE_LINES = 12


class Dropped(NamedTuple):
    removal: NameChange
    package: str
    doubts: tuple[Doubt, ...]


def dropped_by(repo: Repo, removal: NameChange) -> Dropped | None:
    """None where no outsider could import the name, or where one still can."""
    if removal.name in ("", EVERYTHING) or removal.file.role is not Role.SOURCE:
        return None
    library = library_of(repo, removal)
    if library is None or is_internal(removal.path, library):
        return None
    packaging, base = PACKAGING[removal.file.language.family], tree_of(repo, Side.BASE)
    exposure = packaging.exposure(repo, removal, library)
    is_unmarked = exposure in (Exposure.UNMARKED, Exposure.INNER)
    if exposure is None or (is_unmarked and (removal.path, removal.name) not in _shared(repo)):
        return None
    if not isinstance(offer_of(tree_of(repo, Side.HEAD), removal.path, removal.name), Missing):
        return None
    is_elsewhere = any(file.role is Role.SOURCE for file in added_names(repo).get(removal.name, ()))
    applies = {
        _NOTICE: _gave_notice(repo, removal),
        _PROGRAM: exposure is not Exposure.FRONT and packaging.is_program(base, removal, library),
        _UNPUBLISHED: packaging.is_unpublished(base, library),
        _MOVED: exposure is Exposure.DUPLICATE or (is_unmarked and is_elsewhere),
        _INNER: exposure is Exposure.INNER,
    }
    return Dropped(removal, library.name or "", tuple(each for each in DOUBTS if applies[each]))


@memo
def _shared(repo: Repo) -> set[Step | None]:
    """The removed names that other modules imported. Those no longer do, so they have changed."""
    words, steps = {name for _, name in removals(repo)}, set()
    for file in repo.files.values():
        if file.role is not Role.TEST and file.language.family in PACKAGING and not file.is_inert:
            path = file.change.base_path
            for use in value_or(uses_in(repo, Side.BASE, path), ()):
                if may_spell(use, words):
                    steps.add(removal_behind(repo, path, use))
    return steps


def _gave_notice(repo: Repo, removal: NameChange) -> bool:
    """Whether the definition, the marks and comments above it, or its file, gave notice."""
    assert removal.before is not None
    lines, span = repo.lines(Side.BASE, removal.path), removal.before.span
    span = next((each.span for each in removal.before.definitions), span)
    above = reversed(lines[max(span.line - 1 - _NOTICE_LINES, 0) : span.line - 1])
    marks = takewhile(lambda line: line.lstrip().startswith(_MARKS), above)
    own = lines[span.line - 1 : min(span.end_line, span.line + _NOTICE_LINES)]
    is_deprecated = any("deprecat" in line.lower() for line in (*marks, *own))
    return is_deprecated or _is_provisional(repo, removal.path)


@memo
def _is_provisional(repo: Repo, path: str) -> bool:
    return any(line.startswith(_PROVISIONAL) for line in repo.lines(Side.BASE, path))
