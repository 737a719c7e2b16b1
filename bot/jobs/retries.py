"""When a job that did not finish is tried again."""

import random

from bot.github.errors import RateLimited
from bot.jobs.model import Job

#: After this many failures, a scan ends its check run with the reason.
FAILURES = 4
#: A job whose worker has died this often may be what kills it. A few restarts in a row are not.
INTERRUPTIONS = 6
#: At the longest pause, this is about the three days for which GitHub keeps a delivery.
RETRIES = 450

_LONGEST_PAUSE = 600
_LONGEST_UNNAMED_WAIT = 3600


def pause_after(error: Exception, job: Job) -> float:
    """Seconds to wait. A little is added at random, so that jobs put off together spread out."""
    if not isinstance(error, RateLimited):
        seconds = min(2.0 * 3 ** min(job.failures, 6), _LONGEST_PAUSE)
    elif error.seconds is None:
        seconds = min(60.0 * 2 ** min(job.retries - job.failures, 6), _LONGEST_UNNAMED_WAIT)
    else:
        seconds = error.seconds
    return seconds + random.uniform(0, min(seconds / 10, 30))
