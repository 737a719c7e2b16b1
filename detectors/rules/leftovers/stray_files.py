"""Files that were committed along with the work, and are no part of it."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from detectors.files.ignores import matcher
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import count, quote
from detectors.model import Category, Severity, Span, Status, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule

_KINDS = {
    PathKind.SYSTEM_FILE: "a file that an operating system writes for itself",
    PathKind.EDITOR_FILE: "an editor's working file",
    PathKind.SAVED_COPY: "a backup copy",
    PathKind.RUN_OUTPUT: "left over from a run",
}
#: At the top of a repository, where a shell's `>` puts them. Elsewhere they may be samples.
_CAPTURES = ("*.log", "out.txt", "output.txt", "log.txt", "debug.txt", "*_output.txt", "*.prof")
#: A test may need a file of any name, but never one of these.
_NEVER_MEANT = (".DS_Store", ".swp")


@repo_rule(
    id="stray-file",
    category=Category.LEFTOVER,
    tier=Tier.PROMPT,
    severity=Severity.MEDIUM,
    summary="A new editor, backup or system file, or what a run left behind.",
    question="Was this meant to be committed?",
    why="It shows that the list of files was not read, and it may hold private data.",
    exceptions=["fixtures, vendored code, and files in a test's folder that it may need"],
    flags=[Example("src/.cart.py.swp", "b0VIM", [1]), Example("cart.py.orig", "a = 1\n", [1])],
    allows=[Example("tests/fixtures/cart.py.orig", "a = 1\n")],
)
def stray_file(repo: Repo) -> Iterator[Hit]:
    """One finding for each kind, since one line of `.gitignore` answers it."""
    found: dict[str, list[str]] = {}
    for change in repo.changes:
        is_new = change.status in (Status.ADDED, Status.RENAMED)
        what = _what_is(change.path) if is_new else None
        if what and not (change.renamed_from and _what_is(change.renamed_from)):
            found.setdefault(what, []).append(change.path)
    is_excluded = matcher(repo.config.exclude)
    for what, paths in found.items():
        if kept := sorted(path for path in paths if not is_excluded(path)):
            yield Hit(Span(1, 1), _message(what, kept), key=what, path=kept[0])


def _what_is(path: str) -> str | None:
    if is_kind(path, PathKind.VENDORED):
        return None
    is_for_tests = is_kind(path, PathKind.FIXTURE | PathKind.TEST_FOLDER)
    if is_for_tests and not path.endswith(_NEVER_MEANT) and not _is_beside_tests(path):
        return None
    if "/" not in path and any(fnmatchcase(path, each) for each in _CAPTURES):
        return _KINDS[PathKind.RUN_OUTPUT]
    return next((what for kind, what in _KINDS.items() if is_kind(path, kind)), None)


def _is_beside_tests(path: str) -> bool:
    """Such as `tests/test_cart.py.orig`, or what running the tests left."""
    is_by_product = is_kind(path, PathKind.TEST_NAME | PathKind.RUN_OUTPUT)
    return is_by_product and not is_kind(path, PathKind.FIXTURE)


def _message(what: str, paths: list[str]) -> str:
    first, *others = paths
    message = f"{quote(first, 200)} is {what}."
    if not others:
        return message
    named = ", ".join(quote(each, 200) for each in others[:3])
    return f"{message} The change adds {count(len(others), 'more such file')}, such as {named}."
