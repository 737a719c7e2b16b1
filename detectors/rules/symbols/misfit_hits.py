"""From the misfits of any language to hits, each with the edit that may be behind it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from detectors.examination import FileSide
from detectors.languages import Language
from detectors.model import Gap, Side
from detectors.repo import Repo
from detectors.rule import Cause, Hit
from detectors.rules.symbols.wording import also_on
from detectors.symbols.misfits import Alteration, Misfit
from detectors.symbols.traced import alterations
from detectors.symbols.traced import misfits as traced
from detectors.symbols.typed import questions
from detectors.symbols.waivers import is_waived


def _in_python(repo: Repo, file: FileSide) -> Iterator[Misfit | Gap]:
    ask = questions.misfits_at_head if file.side is Side.HEAD else questions.misfits_at_base
    misfits, gaps = ask(repo)
    yield from misfits.get(file.path, ())
    yield from gaps


#: By language, what finds the misfits of a file, and the edit behind one.
_FINDERS = {"python": _in_python, "javascript": traced.misfits_in}
_CAUSES = {"python": questions.alteration_behind, "javascript": alterations.alteration_behind}


def has_misfits(language: Language) -> bool:
    return language.name in _FINDERS


def users_left_behind(repo: Repo) -> Iterable[str | Gap]:
    return [*questions.misfits_at_head(repo)[0], *traced.users_left_behind(repo)]


def alteration_behind(repo: Repo, file: FileSide, misfit: Misfit) -> Alteration | None:
    return _CAUSES[file.language.name](repo, misfit)


def hits(
    repo: Repo, file: FileSide, wanted: Callable[[Misfit], bool], describe: Callable[[Misfit], str]
) -> Iterator[Hit | Gap]:
    """A fault on several edited lines of a file is one hit."""
    edited: dict[str, list[Misfit]] = defaultdict(list)
    for item in _FINDERS[file.language.name](repo, file):
        if isinstance(item, Gap):
            yield item
        elif wanted(item) and not is_waived(repo, file, item.span):
            key = f"{item.subject} {item.detail}"
            if file.side is Side.BASE:
                yield Hit(item.span, "", key=key)
            elif _is_edited(file, item):
                edited[key].append(item)
            else:
                edit = alteration_behind(repo, file, item)
                cause = Cause(edit.path, edit.line) if edit else None
                yield Hit(item.span, describe(item), key=key, cause=cause)
    for key, (first, *others) in edited.items():
        message = describe(first) + also_on(first.span, [each.span for each in others])
        yield Hit(first.span, message, key=key)


def _is_edited(file: FileSide, misfit: Misfit) -> bool:
    lines = file.changed.lines if file.changed else None
    return bool(lines and (lines.first_added(misfit.span) or lines.first_cut(misfit.span)))
