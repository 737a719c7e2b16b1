"""A page of documentation, whatever its markup, and the paths that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import unquote

from detectors.references.commands import as_path
from detectors.references.records import TOP, Claim, Mention, Start, around, beside
from detectors.references.shell import Script

_SHELLS = ("sh", "bash", "zsh", "shell", "console", "shell-session", "shellscript", "terminal", "")
_ON_GITHUB = (
    r"https://(?:github\.com/([\w.-]+/[\w.-]+)/(?:blob|tree|raw)"
    r"|raw\.githubusercontent\.com/([\w.-]+/[\w.-]+))/(?:refs/heads/)?(?:main|master|HEAD)/(.+)"
)
#: A scheme, a host, a mail address or a bundler's alias.
_NOT_A_PATH = (
    r"^(?:[A-Za-z][\w+.-]*:|//|www\.|[~@#]|[\w.+-]+@[A-Za-z]"
    r"|[\w.-]+\.(?:com|org|io|net|ai|dev|co)(?:/|$))"
)
_FILLED_IN = frozenset('{}<>$*|"\\`%[]')
_IN_SENTENCE = r"(?a)(?<![\w./:@~$}>*\\-])[\w.-]++(?:/[\w.-]++)++(?![/*{<$])"


class Piece(NamedTuple):
    line: int
    text: str


class Block(NamedTuple):
    """A block of code."""

    #: That of its first line of code.
    line: int
    text: str
    language: str
    #: The heading and the sentence above it, and its title.
    lead: str


@dataclass
class Page:
    links: list[Piece] = field(default_factory=list)
    #: Links that leave out the extension of the page that they lead to.
    page_links: list[Piece] = field(default_factory=list)
    #: Code within a sentence.
    spans: list[Piece] = field(default_factory=list)
    sentences: list[Piece] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    def read_html(self, line: int, text: str) -> None:
        if "href" in text or "src" in text:
            _Tags(self.links, line).feed(text)


class _Tags(HTMLParser):
    def __init__(self, links: list[Piece], line: int) -> None:
        super().__init__()
        self._links, self._line = links, line

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        wanted = {"a": "href", "img": "src", "video": "src", "source": "src"}.get(tag)
        if target := dict(attrs).get(wanted or ""):
            above = (self.get_starttag_text() or "").partition(target)[0].count("\n")
            self._links.append(Piece(self._line + self.getpos()[0] - 1 + above, target))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """The standard reader raises on a `<![` that it does not know."""
        return i + len("<![")


def links_of(page: Page, path: str) -> Iterator[Mention]:
    for pieces in (page.links, page.page_links):
        for line, text in pieces:
            target = unquote(re.split(r"[#?]", text.strip(), maxsplit=1)[0])
            if not target or not _FILLED_IN.isdisjoint(target):
                continue
            if found := re.fullmatch(_ON_GITHUB, target):
                yield Mention(line, found[3], TOP, Claim.CERTAIN, repository=found[1] or found[2])
            elif not re.search(_NOT_A_PATH, target):
                yield Mention(line, target, beside(path), Claim.CERTAIN, pieces is page.page_links)


def paths_of(page: Page, path: str) -> Iterator[Mention]:
    start = around(path)
    for line, text in page.spans:
        yield from _told(line, text.split(), start)
    for line, text in page.sentences:
        words = (word.rstrip(".") for word in re.findall(_IN_SENTENCE, text))
        yield from _told(line, [word for word in words if "." in word.rpartition("/")[2]], start)
    script = Script(path, is_shown=True)
    for block in page.blocks:
        if block.language in _SHELLS and ("/" in block.text or "." in block.text):
            script.read(_typed(block.text), block.line, start, is_sure=bool(block.language))
    yield from script.mentions()


def _told(line: int, words: list[str], start: Start) -> Iterator[Mention]:
    for path in filter(None, map(as_path, words)):
        if "/" in path.removeprefix("./").rstrip("/"):
            yield Mention(line, path, start, Claim.TOLD)


def _typed(text: str) -> str:
    """The commands of a transcript, without its prompts and output."""
    lines = text.split("\n")
    if not any(line.lstrip().startswith("$ ") for line in lines):
        return text
    typed, goes_on = [], False
    for line in map(str.lstrip, lines):
        typed.append(line.removeprefix("$ ") if goes_on or line.startswith("$ ") else "")
        goes_on = typed[-1].endswith("\\")
    return "\n".join(typed)
