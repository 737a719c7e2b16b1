"""The commands in a pull request comment."""

import re
from typing import Literal

from markdown_it import MarkdownIt

from bot.github.models import Model
from detectors.engine.secrets import mask

_MOST_COMMANDS = 50
_REASON_CHARACTERS = 300
_LINE_BREAK = re.compile(r"\r\n?|\n")
_MENTIONS_ONE = re.compile("/rescan|/hunkwise", re.IGNORECASE)
_QUOTING_BLOCKS = {"blockquote_open", "fence", "code_block"}
_QUOTING_HTML = ("<!--", "<pre", "<code", "<blockquote")
#: Only the blocks matter, and the rules left out are those that can be slow.
_MARKDOWN = MarkdownIt("commonmark").disable(["inline", "text_join", "reference", "lheading"])

HELP = """\
Write a command on a line of its own, in a new comment.

| Command | What it does | Who may use it |
|---|---|---|
| `/rescan` | Scans the current head again | The author, and anyone with write permission |
| `/hunkwise dismiss ID reason` | Dismisses a finding for this pull request, across pushes. \
The check run shows each finding's id | Anyone with write permission |
| `/hunkwise help` | Shows this, once for each pull request | Anyone |

To silence a finding in the code, put `hunkwise: ignore[rule-id] reason` in a comment beside it. \
To switch a rule off or exclude paths, edit `.github/hunkwise.yml` on the default branch.
"""


class Command(Model):
    verb: Literal["rescan", "dismiss", "help"]
    #: For `dismiss`. Either is empty where the comment left it out.
    finding: str = ""
    reason: str = ""


def commands_in(comment: str) -> list[Command]:
    """Each command once, in order: those on a line of their own, outside quotes and code."""
    if not _MENTIONS_ONE.search(comment):
        return []
    found = map(_command, unquoted_lines(comment))
    return list(dict.fromkeys(filter(None, found)))[:_MOST_COMMANDS]


def unquoted_lines(comment: str) -> list[str]:
    """The lines that are the writer's own words: not quotes, code or hidden comments."""
    quoted: set[int] = set()
    for token in _MARKDOWN.parse(comment):
        html = token.content.lstrip().lower() if token.type == "html_block" else ""
        if token.map and (token.type in _QUOTING_BLOCKS or html.startswith(_QUOTING_HTML)):
            quoted.update(range(*token.map))
    return [line for number, line in enumerate(_LINE_BREAK.split(comment)) if number not in quoted]


def _command(line: str) -> Command | None:
    words = line.split()
    match [word.lower() for word in words[:3]]:
        case ["/rescan"] | ["/hunkwise", "rescan"]:
            return Command(verb="rescan")
        case ["/hunkwise"] | ["/hunkwise", "help"]:
            return Command(verb="help")
        case ["/hunkwise", "dismiss", *rest]:
            # The id is often pasted with the backticks that the check run shows it in.
            finding = "".join(rest).strip("`:,")[:100]
            reason = mask(" ".join(words[3:]))[:_REASON_CHARACTERS]
            return Command(verb="dismiss", finding=finding, reason=reason)
    return None
