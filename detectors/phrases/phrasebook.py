"""Kinds of phrase, and a search for them that rules out most text by its words alone."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum, auto
from functools import cache, reduce
from operator import or_

from detectors.phrases.notation import Reading, needs
from detectors.phrases.sentences import tokens_of, vocabulary
from detectors.phrases.tables import lines_of


class Kind(StrEnum):
    """A sentence is of the first kind that fits it."""

    REPLY = auto()
    CREDIT = auto()
    ELISION = auto()
    AS_REQUESTED = auto()
    HANDOVER = auto()
    STAND_IN = auto()
    FILLER = auto()
    ADVICE = auto()
    VAGUE_TODO = auto()
    SHORTCUT = auto()
    WORDY = auto()
    SELF_REFERENCE = auto()


class Phrasebook:
    """Tests the needs of all its phrases at once, with a bit for each need.

    A phrase's bits lie side by side, below a spare one. Adding 1 to the lowest carries into the
    spare bit just when every need is met.
    """

    def __init__(self) -> None:
        self._phrases: dict[int, tuple[Kind, str]] = {}
        self._of_kind = dict.fromkeys(Kind, 0)
        self._lowest = 0
        bits_of_need: dict[frozenset[str], int] = defaultdict(int)
        bit = 1
        listed = [(kind, line) for kind in Kind for line in lines_of("phrases", kind)]
        for kind, phrase in listed:
            self._lowest |= bit
            for need in needs(phrase):
                bits_of_need[need] |= bit
                bit <<= 1
            self._of_kind[kind] |= bit
            self._phrases[bit] = kind, phrase
            bit <<= 1
        bits_of_word: dict[str, int] = defaultdict(int)
        for need, bits in bits_of_need.items():
            for word in need:
                bits_of_word[word] |= bits
        self._bits = {word.encode(): bits for word, bits in bits_of_word.items()}

    def of_kinds(self, kinds: Iterable[Kind]) -> int:
        """Some kinds' phrases, as the set of their spare bits."""
        return sum(self._of_kind[kind] for kind in kinds)

    def might_be_in(self, words: set[bytes], phrases: int) -> int:
        """Those of some phrases that a text with this vocabulary might hold."""
        met: int = reduce(or_, filter(None, map(self._bits.get, words)), 0)
        return (met + self._lowest) & phrases

    def kind_of(self, sentence: str, phrases: int) -> Kind | None:
        possible = self.might_be_in(vocabulary(sentence), phrases)
        if not possible:
            return None
        reading = Reading(tokens_of(sentence))
        while possible:
            first = possible & -possible
            kind, phrase = self._phrases[first]
            if reading.has(phrase):
                return kind
            possible ^= first
        return None


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook()
