"""One run of a check that looks across files: a rule, or a kind of fact."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TypeAlias

from detectors.engine.blame.side_rules import brought_by_change
from detectors.engine.change_facts import observe
from detectors.engine.findings import Draft, draft, rule_failure
from detectors.fact_kind import FactKind
from detectors.model import ChangeFact, Gap, GapKind, Side
from detectors.repo import Repo
from detectors.rule import Hit, Reach, Rule

#: Given a check's id, it raises `Overrun` inside a block that takes too long.
Timer: TypeAlias = Callable[[str], AbstractContextManager[object]]


class Overrun(BaseException):
    """Its message names the limit. No handler of a rule's own faults catches it."""


def run_across(
    repo: Repo, check: Rule | FactKind, timer: Timer
) -> tuple[Sequence[Draft | ChangeFact | Gap], bool]:
    """What the check saw, and whether that is final."""
    try:
        with timer(check.id):
            if isinstance(check, Rule):
                return repo.attempt(lambda: _drafts(repo, check))
            return repo.attempt(lambda: observe(repo, check))
    except Overrun as limit:
        if isinstance(check, Rule):
            return [Gap("", f"the rule {check.id} was stopped at {limit}", GapKind.LOST)], True
        return [Gap("", f"the check for {check.id} was stopped at {limit}")], True


def _drafts(repo: Repo, rule: Rule) -> list[Draft | Gap]:
    try:
        if rule.reach is Reach.SIDE:
            return list(brought_by_change(repo, rule))
        seen = list(rule.check(repo))
    except Exception as error:
        return [rule_failure(rule, "", error)]
    if repo.waiting:
        return []
    return [
        draft(rule, item, item.path, repo.lines(Side.HEAD, item.path) if item.path else [])
        if isinstance(item, Hit)
        else item
        for item in seen
    ]
