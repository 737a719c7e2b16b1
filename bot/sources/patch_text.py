"""A unified diff, split into files. Paths come from the headers here; hunks from unidiff."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.errors import InputError
from detectors.files.diff import parse_hunks
from detectors.files.text import decode, without_mark

_HUNK = re.compile(rb"@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_PREFIXES = re.compile(r"[abciwo12]/")
_REMEDY = "make one with `git diff` or `diff -u`"


@dataclass
class Hunk:
    #: Where it starts on each side, counting from 0, and that side's lines.
    old_start: int
    old: list[str]
    new_start: int
    new: list[str]


@dataclass
class FilePatch:
    #: None where the file does not exist on that side.
    old_path: str | None = None
    new_path: str | None = None
    #: The start of the old blob's id, from git's `index` line.
    old_id: str | None = None
    mode: str | None = None
    is_binary: bool = False
    is_copy: bool = False
    body: list[bytes] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""

    @property
    def text(self) -> str:
        """Its hunks, decoded apart from the rest, since each file has an encoding of its own."""
        return (decode(b"\n".join(self.body) + b"\n") or "").replace("\ufeff", "")

    def hunks(self) -> list[Hunk]:
        hunks = parse_hunks(self.text) if self.body else []
        if hunks is None:
            raise InputError(f"the patch has a malformed hunk for {self.path!r}; {_REMEDY}")
        return [
            Hunk(
                hunk.source_start - bool(hunk.source_length),
                [line.value.removesuffix("\n") for line in hunk.source_lines()],
                hunk.target_start - bool(hunk.target_length),
                [line.value.removesuffix("\n") for line in hunk.target_lines()],
            )
            for hunk in hunks
        ]


def split_patch(data: bytes) -> list[FilePatch]:
    """Empty input is an empty change, as `git diff` prints it; other text must hold a diff."""
    data = without_mark(data)
    if re.search(rb"(?m)^\x1b\[[0-9;]*m(?:diff|---) ", data):
        data = _COLOUR.sub(b"", data)
    lines = [line.removesuffix(b"\r") for line in data.removesuffix(b"\n").split(b"\n")]
    files = [file for file in _files(lines) if file.path]
    if data.strip() and not files:
        raise InputError(f"the patch is not a unified diff; {_REMEDY}")
    for file in files:
        if file.path.startswith("/") or ".." in file.path.split("/"):
            file.old_path, file.new_path = _inside(file.old_path), _inside(file.new_path)
    return files


def _files(lines: Sequence[bytes]) -> Iterator[FilePatch]:
    file, in_git_header, index = FilePatch(), False, 0
    while index < len(lines):
        line, following = lines[index], lines[index + 1 : index + 3]
        if line.startswith((b"diff --cc ", b"diff --combined ")):
            raise InputError("the patch is a combined diff of a merge; diff against one parent")
        if line.startswith(b"diff --git "):
            yield file
            file, in_git_header = FilePatch(*_git_paths(line.removeprefix(b"diff --git "))), True
        elif line.startswith(b"--- ") and [each[:3] for each in following] == [b"+++", b"@@ "]:
            if not in_git_header:
                yield file
                file = FilePatch(*_unprefixed(_name(line[4:]), _name(following[0][4:])))
            index += 1
        elif file.path and _HUNK.match(line):
            end = _hunk_end(lines, index, file.path)
            file.body += (each or b" " for each in lines[index:end])
            in_git_header, index = False, end - 1
        elif in_git_header:
            _read_header(file, line)
        index += 1
    yield file


def _hunk_end(lines: Sequence[bytes], index: int, path: str) -> int:
    """Count lines as the header says, because a hunk may itself hold text that looks like one."""
    header = _HUNK.match(lines[index])
    assert header is not None
    old, new = (int(count or 1) for count in header.groups())
    index += 1
    while old > 0 or new > 0:
        mark = lines[index][:1] if index < len(lines) else None
        if mark not in (b" ", b"", b"-", b"+", b"\\"):
            raise InputError(f"the patch is cut short or damaged in {path!r}, at its line {index}")
        old -= mark in (b" ", b"", b"-")
        new -= mark in (b" ", b"", b"+")
        index += 1
    return index


def _read_header(file: FilePatch, line: bytes) -> None:
    words = line.decode(errors="replace").split()
    if line.startswith(b"new file mode "):
        file.old_path, file.mode = None, words[-1]
    elif line.startswith(b"deleted file mode "):
        file.new_path, file.mode = None, words[-1]
    elif line.startswith((b"rename from ", b"copy from ")):
        file.old_path, file.is_copy = _name(line.split(b" ", 2)[2]), words[0] == "copy"
    elif line.startswith((b"rename to ", b"copy to ")):
        file.new_path = _name(line.split(b" ", 2)[2])
    elif ids := re.fullmatch(rb"index ([0-9a-f]{7,})\.\.[0-9a-f]+(?: (\d+))?", line):
        file.old_id, file.mode = ids[1].decode(), ids[2].decode() if ids[2] else file.mode
    elif line.startswith((b"Binary files ", b"GIT binary patch")):
        file.is_binary = True


def _git_paths(names: bytes) -> tuple[str | None, str | None]:
    """Both names are the same, so the line splits in the middle. A rename restates them later."""
    middle = len(names) // 2
    return _unprefixed(_name(names[:middle]), _name(names[middle + 1 :]))


def _name(written: bytes) -> str | None:
    if quoted := re.match(rb'"((?:[^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\])*)"', written):
        written = quoted[1].decode("unicode_escape").encode("latin-1")
    else:
        written, _, stamp = written.partition(b"\t")
        if stamp.startswith((b"1970-01-01 ", b"1969-12-31 ")):  # How `diff -N` marks no file.
            return None
    return None if written == b"/dev/null" else written.decode(errors="surrogateescape")


def _unprefixed(old: str | None, new: str | None) -> tuple[str | None, str | None]:
    """Drop the `a/` and `b/`, or the two folders that `diff -r` compared."""
    if old is None or new is None:
        name = old or new or ""
        name = name[2:] if _PREFIXES.match(name) else name
        return old and name, new and name
    if old != new and "/" in old and old.partition("/")[2] == new.partition("/")[2]:
        new = new.partition("/")[2]
    return (new.removeprefix("./"),) * 2


def _inside(path: str | None) -> str | None:
    return path and "/".join(part for part in path.split("/") if part not in ("", ".", ".."))
