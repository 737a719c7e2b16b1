"""The `overlap` fact, from what is stored of the repository's other open pull requests."""

from collections.abc import Iterable

from bot.github.closing import closed_issues
from bot.github.models import PullRequest
from bot.jobs.model import RepositoryJob
from bot.scan.report import Report
from bot.store import Store
from bot.store.footprints import item_of
from detectors.rules.effort.overlap import OVERLAP, overlap_with

_MOST_FUNCTIONS = 2_000


def with_overlap(
    store: Store, job: RepositoryJob, pull: PullRequest, report: Report, commits: Iterable[str]
) -> Report:
    """Its own footprint is stored first, so of two scans at once at least one sees the other."""
    if OVERLAP.id in report.config.rules_off:
        return report
    functions = report.analysis.changed_functions[:_MOST_FUNCTIONS]
    issues = closed_issues(pull, job.repository)
    names = [*(function.identity for function in functions), *issues]
    store.footprints.keep(job.pull(pull.number), job.key, names, commits)
    key = (job.repository.id, pull.number)
    others = store.footprints.shared([key]).get(key)
    if not others:
        return report
    function_items = {item_of(function.identity): function for function in functions}
    issue_items = {item_of(issue): issue for issue in issues}
    in_common = [
        (
            number,
            [function for item, function in function_items.items() if item in items],
            [issue for item, issue in issue_items.items() if item in items],
        )
        for number, items in others.items()
    ]
    in_common.sort(key=lambda each: (not each[2], -len(each[1])))
    observations = (overlap_with(*each) for each in in_common if each[1] or each[2])
    return report.with_facts(OVERLAP, observations)
