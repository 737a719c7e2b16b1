"""The words of comments and of code, in a form in which they can be compared."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from detectors.phrases.tables import word_list

_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f]+"
_NUMERALS = {"zero": "0", "one": "1", "two": "2"}


def names_in(code: str) -> list[str]:
    """The names and numbers in some code, as they are spelt."""
    return re.findall(r"[\w$]+", code)


def words_of(text: str) -> list[str]:
    """In lower case, with names split at their underscores and capitals."""
    return " ".join(re.findall(_WORD, text)).lower().split()


def has_word(text: str, name: str) -> bool:
    """Whether a text holds a word of a list in `words.toml`, or two that it joins with a hyphen."""
    words, listed = words_of(text), word_list(name)
    return not listed.isdisjoint([*words, *map("-".join, pairwise(words))])


def terms_of(text: str) -> set[str]:
    return set(map(stem, words_of(text)))


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Enough of a word that its plural and its tenses are equal to it."""
    for ending in ("ies", "ing", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return _NUMERALS.get(word, word)


@cache
def term_list(*names: str) -> frozenset[str]:
    return frozenset(stem(word) for name in names for word in word_list(name))
