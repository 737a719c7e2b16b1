"""Where the lines went that a test lost: to another place, or out with their subject."""

import re
from collections.abc import Sequence

from detectors.constructs.cases import TestCase
from detectors.examination import Examination
from detectors.files.text import squash
from detectors.model import ChangeKind, Role, Side
from detectors.repo import Repo, memo

#: Too common for their removal to say that a feature went.
_PLAIN = frozenset({
    "assert", "self", "this", "true", "false", "none", "null", "return", "result", "value", "error",
    "equal", "equals", "expect", "string", "length", "len", "err", "nil", "not", "and", "for",
    "the", "get", "got", "want",
})  # fmt: skip


def has_moved(repo: Repo, code: str) -> bool:
    """Whether the change adds each of these lines somewhere."""
    return _added(repo).issuperset(map(squash, code.split("\n")))


def went_with_its_subject(repo: Repo, gone: str, kept: str) -> bool:
    """Whether the code that a test lost names what the change takes out of the program."""
    words, (retired, thinned) = _words(gone), _retired_words(repo)
    return bool(words & retired or (words & thinned) - _words(kept)) or len(words & thinned) > 1


def is_retired(repo: Repo, name: str) -> bool:
    """Whether a file of the program loses its last mention of a name."""
    return bool(_words(name) & _retired_words(repo)[0])


def _words(text: str) -> set[str]:
    """Names without their case or underscores: a field and its accessor are one word."""
    names = re.findall(r"[a-z][a-z\d]{2,}", text.lower().replace("_", ""))
    return {re.sub(r"^(?:get|is|has|mock(?:ed)?)(?=...)", "", name) for name in set(names) - _PLAIN}


@memo
def _added(repo: Repo) -> frozenset[str]:
    files = (file for file in repo.files.values() if file.language.kind == "code")
    return frozenset(
        squash(line) for file in files for line in repo.edited_lines(Side.HEAD, file).values()
    )


@memo
def _retired_words(repo: Repo) -> tuple[set[str], set[str]]:
    """The words that the change takes out of a file of the program: altogether, and in places."""
    retired: set[str] = set()
    thinned: set[str] = set()
    for file in repo.files.values():
        if file.role is not Role.SOURCE or file.kind is ChangeKind.TEST or not file.lines.removed:
            continue
        # In a file that holds its own tests, the assertions' words are among those removed.
        own = file.facts.get((Side.HEAD, TestCase))
        if not own or _lost_program_code(file, own):
            removed, added = (
                _words("\n".join(repo.edited_lines(side, file).values())) for side in Side
            )
            retired |= removed - _words("\n".join(repo.lines(Side.HEAD, file.path)))
            thinned |= set() if own else removed - added
    return retired, thinned


def _lost_program_code(file: Examination, tests: Sequence[TestCase]) -> bool:
    return any(edit.old and edit.new.start < tests[0].span.line for edit in file.lines.edits)
