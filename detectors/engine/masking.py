"""The one place where secrets are taken out of what a scan reports."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from detectors.engine.secrets import MASK, mask, secrets_in
from detectors.languages import language_of
from detectors.model import Analysis, ChangeFact, DiffLine, Finding, LineKind, Side
from detectors.repo import Repo

#: A message quotes from the start of its construct, or from the lines just above it.
_ABOVE, _BELOW = 3, 20
#: An excerpt may begin inside a private key, this far below the line that says what it is.
_KEY_LINES = 60
_MOST_KNOWN = 200
_SHORTEST = 3
_QUOTATION = re.compile(r"(?<=[`…])[^`…]{3,}+(?=(?P<cut>…?)`)")
_QUOTED = re.compile(r"`([^`]++)`")
_AFTER_A_CUT = re.compile(r"(?<=`…)[^`]++")
_CUT = re.compile(r"(?<=\n)|(?=…)")


class FileSecrets:
    """The secrets in one file's lines, found while their names and endings are still beside them.

    So a secret is also masked where a message quotes it alone, or a snippet cuts it short.
    """

    def __init__(self, path: str, lines: Sequence[str], places: Iterable[int]) -> None:
        """Only the lines around `places` are searched, so only those may be asked about."""
        near = {number for line in places for number in _around(line)}
        lines = [text if number in near else "" for number, text in enumerate(lines, 1)]
        self._is_code = not path or language_of(path).kind == "code"
        self._by_line: dict[int, list[str]] = {}
        text = "\n".join(lines)
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        for start, end in secrets_in(text, self._is_code):
            for line, part in enumerate(text[start:end].split("\n"), bisect_right(starts, start)):
                self._by_line.setdefault(line, []).append(part.strip())

    def on(self, line: int, end_line: int) -> bool:
        return any(number in self._by_line for number in range(line, end_line + 1))

    def mask_prose(self, text: str, line: int) -> str:
        """A message, a question or a reason about what stands at `line`."""
        text = self._without_known(text, line)
        if not self._is_code:  # What it quotes may stand far from `line`, or on the other side.
            text = _QUOTED.sub(lambda quoted: f"`{mask(quoted[1], False)}`", text)
        return mask(text)

    def mask_lines(self, text: str, line: int) -> str:
        """Text of the file itself from `line` on, such as a snippet."""
        return mask(self._without_known(text, line), self._is_code)

    def mask_line(self, text: str, line: int) -> str:
        """One line of the file by itself, which may have lost the name that marks its secret."""
        for secret in sorted(self._by_line.get(line, ())[:_MOST_KNOWN], key=len, reverse=True):
            if len(secret) >= _SHORTEST:
                text = text.replace(secret, MASK)
        return self.mask_lines(text, line)

    def _without_known(self, text: str, line: int) -> str:
        """This comes first: by its look alone, only the start of a cut secret may be masked."""
        found = (secret for n in _around(line) for secret in self._by_line.get(n, ())[:_MOST_KNOWN])
        known = [secret for secret in dict.fromkeys(found) if len(secret) >= _SHORTEST]
        if not known:
            return text
        text = _QUOTATION.sub(lambda q: MASK if _is_part(q, known) else q[0], text)
        for secret in sorted(known[:_MOST_KNOWN], key=len, reverse=True):
            # A plain word, such as the password "postgres", stands elsewhere for other reasons.
            if not (secret.isalpha() and secret.islower() and len(secret) < 12):
                pieces = _CUT.split(text.replace(secret, MASK))
                text = "".join(_without_start_of(secret, piece) for piece in pieces)
            text = _AFTER_A_CUT.sub(partial(_without_end_of, secret), text)
        return text


def _around(line: int) -> tuple[int, ...]:
    return (*range(line, line + _BELOW), *range(line - _ABOVE, line))


def _is_part(quotation: re.Match[str], known: Sequence[str]) -> bool:
    """The whole of a secret or of a login's password, or too much of one to be there by chance."""
    words = quotation[0]
    is_long = bool(quotation["cut"]) or len(words) >= 12
    return any(words in secret and (is_long or 2 * len(words) >= len(secret)) for secret in known)


def _without_start_of(secret: str, piece: str) -> str:
    """Mask the end of a piece of text that was cut inside the secret."""
    body = piece.removesuffix("\n")
    start = body.find(secret[:_SHORTEST], max(len(body) - len(secret), 0))
    while start >= 0 and (not secret.startswith(body[start:]) or body[:start][-1:].isalnum()):
        start = body.find(secret[:_SHORTEST], start + 1)
    return piece if start < 0 else body[:start] + MASK + piece[len(body) :]


def _without_end_of(secret: str, after_cut: re.Match[str]) -> str:
    """Mask the start of a quotation that begins inside the secret."""
    text = after_cut[0]
    lengths = range(min(len(text), len(secret)), _SHORTEST - 1, -1)
    length = next((each for each in lengths if secret.endswith(text[:each])), 0)
    return MASK + text[length:] if length else text


def masked(analysis: Analysis, repo: Repo) -> Analysis:
    """The analysis without secrets. Ids stay as they are."""
    places: dict[str, set[int]] = defaultdict(set)
    for fact in analysis.facts:
        places[fact.path].add(fact.line)
    for finding in (*analysis.findings, *(each.finding for each in analysis.hidden)):
        places[finding.path].add(finding.line)
        if finding.fix:
            places[finding.path].update(range(finding.fix.line, finding.fix.end_line + 1))
    files = {
        path: FileSecrets(path, repo.lines(Side.HEAD, path) if path else (), lines)
        for path, lines in places.items()
    }
    hidden = (
        replace(
            each,
            finding=_finding(each.finding, files[each.finding.path]),
            reason=files[each.finding.path].mask_prose(each.reason, each.finding.line),
        )
        for each in analysis.hidden
    )
    findings = (_finding(each, files[each.path]) for each in analysis.findings)
    facts = (
        masked_fact(masked_fact(fact, files[fact.path], fact.line), _replaced(repo, fact), 1)
        for fact in analysis.facts
    )
    return replace(
        analysis,
        findings=tuple(replace(f, excerpt=_excerpt(repo, f.path, f.excerpt)) for f in findings),
        hidden=tuple(hidden),
        gaps=tuple(replace(gap, reason=mask(gap.reason)) for gap in analysis.gaps),
        facts=tuple(replace(f, excerpt=_excerpt(repo, f.path, f.excerpt)) for f in facts),
        unverified={v: replace(g, reason=mask(g.reason)) for v, g in analysis.unverified.items()},
    )


def masked_fact(fact: ChangeFact, secrets: FileSecrets | None = None, line: int = 0) -> ChangeFact:
    """Without `secrets`, only what looks like a secret by itself is masked."""
    known = secrets or FileSecrets("", (), ())
    return replace(
        fact,
        message=known.mask_prose(fact.message, line),
        question=known.mask_prose(fact.question, line),
        subject=known.mask_prose(fact.subject, line),
    )


def _replaced(repo: Repo, fact: ChangeFact) -> FileSecrets | None:
    """A fact may quote what stood at its place before."""
    file = repo.files.get(fact.path)
    if file is None or not file.lines.removed:
        return None
    edits = file.lines.edits
    old, new = edits[max(bisect_right(edits, fact.line, key=lambda edit: edit.new.start) - 1, 0)]
    at = min(old.start + max(fact.line - new.start, 0), max(old.stop - 1, old.start))
    start = max(at - 1 - _BELOW // 2, 0)
    base = repo.lines(Side.BASE, file.change.base_path)
    return FileSecrets(fact.path, base[start : start + _BELOW], [1])


def _excerpt(repo: Repo, path: str, rows: Sequence[DiffLine]) -> tuple[DiffLine, ...]:
    """What is a secret on one side is masked on the other too, where it may stand unnamed."""
    sides: dict[Side, tuple[FileSecrets, int]] = {}
    for side in Side:
        if numbers := [row.number for row in rows if row.number and _side_of(row) is side]:
            there = repo.file_side(side, path).path
            places = {*range(numbers[0] - _KEY_LINES, numbers[0], _BELOW), *numbers}
            sides[side] = FileSecrets(there, repo.lines(side, there), places), numbers[0]

    def text_of(row: DiffLine) -> str:
        text = sides[_side_of(row)][0].mask_line(row.text, row.number)
        for secrets, first in sides.values():
            text = secrets.mask_lines(text, first)
        return text

    return tuple(row._replace(text=text_of(row)) if row.text else row for row in rows)


def _side_of(row: DiffLine) -> Side:
    return Side.BASE if row.kind is LineKind.REMOVED else Side.HEAD


def _finding(finding: Finding, secrets: FileSecrets) -> Finding:
    """GitHub shows the lines that a fix replaces, and would commit a mask. So such a fix goes."""
    fix, line = finding.fix, finding.line
    if fix and (
        secrets.on(fix.line, fix.end_line)
        or secrets.mask_lines(fix.replacement, fix.line) != fix.replacement
    ):
        fix = None
    return replace(
        finding,
        message=secrets.mask_prose(finding.message, line),
        question=secrets.mask_prose(finding.question, line),
        snippet=secrets.mask_lines(finding.snippet, line),
        fix=fix,
    )
