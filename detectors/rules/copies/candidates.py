"""Which unchanged files may hold an original. Parsing is the cost, so a search comes first."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from detectors.files.lexicon import Lexicon
from detectors.files.paths import folder_of, role_of
from detectors.files.skips import skip_by_header, skip_by_path
from detectors.files.text import count
from detectors.languages import language_of
from detectors.model import Found, Role, Side, Unknown
from detectors.needs import Search
from detectors.packages.homes import package_of
from detectors.repo import Repo

T = TypeVar("T")

_MOST_PROBES = 2_000
_MOST_FILES = 300
#: How many of a word's places in one file are looked around.
_MOST_PLACES = 50
#: With more probes than this, listing a file's words is quicker than searching it for each.
_FEW_PROBES = 40


class Probe(NamedTuple):
    """The names that a piece of new code uses. Renaming its variables leaves them as they are."""

    #: The longest first, since it is likely to be the rarest.
    words: tuple[bytes, ...]
    #: An original has them within this many bytes of each other.
    reach: int
    #: How many of them it may lack.
    slack: int = 0

    def is_met(self, data: bytes, present: bytes | set[bytes]) -> bool:
        if not self._holds_most(present):
            return False
        for word in self.words[: self.slack + 1]:
            at = -1
            for _ in range(_MOST_PLACES):
                if (at := data.find(word, at + 1)) < 0:
                    break
                if self._holds_most(data[max(at - self.reach, 0) : at + self.reach]):
                    return True
        return False

    def _holds_most(self, text: bytes | set[bytes]) -> bool:
        lacking = 0
        for word in self.words:
            lacking += word not in text
            if lacking > self.slack:
                return False
        return True


def probe(names: Iterable[str], length: int, slack: int = 0) -> Probe:
    """For code of some length in bytes. The original may have more comments, and longer names."""
    words = sorted({name.encode("latin-1") for name in names}, key=lambda word: (-len(word), word))
    return Probe(tuple(words), 3 * length, min(slack, len(words) // 3))


@dataclass(frozen=True, slots=True)
class _Lookalikes(Search):
    probes: tuple[Probe, ...]
    homes: tuple[str, ...]

    def covers(self, path: str) -> bool:
        return path.endswith(self.suffixes) and path.startswith(self.homes) and _is_source(path)

    def test(self) -> Callable[[bytes], bool]:
        def finds(data: bytes) -> bool:
            present = data if len(self.probes) <= _FEW_PROBES else Lexicon(data).words
            return any(each.is_met(data, present) for each in self.probes)

        return finds


def _is_source(path: str) -> bool:
    return role_of(path, language_of(path)) is Role.SOURCE and not skip_by_path(path)


def kind_of_file(path: str) -> str:
    """Its extension, with `.tsx` taken for `.ts`. Code is shared only within one kind."""
    return path.rpartition(".")[2].removesuffix("x")


def home_of(repo: Repo, path: str) -> str:
    """The folder whose files can share code: the package, or without one the top-level folder."""
    package = package_of(repo, path)
    return folder_of(path).partition("/")[0] if package is None else package


def likely_originals(repo: Repo, sought: Sequence[tuple[str, Probe]]) -> tuple[list[str], str]:
    """The files that meet a probe in the package of its path, and what was left unsearched."""
    if not sought or repo.whole_tree:
        return [], ""
    homes = {home_of(repo, path) for path, _ in sought}
    if repo.waiting:
        return [], ""
    kinds = {kind_of_file(path) for path, _ in sought}
    suffixes = tuple(sorted(f".{kind}{more}" for kind in kinds for more in ("", "x")))
    probes = tuple(dict.fromkeys(each for _, each in sought if each.words))
    found = repo.get(_Lookalikes((), suffixes, probes[:_MOST_PROBES], tuple(sorted(homes))))
    if not isinstance(found, Found):
        return [], found.reason if isinstance(found, Unknown) else ""
    paths = [p for p in found.value if p not in repo.changed_paths and home_of(repo, p) in homes]
    if len(probes) > _MOST_PROBES:
        return paths[:_MOST_FILES], "the change has more new code than one search takes"
    unread = len(paths) - _MOST_FILES
    return paths[:_MOST_FILES], f"{count(unread, 'similar file')} went unread" * (unread > 0)


def records_in(repo: Repo, paths: Iterable[str], kind: type[T]) -> list[tuple[str, T]]:
    """The records of some files of the head that people wrote."""
    found: list[tuple[str, T]] = []
    for path in paths:
        text, records = repo.text(Side.HEAD, path), repo.facts(Side.HEAD, path, kind)
        is_read = isinstance(text, Found) and not skip_by_header(text.value, language_of(path))
        if is_read and isinstance(records, Found):
            found += ((path, record) for record in records.value)
    return found
