"""Lists in the messages of this family."""

from collections.abc import Sequence

from detectors.files.text import quote

_MOST_NAMED = 5


def quote_all(items: Sequence[str]) -> str:
    """Such as "`a`, `b` and 3 more"."""
    shown = [quote(item, 160) for item in items[:_MOST_NAMED]]
    if len(items) > _MOST_NAMED:
        shown.append(f"{len(items) - _MOST_NAMED} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
