"""What kind of change a file underwent, from its syntax trees before and after."""

import re
from collections.abc import Iterable

from detectors.facts import ChangedFile, Facts
from detectors.files.paths import is_project_note
from detectors.guide.inline_tests import edits_only_inline_tests
from detectors.model import ChangeKind, Role, Status
from detectors.syntax.comparison import same_program

#: Programs read most text files, such as `robots.txt` or a model's prompt. People read these.
_READ_BY_PEOPLE = (
    r"(?i)(?:^|/)(?:docs?|documentation|man|manual|guides?|notes|licen[cs]es|changelog[\w.]*)/"
    r"|(?:readme|licen[cs]e|copying|copyright|notices?|authors|contribut\w+|credits|thanks|change\w+"
    r"|history|news|notes?|install|todo|faq|help|usage|guide|manual)[^/]{0,40}$"
)
_SCRIPT_ENDINGS = (".sh", ".bash", ".zsh", ".bat", ".cmd")


def classify(file: ChangedFile) -> ChangeKind:
    change, head, base = file.change, file.head, file.base
    if change.status is Status.DELETED:
        return ChangeKind.DELETED
    if change.status is Status.RENAMED and not file.lines.edits:
        return ChangeKind.MOVED
    if not file.lines.edits and change.status is Status.MODIFIED:
        # Only its mode, its encoding or its line ends changed; any of them can stop a script.
        is_script = head.text.startswith("#!") or head.path.endswith(_SCRIPT_ENDINGS)
        return ChangeKind.OTHER if is_script or change.edits == () else ChangeKind.FORMAT
    if head.language.kind == "prose" or is_project_note(head.path):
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
    path = file.head.path
    if path.endswith(".mdx") and file.base is not None:
        return _module_lines(file.base) == _module_lines(file.head)
    return not path.endswith(".txt") or re.search(_READ_BY_PEOPLE, path) is not None


def _module_lines(page: Facts) -> list[str]:
    """What an MDX page imports and exports, outside its code fences."""
    return re.findall(r"(?m)^(?:import|export) .*", "".join(page.text.split("```")[::2]))


def _words(file: Facts, runs: Iterable[range]) -> list[str]:
    lines = (line for run in runs for line in file.lines[run.start - 1 : run.stop - 1])
    return sorted(re.findall(r"\w+", "\n".join(lines)))


def _is_comparable(base: Facts, head: Facts) -> bool:
    """Both sides need one grammar that saw all of the file, not only its embedded scripts."""
    if head.language.grammar is None or base.language is not head.language:
        return False
    return head.syntax.source == head.source and base.syntax.source == base.source
