"""A few lines of the diff around each prompt and fact. They are masked afterwards."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import dropwhile

from detectors.examination import Examination
from detectors.files.text import indent_of
from detectors.model import Analysis, ChangeFact, DiffLine, Finding, LineKind, Side, Tier, Vector
from detectors.repo import Repo

_CONTEXT = 2
#: Of the construct itself, and of what one edit removed.
_MOST_LINES = 4
_WIDTH = 200
_MOST_PROMPTS = 50
#: More facts of one kind and level than this are told as one, at the first one's place.
_MOST_ALIKE = 2


def with_excerpts(repo: Repo, analysis: Analysis) -> Analysis:
    prompts = [each for each in analysis.findings if each.tier is Tier.PROMPT and each.line]
    worst = {each.id for each in nlargest(_MOST_PROMPTS, prompts, lambda f: f.severity.rank)}
    findings = (_finding(repo, each) if each.id in worst else each for each in analysis.findings)
    return replace(analysis, findings=tuple(findings), facts=tuple(_facts(repo, analysis)))


def _finding(repo: Repo, finding: Finding) -> Finding:
    return replace(finding, excerpt=_excerpt(repo, finding.path, finding.line, finding.end_line))


def _facts(repo: Repo, analysis: Analysis) -> Iterator[ChangeFact]:
    alike: Counter[object] = Counter()
    for fact in analysis.facts:
        key = fact.kind, fact.level, fact.plural
        alike[key] += 1
        # Review effort is about whole files, which no few lines show.
        is_shown = alike[key] <= _MOST_ALIKE and fact.vector is not Vector.REVIEW_EFFORT
        excerpt = _excerpt(repo, fact.path, fact.line, fact.line) if is_shown else ()
        yield replace(fact, excerpt=excerpt)


def _excerpt(repo: Repo, path: str, line: int, end_line: int) -> tuple[DiffLine, ...]:
    file = repo.files.get(path)
    # Where a changed file was not examined, its edits are not known.
    if not line or (file is None and path in repo.changed_paths):
        return ()
    head = repo.lines(Side.HEAD, path)
    if line > len(head):
        return ()
    last = min(end_line, line + _MOST_LINES - 1) + _CONTEXT
    rows: list[DiffLine] = []
    edited = None if repo.whole_tree else file
    # One past the end of the file is where lines that ended it stood.
    for number in range(max(line - _CONTEXT, 1), min(last, len(head) + 1) + 1):
        rows += _removed_before(repo, edited, number) if edited else ()
        if number <= len(head):
            kind = LineKind.ADDED if edited and edited.lines.edit_at(number) else LineKind.KEPT
            rows.append(DiffLine(kind, number, head[number - 1]))
    return _tidied(rows)


def _removed_before(repo: Repo, file: Examination, number: int) -> Iterator[DiffLine]:
    edits = file.lines.edits
    index = bisect_left(edits, number, key=lambda edit: edit.new.start)
    if index == len(edits) or edits[index].new.start != number or not edits[index].old:
        return
    old, base = edits[index].old, repo.lines(Side.BASE, file.change.base_path)
    if old[-1] <= len(base):
        yield from (DiffLine(LineKind.REMOVED, n, base[n - 1]) for n in old[:_MOST_LINES])
        if len(old) > _MOST_LINES:
            yield DiffLine(LineKind.OMITTED, 0, "")


def _tidied(rows: list[DiffLine]) -> tuple[DiffLine, ...]:
    """Without blank lines at either end, shared indentation, or the rest of a long line."""
    for _ in range(2):
        rows = list(dropwhile(lambda row: row.number and not row.text.strip(), reversed(rows)))
    indent = min((indent_of(row.text) for row in rows if row.text.strip()), default=0)
    return tuple(row._replace(text=_clipped(row.text[indent:].rstrip())) for row in rows)


def _clipped(text: str) -> str:
    return text if len(text) <= _WIDTH else text[:_WIDTH] + "…"
