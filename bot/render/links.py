"""Addresses of files and lines on GitHub."""

import re

from bot.render.plain import url_path
from detectors.languages import language_of

#: GitHub shows these rendered, with no lines to point at, unless it is asked for the source.
_RENDERED = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".org", ".csv", ".tsv", ".ipynb", ".svg")
_PLACE = re.compile(r"(?P<path>[^\s:]+):(?P<line>[1-9][0-9]{0,6})")


def line_url(blob_url: str, path: str, line: int = 0, end_line: int = 0) -> str:
    """`blob_url` is a repository's address, `/blob/` and a commit."""
    url = f"{blob_url}/{url_path(path)}"
    if line:
        url += "?plain=1" if path.lower().endswith(_RENDERED) else ""
        url += f"#L{line}-L{end_line}" if end_line > line else f"#L{line}"
    return url


def quoted_place(text: str) -> tuple[str, int] | None:
    """The path and line that a message quotes, as `app/a.py:4`. Not `node:18` or `host.com:80`."""
    found = _PLACE.fullmatch(text)
    if not found or {"", ".", ".."} & set(found["path"].split("/")):
        return None
    is_file = language_of(found["path"]) is not language_of("")
    return (found["path"], int(found["line"])) if is_file else None
