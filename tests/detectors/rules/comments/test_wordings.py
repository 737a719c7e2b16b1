"""Model-written comments, one a line, in a file named for the rule that must report them."""

from pathlib import Path

import pytest

from detectors.model import Context
from tests.support import scan_change

WORDINGS = Path(__file__).parent / "wordings"
RULES = sorted({path.stem for path in WORDINGS.glob("*.txt")} - {"allowed"})
ALLOWED = (WORDINGS / "allowed.txt").read_text("utf-8").splitlines()


def rules_on_each(comments):
    """The rules that report each comment, when it stands in a function of its own."""
    text = "".join(
        f"def f{number}(job):\n    # {comment}\n    job.go()\n\n"
        for number, comment in enumerate(comments)
    )
    seen = {comment: [] for comment in comments}
    for finding in scan_change({"app/jobs.py": text}).analysis.findings:
        if finding.context is Context.COMMENT:
            seen[comments[finding.line // 4]].append(finding.rule)
    return seen


@pytest.mark.parametrize("rule", RULES)
def test_each_wording_gets_its_rule_and_no_other(rule):
    seen = rules_on_each((WORDINGS / f"{rule}.txt").read_text("utf-8").splitlines())
    assert not [f"{comment} {rules}" for comment, rules in seen.items() if rules != [rule]]


def test_ordinary_comments_get_nothing():
    assert not [f"{comment} {rules}" for comment, rules in rules_on_each(ALLOWED).items() if rules]
