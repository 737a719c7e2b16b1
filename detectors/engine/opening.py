"""From a changed file's bytes to its two sides and their edits, or the reason not to read it."""

from detectors import limits
from detectors.engine.losses import must_be_read
from detectors.facts import ChangedFile, Facts
from detectors.facts.bounds import refusal
from detectors.files.diff import Lines, settle
from detectors.files.skips import BINARY, Skip, skip_by_content
from detectors.files.text import decode, first_few
from detectors.model import Absent, Answer, Change, Found, Gap, Unknown
from detectors.needs import TooLarge

_MOST_LISTED = 3


def open_change(
    change: Change, base: bytes | None, head: bytes | None
) -> ChangedFile | Skip | Unknown:
    """A side is None where it does not exist."""
    if change.fragment is not None:
        shown = Facts(change.path, change.fragment, fragment=True)
        return ChangedFile(change, shown, None, Lines(change.edits or (), len(shown.lines)))
    before, after = (None if data is None else decode(data) for data in (base, head))
    if skip := _skip(change, before, after, is_deleted=head is None):
        return skip
    new = Facts(change.path, after or "")
    old = None if before is None else Facts(change.base_path, before)
    if reason := refusal(new):
        return _unchanged(reason) if before == after else Unknown(reason)
    edits = settle(change.edits if old else None, old.lines if old else [], new.lines)
    if old is not None and (reason := refusal(old)):
        if head is None:
            return Unknown(reason)
        old = None
    return ChangedFile(change, new, old, Lines(edits, len(new.lines)))


def judge_oversized(change: Change, base: Answer[bytes], head: Answer[bytes]) -> Skip | None:
    """Why a file that is too large to read is no loss, as far as its first bytes tell."""
    if any(type(side) is Unknown for side in (base, head)):
        return None
    before, after = (_opening_of(side) for side in (base, head))
    if skip := _skip(change, before, after, is_deleted=isinstance(head, Absent)):
        return skip
    if isinstance(head, TooLarge) and head.blob and head == base:
        return _unchanged(head.reason)
    is_needed = must_be_read(change.path, after or "")
    return None if is_needed else Skip(limits.TOO_LARGE, generated=False)


def unparsed(file: ChangedFile) -> list[Gap]:
    """What the change added that could not be parsed."""
    head = file.head
    if head.is_broken_notebook and file.lines.added:
        return [Gap(head.path, "it is not a valid notebook, so its cells were not read")]
    if head.language.kind != "code" or not file.lines.added:
        return []
    errors = (region for region in head.broken if region.is_error)
    edited = list(dict.fromkeys(each.lines for each in errors if file.lines.first_added(each.span)))
    if not edited:
        return []
    places = first_few(edited, _MOST_LISTED)
    return [Gap(head.path, f"{places} could not be parsed, so checks may miss faults there")]


def _skip(change: Change, before: str | None, after: str | None, is_deleted: bool) -> Skip | None:
    if (before if is_deleted else after) is None:
        return BINARY
    return skip_by_content(change.path, before, after)


def _unchanged(reason: str) -> Skip:
    return Skip(f"its text is unchanged, and {reason}", generated=False)


def _opening_of(side: Answer[bytes]) -> str | None:
    if isinstance(side, Found):
        return decode(side.value)
    opening = side.opening if isinstance(side, TooLarge) else None
    return None if opening is None else decode(opening)
