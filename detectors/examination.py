"""What is kept of a changed file once it is read, and one side of any file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from detectors.files.diff import Lines
from detectors.languages import Language, languages
from detectors.model import Change, ChangeKind, ReviewEffort, Role, Side, Span, Status


class Rewrite(NamedTuple):
    """One edit, as it is compared with the change's other edits."""

    line: int
    #: A hash of each line that is not blank, without its white space.
    old: tuple[int, ...]
    new: tuple[int, ...]
    #: How many lines longer it makes the file.
    growth: int
    #: Of a short edit: the text that went, and the text that came. Both alike if it only moved.
    swap: tuple[str, str] | None


@dataclass(frozen=True, eq=False)
class Examination:
    """A changed file that was read."""

    change: Change
    language_name: str
    role: Role
    kind: ChangeKind
    lines: Lines
    #: The records that rules which look across files asked for in advance.
    facts: Mapping[tuple[Side, type], tuple[Any, ...]]
    #: Each run of removed lines, without white space and without lines such as a lone brace.
    removed: tuple[tuple[str, ...], ...] = ()
    effort: ReviewEffort | None = None
    rewrites: tuple[Rewrite, ...] = ()

    @property
    def path(self) -> str:
        return self.change.path

    @property
    def language(self) -> Language:
        return languages()[self.language_name]

    @property
    def is_inert(self) -> bool:
        """Whether only prose, comments or layout changed, in a file that stays where it was."""
        is_wording = self.kind in (ChangeKind.DOCS, ChangeKind.FORMAT)
        return is_wording and self.change.status is Status.MODIFIED


class FileSide(NamedTuple):
    """One file on one side, as a `side_rule` is asked about it."""

    side: Side
    #: The path that it has on that side.
    path: str
    language: Language
    role: Role
    #: None for a file that the change left alone.
    changed: Examination | None

    def touched(self, span: Span) -> bool:
        """Whether the change edited these lines or moved the file. Skip the rest to save work."""
        if self.changed is None:
            return False
        lines = self.changed.lines
        edit = lines.first_added(span) if self.side is Side.HEAD else lines.first_removed(span)
        return edit is not None or self.changed.change.status is Status.RENAMED
