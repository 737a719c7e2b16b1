"""Reads Markdown and MDX."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from detectors.references.pages import Block, Page, Piece

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = r"(?s)\A---\n.*?\n---(?=\n|\Z)"
#: Under MkDocs' admonitions and tabs, as in MDX, indented text is not code.
_INDENTS_TEXT = r"(?m)^(?:!!!|\?\?\?\+?|===) +[\w\"]"
_MDX_COMMENT = r"(?s)\{/\*.*?(?:\*/\}|\Z)"
_WIDEST = 2_000


def read_markdown(text: str, *, is_mdx: bool = False) -> Page:
    # A lone carriage return ends a line for Markdown, and not for git.
    text = re.sub(_FRONT_MATTER, _line_ends, text.replace("\r", " "))
    if is_mdx:
        text = re.sub(_MDX_COMMENT, _line_ends, text)
    parser = _parser(is_mdx, is_mdx or re.search(_INDENTS_TEXT, text) is not None)
    page, heading, sentence, opened = Page(), "", "", ""
    found: dict[str, Any] = {}
    for token in parser.parse(text, found):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "inline":
            _read_inline(page, parser, token.content, line)
            is_heading = opened == "heading_open"
            heading, sentence = (token.content, "") if is_heading else (heading, token.content)
        elif token.type == "html_block":
            page.read_html(line, token.content)
        elif token.type == "fence":
            language = re.split(r"[^\w-]", token.info.lstrip(" {."), maxsplit=1)[0].lower()
            lead = f"{heading}\n{sentence[-200:]}\n{token.info}"
            page.blocks.append(Block(line + 1, token.content, language, lead))
            sentence = ""
        opened = token.type
    used = {each.strip().upper() for each in re.findall(r"\[([^\[\]\n]++)\](?!:)", text)}
    for label, definition in found.get("references", {}).items():
        if label in used and not label.startswith("^"):  # A footnote is no link.
            page.links.append(Piece(definition["map"][0] + 1, definition["href"]))
    return page


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


@cache
def _parser(is_mdx: bool, indents_text: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class AsWritten(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return url

    parser = AsWritten("commonmark", {"maxNesting": 40}).enable("table")
    # Most paragraphs name no path, so each is read only if it may.
    parser.core.ruler.disable("inline")
    return parser.disable(["code"] * indents_text + ["html_block"] * is_mdx)


def _read_inline(page: Page, parser: "MarkdownIt", text: str, line: int) -> None:
    if not any(mark in text for mark in ("/", "](", "<")):
        return
    tokens: list[Token] = parser.inline.parse(text, parser, {}, [])
    lines, row, depth = text.split("\n"), 0, 0
    for token in tokens:
        target = str(token.attrs.get("href") or token.attrs.get("src") or "")
        row += token.type in ("softbreak", "hardbreak")
        row = _row_of(target or token.content.partition("\n")[0], lines, row)
        depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if target:
            page.links.append(Piece(line + row, target))
        elif token.type == "html_inline":
            page.read_html(line + row, token.content)
            row += token.content.count("\n")
        elif not depth and "/" in token.content:
            pieces = page.spans if token.type == "code_inline" else page.sentences
            pieces.append(Piece(line + row, token.content))


def _row_of(text: str, lines: list[str], row: int) -> int:
    """Tokens carry no line, and one that runs over a line end gives no sign of it."""
    rows = range(row, min(row + 4, len(lines)))
    return next((each for each in rows if text in lines[each][:_WIDEST]), min(row, len(lines) - 1))
