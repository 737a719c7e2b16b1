"""Commands in comments, and the Re-run buttons."""

import asyncio

import pytest

from tests.end_to_end.harness import event_in, swallow
from tests.fake_github import Fault

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(autouse=True)
def _people(w):
    w.github.permissions |= {"maintainer": "write", "boss": "admin"}


async def test_who_may_rescan(w, pull):
    repo = pull()
    assert await w.comment(repo, "stranger", "/rescan") == set()
    for count, login in enumerate(["author", "maintainer", "boss"], 1):
        assert await w.comment(repo, login, "Thanks.\r\n\r\n/Rescan \r\n") == {"eyes"}
        assert (await w.completed(repo, count)).places == [("a.py", 4)]


async def test_a_rescan_is_of_the_current_head(w, pull):
    repo = pull()
    head = repo.push({"b.py": swallow("b")})["head"]["sha"]
    await w.comment(repo, "author", "/rescan")
    assert (await w.completed(repo)).head_sha == head


async def test_rescans_come_in_bursts_of_five(w, pull):
    repo = pull()
    answers = await asyncio.gather(*(w.comment(repo, "author", "/rescan") for _ in range(7)))
    assert sorted(map(sorted, answers)) == [["confused"]] * 2 + [["eyes"]] * 5
    await w.completed(repo, 5)
    assert await w.comment(pull(name="other"), "author", "/rescan") == {"eyes"}


async def test_a_refused_reaction_does_not_stop_the_scan(w, pull):
    repo = pull()
    w.github.faults = [Fault("/reactions", 403)]
    await w.comment(repo, "author", "/rescan")
    assert (await w.completed(repo)).places == [("a.py", 4)]


async def test_a_dismissal_needs_write_permission_and_lasts_across_pushes(w, pull):
    repo = pull()
    await w.opened(repo)
    command = f"/hunkwise dismiss {(await w.completed(repo)).finding_ids[0]}"
    assert await w.comment(repo, "author", f"{command} I like it") == set()
    assert await w.comment(repo, "maintainer", command) == {"confused"}
    assert await w.comment(repo, "maintainer", "/hunkwise dismiss 00000000 Why not") == {"confused"}

    assert await w.comment(repo, "maintainer", f"{command} Best effort by design") == {"+1"}
    refreshed = await w.completed(repo, 2)
    assert (refreshed.conclusion, refreshed.places) == ("success", [])
    assert "dismissed" in refreshed.summary.lower()

    repo.push({"a.py": "\n\n" + swallow("a"), "b.py": swallow("b")})
    await w.opened(repo, action="synchronize")
    assert (await w.completed(repo, 3)).places == [("b.py", 4)]


async def test_help_answers_once(w, pull):
    repo = pull()
    w.github.faults = [Fault("POST .*/issues/1/comments", 502, applied=True)]
    await asyncio.gather(*(w.comment(repo, login, "/hunkwise help") for login in "abc"))
    [answer] = w.github.comments[repo.full_name, 1]
    assert "/hunkwise dismiss" in answer["body"]
    assert not w.runs(repo)


async def test_the_rerun_buttons_on_a_fork(w, pull):
    repo = pull()
    await w.opened(repo)
    run = await w.completed(repo)
    await w.send("check_run", event_in(repo, "rerequested", check_run=run.as_json()))
    await w.completed(repo, 2)
    suite = {"head_sha": run.head_sha, "pull_requests": []}
    await w.send("check_suite", event_in(repo, "rerequested", check_suite=suite))
    assert (await w.completed(repo, 3)).places == [("a.py", 4)]


async def test_a_suite_with_no_run_is_matched_by_its_head(w, pull):
    repo = pull()
    suite = {"head_sha": repo.pulls[1]["head"]["sha"], "pull_requests": []}
    await w.send("check_suite", event_in(repo, "rerequested", check_suite=suite))
    assert (await w.completed(repo)).places == [("a.py", 4)]
