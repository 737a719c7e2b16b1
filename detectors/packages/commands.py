"""The commands in scripts, Dockerfiles and CI files that fetch code which can change."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import PathKind, is_kind
from detectors.packages.addresses import branch_of
from detectors.packages.governance import is_fixture

#: A command is looked at only this far, which keeps every pattern below linear in the file.
_WIDTH = 1_000
_FETCH = r"(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)(?:\.exe)?"
_FETCH_WORDS = ("curl", "wget", "iwr ", "irm ", "Invoke-", "DownloadString")
_SHELL = r"(?:/[\w/]*/)?(?:ba|z|da|k|a|fi)?sh"
_WRAPPERS = r"(?:(?:sudo|env|time|-u \w+|-\w+|\w+=\S*+)\s++){0,8}"
_READS_INPUT = (
    rf"(?:{_SHELL}(?![\w./-])(?!\s+(?:-c\b|[\w./]+\.sh\b))|iex\b|Invoke-Expression\b|pwsh\b"
    r"""|(?:python[\d.]*|perl|ruby|node|php)(?=\s*+(?:$|--?(?:\s|$)|[;&)"'])))"""
)
_PIPED = (
    rf"(?<![\w-]){_FETCH}\s(?:[^|;&]|&(?![&\s]))*+(?:\|\s*+(?:tee|tac|cat|gunzip|zcat)\b[^|;&]*+){{0,3}}"
    rf"\|\s*+{_WRAPPERS}{_READS_INPUT}"
    rf"""|(?<![\w.-])(?:{_SHELL}\s++(?:-\w+\s++){{0,4}}|source\s++|eval\s++|\.\s++)(?:<\s++)?"""
    rf"""\\?["']?(?:[$<]\(|`)\s*+{_FETCH}\s[^)`]*+"""
    rf"|\b(?:iex|Invoke-Expression)\b[\s(\"&{{$]++(?:{_FETCH}\b|New-Object\b.{{0,60}}DownloadString).*"
)
_ADDRESS = r"""https?://[^\s"'|)`;]++"""
_NOT_MOVING = r"/[0-9a-f]{40}/|/releases/download/v?\d|://(?:localhost|127\.0\.0\.1)\b"
#: What stands before a command in a comment, or in a message to the user.
_ONLY_SHOWN = (
    r"(?i)(?:^|\s)(?:#|//|(?-i:REM)\s)"
    r"|(?:^|[;&|{(]|\b(?:if|then|else|do|run:?))[\s@-]*+(?:echo|printf|print|grep|write-\w+|\w*(?:log|warn"
    r"|info|error|die|fail|say|abort|msg|usage|hint)\w*+|description:|name:|message:|body:)\s"
    r"""(?:[^"';&|]|"[^"]*+"|'[^']*+')*+(?:["'].*)?$"""
)
_HEREDOC = r"""^\s*+(?:\w++="?\$\(\s*+)?cat\s++(?:>&2\s++)?<<-?\s*+["']?(\w++)["']?\s*+(?:>&2)?$"""
_PIP_FROM_GIT = r"""git\+(?:https?|ssh)://[^/\s]++/([^\s"'@#]++)(?:@([^\s"'#;]++))?"""


class Command(NamedTuple):
    line: int
    end_line: int
    #: What it fetches: an address, or the command itself where a variable holds the address.
    source: str
    text: str


def is_script(path: str, text: str) -> bool:
    is_shell = text.startswith("#!") and "sh" in text.partition("\n")[0]
    is_named = is_shell or is_kind(path, PathKind.COMMANDS)
    return is_named and "ISSUE_TEMPLATE" not in path and not is_fixture(path)


class PipedDownload(NamedTuple):
    command: Command


@fact(PipedDownload, where=lambda _: True)
def _piped_downloads(file: Facts) -> Iterator[PipedDownload]:
    if not (_may_fetch(file.text) and is_script(file.path, file.text)):
        return
    for numbers, text in commands_in(file.lines):
        # The cheap tests spare most scans the compiling of the pattern.
        may_run = _may_fetch(text) and any(mark in text for mark in "|(`")
        found = re.search(_PIPED, text) if may_run else None
        if found is None or is_only_shown(text[: found.start()]):
            continue
        address = re.search(_ADDRESS, found[0])
        if any(mark in found[0] for mark in "./$%") and not re.search(_NOT_MOVING, found[0]):
            line = next((n for n in numbers if _may_fetch(file.lines[n - 1])), numbers[0])
            source = address[0] if address else found[0]
            yield PipedDownload(Command(line, numbers[-1], source, found[0]))


def installs_from_branches(lines: Sequence[str]) -> Iterator[Command]:
    for numbers, text in commands_in(lines):
        if "git+" not in text or " install " not in text:
            continue
        for found in re.finditer(_PIP_FROM_GIT, text):
            is_moving = branch_of(found[2]) is not None and "$" not in found[0]
            if is_moving and not is_only_shown(text[: found.start()]):
                line = next((n for n in numbers if found[0] in lines[n - 1]), numbers[0])
                yield Command(line, line, found[1], found[0])


def is_only_shown(before: str) -> bool:
    """Whether what follows this start of a command is a comment or a message, and does not run."""
    return re.search(_ONLY_SHOWN, before) is not None


def _may_fetch(text: str) -> bool:
    return any(word in text for word in _FETCH_WORDS)


def commands_in(lines: Sequence[str]) -> Iterator[tuple[list[int], str]]:
    """Each command with its lines, outside text that is only printed."""
    numbers: list[int] = []
    text, closer = "", None
    for number, line in enumerate(lines, 1):
        line = line.strip()[:_WIDTH]
        if closer or (numbers and line.startswith("#")):
            closer = None if line == closer else closer
            continue
        heredoc = re.match(_HEREDOC, line) if "<<" in line else None
        # A fenced block in a setting, such as release notes, is text too.
        is_fence = line.startswith("```") and line[3:].isalnum()
        closer = heredoc[1] if heredoc else "```" if is_fence else None
        numbers.append(number)
        text += line.removesuffix("\\") + " "
        # A YAML block also opens with a bar, after its key.
        goes_on = line.endswith("\\") or (line.endswith("|") and not line.endswith((": |", "- |")))
        if not goes_on or line.startswith("#") or len(text) > _WIDTH or number == len(lines):
            yield numbers, text
            numbers, text = [], ""
