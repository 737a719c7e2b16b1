"""The line of each value in valid JSON or TOML, which their parsers do not keep."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

#: The keys and indexes that lead to a value.
Place: TypeAlias = tuple[str | int, ...]

_TOKEN = re.compile(
    r"""
      "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{3,5}
    | '{3} .*? '{3,5}
    | " (?: [^"\\] | \\. )*+ "
    | ' [^']*+ '
    | \# [^\n]*+
    | [\w+-]++
    | [\[\]{},=:\n]
    """,
    re.VERBOSE | re.DOTALL,
)


def lines_of(text: str, *, is_json: bool) -> dict[Place, int]:
    """An entry stands where its key first does. JSON reads as one of TOML's inline tables."""
    walk = _Walk(() if is_json else None)
    for token, line in _tokens(text):
        if token == "\n":
            walk.end_line()
        elif walk.place is None:
            walk.read_key(token, line)
        else:
            walk.read_value(walk.place, token, line)
    return walk.lines


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")


class _Walk:
    def __init__(self, place: Place | None) -> None:
        self.lines: dict[Place, int] = {}
        #: Where the value that is being read belongs. None while a key is being read.
        self.place = place
        self._key: list[str] = []
        #: The place of the last `[table]` header, and how often each `[[table]]` has come.
        self._table: Place = ()
        self._repeats: Counter[Place] = Counter()
        #: Each open list or inline table, with the index of a list's current item.
        self._open: list[tuple[Place, int | None]] = []

    def end_line(self) -> None:
        if not self._open and self.place != ():
            self.place, self._key = None, []

    def read_key(self, token: str, line: int) -> None:
        if token in ("=", ":"):
            outer = self._open[-1][0] if self._open else self._table
            self.place = (*outer, *map(_unquoted, self._key))
            self._note(self.place, line)
        elif token == "}":
            self.place = self._open.pop()[0]
        elif token != "]":
            self._key.append(token)
        elif self._key:
            self._start_table(line)

    def read_value(self, place: Place, token: str, line: int) -> None:
        if token in ("]", "}"):
            self.place = self._open.pop()[0]
        elif token == ",":
            outer, index = self._open.pop()
            self._enter(outer, None if index is None else index + 1)
        else:
            self._note(place, line)
            if token in ("[", "{"):
                self._enter(place, 0 if token == "[" else None)

    def _enter(self, outer: Place, index: int | None) -> None:
        self._open.append((outer, index))
        self.place, self._key = None if index is None else (*outer, index), []

    def _start_table(self, line: int) -> None:
        brackets = self._key.count("[")
        place: Place = ()
        for depth, part in enumerate(self._key[brackets:], brackets + 1):
            place = (*place, _unquoted(part))
            if brackets == 2 and depth == len(self._key):
                self._repeats[place] += 1
            if place in self._repeats:
                place = (*place, self._repeats[place] - 1)
        self._table, self._key = place, []
        self._note(place, line)

    def _note(self, place: Place, line: int) -> None:
        while place and place not in self.lines:
            self.lines[place] = line
            place = place[:-1]


def _unquoted(key: str) -> str:
    if "\\" in key:
        with suppress(ValueError):
            return str(json.loads(key))
    return key.strip("\"'")
