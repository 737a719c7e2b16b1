"""The `.gitattributes` that mark files as not worth reading."""

import re
from collections.abc import Mapping

from detectors.files.ignores import matcher
from detectors.files.paths import folders_above
from detectors.files.skips import BINARY, GENERATED, VENDORED, Skip, skip_by_path
from detectors.files.text import split_lines

_MARKS = {"linguist-generated": GENERATED, "linguist-vendored": VENDORED, "binary": BINARY}
_LINE = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"|(\S+))(.*)')


class Attributes:
    """`texts` holds each `.gitattributes` by its folder."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._marks = {folder: _parse(text) for folder, text in texts.items()}

    def skip(self, path: str) -> Skip | None:
        """An attribute that is set skips a file; one that is unset overrules its path's look."""
        states = self._states(path) if self._marks else {}
        marked = next((skip for skip, is_set in states.items() if is_set), None)
        conventional = skip_by_path(path)
        return marked or (None if conventional in states else conventional)

    def _states(self, path: str) -> dict[Skip, bool]:
        states: dict[Skip, bool] = {}
        for folder in folders_above(path):
            inner = path[len(folder) + 1 :] if folder else path
            for pattern, skip, is_set in reversed(self._marks.get(folder, [])):
                if skip not in states and matcher([pattern])(inner):
                    states[skip] = is_set
        return states


def _parse(text: str) -> list[tuple[str, Skip, bool]]:
    marks = []
    for line in split_lines(text):
        match = _LINE.match(line)
        if not match or line.lstrip().startswith(("#", "!")):
            continue
        for word in match[3].split():
            name, _, value = word.lstrip("-").partition("=")
            if name in _MARKS:
                is_set = not word.startswith("-") and value.lower() != "false"
                marks.append((match[1] or match[2] or "", _MARKS[name], is_set))
    return marks
