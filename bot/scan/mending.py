"""The one change that may pass while the configuration file gives no `fail_on`."""

import time

from bot.config import PATH, faults_in
from bot.scan.fetch import Runner
from bot.scan.pool import Task
from bot.sources import Comparison, Source
from detectors import limits
from detectors.model import Found, Side, Status
from detectors.needs import File


def only_mends(source: Source, comparison: Comparison, pool: Runner) -> bool:
    """Whether all that the change does is to make an unknown `fail_on` known again."""
    if comparison.gaps or [(c.base_path, c.path) for c in comparison.changes] != [(PATH, PATH)]:
        return False
    if _hides_gate(source, Side.BASE, pool) is not True:
        return False
    is_deleted = comparison.changes[0].status is Status.DELETED
    return is_deleted or _hides_gate(source, Side.HEAD, pool) is False


def _hides_gate(source: Source, side: Side, pool: Runner) -> bool | None:
    """None where the file is missing or could not be checked."""
    file = File(side, PATH)
    content = source.read([file])[file]
    if not isinstance(content, Found):
        return None
    deadline = time.monotonic() + limits.SECONDS_PER_SCAN
    [faults] = pool.map([Task(faults_in, (content.value, ()))], deadline, lambda: None)
    return any(f.costs("fail_on") for f in faults.value) if isinstance(faults, Found) else None
