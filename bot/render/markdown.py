"""Untrusted text made safe for GitHub's Markdown.

A backslash does not stop GitHub from linking a mention, an issue or an address, because it looks
for those after rendering. It leaves code alone, so whatever could mean something becomes code.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from bot.render.links import line_url
from bot.render.plain import printable, quotations

_MEANINGFUL = re.compile(
    r"""
      [\\`*_\[\]<>&~|$@]       # markup, mathematics, mentions and e-mail addresses
    | \#. | [a-z]-\d           # issues, as #1 or GH-1, and a team's own autolinks
    | [0-9a-f]{7}              # commits
    | // | www\. | \.[a-z]{2}  # addresses
    | :[\w+-]                  # emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
# At the start of a line: a list, a heading, a rule, a table's divider or a workflow command.
_OPENS_BLOCK = re.compile(r"[-+=#:]|\d{1,9}[.)]$")
_SPACES = re.compile("( +)")
_BACKTICKS = re.compile("`+")


def code(text: str) -> str:
    """A code span that shows exactly this text."""
    text = printable(text) or " "
    fence = _fence(text, 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def fenced(text: str, language: str = "") -> str:
    fence = _fence(text, 3)
    return "\n".join([fence + language, text.rstrip("\n"), fence])


def prose(text: str) -> str:
    """A message on one line. What it quotes between backticks is shown as code."""
    runs = groupby((piece for piece in _pieces(text) if piece[1]), key=lambda piece: piece[0])
    # Neighbouring spans are joined, since their backticks would otherwise run together.
    joined = ((is_code, "".join(part for _, part in run)) for is_code, run in runs)
    return "".join(code(part) if is_code else part for is_code, part in joined)


def link(label: str, blob_url: str | None, path: str, line: int = 0, end_line: int = 0) -> str:
    """The label as code, linked to the file or its lines where there is somewhere to link to."""
    if blob_url is None:
        return code(label)
    return f"[{code(label)}]({line_url(blob_url, path, line, end_line)})"


def row(*cells: str) -> str:
    """A table row. A bar ends a cell even inside a code span."""
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def header(*names: str) -> str:
    """The first two lines of a table."""
    return f"{row(*names)}\n{row(*['---'] * len(names))}\n"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def _pieces(text: str) -> Iterator[tuple[bool, str]]:
    """The text in order, each piece with whether it must be shown as code."""
    opening = True
    for is_quoted, part in quotations(printable(text).strip()):
        if is_quoted:
            yield True, part
            opening = False
            continue
        for word in filter(None, _SPACES.split(part)):
            yield from [(True, word)] if opening and _OPENS_BLOCK.match(word) else _word(word)
            opening = False


def _word(word: str) -> list[tuple[bool, str]]:
    if not _MEANINGFUL.search(word):
        return [(False, word)]
    before = word[: len(word) - len(word.lstrip("("))]
    core = word[len(before) :].rstrip(".,;:?)")
    return [(False, before), (True, core), (False, word[len(before) + len(core) :])]
