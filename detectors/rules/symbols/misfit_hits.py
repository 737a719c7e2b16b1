"""From the misfits of any language to hits, each with the edit that may be behind it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from detectors.languages import Language
from detectors.model import Gap, Side
from detectors.repo import FileSide, Repo
from detectors.rule import Cause, Hit
from detectors.rules.symbols.wording import also_on
from detectors.symbols.misfits import Misfit
from detectors.symbols.typed.questions import alteration_behind, misfits_at_base, misfits_at_head
from detectors.symbols.waivers import is_waived


def _in_python(repo: Repo, file: FileSide) -> Iterator[Misfit | Gap]:
    misfits, gaps = misfits_at_head(repo) if file.side is Side.HEAD else misfits_at_base(repo)
    yield from misfits.get(file.path, ())
    yield from gaps


_FINDERS: dict[str, Callable[[Repo, FileSide], Iterable[Misfit | Gap]]] = {"python": _in_python}


def has_misfits(language: Language) -> bool:
    return language.family in _FINDERS and not language.cells


def users_left_behind(repo: Repo) -> Iterable[str]:
    return misfits_at_head(repo)[0]


def hits(
    repo: Repo, file: FileSide, wanted: Callable[[Misfit], bool], describe: Callable[[Misfit], str]
) -> Iterator[Hit | Gap]:
    """A fault on several edited lines of a file is one hit."""
    edited: dict[str, list[Misfit]] = defaultdict(list)
    for item in _FINDERS[file.language.family](repo, file):
        if isinstance(item, Gap):
            yield item
        elif wanted(item) and not is_waived(repo, file, item.span):
            key = f"{item.subject} {item.detail}"
            if file.side is Side.BASE:
                yield Hit(item.span, "", key=key)
            elif _is_edited(file, item):
                edited[key].append(item)
            else:
                edit = alteration_behind(repo, item)
                cause = Cause(edit.path, edit.line) if edit else None
                yield Hit(item.span, describe(item), key=key, cause=cause)
    for key, (first, *others) in edited.items():
        message = describe(first) + also_on(first.span, [each.span for each in others])
        yield Hit(first.span, message, key=key)


def _is_edited(file: FileSide, misfit: Misfit) -> bool:
    lines = file.changed.lines if file.changed else None
    return bool(lines and (lines.first_added(misfit.span) or lines.first_cut(misfit.span)))
