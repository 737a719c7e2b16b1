"""A file's distinct words. They are a fraction of its text, and rule out most searches of it."""

from collections.abc import Collection
from functools import cache, cached_property
from typing import AnyStr

_WORD_BYTES = bytes(c if chr(c).isalnum() or c in b"_$" else 32 for c in range(256))


class Lexicon:
    def __init__(self, source: bytes) -> None:
        self.words = set(source.translate(_WORD_BYTES).split())
        self._text = b" ".join(self.words)

    def possible(self, cues: Collection[AnyStr], *, any_case: bool = False) -> list[AnyStr]:
        """Those of some fixed texts that the file may hold. For `any_case`, give them lowered."""
        text = self._lowered if any_case else self._text
        return [cue for cue in cues if text.find(_longest_word(cue)) >= 0]

    @cached_property
    def _lowered(self) -> bytes:
        return self._text.lower()


@cache
def _longest_word(cue: str | bytes) -> bytes:
    spelled = cue.encode() if isinstance(cue, str) else cue
    return max(spelled.translate(_WORD_BYTES).split(), key=len, default=b"")
