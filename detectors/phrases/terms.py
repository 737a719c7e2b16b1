"""The words of comments and of code, in a form in which they can be compared."""

import re
from functools import cache, lru_cache

from detectors.phrases.tables import word_list

_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f]+"
_NUMERALS = {"zero": "0", "one": "1", "two": "2"}


def words_of(text: str) -> list[str]:
    """In lower case, with names split at their underscores and capitals."""
    return " ".join(re.findall(_WORD, text)).lower().split()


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
