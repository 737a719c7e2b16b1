"""Faults that only moved: the change removed the same lines elsewhere, and they had it there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from detectors.engine.findings import Draft, Passage
from detectors.files.diff import Lines
from detectors.files.renames import is_conversion
from detectors.files.text import squash
from detectors.model import CustomRule, Span, value_or
from detectors.needs import Need
from detectors.repo import Repo

#: Code counts as moved when every run of this many of its lines was removed somewhere.
_SHINGLE = 3
_LONGEST_WINDOW = 30
_MOST_ORIGINS = 20

#: Consecutive lines without white space, and without those that hold next to nothing.
Run = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class BaseHits(Need[frozenset[tuple[str, str]]]):
    """Some file rules' hits in a file of the base, each as the rule's id and its first line."""

    path: str
    rules: tuple[str | CustomRule, ...]


def removed_runs(lines: Lines, base_lines: Sequence[str]) -> tuple[Run, ...]:
    removed = (edit.old for edit in lines.edits if edit.old)
    return tuple(_run(base_lines[old.start - 1 : old.stop - 1]) for old in removed)


def passage_at(span: Span, lines: Sequence[str]) -> Passage:
    own = _run(lines[span.line - 1 : min(span.end_line, span.line + _LONGEST_WINDOW)])
    above = _run(lines[max(span.line - 7, 0) : span.line - 1])[-2:]
    below = _run(lines[span.end_line : span.end_line + 6])[:2]
    windows = (each for each in (above + own, own + below) if own and len(each) == len(own) + 2)
    return Passage(squash(lines[span.line - 1]), tuple(windows))


class Moves:
    """`removed` holds each changed file's `removed_runs`, by its path on the base."""

    def __init__(self, drafts: Sequence[Draft], removed: Mapping[str, Iterable[Run]]) -> None:
        self._holders: dict[Run, set[str]] = defaultdict(set)
        for path, runs in removed.items() if any(each.passage for each in drafts) else ():
            for shingle in (shingle for run in runs for shingle in _shingles(run)):
                self._holders[shingle].add(path)
        self._drafts = [(each, self._origins(each)) for each in drafts]

    def unmoved(self, repo: Repo) -> list[Draft]:
        """The drafts that are left. Only the files that lines came from are parsed again."""
        custom = {rule.id: rule for rule in repo.config.custom_rules}
        asked: dict[str, set[str]] = defaultdict(set)
        for each, origins in self._drafts:
            for path in origins:
                asked[path].add(each.finding.rule)
        old = {}
        for path, ids in asked.items():
            answer = repo.get(BaseHits(path, tuple(custom.get(id, id) for id in sorted(ids))))
            old[path] = value_or(answer, frozenset())
        return [
            each
            for each, origins in self._drafts
            if not each.passage
            or not any((each.finding.rule, each.passage.first_line) in old[p] for p in origins)
        ]

    def _origins(self, draft: Draft) -> list[str]:
        origins: set[str] = set()
        for window in draft.passage.windows if draft.passage else ():
            holders = [self._holders.get(shingle, set()) for shingle in _shingles(window)]
            if all(holders):
                origins |= set.intersection(*holders) or set.union(*holders)
        alike = (each for each in origins if not is_conversion(each, draft.finding.path))
        return sorted(alike)[:_MOST_ORIGINS]


def _run(lines: Iterable[str]) -> Run:
    return tuple(bare for line in lines if len(bare := squash(line)) > 2)


def _shingles(lines: Run) -> Iterator[Run]:
    return zip(*(lines[offset:] for offset in range(_SHINGLE)), strict=False)
