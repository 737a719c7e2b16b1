"""Bytes as people save them, turned into one form of text."""

import codecs
import re
from contextlib import suppress

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"\A(?:[^\n]*\n)?[^\n]*?coding[:=][ \t]*[\"']?([-\w.]+)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_SNIFFED_BYTES = 8000  # As much as git reads to tell text from binary.


def decode(data: bytes) -> str | None:
    """The text with LF line ends and no byte-order mark, or None if the data is binary."""
    wide = wide_encoding(data)
    if wide:
        text = data.decode(wide, "replace")
        if _CONTROL.search(text, 0, _SNIFFED_BYTES):
            return None
    elif b"\0" in data[:_SNIFFED_BYTES]:
        return None
    else:
        text = _decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    return text.replace("\r\n", "\n")


def wide_encoding(data: bytes) -> str | None:
    """Name the UTF-16 or UTF-32 form that the data is in, if any. Git calls those binary."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:_SNIFFED_BYTES]
    if len(data) % 2 or len(start) < 4 or b"\0" not in start:
        return None
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) * 0.35 and min(even, odd) < len(start) * 0.01:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return data.decode()
    if declared := _DECLARED.match(data[:500]):
        with suppress(LookupError, UnicodeError):
            text = data.decode(declared[1].decode())
            text.encode()  # Escape codecs can produce lone surrogates, which no parser takes.
            if text.count("\n") == data.count(b"\n"):
                return text
    with suppress(UnicodeDecodeError):
        return data.decode("cp1252")
    return data.decode("latin-1")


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


def quote(text: str, width: int = 80) -> str:
    """A piece of the change as a message shows it: on one line, short, between backticks."""
    flat = " ".join(text[: width * 20].replace("`", "'").split())
    return f"`{flat if len(flat) <= width else flat[: width - 1].rstrip() + '…'}`"


def count(number: int, noun: str) -> str:
    """Such as "1 file" or "3 files"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
