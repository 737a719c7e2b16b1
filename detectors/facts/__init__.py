"""Plain records about one file, extracted on first use. Rules see these and no grammar nodes.

A kind of fact is a picklable record type with one extractor, declared beside it with `@fact`.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from detectors.files.diff import Lines
from detectors.files.lexicon import Lexicon
from detectors.files.notebooks import read_notebook
from detectors.files.paths import role_of
from detectors.files.text import split_lines
from detectors.languages import Language, language_of, languages
from detectors.model import Change, Role, Span
from detectors.syntax.embedded import scripts_of
from detectors.syntax.parse import Syntax
from detectors.syntax.regions import Region, broken_regions, hiding

T = TypeVar("T")


class Facts:
    """One side of one file. A `fragment` has lines missing, so it is read without a grammar."""

    def __init__(self, path: str, text: str, *, fragment: bool = False) -> None:
        self.path = path
        self.is_fragment = fragment
        language = language_of(path, text)
        self.role: Role = role_of(path, language)
        has_cells = language.cells and bool(text) and not fragment
        notebook = read_notebook(text) if has_cells else None
        self.is_broken_notebook = has_cells and notebook is None
        #: The last line of each of a notebook's cells.
        self.cell_ends = notebook.cell_ends if notebook else ()
        if has_cells:
            language, text = notebook[:2] if notebook else (languages()["json"], text)
        #: Decoded, with LF line ends; of a notebook, only the code.
        self.text = text
        #: The text in UTF-8. Spans are offsets into this.
        self.source = text.encode()
        self.language = languages()["text"] if fragment and language.grammar else language
        self._records: dict[type, tuple[Any, ...]] = {}

    def all(self, kind: type[T]) -> tuple[T, ...]:
        """Every record of a kind; none where the language does not have it."""
        if kind not in self._records:
            found = _EXTRACTORS[kind].extract(self) if exists_in(kind, self.language) else ()
            self._records[kind] = tuple(found)
        return self._records[kind]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.source)

    @cached_property
    def syntax(self) -> Syntax:
        """For extractors only, and only where the language has a grammar."""
        if self.language.embedded:
            return Syntax(*scripts_of(self.language, self.source))
        return Syntax(self.language, self.source)

    @cached_property
    def broken(self) -> tuple[Region, ...]:
        """Where the grammar stumbled. Valid code can cause that."""
        return () if self.language.grammar is None else tuple(broken_regions(self.syntax))

    def could_hide(self, word: str) -> Region | None:
        """A broken region that may define or use a name. With one, claim no absence of it."""
        return hiding(self.broken, word)

    def text_of(self, span: Span) -> str:
        """A span's text, or its whole lines if it has no offsets."""
        if span.end:
            return self.source[span.start : span.end].decode(errors="replace")
        return "\n".join(self.lines[span.line - 1 : span.end_line])

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def span_at(self, start: int, end: int) -> Span:
        """The span between two offsets into `source`."""
        return Span(self.line_at(start), self.line_at(max(start, end - 1)), start, end)

    def span_of_lines(self, line: int, end_line: int) -> Span:
        return Span(line, end_line, self._line_starts[line - 1], self._line_starts[end_line] - 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        lengths = map(len, self.source.split(b"\n"))
        return list(accumulate(map((1).__add__, lengths), initial=0))


class ChangedFile(NamedTuple):
    """Both sides of a changed file, for the rules that compare them."""

    change: Change
    head: Facts
    #: None for a new file, or where the base could not be read.
    base: Facts | None
    lines: Lines


class _Extractor(NamedTuple):
    extract: Callable[[Facts], Iterable[Any]]
    exists_in: Callable[[Language], bool]


_EXTRACTORS: dict[type, _Extractor] = {}


def fact(
    kind: type[T], where: str | Callable[[Language], bool]
) -> Callable[[Callable[[Facts], Iterable[T]]], Callable[[Facts], Iterable[T]]]:
    """Declare a kind's extractor. `where` is the capture it rests on, or a test of the language."""

    def has_capture(language: Language) -> bool:
        return where in language.captures

    def declare(extract: Callable[[Facts], Iterable[T]]) -> Callable[[Facts], Iterable[T]]:
        _EXTRACTORS[kind] = _Extractor(extract, where if callable(where) else has_capture)
        return extract

    return declare


def exists_in(kind: type, language: Language) -> bool:
    return _EXTRACTORS[kind].exists_in(language)
