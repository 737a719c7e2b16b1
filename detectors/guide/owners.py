"""Who owns a path, by CODEOWNERS as it stood before the change."""

import re
from collections import defaultdict

from detectors.files.ignores import matcher
from detectors.files.text import split_lines
from detectors.repo import Repo, settled_text

#: GitHub reads the first of these that exists.
PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_WORD = re.compile(r"(?:\\.|[^\s\\])+")
_WILD = re.compile(r"[*?\[\\]")


class Owners:
    def __init__(self, text: str) -> None:
        # Indexed by a name that the path must hold, so that a long file stays quick to consult.
        self._lines: dict[str, list[tuple[int, str, tuple[str, ...]]]] = defaultdict(list)
        for number, line in enumerate(split_lines(text)):
            words = _WORD.findall(re.split(r"(?:^|\s)#", line, maxsplit=1)[0])
            if words and not words[0].startswith(("!", "[")):
                plain = [part for part in words[0].split("/") if part and not _WILD.search(part)]
                owners = tuple(word for word in words[1:] if "@" in word)
                self._lines[plain[-1] if plain else ""].append((number, words[0], owners))

    def of(self, path: str) -> tuple[str, ...]:
        """The owners on the last line that matches."""
        lines = (line for name in {"", *path.split("/")} for line in self._lines.get(name, ()))
        latest_first = sorted(lines, reverse=True)
        return next((owners for _, pattern, owners in latest_first if _matches(pattern, path)), ())


def read_owners(repo: Repo) -> Owners:
    texts = [settled_text(repo, path) for path in PLACES]
    return Owners(next((text for text in texts if text is not None), ""))


def _matches(pattern: str, path: str) -> bool:
    if pattern == "*":
        return True
    if not _WILD.search(pattern):  # Most lines are plain, and compiling one costs more than this.
        inner = pattern.strip("/")
        haystack = f"/{path}" if pattern.endswith("/") else f"/{path}/"
        is_anchored = "/" in pattern.removesuffix("/")
        return haystack.startswith(f"/{inner}/") if is_anchored else f"/{inner}/" in haystack
    # Unlike gitignore, CODEOWNERS does not let `docs/*` reach into the folders below `docs`.
    if pattern.endswith("/*") and "**" not in pattern:
        depth = pattern.lstrip("/").count("/")
        if path.count("/") != depth:
            return False
    return matcher([pattern])(path)
