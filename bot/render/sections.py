"""A Markdown document as sections, most important first, that can be cut to a size in bytes."""

from collections.abc import Sequence
from dataclasses import dataclass

from detectors.files.text import some


@dataclass(frozen=True, slots=True)
class Section:
    """Any number of its leading items, between `opening` and `closing`, is valid Markdown."""

    #: How the note on a shortened document calls it.
    name: str
    items: Sequence[str]
    opening: str = ""
    closing: str = ""

    def text(self, shown: int | None = None) -> str:
        return self.opening + "\n".join(self.items[:shown]) + self.closing + "\n\n"


def folded(name: str, label: str, items: Sequence[str], header: str = "") -> Section:
    """A section that opens on a click. The label is HTML, so it must hold no untrusted text."""
    opening = f"<details><summary>{label}</summary>\n\n{header}"
    return Section(name, items, opening, "\n\n</details>")


def fit(sections: Sequence[Section], max_bytes: int) -> str:
    """The sections that have items, cut from the end if need be, with a note of what went."""
    sections = [section for section in sections if section.items]
    whole = "".join(section.text() for section in sections)[:-1]
    if _size(whole) <= max_bytes:
        return whole
    text = ""
    for index, section in enumerate(sections):
        later = [other.name for other in sections[index + 1 :]]
        # A section stays whole only if the note about those after it still has room.
        if later and _size(text + section.text() + _note(later)) <= max_bytes:
            text += section.text()
            continue
        room = max_bytes - _size(text + _note([_part(section, 0), *later]))
        shown = _items_within(section, room)
        text += section.text(shown) if shown else ""
        text += _note([_part(section, shown) if shown else section.name, *later])
        break
    return text.encode()[:max_bytes].decode(errors="ignore")


def _items_within(section: Section, room: int) -> int:
    room -= _size(section.text(0))
    for shown, item in enumerate(section.items):
        room -= _size(item) + 1
        if room < 0:
            return shown
    return len(section.items)


def _part(section: Section, shown: int) -> str:
    return f"{len(section.items) - shown:,} more from {section.name}"


def _note(left_out: Sequence[str]) -> str:
    names = list(dict.fromkeys(left_out))
    return (
        f"**This summary was shortened to fit.** It leaves out {some(names, len(names))}. "
        "`hunkwise scan --format html` reports everything.\n"
    )


def _size(text: str) -> int:
    return len(text.encode())
