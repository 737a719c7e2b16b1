"""How the operator's pages put times and states."""

import time
from datetime import UTC, datetime

from bot.store.open_pulls import State
from bot.store.review_queue import View
from detectors.files.text import count

VIEWS = {
    View.ALL: ("All", ""),
    View.CARE: (
        "Needs care",
        "An open question, a high level, a failing check, or a scan that broke off.",
    ),
    View.CLEAN: (
        "Quick and clean",
        "Fully scanned, with no question, nothing unverified and no level above low. No drafts.",
    ),
    View.UNKNOWN: ("Not fully scanned", "Nothing can be concluded from silence about these."),
}
#: The mark on a pull request without a whole result, and what to make of it.
STATES = {
    State.UNSCANNED: ("Not scanned", "Its latest push has no result. Comment /rescan for one."),
    State.EARLIER: ("Earlier scan", "Comment /rescan for its levels."),
    State.RUNNING: ("Scanning", "The result is not in yet."),
    State.FAILED: ("Scan failed", "Comment /rescan to try again."),
    State.SKIPPED: ("Skipped", "Its author is listed under skip_authors."),
    State.INCOMPLETE: ("Incomplete scan", "Part of the change was not scanned."),
}
_DAY = 86_400
#: The first that fits twice is used.
_UNITS = ((365 * _DAY, "year"), (30 * _DAY, "month"), (_DAY, "day"), (3600, "hour"))


def moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M}"


def age(since: float) -> str:
    seconds = max(time.time() - since, 0)
    size, unit = next((each for each in _UNITS if seconds >= 2 * each[0]), (60, ""))
    return count(int(seconds // size), unit) if unit else f"{int(seconds // size)} min"


def duration(minutes: float) -> str:
    if minutes >= 120:
        return f"{minutes / 60:,.0f} h"
    return f"{minutes:.0f} min" if minutes >= 1 else "< 1 min"
