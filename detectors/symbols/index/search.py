"""Which files of the head mention a word. Only those are then worth a parse."""

import re
from collections.abc import Collection, Iterable, Mapping

from detectors.files.paths import folders_above
from detectors.files.skips import skip_by_path
from detectors.languages import languages
from detectors.model import Found, Side, Unknown
from detectors.needs import Search
from detectors.repo import Repo

#: The files that one search may bring up for a closer look.
_MOST_FILES = 600
_WORD = re.compile(r"[\w$]+")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def texts_mentioning(
    repo: Repo, search: Search, near: Collection[str] = ()
) -> tuple[Mapping[str, str], Unknown | None]:
    """The texts that a search finds, by path, and why there may be more.

    Claim that nothing mentions a word only where there is no such reason. Files below the folders
    `near` are the last to be left out.
    """
    repo.paths(Side.HEAD)  # Whatever is asked next needs it.
    found = repo.get(search)
    if not isinstance(found, Found):
        return {}, found if isinstance(found, Unknown) else None
    paths = [path for path in found.value if not skip_by_path(path)]
    paths.sort(key=lambda path: not any(folder in near for folder in folders_above(path)))
    answers = {path: repo.text(Side.HEAD, path) for path in paths[:_MOST_FILES]}
    failure = next((each for each in answers.values() if isinstance(each, Unknown)), None)
    if len(paths) > _MOST_FILES:
        failure = Unknown(f"more than {_MOST_FILES} files mention them")
    return {path: each.value for path, each in answers.items() if isinstance(each, Found)}, failure


def one_search(searches: Collection[Search]) -> Search:
    """Each search goes through the whole repository, so several are asked as one."""
    words = {word for search in searches for word in search.words}
    suffixes = {suffix for search in searches for suffix in search.suffixes}
    return Search(tuple(sorted(words)), tuple(sorted(suffixes)))


def is_met(search: Search, texts: Mapping[str, str]) -> bool:
    """Whether a text of the right kind holds one of a search's words, and not a longer one."""
    return any(
        word in text and re.search(rf"{re.escape(word)}(?![\w=])", text)
        for path, text in texts.items()
        if path.endswith(search.suffixes)
        for word in search.words
    )


def suffixes_of(families: Iterable[str]) -> tuple[str, ...]:
    wanted = set(families)
    chosen = (language for language in languages().values() if language.family in wanted)
    return tuple(sorted(suffix for language in chosen for suffix in language.extensions))
