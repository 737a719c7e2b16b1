"""The App being installed, suspended and removed."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.end_to_end.harness import swallow
from tests.fake_github import Fault

pytestmark = pytest.mark.asyncio(loop_scope="session")


def event(repo, action, **lists):
    account = {"login": repo.as_json()["owner"]["login"]}
    named = {
        key: [{"id": one.id, "full_name": one.full_name} for one in repos]
        for key, repos in lists.items()
    }
    return {"action": action, "installation": {"id": repo.installation, "account": account}} | named


async def report_status(w, run):
    async with w.http.get(w.url + urlsplit(run.details_url).path) as reply:
        return reply.status


def stored_jobs(w, repo):
    with closing(sqlite3.connect(w.data / "jobs.db")) as db:
        query = "SELECT count(*) FROM workflow_status WHERE workflow_uuid LIKE ?"
        return db.execute(query, [f"{repo.installation}/{repo.id}/%"]).fetchone()[0]


def is_on_disk(w, repo):
    return any(repo.full_name.encode() in file.read_bytes() for file in w.data.iterdir())


@pytest.mark.parametrize("listed", [True, False])
async def test_a_new_installation_gets_its_latest_pull_requests_scanned(w, pull, listed):
    old, busy = pull(name="old"), pull(name="busy")
    base = busy.pulls[1]["base"]["sha"]
    for number in (2, 3, 4, 5):
        busy.open_pull(number, base, busy.commit({f"n{number}.py": swallow("a")}, base))
    busy.pulls[5]["state"] = "closed"
    lists = {"repositories": [old, busy]} if listed else {}
    await w.done(await w.send("installation", event(old, "created", **lists)), jobs=4)
    assert sorted(run.places[0][0] for run in w.runs(busy)) == ["n2.py", "n3.py", "n4.py"]
    assert not w.runs(old)


async def test_an_added_repository_is_scanned_unless_it_has_been(w, pull):
    fresh, scanned = pull(name="fresh"), pull(name="scanned")
    await w.done(await w.opened(scanned))
    added = event(fresh, "added", repositories_added=[fresh, scanned])
    await w.done(await w.send("installation_repositories", added), jobs=3)
    assert (len(w.runs(fresh)), len(w.runs(scanned))) == (1, 1)


async def test_a_backfill_yields_to_a_scan_under_way(w, pull):
    repo = pull()
    w.github.reads_allowed.clear()
    live = await w.opened(repo)
    await w.until(lambda: w.runs(repo))
    await w.done(await w.send("installation", event(repo, "created", repositories=[repo])), jobs=2)
    w.github.reads_allowed.set()
    await w.done(live)
    assert [run.conclusion for run in w.runs(repo)] == ["neutral"]


async def test_removal_deletes_what_was_stored(w, pull):
    removed, kept = pull(name="removed"), pull(name="kept")
    await w.done(await w.opened(kept))
    added = event(removed, "added", repositories_added=[removed])
    await w.done(await w.send("installation_repositories", added), jobs=2)
    removal = event(removed, "removed", repositories_removed=[removed, kept])
    del w.github.repos[removed.full_name]  # The other was added again before this arrived.
    await w.done(await w.send("installation_repositories", removal))
    assert (await report_status(w, w.runs(removed)[0]), stored_jobs(w, removed)) == (404, 0)
    assert (await report_status(w, w.runs(kept)[0]), stored_jobs(w, kept)) == (200, 1)
    assert not is_on_disk(w, removed)

    await w.done(await w.send("installation", event(kept, "deleted")))
    assert (await report_status(w, w.runs(kept)[0]), stored_jobs(w, kept)) == (404, 0)
    assert not is_on_disk(w, kept)


async def test_downloads_serve_the_next_push_and_go_with_the_repository(w, pull):
    base = {f"src/m{n}.py": f"N = {n}\n" for n in range(250)} | {"a.py": "def old(): ...\n"}
    repo = pull({"a.py": "def new(): ...\n"}, base)

    async def tarballs_after_a_push(name):
        repo.push({"b.py": swallow(name)})
        await w.done(await w.opened(repo))
        return sum(f"{repo.full_name}/tarball/" in request for request in w.github.requests)

    assert [await tarballs_after_a_push(name) for name in ("first", "second")] == [1, 1]
    await w.done(await w.send("installation", event(repo, "deleted")))
    await w.until(lambda: repo.installation in [r["of"] for r in w.logged("downloads deleted")])
    assert await tarballs_after_a_push("third") == 2


@pytest.mark.parametrize("action", ["removed", "added"])
async def test_narrowing_deletes_what_no_event_names(w, pull, action):
    gone, kept = pull(name="gone"), pull(name="kept")
    for repo in (gone, kept):
        await w.done(await w.opened(repo))
    gone.installation = -1
    await w.send("installation_repositories", event(kept, action, repositories_removed=[]))
    await w.until(lambda: gone.id in [r["repository_id"] for r in w.logged("stored data deleted")])
    assert [await report_status(w, w.runs(repo)[0]) for repo in (gone, kept)] == [404, 200]


@pytest.mark.parametrize(
    ("pattern", "status", "body"),
    [
        ("/installation/repositories", 403, {}),
        ("/installation/repositories", 200, {"total_count": 1, "repositories": []}),
        ("/access_tokens", 404, {}),
    ],
)
async def test_a_refused_or_partial_listing_erases_nothing(w, pull, pattern, status, body):
    repo = pull()
    await w.done(await w.opened(repo))
    w.github.faults = [Fault(pattern, status, times=99, body=body)]
    removal = event(repo, "removed", repositories_removed=[repo])
    delivery = await w.send("installation_repositories", removal)
    await w.until(lambda: w.logged("job put off", delivery) or w.logged("job dropped", delivery))
    assert (await report_status(w, w.runs(repo)[0]), stored_jobs(w, repo)) == (200, 1)


async def test_deletion_stops_a_scan_under_way(w, pull):
    repo = pull()
    w.github.reads_allowed.clear()
    delivery = await w.opened(repo)
    await w.until(lambda: w.runs(repo))
    await w.done(await w.send("installation", event(repo, "deleted")))
    w.github.reads_allowed.set()
    await w.until(lambda: w.logged("job dropped", delivery))
    assert (w.runs(repo)[0].annotations, stored_jobs(w, repo)) == ([], 0)


async def test_suspension_stops_work_and_keeps_history(w, pull):
    repo = pull()
    await w.done(await w.opened(repo))
    w.github.suspended.add(repo.installation)
    await w.done(await w.send("installation", event(repo, "suspend")))
    head = repo.push({"b.py": swallow("b")})["head"]["sha"]
    delivery = await w.opened(repo, action="synchronize")
    await w.until(lambda: w.logged("job dropped", delivery))
    assert await report_status(w, await w.completed(repo)) == 200

    w.github.suspended.clear()
    await w.send("installation", event(repo, "unsuspend"))
    assert (await w.completed(repo, 2)).head_sha == head


async def test_a_suspension_that_is_delivered_after_its_end_stops_nothing(w, pull):
    repo = pull()
    await w.done(await w.send("installation", event(repo, "suspend")))
    await w.opened(repo)
    assert (await w.completed(repo)).places == [("a.py", 4)]


async def test_a_run_that_a_suspension_cut_off_is_closed_afterwards(w, pull):
    repo = pull()
    w.github.reads_allowed.clear()
    delivery = await w.opened(repo)
    await w.until(lambda: w.runs(repo))
    w.github.suspended.add(repo.installation)
    await w.done(await w.send("installation", event(repo, "suspend")))
    w.github.reads_allowed.set()
    await w.until(lambda: w.logged("job dropped", delivery))

    w.github.suspended.clear()
    await w.send("installation", event(repo, "unsuspend"))
    await w.completed(repo, 2)
    assert [run.conclusion for run in w.runs(repo)] == ["cancelled", "neutral"]
