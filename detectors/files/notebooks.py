"""A Jupyter notebook's code cells as one program, each line where it stands in the file."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from detectors.files.text import split_lines
from detectors.languages import Language, language_named, languages

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?(\s*:)?')
#: After any other `%%` magic, the cell is not in the kernel's language.
_RUNS_ITS_CELL = ("%%time", "%%capture", "%%prun", "%%debug", "%%px")


class Notebook(NamedTuple):
    language: Language
    #: Blank lines stand for all that is not code, so lines are the file's wherever they can be.
    code: str
    #: For each line of the code, its line in the file, which may hold several.
    file_lines: tuple[int, ...]
    #: The line of the code on which each cell ends.
    cell_ends: tuple[int, ...]


class _Text(NamedTuple):
    """A JSON string, with its line in the file."""

    line: int
    text: str


def read_notebook(text: str) -> Notebook | None:
    """None for what Jupyter could not open either."""
    try:
        document = json.loads(_with_lines(text), object_hook=_as_text)
        cells = [list(_lines_of(cell)) for cell in document["cells"] if _is_code(cell)]
        language = _kernel_language(document.get("metadata") or {})
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    rows: list[_Text] = []
    ends = []
    for cell in cells:
        for row in _with_foreign_marked(cell):
            rows += (_Text(line, "") for line in range(len(rows) + 1, row.line))
            rows.append(row)
        ends.append(len(rows))
    # JSON can spell half of a surrogate pair, which no parser takes.
    code = "".join(f"{row.text}\n" for row in rows).encode(errors="replace").decode()
    return Notebook(language, code, tuple(row.line for row in rows), tuple(ends))


def _with_lines(text: str) -> str:
    """The JSON with each string value made an object that holds its line too."""
    line, position = 1, 0

    def located(string: re.Match[str]) -> str:
        nonlocal line, position
        line, position = line + text.count("\n", position, string.start()), string.start()
        return string[0] if string[1] else f'{{"\\u0000": [{line}, {string[0]}]}}'

    return _JSON_STRING.sub(located, text)


def _as_text(found: dict[str, Any]) -> Any:
    if "\0" not in found:
        return found
    line, text = found["\0"]
    if not (isinstance(line, int) and isinstance(text, str)):
        raise TypeError("a key that no notebook has")
    return _Text(line, text)


def _is_code(cell: dict[str, Any]) -> bool:
    return bool(cell["cell_type"].text == "code")


def _lines_of(cell: dict[str, Any]) -> Iterator[_Text]:
    """A source is one string or a list of them, which need not break where its lines do."""
    source = cell.get("source") or []
    pieces = [source] if isinstance(source, _Text) else source
    starts, is_open = [], False
    for piece in (piece for piece in pieces if piece.text):
        starts += [piece.line] * (len(split_lines(piece.text)) - is_open)
        is_open = not piece.text.endswith("\n")
    lines = split_lines("".join(piece.text for piece in pieces))
    return map(_Text, starts, (line.removesuffix("\r") for line in lines))


def _with_foreign_marked(cell: list[_Text]) -> list[_Text]:
    """The body of a `%%bash` or `%%sql` cell, as the shell lines that the parser passes over."""
    first = next((n for n, row in enumerate(cell) if row.text.strip()), 0)
    magic = cell[first].text.lstrip() if cell else ""
    if not magic.startswith("%%") or magic.startswith(_RUNS_ITS_CELL):
        return cell
    return cell[: first + 1] + [_Text(line, f"! {text}") for line, text in cell[first + 1 :]]


def _kernel_language(metadata: dict[str, Any]) -> Language:
    info, kernel = metadata.get("language_info") or {}, metadata.get("kernelspec") or {}
    name = info.get("name") or kernel.get("language")
    if name is None or "python" in name.text.lower():
        return languages()["notebook"]
    return language_named(name.text)
