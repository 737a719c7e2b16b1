"""Kinds of phrase, built from parts, and a search for them that rarely needs a regular expression.

The files in `phrases/` list one phrase a line, over the plain form of a sentence:

    (a|b c)  one of these      [a|b]  one of these, or nothing    {a|b}  none of these comes next
    <part>   a named part      _      any word                    *  **  up to 3, or 10, words
    ^  $     a sentence's start and end                           ~      a clause's start or end
"""

import re
import tomllib
from collections import defaultdict
from enum import StrEnum, auto
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TypeAlias

from detectors.wording.sentences import Sentence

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
    b"a an and are as be by can do for if in is it not of on or that the this to we with".split()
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


class _Group(NamedTuple):
    bracket: str
    options: "list[_Sequence]"


_Sequence: TypeAlias = list[str | _Group]


class Phrase:
    """Only what it needs is worked out at once: most phrases are never tried."""

    def __init__(self, kind: Kind, rank: int, sequence: _Sequence) -> None:
        self.kind = kind
        self.rank = rank
        self.needs = sorted(_needs(sequence), key=_commonness)
        self._sequence = sequence

    def fits(self, words: set[bytes]) -> bool:
        return not any(map(words.isdisjoint, self.needs))

    def is_in(self, sentence: Sentence) -> bool:
        if self._openers and sentence.first_word not in self._openers:
            return False
        return self.fits(sentence.words) and self._regex.search(sentence.plain) is not None

    @cached_property
    def _openers(self) -> set[str]:
        """The words that a sentence must open with; none if any will do."""
        openers = _first_words(self._sequence) if self._sequence[0] == "^" else set()
        return openers if openers.isdisjoint(("_", "*", "**")) else set()

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        word_start = "" if self._sequence[0] == "^" else "(?<![^ ,])"
        return re.compile(word_start + _pattern(self._sequence))


def candidates(words: set[bytes]) -> list[Phrase]:
    """The phrases that a text with these words might hold, in the order of their kinds."""
    index = _index()
    found = {
        phrase for word in index.keys() & words for phrase in index[word] if phrase.fits(words)
    }
    return sorted(found, key=attrgetter("rank"))


@cache
def _index() -> dict[bytes, list[Phrase]]:
    """Each phrase, under the rarest words that it cannot do without."""
    index = defaultdict(list)
    for rank, kind in enumerate(Kind):
        for line in _table("phrases").get(kind, "").splitlines():
            if line and not line.startswith("#"):
                phrase = Phrase(kind, rank, _parse(line).options[0])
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


def _parse(text: str) -> _Group:
    open_groups = [_Group("(", [[]])]
    for symbol in _SYMBOL.findall(text):
        options = open_groups[-1].options
        if symbol == "|":
            options.append([])
        elif symbol in ")]}":
            open_groups.pop()
        elif symbol in _GROUPS:
            open_groups.append(_Group(symbol, [[]]))
            options[-1].append(open_groups[-1])
        else:
            options[-1].append(symbol)
    [whole] = open_groups
    return whole


@cache
def _part(reference: str) -> _Group:
    return _parse(_table("parts")[reference[1:-1]])


def _resolved(item: str | _Group) -> str | _Group:
    return _part(item) if isinstance(item, str) and item[0] == "<" else item


def _pattern(sequence: _Sequence) -> str:
    return "".join(
        (_MARKS.get(item) or rf"{re.escape(item)}\W")
        if isinstance(item, str)
        else _GROUPS[item.bracket].format("|".join(map(_pattern, item.options)))
        for item in map(_resolved, sequence)
    )


def _first_words(sequence: _Sequence) -> set[str]:
    """What a match can begin with, and "" if it can be empty."""
    found: set[str] = set()
    for item in map(_resolved, sequence):
        if isinstance(item, str):
            first = {""} if item in "^$~" else {item}
        else:
            first = set().union(*map(_first_words, item.options))
            first |= set() if item.bracket == "(" else {""}
        found |= first - {""}
        if "" not in first:
            return found
    return found | {""}


def _needs(sequence: _Sequence) -> list[frozenset[bytes]]:
    """Sets of words, of each of which any match has one."""
    needed = [_of_word(item) if isinstance(item, str) else _of_group(item) for item in sequence]
    return [words for words in needed if words]


@cache
def _of_word(symbol: str) -> frozenset[bytes]:
    if symbol[0] == "<":
        return _of_group(_part(symbol))
    is_written = symbol in ("...", "!") or (symbol.isalnum() and symbol != "quoted")
    return frozenset([symbol.encode()] if is_written else [])


def _of_group(group: _Group) -> frozenset[bytes]:
    if group.bracket != "(":
        return frozenset()
    rarest = [
        _of_word(option[0])
        if len(option) == 1 and isinstance(option[0], str)
        else min(_needs(option), key=_commonness, default=frozenset())
        for option in group.options
    ]
    return frozenset().union(*rarest) if all(rarest) else frozenset()


@cache
def _commonness(words: frozenset[bytes]) -> float:
    """A guess at how often comments hold one of these words: short words are frequent."""
    return sum(1 if word in _COMMON_WORDS else 1 / max(len(word), 3) ** 2 for word in words)
