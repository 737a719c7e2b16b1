"""Pull requests with the same head share its check runs, of which GitHub counts the newest."""

from bot.github.changes import Range
from bot.github.checks import Json, runs_on
from bot.github.models import PullRequest
from bot.github.pulls import get_pull
from bot.jobs.model import target_of
from bot.jobs.scanning import Scanner
from bot.render.check_run import FAILS_FOR_ANOTHER
from scoring.verdict import Conclusion

_PASSING = ("success", "neutral", "skipped")


async def failing_twin(scanner: Scanner, own: PullRequest) -> int | None:
    """The number of another open pull request that has this head, and fails.

    Call it once the own run is open. Then, of two that race, the newer run always sees the older.
    """
    if scanner.loaded.config.fail_on is None and not scanner.loaded.gate_problem:
        return None
    gh, repository = scanner.attempt.gh, scanner.attempt.job.repository
    latest: dict[int, Json] = {}
    for run in await runs_on(gh, repository, own.head.sha):
        target = target_of(run["external_id"])
        if target and target.base is None and target.number != own.number:
            latest.setdefault(target.number, run)
    for number, run in latest.items():
        if _passed_for_itself(run):
            continue
        twin = await get_pull(gh, repository, number)
        if twin.state != "open" or twin.head.sha != own.head.sha:
            continue
        if run["conclusion"] == Conclusion.FAILURE or await _would_fail(scanner, twin):
            return number
    return None


def _passed_for_itself(run: Json) -> bool:
    """A failure that is only another's does not count, or two would hold each other for ever."""
    title = run["output"].get("title") or ""
    return run["conclusion"] in _PASSING or title.startswith(FAILS_FOR_ANOTHER)


async def _would_fail(scanner: Scanner, twin: PullRequest) -> bool:
    """Its run gave no result, or none yet. Scanning it here waits on nobody."""
    if scanner.skips(twin):
        return False
    span = Range(scanner.attempt.job.repository, twin.base.sha, twin.head.sha, twin)
    scanned = await scanner.scan(span, twin.number)
    return scanned.report.verdict.conclusion is Conclusion.FAILURE
