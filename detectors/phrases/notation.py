"""The notation of phrases, and matching it against a sentence's words.

    (a|b c)  one of these      [a|b]  one of these, or nothing    {a|b}  none of these comes next
    <part>   a named part      <part>*  any number of that part
    _        any word          *  **  up to 3, or 10, words
    ^  $     a sentence's start and end                           ~      a clause's start or end
    qq       a quotation

Compiling hundreds of these to regular expressions would cost more than a whole small scan. So
they are read as they stand, and a match moves a set of positions, the bits of an integer.
"""

import re
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from detectors.phrases.tables import table, word_list

_GAPS = {"*": 3, "**": 10}
_FINAL_MARKS = ("!", "?", "...")
_DEEPEST_NESTING = 4


class Reading:
    """Where each word of a sentence stands, and where its marks do."""

    def __init__(self, tokens: list[str]) -> None:
        self._words: dict[str, int] = {}
        bit = clauses = ends = 1
        for token in tokens:
            if token != ",":
                self._words[token] = self._words.get(token, 0) | bit
                bit <<= 1
                if token not in _FINAL_MARKS:
                    ends = bit
                    continue
                clauses |= bit >> 1
            clauses |= bit
        self._anywhere = 2 * bit - 1
        self._marks = {"^": 1, "$": 2 * bit - ends, "~": clauses | bit}

    def has(self, phrase: str) -> bool:
        return self._after(_items(phrase), self._anywhere) != 0

    def _after(self, items: list[str], at: int) -> int:
        """Where the items can end, given where they can start."""
        for item in items:
            if item in self._marks:
                at &= self._marks[item]
            elif item[0] in "([{<":
                at = self._after_group(item, at)
            elif item in _GAPS:
                for _ in range(_GAPS[item]):
                    at |= (at << 1) & self._anywhere
            elif item == "_":
                at = (at << 1) & self._anywhere
            else:
                at = (at & self._words.get(item, 0)) << 1
            if not at:
                break
        return at

    def _after_group(self, item: str, at: int) -> int:
        choice = _choice(item)
        if item[0] == "{":
            starts = (1 << index for index in range(at.bit_length()) if at >> index & 1)
            return sum(start for start in starts if not self._after_one(choice, start))
        ends = self._after_one(choice, at)
        while item[-1] == "*" and ends & ~at:
            at |= ends
            ends = self._after_one(choice, at)
        return at | ends if item[-1] in "]*" else ends

    def _after_one(self, choice: "_Choice", at: int) -> int:
        ends = 0
        for word in choice.words.intersection(self._words):
            ends |= (at & self._words[word]) << 1
        for items in choice.sequences:
            if items[0] in self._words or not items[0].isalpha():
                ends |= self._after(items, at)
        return ends


def needs(phrase: str) -> list[frozenset[str]]:
    """Sets of words, of each of which any match has one."""
    return list(filter(None, map(_need, _items(phrase))))


@cache
def _need(item: str) -> frozenset[str]:
    if item[-1] not in ")>":
        return frozenset([item] if item.isalnum() or item in _FINAL_MARKS else [])
    choice = _choice(item)
    telling = list(map(_most_telling, choice.sequences))
    return choice.words.union(*telling) if all(telling) else frozenset()


def _most_telling(items: list[str]) -> frozenset[str]:
    """The longest word that is not a common one, or failing that a group without common words."""
    common = word_list("common")
    if rare := [item for item in items if item.isalnum() and item not in common]:
        return frozenset([max(rare, key=len)])
    return min(
        filter(None, map(_need, items)), key=lambda need: len(need & common), default=frozenset()
    )


class _Choice(NamedTuple):
    words: frozenset[str]
    sequences: list[list[str]]


@cache
def _choice(group: str) -> _Choice:
    text = table("parts")[group.strip("<>*")] if group[0] == "<" else group[1:-1]
    if not ("(" in text or "[" in text or "{" in text):
        plain = list(map(str.strip, text.split("|")))
        longer = map(str.split, filterfalse(str.isalnum, plain))
        return _Choice(frozenset(filter(str.isalnum, plain)), list(longer))
    options: list[list[str]] = [[]]
    for item in _items(text):
        if item == "|":
            options.append([])
        else:
            options[-1].append(item)
    words = frozenset([each[0] for each in options if len(each) == 1 and each[0].isalnum()])
    return _Choice(words, [each for each in options if len(each) > 1 or each[0] not in words])


@cache
def _items(text: str) -> list[str]:
    return _item().findall(text)


@cache
def _item() -> re.Pattern[str]:
    """A word, a mark, or a whole group."""
    group = r"[(\[{][^()\[\]{}]*+[)\]}]"
    for _ in range(_DEEPEST_NESTING - 1):
        group = rf"[(\[{{](?:[^()\[\]{{}}]++|{group})*+[)\]}}]"
    return re.compile(rf"{group}|\S+")
