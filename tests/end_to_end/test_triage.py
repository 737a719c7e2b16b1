"""The queue, overlap and labels, through a real server."""

import re

import pytest
import pytest_asyncio

from bot.jobs.model import Survey
from bot.jobs.queue import Queue
from bot.store.database import database_url
from tests.end_to_end import harness
from tests.end_to_end.harness import swallow
from tests.fake_github import Fault
from tests.fake_github.repos import now

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOKEN = "the-operators-token"
LABELLED = {".github/hunkwise.yml": "labels: true\n"}
CART = "def total(rows):\n    return {}\n\n\ndef label(row):\n    return {}\n".format


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def _server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triage")
    async with harness.world(folder, HUNKWISE_OPERATOR_TOKEN=TOKEN) as made:
        await made.serve()
        yield made


async def queue(w, repo, view="all"):
    """The text of each row, by number."""
    query, headers = (
        {"repository": repo.full_name, "view": view},
        {"Authorization": f"Bearer {TOKEN}"},
    )
    async with w.http.get(f"{w.url}/queue", params=query, headers=headers) as reply:
        rows = (await reply.text()).split("<tr>")[2:]
    return {int(re.search(r"/pull/(\d+)", row)[1]): row for row in rows}


async def scanned(w, repo, number=1, action="opened"):
    await w.done(await w.opened(repo, number=number, action=action))
    return w.runs(repo)[-1]


async def surveyed(w, repo):
    jobs, name = Queue(database_url(None, w.data)), f"survey-{now()}"
    await jobs.put(Survey(delivery=name, installation=repo.installation))
    jobs.close()
    await w.done(name)


def another(repo, number, files, **fields):
    base = repo.pulls[1]["base"]["sha"]
    repo.open_pull(number, base, repo.commit(files, base)).update(fields)


def labels(repo):
    return sorted(label["name"] for label in repo.pulls[1]["labels"])


async def test_a_pull_request_is_marked_while_it_is_scanned_and_leaves_when_closed(w, pull):
    repo = pull({"README.md": "Hello.\n"})
    await scanned(w, repo)
    assert list(await queue(w, repo, "clean")) == [1]
    repo.push({"a.py": swallow("a")})
    w.github.reads_allowed.clear()
    delivery = await w.opened(repo, action="synchronize")
    await w.until(lambda: len(w.runs(repo)) == 2)
    assert "Scanning" in (await queue(w, repo))[1] and not await queue(w, repo, "clean")
    w.github.reads_allowed.set()
    await w.done(delivery)
    assert "Add the loader" in (await queue(w, repo, "care"))[1]
    closed = repo.pulls[1] | {"state": "closed", "updated_at": now()}
    repo.pulls[1]["updated_at"] = now()
    await w.done(await w.opened(repo, action="closed", pull_request=closed))
    assert await queue(w, repo), "it was reopened before the delivery came"
    repo.pulls[1] |= {"state": "closed", "updated_at": now()}
    await scanned(w, repo, action="closed")
    assert not await queue(w, repo)


async def test_a_survey_mends_what_lost_deliveries_left(w, pull):
    repo, unseen = pull({"README.md": "Hello.\n"}), pull(name="unseen")
    another(repo, 2, {"NOTES.md": "Hello.\n"})
    another(repo, 3, {"MORE.md": "Hello.\n"})
    for number in (1, 2, 3):
        await scanned(w, repo, number)
    repo.pulls[1]["state"] = "closed"
    repo.push({"a.py": swallow("a")}, 2)
    w.github.faults = [Fault(f"{repo.full_name}/pulls$", 403, times=99)]
    await surveyed(w, repo)
    assert len(await queue(w, repo, "clean")) == 3, "a refused list closes nothing"
    w.github.faults = []
    await surveyed(w, repo)
    rows = await queue(w, repo)
    assert list(rows) == [3, 2] and "Not scanned" in rows[2] and "Not scanned" not in rows[3]
    assert "Not scanned" in (await queue(w, unseen))[1]


async def test_overlap_names_the_same_function_or_issue_and_asks_github_nothing(w, pull):
    repo = pull({"a.py": CART("sum(rows) or 0", "row")}, {"a.py": CART("sum(rows)", "row")})
    another(repo, 2, {"a.py": CART("sum(rows)", "str(row)")})
    another(repo, 3, {"NOTES.md": "Hello.\n"}, body="Fixes #90")
    another(repo, 4, {"a.py": CART("sum(rows)", "repr(row)")}, body="Closes #90.")
    on_top = repo.commit({"a.py": CART("sum(rows) or 1", "row")}, repo.pulls[1]["head"]["sha"])
    repo.open_pull(5, repo.pulls[1]["base"]["sha"], on_top)
    for number in (1, 2, 3):
        assert " also " not in (await scanned(w, repo, number)).summary
    asked = len(w.github.requests)
    summary = (await scanned(w, repo, 4)).summary.replace("`", "")
    assert "#2 also changes label" in summary and "#3 also closes #90" in summary
    assert not [line for line in w.github.requests[asked:] if re.search(r"/pulls(/[123]|$)", line)]
    assert "Overlaps" in (await queue(w, repo))[2]
    assert " also " not in (await scanned(w, repo, 5)).summary


async def test_labels_follow_each_push_and_leave_others_alone(w, pull):
    repo = pull(base=LABELLED)
    repo.pulls[1]["labels"] += [{"name": "bug"}, {"name": "hunkwise: ours"}]
    await scanned(w, repo)
    theirs = ["bug", "hunkwise: ours"]
    assert labels(repo) == sorted([*theirs, "hunkwise: low effort", "hunkwise: open questions"])
    repo.push({"a.py": "".join(f"LIMIT_{n} = max({n}, 7)\n" for n in range(250))})
    w.github.faults = [Fault("POST .*/labels", 502, times=4)]
    await scanned(w, repo, action="synchronize")
    assert labels(repo) == sorted([*theirs, "hunkwise: medium effort"])
    assert len(w.runs(repo)) == 2 and "Scan" not in (await queue(w, repo))[1]


async def test_labels_are_off_by_default_and_a_refusal_costs_only_them(w, pull):
    plain, refusing = pull(), pull(base=LABELLED, name="refusing")
    await scanned(w, plain)
    w.github.faults = [Fault("/labels", 403, times=99)]
    assert (await scanned(w, refusing)).conclusion == "neutral"
    assert not labels(plain) and not labels(refusing)


async def test_a_scan_that_fails_is_marked_and_loses_its_effort_label(w, pull):
    repo = pull({"README.md": "Hello.\n"}, LABELLED)
    await scanned(w, repo)
    assert labels(repo) == ["hunkwise: low effort"]
    repo.push({"NOTES.md": "Hello.\n"})
    w.github.faults = [Fault("/compare/", 404, times=99)]
    delivery = await w.opened(repo, action="synchronize")
    await w.until(lambda: w.logged("job given up", delivery))
    assert "Scan failed" in (await queue(w, repo, "care"))[1] and not labels(repo)
