"""What kind of change a file underwent, from its syntax trees before and after."""

import re
from collections.abc import Iterable

from detectors.facts import ChangedFile, Facts
from detectors.model import ChangeKind, Role, Status
from detectors.paths import is_project_note
from detectors.review.trees import same_program


def classify(file: ChangedFile) -> ChangeKind:
    change, head, base = file.change, file.head, file.base
    if change.status is Status.DELETED:
        return ChangeKind.DELETED
    if change.status is Status.RENAMED and not file.lines.edits:
        return ChangeKind.MOVED
    if not file.lines.edits and change.status is Status.MODIFIED:
        # Only its mode, its encoding or its line ends changed; any of them can stop a script.
        is_script = head.text.startswith("#!") or change.edits == ()
        return ChangeKind.OTHER if is_script else ChangeKind.FORMAT
    if head.language.kind == "prose" or is_project_note(head.path):
        return ChangeKind.TEST if head.role is Role.TEST else ChangeKind.DOCS
    if base is not None and _is_comparable(base, head) and same_program(base, head):
        if change.status is Status.RENAMED:
            return ChangeKind.MOVED
        # The code's words are the same on both sides, so any that differ are prose.
        before = _words(base, (edit.old for edit in file.lines.edits))
        after = _words(head, (edit.new for edit in file.lines.edits))
        return ChangeKind.FORMAT if before == after else ChangeKind.DOCS
    if head.role is Role.TEST:
        return ChangeKind.TEST
    is_code = head.language.kind == "code" or change.fragment is not None
    return ChangeKind.CODE if is_code else ChangeKind.OTHER


def _words(file: Facts, runs: Iterable[range]) -> list[str]:
    lines = (line for run in runs for line in file.lines[run.start - 1 : run.stop - 1])
    return sorted(re.findall(r"\w+", "\n".join(lines)))


def _is_comparable(base: Facts, head: Facts) -> bool:
    """Both sides need one grammar that saw all of the file, not only its embedded scripts."""
    if head.language.grammar is None or base.language is not head.language:
        return False
    return head.syntax.source == head.source and base.syntax.source == base.source
