"""Runs of lines that repeat others, in functions that differ as a whole."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from detectors.files.diff import Lines
from detectors.files.text import squash
from detectors.model import Span
from detectors.rules.copies.candidates import Probe, kind_of_file, probe
from detectors.rules.copies.likeness import MANY_NAMES, Place, is_message
from detectors.rules.copies.tokens import CONTROL, KEYWORDS, keywords_of

SHORTEST_BLOCK = 12
#: Lines of brackets alone count towards a block's length, but it needs this many different others.
_FEWEST_ROWS = 8
#: Any run of `_FEWEST_ROWS` holds a whole probe's rows.
_PROBE_ROWS, _PROBE_STRIDE = 6, 3
_FEWEST_NAMES = 3
#: A run is compared with this many like it, so that a crowd of them stays linear.
_COMPARISONS = 10
#: A block needs this many statements, or a third as many if it is long.
_FEWEST_STEPS, _LONG_BLOCK = 6, 20
#: Up to this length, a block with guards needs this many other statements.
_SHORT_BLOCK, _FEWEST_WORKING_STEPS = 16, 4
_GUARD = re.compile(r"\s*+(?:if|unless|guard|try|begin|throw|raise|return)\b")
#: A brace after one of these opens a value, and not statements.
_BRACKET = re.compile(r"[(,=:\[] ?\{|[()\[\]{}]")
_CONTINUES = re.compile(r"\s*+(?:[.)\]}]|(?:else|elif|except|catch|finally|rescue)\b)")
_IMPORT = re.compile(r"\s*+(?:import|from|use) ")
_STRING = re.compile(r'"_*+"')
_WORD = re.compile(r"[^\W\d]\w+")


@cache
def _variable(keywords: frozenset[str]) -> re.Pattern[str]:
    """A word that is neither a member, nor called, nor a type."""
    return re.compile(rf"(?<![.\w])(?!(?:{'|'.join(sorted(keywords))})\b)[a-z_]\w*+(?!\()")


class Row(NamedTuple):
    """A line of more than brackets."""

    line: int
    #: Without white space, and with all variables alike and all strings.
    form: str
    #: Where it lies in its body.
    start: int
    end: int
    #: It starts a statement, and does not carry one on.
    is_step: bool


class Run(NamedTuple):
    """Consecutive rows of one body."""

    place: Place
    rows: Sequence[Row]

    @property
    def span(self) -> Span:
        return Span(self.rows[0].line, self.rows[-1].line)

    @property
    def code(self) -> str:
        return self.place.body.code[self.rows[0].start : self.rows[-1].end]

    @property
    def names(self) -> set[str]:
        variable = _variable(keywords_of(self.place.path))
        return set(_WORD.findall(variable.sub("", _STRING.sub("", self.code)))) - KEYWORDS

    @property
    def has_logic(self) -> bool:
        code = self.place.body.code
        steps = sum(row.is_step and not _IMPORT.match(code, row.start) for row in self.rows)
        if steps * (3 if self.length >= _LONG_BLOCK else 1) < _FEWEST_STEPS:
            return False
        calls = {name for name in self.names if f"{name}(" in self.code}
        return len(calls) >= MANY_NAMES or not CONTROL.isdisjoint(_WORD.findall(self.code))

    @property
    def is_mostly_guards(self) -> bool:
        """Whether it is short, and does little but check, fail and say so."""
        steps = [row for row in self.rows if row.is_step]
        others = [row for row in steps if not _GUARD.match(self.place.body.code, row.start)]
        work = sum(not any(map(is_message, self._replace(rows=[row]).strings)) for row in others)
        has_guards = len(others) < len(steps)
        return self.length <= _SHORT_BLOCK and has_guards and work < _FEWEST_WORKING_STEPS

    @property
    def length(self) -> int:
        """Its lines of code, with the brackets that close it."""
        rest = self.place.body.code[self.rows[-1].end :].split("\n", SHORTEST_BLOCK)[1:]
        opened = sum(map(self.code.count, "([{")) - sum(map(self.code.count, ")]}"))
        closing = next((n for n, line in enumerate(rest) if _WORD.search(line)), len(rest))
        # A message is one step, however many lines it takes.
        lines = (_STRING.sub("", line).strip(" \t+,f") for line in self.code.split("\n"))
        return sum(map(bool, lines)) + min(max(opened, 0), closing)

    @property
    def strings(self) -> set[bytes]:
        body, start, end = self.place.body, self.rows[0].start, self.rows[-1].end
        spans = (match.span() for match in _STRING.finditer(body.code, start, end))
        return {b" ".join(body.source[first + 1 : last - 1].split()) for first, last in spans}

    def variables(self) -> list[str]:
        return _variable(keywords_of(self.place.path)).findall(_STRING.sub("", self.code))

    def written(self) -> list[str]:
        source = self.place.body.source
        return [squash(source[row.start : row.end].decode(errors="replace")) for row in self.rows]


def run_of(place: Place) -> Run:
    """All the rows of a body."""
    body, rows, start = place.body, [], 0
    in_value = [False]
    line = body.span.end_line - body.source.rstrip().count(b"\n")
    forms = _variable(keywords_of(place.path)).sub("_", _STRING.sub('"', body.code)).split("\n")
    for text, form in zip(body.code.split("\n"), map(squash, forms), strict=True):
        end = start + len(text)
        if form.strip("{}()[],;"):
            is_step = not (in_value[-1] or _CONTINUES.match(text))
            rows.append(Row(line, form.rstrip(",;"), start, end, is_step))
        _follow_brackets(text, in_value)
        line += body.source.count(b"\n", start, end) + 1
        start = end + 1
    return Run(place, rows)


def _follow_brackets(text: str, in_value: list[bool]) -> None:
    """Keep, for each open bracket, whether it holds a value or arguments."""
    for found in _BRACKET.findall(text):
        if found not in ")]}":
            is_item = in_value[-1] and text.lstrip().startswith("{")
            in_value += [found != "{" or is_item] * sum(map(found.count, "([{"))
        elif len(in_value) > 1:
            in_value.pop()


def split_by_age(whole: Run, lines: Lines) -> Iterator[tuple[bool, Run]]:
    """A body's runs that are long enough to matter, each with whether the change wrote it."""
    for is_new, group in groupby(whole.rows, lambda row: lines.edit_at(row.line) is not None):
        if len(rows := list(group)) >= _FEWEST_ROWS:
            yield is_new, Run(whole.place, rows)


def probes_for(run: Run) -> Iterator[Probe]:
    for first in range(0, len(run.rows) - _PROBE_ROWS + 1, _PROBE_STRIDE):
        part = run._replace(rows=run.rows[first : first + _PROBE_ROWS])
        if len(names := part.names) >= _FEWEST_NAMES:
            yield probe(names, len(part.code))


def repeats(new: Iterable[Run], standing: Iterable[Run]) -> Iterator[tuple[Run, Run]]:
    """Each block of the new runs that repeats a standing or an earlier one, with that original."""
    starts: dict[object, list[tuple[Run, int]]] = defaultdict(list)

    def remember(run: Run) -> None:
        for index, key in enumerate(_keys(run)):
            if len(starts[key]) < _COMPARISONS:
                starts[key].append((run, index))

    for run in standing:
        remember(run)
    for run in new:
        done = 0
        for index, key in enumerate(_keys(run)):
            others = starts.get(key, ()) if index >= done else ()
            pairs = [_shared(run, index, *other) for other in others]
            if blocks := [pair for pair in pairs if _is_block(*pair)]:
                yield max(blocks, key=lambda pair: len(pair[0].rows))
            done = max([done, *(index + len(ours.rows) for ours, _ in pairs)])
        remember(run)


def _keys(run: Run) -> Iterator[object]:
    kind, forms = kind_of_file(run.place.path), [row.form for row in run.rows]
    for first in range(len(forms) - _FEWEST_ROWS + 1):
        yield kind, *forms[first : first + _FEWEST_ROWS]


def _shared(ours: Run, here: int, theirs: Run, there: int) -> tuple[Run, Run]:
    length, room = 0, min(len(ours.rows) - here, len(theirs.rows) - there)
    while length < room and ours.rows[here + length].form == theirs.rows[there + length].form:
        length += 1
    # The tail of a statement that starts differently is no part of the copy.
    tail = next((n for n in range(length) if ours.rows[here + n].is_step), 0)
    return (
        ours._replace(rows=ours.rows[here + tail : here + length]),
        theirs._replace(rows=theirs.rows[there + tail : there + length]),
    )


def _is_block(ours: Run, theirs: Run) -> bool:
    """Whether it is long, no table or list of arguments, and its variables are only renamed."""
    if len({row.form for row in ours.rows}) < _FEWEST_ROWS or ours.length < SHORTEST_BLOCK:
        return False
    mine, others = ours.variables(), theirs.variables()
    return len(set(zip(mine, others, strict=False))) <= min(len(set(mine)), len(set(others))) + 1
