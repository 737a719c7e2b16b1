"""Blame for the rules that judge a file with the repository's help, one side at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from detectors.engine.blame.subtraction import (
    Keyed,
    cause_of,
    edit_behind,
    edit_within,
    is_excused,
    placed,
    subtract,
)
from detectors.engine.doubts import HABIT
from detectors.engine.findings import Draft, draft, rule_failure, snippet_at
from detectors.examination import FileSide
from detectors.files.diff import Lines
from detectors.files.renames import is_conversion
from detectors.files.text import first_few, quote, squash
from detectors.model import Gap, Side, Span, Status
from detectors.repo import Repo, memo
from detectors.rule import Hit, Rule

_UNEDITED = Lines((), 0)
_MOST_ORIGINS = 20
_MOST_NAMED = 5


class _Seen(NamedTuple):
    hits: Sequence[Keyed] = ()
    gaps: Sequence[Gap] = ()


def brought_by_change(repo: Repo, rule: Rule) -> Iterator[Draft | Gap]:
    """Ask a rule about the head, and about the base only where the head has hits."""
    paths = [
        path
        for path, file in repo.files.items()
        if file.change.status is not Status.DELETED and (rule.reads_comments or not file.is_inert)
    ]
    for other in rule.affected(repo) if rule.affected else ():
        if isinstance(other, Gap):
            yield other
        elif other in repo.files or other not in repo.changed_paths:
            paths.append(other)
    by_edit: dict[tuple[str, int, str | None], list[Hit]] = defaultdict(list)
    clean = _clean_paths(repo, rule)
    for path in dict.fromkeys(path for path in paths if path not in clean):
        (new, gaps), is_final = repo.attempt(partial(_new_in, repo, rule, path))
        if is_final and not new and not gaps:
            clean.add(path)
        yield from gaps
        for hit in (each.hit._replace(key=each.key, path=path) for each in new):
            if shown := _at_own_edit(repo, rule, hit):
                yield draft(rule, shown, path, repo.lines(Side.HEAD, path))
            elif edit := _edit_elsewhere(repo, hit):
                by_edit[*edit, hit.key].append(hit)
            elif _is_stranded(repo, hit):
                yield draft(rule, hit._replace(fix=None), path, repo.lines(Side.HEAD, path))
    for (path, line, _), hits in by_edit.items():
        yield draft(rule, _naming(hits, line), path, repo.lines(Side.HEAD, path))


@memo
def _clean_paths(repo: Repo, rule: Rule) -> set[str]:
    """Those in which earlier rounds found nothing. Most are, so no more is kept about them."""
    return set()


def _new_in(repo: Repo, rule: Rule, path: str) -> _Seen:
    """The hits in one file of the head that the base has neither there nor where they came from."""
    file, lines = repo.files.get(path), _edits(repo, path)
    hits, gaps = _ask(repo, rule, repo.file_side(Side.HEAD, path))
    is_reached = any(edit_within(e.hit.span, lines) or cause_of(e.hit, rule) for e in hits)
    if repo.waiting or not (is_reached or (hits and file and file.change.renamed_from)):
        return _Seen((), gaps)
    is_added = file is not None and file.change.status is Status.ADDED
    old = _Seen() if is_added else _before(repo, rule, path)
    new, _ = subtract(hits, old.hits, lines)
    if old.gaps:
        # The base may have had these too. Only lines that replace nothing are surely new.
        sure = [each for each in new if _is_inserted(each.hit.span, lines)]
        gaps = [*gaps, *(replace(gap, path=path) for gap in old.gaps if sure != new)]
        new = sure
    if repo.waiting:
        return _Seen()
    habit = [HABIT] if rule.habit and len(old.hits) >= rule.habit else []
    kept = [
        each._replace(hit=each.hit._replace(doubts=[*each.hit.doubts, *habit]))
        for each in new
        if not is_excused(each.hit, lines) and not _has_moved(repo, rule, path, each)
    ]
    return _Seen(kept, gaps)


@memo
def _before(repo: Repo, rule: Rule, path: str) -> _Seen:
    return _ask(repo, rule, repo.file_side(Side.BASE, path))


def _ask(repo: Repo, rule: Rule, file: FileSide) -> _Seen:
    try:
        seen = list(rule.check(repo, file)) if rule.reads(file.language, file.role) else []
    except Exception as error:
        seen = [rule_failure(rule, file.path, error)]
    hits = [Keyed(item, _key(repo, file, item)) for item in seen if isinstance(item, Hit)]
    return _Seen(hits, [item for item in seen if isinstance(item, Gap)])


def _key(repo: Repo, file: FileSide, hit: Hit) -> str:
    if hit.key is not None:
        return hit.key
    return squash(snippet_at(hit.span, repo.lines(file.side, file.path)))


def _edits(repo: Repo, path: str) -> Lines:
    return repo.files[path].lines if path in repo.files else _UNEDITED


def _is_inserted(span: Span, lines: Lines) -> bool:
    edit = lines.edit_at(span.line)
    return edit is not None and not edit.old


def _has_moved(repo: Repo, rule: Rule, path: str, new: Keyed) -> bool:
    """Whether the change took a hit with the same key out of another file."""
    if not rule.movable or not _edits(repo, path).first_added(new.hit.span):
        return False
    holders = _removed_words(repo)
    suspects = min((holders[w] for w in _words(new.key) if w in holders), key=len, default=[])
    origins = [o for o in suspects if o != path and not is_conversion(o, path)][:_MOST_ORIGINS]
    return new.key in {key for other in origins for key in _removed_keys(repo, rule, other)}


@memo
def _removed_keys(repo: Repo, rule: Rule, path: str) -> set[str]:
    old = _before(repo, rule, path).hits
    removed = {each.key for each in old if _edits(repo, path).first_removed(each.hit.span)}
    if not removed or repo.files[path].change.status is Status.DELETED:
        return removed
    # A hit on a line that was only rewritten has not left its file.
    lines, new = _edits(repo, path), _ask(repo, rule, repo.file_side(Side.HEAD, path)).hits
    return removed - {each.key for each in new if lines.first_added(each.hit.span)}


@memo
def _removed_words(repo: Repo) -> Mapping[str, list[str]]:
    """For each word on a removed line, the files that lost it."""
    holders = defaultdict(list)
    for path, file in repo.files.items():
        removed = repo.edited_lines(Side.BASE, file) if file.lines.removed else {}
        for word in _words("\n".join(removed.values())):
            holders[word].append(path)
    return dict(holders)


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", text)))


def _at_own_edit(repo: Repo, rule: Rule, hit: Hit) -> Hit | None:
    if hit.path not in repo.files:
        return None
    # Those whose cause names its line are gathered there, with the hits of other files.
    if hit.cause and hit.cause.path == hit.path and not hit.cause.line:
        hit = hit._replace(cause=hit.cause._replace(path=""))
    return placed(hit, rule, _edits(repo, hit.path), _base_lines(repo, hit.path))


def _edit_elsewhere(repo: Repo, hit: Hit) -> tuple[str, int] | None:
    """The path and line of a hit's cause, if that is in a file which stays where it was."""
    file = repo.files.get(hit.cause.path) if hit.cause else None
    if not hit.cause or not file or file.change.status in (Status.DELETED, Status.RENAMED):
        return None
    line = edit_behind(hit.cause, hit, file.lines, _base_lines(repo, file.path))
    return (file.path, line) if line else None


def _is_stranded(repo: Repo, hit: Hit) -> bool:
    """Whether no edit can stand for a hit: its file moved, or the file that it needs has gone."""
    file = repo.files.get(hit.path)
    is_elsewhere = hit.cause is not None and hit.cause.path not in ("", hit.path)
    return is_elsewhere or (file is not None and file.change.status is Status.RENAMED)


def _base_lines(repo: Repo, path: str) -> list[str]:
    file = repo.files[path]
    return repo.lines(Side.BASE, file.change.base_path) if file.lines.removed else []


def _naming(hits: Sequence[Hit], line: int) -> Hit:
    """One hit for all that an edit broke. It is in doubt only if each of them is."""
    hits = sorted(hits, key=lambda hit: (bool(hit.doubts), hit.path, hit.span.line))
    places = list(dict.fromkeys(quote(f"{hit.path}:{hit.span.line}", 200) for hit in hits))
    message = f"{hits[0].message} This edit breaks {first_few(places, _MOST_NAMED)}."
    return hits[0]._replace(span=Span(line, line), message=message, fix=None)
