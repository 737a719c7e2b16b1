"""Untrusted text made safe for terminals, logs and JSON."""

import json
from urllib.parse import quote

# The Actions runner obeys "##[command]" anywhere in a line of a job's log.
_OLD_COMMAND = "##["


def printable(text: str) -> str:
    """One line, with control, bidirectional and other invisible characters spelled out."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else _spelled(char) for char in text)
    return text.replace(_OLD_COMMAND, r"##\x5b")


def log_line(line: str) -> str:
    """A finished line of output that the Actions runner will not take for a "::command"."""
    return line.replace(":", r"\x3a", 1) if line.lstrip().startswith("::") else line


def well_formed(text: str) -> str:
    """The text with lone surrogates spelled out, since strict JSON readers refuse them."""
    if text.isascii():
        return text
    return "".join(_spelled(char) if "\ud800" <= char <= "\udfff" else char for char in text)


def quotations(text: str) -> list[tuple[bool, str]]:
    """A message in pieces, each with whether it stood between backticks."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        parts[-2:] = ["`".join(parts[-2:])]
    return [(True, part or "``") if i % 2 else (False, part) for i, part in enumerate(parts)]


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def url_path(path: str) -> str:
    """The path as part of a URL, with the bytes that git holds for it."""
    try:
        return quote(path, errors="surrogateescape")
    except UnicodeEncodeError:
        return quote(path, errors="surrogatepass")


def json_text(document: object) -> str:
    """JSON in printable ASCII, which reads back exactly."""
    return json.dumps(document, indent=2).replace(_OLD_COMMAND, r"##\u005b") + "\n"


def _spelled(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # A byte of a file name that is not UTF-8.
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()
