"""With `fail_on` set, no ordinary event turns a failing check into a passing one."""

import asyncio

import pytest

from tests.end_to_end.harness import event_in, swallow
from tests.end_to_end.test_faults import put_on_its_last_try
from tests.fake_github import Fault

pytestmark = pytest.mark.asyncio(loop_scope="session")
CONFIG = ".github/hunkwise.yml"
HIGH = "fail_on: high\n"
TAB = "rules:\n\tchat-reply: off\n"
CLEAN = {"README.md": "# App\n"}


def configure(repo, text):
    repo.commit({CONFIG: text}, repo.rev("main"), "main")


async def rescanned(w, repo, **fields):
    count = len(w.runs(repo)) + 1
    await w.opened(repo, **fields)
    return await w.completed(repo, count)


async def test_a_bad_key_is_named_and_the_others_hold(w, pull):
    run = await rescanned(w, pull(base={CONFIG: f"{HIGH}exclud: [a.py]\n"}))
    assert (run.conclusion, run.places) == ("failure", [("a.py", 4)])
    assert "line 2" in run.summary and "exclud" in run.summary


@pytest.mark.parametrize("text", [TAB, "fail_on: hihg\nskip_authors: author\n"])
async def test_with_no_last_value_even_a_clean_change_fails(w, pull, text):
    run = await rescanned(w, pull(CLEAN, {CONFIG: text}))
    assert run.conclusion == "failure" and "is not known" in run.summary


async def test_a_broken_file_of_the_owner_counts_unless_the_repository_sets_fail_on(w, pull):
    pull({}, {CONFIG: TAB}, name=".github")
    assert (await rescanned(w, pull(CLEAN, name="inherits"))).conclusion == "failure"
    assert (await rescanned(w, pull(CLEAN, {CONFIG: HIGH}))).conclusion == "success"


@pytest.mark.parametrize(
    ("good", "conclusion"),
    [
        (HIGH, "failure"),
        ("fail_on: critical\n", "neutral"),
        ("fail_on: critical\nrules: {swallowed-error: critical}\n", "failure"),
    ],
)
async def test_the_last_readable_file_counts(w, pull, good, conclusion):
    repo = pull(base={CONFIG: good})
    await rescanned(w, repo)
    configure(repo, TAB)
    run = await rescanned(w, repo)
    assert run.conclusion == conclusion and "not tabs" in run.summary


async def test_the_last_fail_on_counts_beside_todays_other_keys(w, pull):
    repo = pull({"a.py": swallow("a"), "b.py": swallow("b")}, {CONFIG: HIGH})
    await rescanned(w, repo)
    configure(repo, "fail_on: hihg\nexclude: a.py\n")
    for _ in range(2):
        run = await rescanned(w, repo)
        assert (run.conclusion, run.places) == ("failure", [("b.py", 4)])
        assert "is not known" not in run.summary
    configure(repo, None)
    assert (await rescanned(w, repo)).conclusion == "neutral"


@pytest.mark.parametrize(
    ("head", "conclusion"),
    [
        ({CONFIG: HIGH}, "success"),
        ({CONFIG: HIGH} | CLEAN, "failure"),
        ({CONFIG: f"{TAB}# Still broken.\n"}, "failure"),
    ],
)
async def test_only_a_change_that_only_mends_the_file_passes(w, pull, head, conclusion):
    repo = pull(head, {CONFIG: TAB})
    assert (await rescanned(w, repo)).conclusion == conclusion
    base, tip = (repo.pulls[1][side]["sha"] for side in ("base", "head"))
    group = {"base_sha": base, "head_sha": tip, "head_ref": f"queue/main/pr-1-{base}"}
    await w.send("merge_group", event_in(repo, "checks_requested", merge_group=group))
    run = await w.completed(repo, 2)
    assert run.conclusion == conclusion and "merge queue" in run.summary


@pytest.mark.parametrize("kind", ["FORBIDDEN", "NOT_FOUND"])
@pytest.mark.parametrize("whose", ["app", ".github"])
async def test_one_refusal_by_graphql_hides_no_file(w, pull, kind, whose):
    gated = pull(base={CONFIG: HIGH}, name=whose)
    repo = gated if whose == "app" else pull()
    body = {"data": {"r0": None, "r1": None}, "errors": [{"type": kind, "path": ["r0"]}]}
    for _ in ("unseen", "remembered"):
        w.github.faults = [Fault("/graphql", 200, body=body)]
        assert (await rescanned(w, repo)).conclusion == "failure"


@pytest.mark.parametrize(
    ("seen", "conclusion"), [(None, "failure"), (HIGH, "failure"), ("", "neutral")]
)
async def test_in_an_outage_the_last_value_counts(w, pull, seen, conclusion):
    repo = pull(base={CONFIG: seen or ""})
    if seen is not None:
        await rescanned(w, repo)
    w.github.faults = [Fault("/graphql|/contents/", 403, times=99)]
    await w.until(lambda: all(run.conclusion for run in w.runs(repo)))
    await put_on_its_last_try(w, repo)
    run = await w.completed(repo, 1 if seen is None else 2)
    assert run.conclusion == conclusion and "pull request #1" in run.summary


@pytest.fixture
def twins(pull):
    """Two pull requests with one head. The first brings a fault, which the second's base has."""
    repo = pull(base={CONFIG: f"{HIGH}skip_authors: robot\n"})
    middle = repo.pulls[1]["head"]["sha"]
    head = repo.push(CLEAN)["head"]["sha"]
    repo.open_pull(2, middle, head)["base"]["ref"] = "stack"
    return repo


@pytest.mark.parametrize("author", ["author", "robot"])
async def test_a_second_pull_request_cannot_pass_over_the_first(w, twins, author):
    twins.pulls[2]["user"]["login"] = author
    await rescanned(w, twins)
    run = await rescanned(w, twins, number=2)
    assert run.conclusion == "failure" and "#1" in run.title
    assert "pull request #2, against `stack`" in run.summary
    twins.pulls[1]["state"] = "closed"
    assert (await rescanned(w, twins, number=2)).conclusion != "failure"


async def test_two_that_are_scanned_at_once_both_fail(w, twins):
    w.github.reads_allowed.clear()
    await asyncio.gather(w.opened(twins), w.opened(twins, number=2))
    await w.until(lambda: len(w.runs(twins)) == 2)
    w.github.reads_allowed.set()
    await w.completed(twins, 2)
    assert {run.conclusion for run in w.runs(twins)} == {"failure"}


async def test_a_first_run_that_has_no_result_yet_is_not_taken_to_pass(w, twins):
    first = await rescanned(w, twins)
    first.status, first.conclusion = "in_progress", None
    await w.done(await w.opened(twins, number=2))
    assert w.runs(twins)[-1].conclusion == "failure"


async def test_the_two_do_not_hold_each_other_for_ever(w, twins):
    finding = (await rescanned(w, twins)).finding_ids[0]
    await rescanned(w, twins, number=2)
    w.github.permissions["maintainer"] = "write"
    await w.comment(twins, "maintainer", f"/hunkwise dismiss {finding} best effort")
    assert (await w.completed(twins, 3)).conclusion == "success"
