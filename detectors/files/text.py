"""Bytes as people save them, turned into one form of text."""

import logging
import re
from collections.abc import Iterator, Sequence

from bs4.dammit import EncodingDetector, UnicodeDammit

#: Tried in this order, unless a byte-order mark says otherwise. The last takes any bytes.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_PLAIN = bytes([*b"\t\n\f\r", *range(32, 127)])
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

logging.getLogger("bs4.dammit").disabled = True  # It warns of every empty file.


def decode(data: bytes) -> str | None:
    """The text with LF line ends and no byte-order mark, or None if the data is binary."""
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    return None if _is_binary(text) else _with_line_feeds(text)


def without_mark(data: bytes) -> bytes:
    """For bytes that are searched, or decoded in parts: UTF-8 if they had a byte-order mark."""
    rest, encoding = EncodingDetector.strip_byte_order_mark(data)
    return rest if encoding in (None, "utf-8") else (decode(data) or "").encode()


def _is_binary(text: str) -> bool:
    """To git one NUL is enough, but a program that holds a few still runs."""
    if "\0" not in text:
        return False
    return len(text.encode("latin-1", "replace").translate(None, _PLAIN)) > len(text) / 4


def _with_line_feeds(text: str) -> str:
    """A stray carriage return stays where there are line feeds, so that lines count as in git."""
    text = text.replace("\r\n", "\n")
    return text if "\n" in text[:-1] else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Lines as git counts them. `str.splitlines` would also break at form feeds."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def blanked(source: bytes) -> bytes:
    """As many spaces, with the line ends where they were."""
    return source.translate(_BLANKS)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def squash(text: str) -> str:
    """The text without any white space, to compare code however it is laid out."""
    return "".join(text.split())


def places_of(word: str, text: str) -> Iterator[re.Match[str]]:
    """Where a word stands other than within a longer name."""
    spelled = re.escape(word)
    return re.finditer(rf"{spelled}(?![\w$])(?<![\w$]{spelled})", text if word else "")


def quote(text: str, width: int = 80) -> str:
    """A piece of the change as a message shows it: on one line, short, between backticks."""
    flat = " ".join(text[: width * 20].replace("`", "'").split())
    return f"`{flat if len(flat) <= width else flat[: width - 1].rstrip() + '…'}`"


def count(number: int, noun: str) -> str:
    """Such as "1 file" or "3 files"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(items: Sequence[str], most: int) -> str:
    """Such as "a, b and 3 more"."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def first_few(items: Sequence[str], most: int) -> str:
    """As `some`, but a list that is shown whole has no "and"."""
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
