"""What kind of change a file underwent, from its syntax trees before and after."""

import re
from collections.abc import Iterable

from detectors.facts import ChangedFile, Facts
from detectors.files.paths import PathKind, is_kind
from detectors.guide.inline_tests import edits_only_inline_tests
from detectors.model import ChangeKind, Role, Status
from detectors.syntax.comparison import same_program

_SCRIPT_ENDINGS = (".sh", ".bash", ".zsh", ".bat", ".cmd")


def classify(file: ChangedFile) -> ChangeKind:
    change, head, base = file.change, file.head, file.base
    if change.status is Status.DELETED:
        return ChangeKind.DELETED
    if change.status is Status.RENAMED and not file.lines.edits:
        return ChangeKind.MOVED
    if not file.lines.edits and change.status is Status.MODIFIED:
        if head.language.cells:  # Only its prose or its outputs changed.
            return ChangeKind.DOCS
        # Only its mode, its encoding or its line ends changed; any of them can stop a script.
        is_script = head.text.startswith("#!") or head.path.endswith(_SCRIPT_ENDINGS)
        return ChangeKind.OTHER if is_script or change.edits == () else ChangeKind.FORMAT
    if head.language.kind == "prose" or is_kind(head.path, PathKind.PROJECT_NOTE):
        if head.role is Role.TEST:
            return ChangeKind.TEST
        return ChangeKind.DOCS if _is_only_read(file) else ChangeKind.OTHER
    if base is not None and _is_comparable(base, head) and same_program(base.syntax, head.syntax):
        if change.status is Status.RENAMED:
            return ChangeKind.MOVED
        # The code's words are the same on both sides, so any that differ are prose.
        before = _words(base, (edit.old for edit in file.lines.edits))
        after = _words(head, (edit.new for edit in file.lines.edits))
        return ChangeKind.FORMAT if before == after else ChangeKind.DOCS
    if head.role is Role.TEST or edits_only_inline_tests(file):
        return ChangeKind.TEST
    is_code = head.language.kind == "code" or change.fragment is not None
    return ChangeKind.CODE if is_code else ChangeKind.OTHER


def _is_only_read(file: ChangedFile) -> bool:
    head, base = file.head, file.base
    if head.language.embedded and base is not None:
        return base.language.embedded and _script_words(base) == _script_words(head)
    for_people = PathKind.GUIDE | PathKind.DOCS | PathKind.CHANGELOG
    return not head.path.endswith(".txt") or is_kind(head.path, for_people)


def _script_words(page: Facts) -> list[bytes]:
    return page.syntax.source.split()


def _words(file: Facts, runs: Iterable[range]) -> list[str]:
    lines = (line for run in runs for line in file.lines[run.start - 1 : run.stop - 1])
    return sorted(re.findall(r"\w+", "\n".join(lines)))


def _is_comparable(base: Facts, head: Facts) -> bool:
    """Both sides need one grammar that saw all of the file, not only its embedded scripts."""
    if head.language.grammar is None or base.language is not head.language:
        return False
    return head.syntax.source == head.source and base.syntax.source == base.source
