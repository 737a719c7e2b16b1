"""Kinds of phrase, built from parts, and a search for them that rarely needs a regular expression.

The files in `phrases/` list one phrase a line, over the plain form of a sentence:

    (a|b c)  one of these      [a|b]  one of these, or nothing    {a|b}  none of these comes next
    <part>   a named part      _      any word                    *  **  up to 3, or 10, words
    ^  $     a sentence's start and end                           ~      a clause's start or end
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent / "phrases"
_SYMBOL = re.compile(r"[()\[\]{}|]|[^\s()\[\]{}|]+")
_MARKS = {
    "^": "^",
    "$": r"(?=(?:[!?.]+\W)*$)",
    "~": r"(?:^|(?<=,)|(?=[!?.]|$))",
    "_": r"[^ ,]+\W",
    "*": r"(?:[^ ,]+\W){0,3}",
    "**": r"(?:[^ ,]+\W){0,10}",
}
_GROUPS = {"(": "(?:{})", "[": "(?:{})?", "{": "(?!{})"}
_COMMON_WORDS = frozenset(
    b"a an and are as be by can do for if in is it not of on or that the this to use we with".split()
)


class Kind(StrEnum):
    """A sentence is of the first kind that fits it."""

    REPLY = auto()
    CREDIT = auto()
    AS_REQUESTED = auto()
    ELISION = auto()
    HANDOVER = auto()
    STAND_IN = auto()
    FILLER = auto()
    ADVICE = auto()
    VAGUE_TODO = auto()
    SHORTCUT = auto()
    WORDY = auto()
    SELF_REFERENCE = auto()


class _Piece(NamedTuple):
    pattern: str
    #: Any match has a word from each of these sets.
    needs: tuple[frozenset[bytes], ...] = ()


class Phrase:
    def __init__(self, kind: Kind, piece: _Piece) -> None:
        self.kind = kind
        self.rank = list(Kind).index(kind)
        self.needs = sorted(piece.needs, key=_commonness)
        self._pattern = piece.pattern

    def fits(self, words: set[bytes]) -> bool:
        return not any(map(words.isdisjoint, self.needs))

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![^ ,]){self._pattern}")


def candidates(words: set[bytes]) -> list[Phrase]:
    """The phrases that a text with these words might hold, in the order of their kinds."""
    index = _index()
    found = {phrase for word in index.keys() & words for phrase in index[word]}
    return sorted((phrase for phrase in found if phrase.fits(words)), key=lambda p: p.rank)


@cache
def _index() -> dict[bytes, list[Phrase]]:
    """Each phrase, under the rarest words that it cannot do without."""
    index = defaultdict(list)
    for kind in Kind:
        for line in _table("phrases").get(kind, "").splitlines():
            if line and not line.startswith("#"):
                phrase = Phrase(kind, _choice(iter(_SYMBOL.findall(line))))
                for word in phrase.needs[0]:
                    index[word].append(phrase)
    return dict(index)


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_table("words")[name].split())


@cache
def _table(name: str) -> dict[str, str]:
    return {key: value for file in _files() for key, value in file.get(name, {}).items()}


@cache
def _files() -> list[dict[str, dict[str, str]]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in sorted(_FOLDER.glob("*.toml"))]


def _choice(symbols: Iterator[str]) -> _Piece:
    """Read alternatives, up to the bracket that closes them."""
    options: list[list[_Piece]] = [[]]
    for symbol in symbols:
        if symbol in ")]}":
            break
        if symbol == "|":
            options.append([])
        elif symbol in _GROUPS:
            inner = _choice(symbols)
            needs = inner.needs if symbol == "(" else ()
            options[-1].append(_Piece(_GROUPS[symbol].format(inner.pattern), needs))
        else:
            options[-1].append(_atom(symbol))
    pattern = "|".join("".join([piece.pattern for piece in option]) for option in options)
    needed = [[words for piece in option for words in piece.needs] for option in options]
    if len(needed) == 1:
        return _Piece(pattern, tuple(needed[0]))
    if not all(needed):
        return _Piece(pattern)
    rarest = (min(sets, key=_commonness) for sets in needed)
    return _Piece(pattern, (frozenset().union(*rarest),))


@cache
def _atom(symbol: str) -> _Piece:
    if symbol in _MARKS:
        return _Piece(_MARKS[symbol])
    if symbol.startswith("<"):
        part = _choice(iter(_SYMBOL.findall(_table("parts")[symbol[1:-1]])))
        return _Piece(f"(?:{part.pattern})", part.needs)
    is_written = symbol.isalnum() and symbol != "quoted"
    needs = (frozenset([symbol.encode()]),) if is_written else ()
    return _Piece(rf"{re.escape(symbol)}\W", needs)


@cache
def _commonness(words: frozenset[bytes]) -> float:
    """A guess at how often comments hold one of these words: short words are frequent."""
    return sum(1 if word in _COMMON_WORDS else 1 / max(len(word), 3) ** 2 for word in words)
