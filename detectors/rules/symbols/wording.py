"""Lists in the messages of this family."""

from collections.abc import Sequence

from detectors.files.text import first_few, quote
from detectors.model import Span

_MOST_NAMED = 5


def quote_all(items: Sequence[str]) -> str:
    """Such as "`a`, `b` and 3 more"."""
    shown = [quote(item, 160) for item in items[:_MOST_NAMED]]
    if len(items) > _MOST_NAMED:
        shown.append(f"{len(items) - _MOST_NAMED} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def also_on(first: Span, uses: Sequence[Span]) -> str:
    """A sentence for the other lines that have the same fault, if there are any."""
    lines = [str(line) for line in sorted({use.line for use in uses} - {first.line})]
    noun = "line" if len(lines) == 1 else "lines"
    return f" See also {noun} {first_few(lines, _MOST_NAMED)}." if lines else ""
