import pytest

from detectors.model import Severity
from tests.support import facts, scan_change, unverified

CI, OTHER = ".github/workflows/ci.yml", ".github/workflows/other.yml"
FORK = "uses: actions/checkout@v4\n        with: {ref: '${{ github.event.workflow_run.head_sha }}'}"
SECRET = "run: deploy ${{ secrets.DEPLOY_KEY }}"


def workflow(on="push", grants="{contents: read}", step="run: make", job="test"):
    permissions = f"permissions: {grants}\n" if grants else ""
    return f"on: {on}\n{permissions}jobs:\n  {job}:\n    steps:\n      - {step}\n"


def privileges(head, base=None, **options):
    return facts(scan_change(head, base, **options), "workflow-privilege")


@pytest.mark.parametrize(
    ("after", "level", "said"),
    [
        (workflow(grants="{id-token: write}"), Severity.HIGH, "now grants `id-token: write`"),
        (workflow(grants="write-all"), Severity.HIGH, "now grants `write-all`"),
        (workflow(grants=""), Severity.HIGH, "no longer limits the token of `test`"),
        (workflow(on="[push, pull_request_target]"), Severity.HIGH, "`pull_request_target`"),
        (workflow(on="workflow_run", step=FORK), Severity.HIGH, "checks out a pull request's code"),
        (workflow(step="uses: someone/spell@v1"), Severity.MEDIUM, "`someone/spell`"),
        (workflow(step=SECRET), Severity.MEDIUM, "the secret `DEPLOY_KEY`"),
        (workflow(step="run: a ${{ toJSON(secrets) }}"), Severity.MEDIUM, "all secrets"),
    ],
)
def test_what_a_workflow_gains(after, level, said):
    (fact,) = privileges({CI: after}, {CI: workflow()})
    assert fact.level is level and said in fact.message


@pytest.mark.parametrize(
    ("after", "base"),
    [
        (workflow(grants="{contents: write}"), {CI: workflow(grants="write-all")}),
        (workflow(grants="{issues: write}", job="a"), {CI: workflow(grants="{issues: write}")}),
        (workflow(), {CI: workflow(grants="")}),
        (workflow(on="workflow_run"), {CI: workflow()}),
        (workflow(step="uses: a/b@v2"), {CI: workflow(step="uses: a/b@v1")}),
        (workflow(step="uses: a/b@v2"), {OTHER: workflow(step="uses: a/b@v1")}),
        (workflow(step="uses: actions/cache@v4"), {}),
        (workflow(step=SECRET), {OTHER: workflow(step=SECRET)}),
        (workflow(step="run: a ${{ secrets.GITHUB_TOKEN }}"), {}),
    ],
)
def test_what_is_no_gain(after, base):
    assert privileges({CI: after}, base) == []


def test_a_job_that_moves_keeps_its_permissions():
    text = workflow(grants="{contents: write}")
    assert privileges({CI: text, OTHER: workflow(job="lint")}, {OTHER: text}) == []


def test_a_workflow_below_the_top_never_runs():
    assert privileges({f"site/{CI}": workflow(grants="write-all", step="uses: a/b@v1")}) == []


def test_a_malformed_workflow_is_not_verified():
    report = scan_change({CI: "permissions: [\n"}, {CI: workflow()})
    assert any("its privileges were not compared" in gap.reason for gap in unverified(report))
