"""From a pull request to its check run, through a running server."""

import asyncio
import json
from urllib.parse import urlsplit

import pytest

from tests.end_to_end.harness import event_in, swallow
from tests.fake_github import Fault

pytestmark = pytest.mark.asyncio(loop_scope="session")
CONFIG = ".github/hunkwise.yml"
FAULTY = {"old/a.py": swallow("a"), "b.py": swallow("b")}


async def test_only_what_the_change_did_is_annotated(w, pull):
    repo = pull({"a.py": swallow("old") + "\n\n" + swallow("new")}, {"a.py": swallow("old")})
    w.github.reads_allowed.clear()
    await w.opened(repo)
    await w.until(lambda: w.runs(repo))
    assert w.runs(repo)[0].status == "in_progress"
    w.github.reads_allowed.set()
    run = await w.completed(repo)
    head = repo.pulls[1]["head"]["sha"]
    assert (run.name, run.head_sha, run.conclusion) == ("hunkwise", head, "neutral")
    assert run.places == [("a.py", 11)]
    assert f"https://github.example/{repo.full_name}/blob/{head}/a.py#L11" in run.summary


async def test_a_clean_change_is_met_with_silence(w, pull):
    repo = pull({"README.md": "# App\n\nSee the manual.\n"}, {"README.md": "# App\n"})
    await w.done(await w.opened(repo))
    run = await w.completed(repo)
    assert (run.conclusion, run.annotations) == ("success", [])
    assert not w.github.comments[repo.full_name, 1]


@pytest.mark.parametrize(
    ("action", "changed"),
    [
        ("synchronize", None),
        ("reopened", None),
        ("ready_for_review", None),
        ("edited", "base"),
        ("edited", "title"),
    ],
)
async def test_each_trigger(w, pull, action, changed):
    repo = pull()
    await w.opened(repo, action=action, changes={changed: {}} if changed else None)
    assert (await w.completed(repo)).places == [("a.py", 4)]


async def test_an_edited_description_refreshes_the_run(w, pull):
    repo = pull({"a.py": "".join(f"def step{n}(x):\n    return x + {n}\n" for n in range(200))})
    explained, repo.pulls[1]["body"] = repo.pulls[1]["body"], None
    await w.opened(repo)
    assert (await w.completed(repo)).conclusion == "neutral"
    repo.pulls[1]["body"] = explained
    await w.opened(repo, action="edited", changes={"body": {"from": ""}})
    assert (await w.completed(repo, 2)).conclusion == "success"


async def test_annotations_go_in_batches(w, pull):
    repo = pull({f"j{n:03}.py": swallow(f"j{n}") for n in range(120)})
    await w.opened(repo)
    run = await w.completed(repo)
    assert run.places == [(f"j{n:03}.py", 4) for n in range(120)]
    assert w.github.requests.count(f"PATCH /api/v3/repos/{repo.full_name}/check-runs/{run.id}") == 3


async def test_configuration_comes_from_the_default_branches(w, pull):
    pull({}, {CONFIG: "exclude:\n  - old/**\n"}, name=".github")
    inherits = pull(FAULTY | {CONFIG: "exclude: ['**']\n"}, name="inherits")
    gated = pull(FAULTY, {CONFIG: "fail_on: HIGH\r\n".encode("utf-16")}, name="gated")
    broken = pull(FAULTY, {CONFIG: "fail_on: sometimes\n"}, name="broken")
    for repo, conclusion in [(inherits, "neutral"), (gated, "failure"), (broken, "failure")]:
        await w.opened(repo)
        run = await w.completed(repo)
        assert (run.places, run.conclusion) == ([("b.py", 4)], conclusion)
    assert "sometimes" in run.summary


async def test_a_run_names_its_pull_request_and_base(w, pull):
    repo = pull()
    await w.opened(repo)
    base = repo.pulls[1]["base"]["sha"][:7]
    assert f"pull request #1, against `main` at `{base}`" in (await w.completed(repo)).summary


async def test_a_burst_of_edits_gets_one_run(w, pull):
    repo = pull()
    edits = [w.opened(repo, action="edited", changes={"body": {}}) for _ in range(30)]
    for delivery in await asyncio.gather(*edits):
        await w.done(delivery)
    assert (await w.completed(repo)).places == [("a.py", 4)]


async def test_a_late_edit_of_an_old_head_does_not_replace_a_current_one(w, pull):
    repo = pull()
    old, new = repo.pulls[1], repo.push({"b.py": swallow("b")})
    await w.opened(repo, action="edited", changes={"title": {}})
    await w.done(await w.opened(repo, action="edited", changes={"body": {}}, pull_request=old))
    assert (await w.completed(repo)).head_sha == new["head"]["sha"]


async def test_a_pull_request_closed_meanwhile_is_scanned_only_on_request(w, pull):
    repo = pull()
    announced = dict(repo.pulls[1])
    repo.pulls[1]["state"] = "closed"
    await w.done(await w.opened(repo, pull_request=announced))
    assert not w.runs(repo)
    await w.comment(repo, "author", "/rescan")
    assert (await w.completed(repo)).places == [("a.py", 4)]


@pytest.mark.parametrize("refusals", [1, 99])
async def test_a_refused_listing_costs_only_the_checks_that_need_it(w, pull, refusals):
    head = {"app/a.py": "from app import nowhere\n\nnowhere.run()\n"}
    repo = pull(head, {"app/__init__.py": "", CONFIG: "fail_on: high\n"})
    w.github.faults = [Fault("/git/trees/", 422, times=refusals)]
    await w.opened(repo)
    run = await w.completed(repo)
    if refusals == 1:
        assert run.places == [("app/a.py", 1)]
    else:
        assert run.conclusion == "success" and "could not be listed" in run.summary


async def test_a_listed_author_gets_a_skipped_run(w, pull):
    repo = pull(base={CONFIG: "skip_authors: ['Dependabot[bot]']\n"})
    await w.opened(repo)
    assert (await w.completed(repo)).conclusion == "neutral"
    repo.pulls[1]["user"]["login"] = "dependabot[bot]"
    await w.opened(repo)
    run = await w.completed(repo, 2)
    assert (run.conclusion, run.annotations) == ("skipped", [])


async def test_the_summary_compares_with_the_last_scan(w, pull):
    repo = pull({"a.py": swallow("a"), "b.py": swallow("b")})
    await w.opened(repo)
    assert "since" not in (await w.completed(repo)).summary.lower()
    repo.push({"a.py": "\n\n" + swallow("a"), "b.py": None, "c.py": swallow("c")})
    await w.opened(repo, action="synchronize")
    summary = (await w.completed(repo, 2)).summary
    assert all(words in summary for words in ("1 new", "1 fixed", "1 still open"))


async def test_the_details_link_opens_the_report(w, pull):
    repo = pull({"linked.py": swallow("a")})
    await w.opened(repo)
    link = urlsplit((await w.completed(repo)).details_url)
    assert link.hostname == "hunkwise.example"
    async with w.http.get(w.url + link.path) as reply:
        assert reply.status == 200 and "linked.py" in await reply.text()


async def test_suggestions_are_opt_in_and_never_repeated(w, pull):
    head = {"a.py": "# Certainly! Here is the updated code:\nLIMIT = 3\n"}
    before = len(w.reviews.posted)
    await w.done(await w.opened(pull(head, name="quiet")))
    assert len(w.reviews.posted) == before
    repo = pull(head, {CONFIG: "suggestions: true\n"})
    for _ in range(2):
        await w.done(await w.opened(repo))
        assert len(w.reviews.posted) == before + 1
    assert "```suggestion" in json.dumps(w.reviews.posted[-1], default=str)


async def test_a_late_delivery_of_an_old_push_is_dropped(w, pull):
    repo = pull()
    old, new = repo.pulls[1], repo.push({"b.py": swallow("b")})
    await w.opened(repo, action="synchronize")
    await w.done(await w.opened(repo, pull_request=old))
    assert (await w.completed(repo)).head_sha == new["head"]["sha"]


async def test_a_push_supersedes_the_scan_under_way(w, pull):
    repo = pull()
    w.github.reads_allowed.clear()
    await w.opened(repo)
    await w.until(lambda: w.runs(repo))
    repo.push({"b.py": swallow("b")})
    await w.opened(repo, action="synchronize")
    w.github.reads_allowed.set()
    assert len((await w.completed(repo, 2)).places) == 2
    assert (w.runs(repo)[0].conclusion, w.runs(repo)[0].places) == ("cancelled", [])


async def test_a_push_that_the_api_shows_late_is_still_scanned(w, pull):
    repo = pull()
    old, new = repo.pulls[1], repo.push({"b.py": swallow("b")})
    repo.pulls[1] = old
    delivery = await w.opened(repo, action="synchronize", pull_request=new)
    await w.until(lambda: w.logged("job put off", delivery))
    repo.pulls[1] = new
    assert (await w.completed(repo)).head_sha == new["head"]["sha"]


async def test_a_merge_group_is_answered_and_can_be_run_again(w, pull):
    repo = pull(base={CONFIG: "fail_on: high\n"})
    await w.opened(repo)
    finding = (await w.completed(repo)).finding_ids[0]
    base = repo.pulls[1]["base"]["sha"]
    head = repo.commit({"a.py": swallow("a")}, base, "queue")
    group = {"base_sha": base, "head_sha": head, "head_ref": f"gh-readonly-queue/main/pr-1-{base}"}
    await w.send("merge_group", event_in(repo, "checks_requested", merge_group=group))
    run = await w.completed(repo, 2)
    assert (run.head_sha, run.conclusion) == (head, "failure")

    w.github.permissions["maintainer"] = "write"
    await w.comment(repo, "maintainer", f"/hunkwise dismiss {finding} best effort")
    await w.completed(repo, 3)
    await w.send("check_run", event_in(repo, "rerequested", check_run=run.as_json()))
    again = await w.completed(repo, 4)
    assert (again.head_sha, again.conclusion) == (head, "success")
