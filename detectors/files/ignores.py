"""Gitignore-style patterns: the one matcher, and what a repository's `.gitignore` files ignore."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from detectors.files.paths import folders_above, join

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


_SPECIAL = str.maketrans("*?/!\\", "     ")


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of paths against gitignore-style patterns. A malformed pattern matches nothing."""
    lines = tuple(patterns)
    return _spec(lines).match_file if lines else lambda _: False


def is_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def is_ignored(path: str, text_of: Callable[[str], str | None]) -> bool:
    """Whether git would ignore a path, which need not exist. A folder's path ends with a slash.

    `text_of` gives a `.gitignore` by its path, and is asked for all of them before any is used.
    Read them on the base, or a change could excuse itself.
    """
    folders = list(folders_above(path.rstrip("/")))
    texts = {folder: text for folder in folders if (text := text_of(join(folder, ".gitignore")))}
    # Nothing brings back a path whose folder is ignored.
    steps = [path, *(f"{folder}/" for folder in folders if folder)]
    return any(_nearest_verdict(step, texts) for step in steps)


def _nearest_verdict(path: str, texts: dict[str, str]) -> bool:
    name = path.rstrip("/")
    for folder in folders_above(name):
        if folder in texts:
            # To a folder, the patterns for folders alone are like any other.
            possible = [line for piece, line in _patterns(texts[folder]) if piece in name]
            lines = tuple(line.removesuffix(path[len(name) :]) for line in possible)
            inner = name[len(folder) :].lstrip("/")
            if lines and (verdict := _spec(lines).check_file(inner).include) is not None:
                return verdict
    return False


@lru_cache(maxsize=256)
def _patterns(text: str) -> list[tuple[str, str]]:
    """Each pattern, after a piece of text that any match holds. Testing that is far quicker."""
    lines = (line for line in text.split("\n") if line.strip() and not line.startswith("#"))
    pieces = ((line.partition("[")[0].translate(_SPECIAL).split(), line) for line in lines)
    return [(max(plain, key=len, default=""), line) for plain, line in pieces]


@lru_cache(maxsize=4096)
def _spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        return GitIgnoreSpec.from_lines(filter(is_pattern, lines))
