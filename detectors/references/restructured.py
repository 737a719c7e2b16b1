"""Reads reStructuredText, with Sphinx's directives and roles."""

import re
from collections.abc import Sequence
from textwrap import dedent

from detectors.files.text import indent_of
from detectors.references.pages import Block, Page, Piece

_DIRECTIVE = r"\s*+\.\. (?:\|[^|]++\| )?([\w:-]+)::\s*+(.*)"
_TARGET = r"\s*+\.\. _[^:]++: (\S*[^_\s])\s*+$"
_INLINE = r"``(?P<code>[^`]++)``|(?::(?P<role>[\w:]{1,40}):)?`(?P<text>[^`]++)`(?P<link>_)?"
_NAMES_A_FILE = ("image", "figure", "include", "literalinclude")
_HOLDS_CODE = ("code", "code-block", "sourcecode")


def read_restructured(lines: Sequence[str]) -> Page:
    page, row, heading, sentence = Page(), 0, "", ""
    while row < len(lines):
        line = lines[row]
        row += 1
        if directive := re.match(_DIRECTIVE, line):
            name, argument = directive[1], directive[2].strip()
            if name in _NAMES_A_FILE:
                page.links.append(Piece(row, argument))
            elif name in (*_HOLDS_CODE, "toctree", "raw"):
                body = _body(lines, row)
                _read_body(page, name, Block(row + 1, body, argument, f"{heading}\n{sentence}"))
                row += body.count("\n")
        elif target := re.match(_TARGET, line):
            page.links.append(Piece(row, target[1]))
        elif line.lstrip().startswith("..") and line.lstrip()[2:3] in ("", " "):  # A comment.
            row += _body(lines, row).count("\n")
        elif len(line) > 2 and not line.strip("=-~^*#"):
            heading = sentence
        elif line.strip():
            sentence = line
            _read_inline(page, row, line)
            if line.endswith("::"):
                row += _body(lines, row).count("\n")
    return page


def _body(lines: Sequence[str], start: int) -> str:
    """The indented lines from an index on, less a directive's options."""
    margin, end = indent_of(lines[start - 1]), start
    while end < len(lines) and (not lines[end].strip() or indent_of(lines[end]) > margin):
        end += 1
    kept = ("" if line.lstrip().startswith(":") else line for line in lines[start:end])
    return dedent("".join(f"{line}\n" for line in kept))


def _read_body(page: Page, directive: str, block: Block) -> None:
    if directive == "raw":
        page.read_html(block.line, block.text)
    elif directive == "toctree":
        entries = enumerate(map(_destination, block.text.split("\n")), block.line)
        page.page_links += (
            Piece(line, entry)
            for line, entry in entries
            if entry not in ("", "self", "genindex", "modindex", "search") and " " not in entry
        )
    else:
        page.blocks.append(block)


def _read_inline(page: Page, row: int, line: str) -> None:
    for found in re.finditer(_INLINE, line):
        text = found["text"]
        if found["code"] or found["role"] == "file":
            page.spans.append(Piece(row, found["code"] or text))
        elif found["role"] == "doc":
            page.page_links.append(Piece(row, _destination(text)))
        elif found["role"] == "download" or (found["link"] and re.search(r"[^_]>$", text)):
            page.links.append(Piece(row, _destination(text)))


def _destination(text: str) -> str:
    """Of `A title <there>`, or of `there` alone."""
    return text.strip().rpartition("<")[2].removesuffix(">")
