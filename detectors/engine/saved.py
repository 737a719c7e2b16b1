"""Findings at the lines of a file as it is saved, where rules saw it in another form."""

from dataclasses import replace

from detectors.files.notebooks import read_notebook
from detectors.files.text import decode
from detectors.languages import language_of
from detectors.model import Analysis, DiffLine, Finding, Found, LineKind, Side
from detectors.needs import File
from detectors.repo import Repo, memo


def as_saved(repo: Repo, analysis: Analysis) -> Analysis:
    hidden = (replace(each, finding=_finding(repo, each.finding)) for each in analysis.hidden)
    stops = (replace(s, line=_line(repo, s.path, s.line)) for s in analysis.reading_order)
    functions = (f._replace(line=_line(repo, f.path, f.line)) for f in analysis.changed_functions)
    facts = (
        replace(f, line=_line(repo, f.path, f.line), excerpt=_excerpt(repo, f.path, f.excerpt))
        for f in analysis.facts
    )
    return replace(
        analysis,
        facts=tuple(facts),
        findings=tuple(_finding(repo, each) for each in analysis.findings),
        hidden=tuple(hidden),
        reading_order=tuple(stops),
        changed_functions=tuple(functions),
    )


def _finding(repo: Repo, finding: Finding) -> Finding:
    """A fix replaces whole lines, so it goes where those are JSON, or one line to git."""
    path = finding.path
    if _cell_lines(repo, path):
        line, end_line = _line(repo, path, finding.line), _line(repo, path, finding.end_line)
        excerpt = _excerpt(repo, path, finding.excerpt)
        return replace(finding, line=line, end_line=end_line, fix=None, excerpt=excerpt)
    data = _saved(repo, path).rstrip() if finding.fix else b""
    return replace(finding, fix=None) if b"\r" in data and b"\n" not in data else finding


def _excerpt(repo: Repo, path: str, rows: tuple[DiffLine, ...]) -> tuple[DiffLine, ...]:
    return tuple(
        row if row.kind is LineKind.REMOVED else row._replace(number=_line(repo, path, row.number))
        for row in rows
    )


def _line(repo: Repo, path: str, line: int) -> int:
    lines = _cell_lines(repo, path)
    return lines[min(line, len(lines)) - 1] if lines and line else line


@memo
def _cell_lines(repo: Repo, path: str) -> tuple[int, ...]:
    if not language_of(path).cells:
        return ()
    notebook = read_notebook(decode(_saved(repo, path)) or "")
    return notebook.file_lines if notebook else ()


def _saved(repo: Repo, path: str) -> bytes:
    answer = repo.snapshot.get(File(Side.HEAD, path))
    return answer.value if isinstance(answer, Found) else b""
