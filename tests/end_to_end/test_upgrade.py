"""What the first release stored.

It scanned acme/app three times: as opened, after a push that mended requirements.txt, and after a
dismissal in a.py. It was killed during a scan of acme/other, and one more job waits in its queue.
"""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from bot.pages.links import report_url
from tests.end_to_end.harness import swallow
from tests.fake_github import SECRET

DUMPS = Path(__file__).with_name("first_release")
APP = {
    "a.py": swallow("a"),
    "b.py": swallow("b"),
    "keys.py": 'KEYS = dict(password="hunter2Kept99", mail="YOUR_API_KEY")\n',
}


def restore(world):
    app = world.github.pull(APP)
    other = world.github.pull({"c.py": swallow("c")}, name="acme/other")
    world.data.mkdir()
    for dump in DUMPS.glob("*.sql"):
        script = dump.read_text()
        for letter, repo in (("a", app), ("b", other)):
            script = script.replace(letter * 40, repo.pulls[1]["head"]["sha"])
        with closing(sqlite3.connect(world.data / f"{dump.stem}.db")) as db:
            db.executescript(script)
    return app, other


def history(world):
    with closing(sqlite3.connect(world.data / "hunkwise.db")) as db:
        payloads = [
            zlib.decompress(row[0]) for row in db.execute("SELECT payload FROM hunkwise_scans")
        ]
        return repr([payloads, db.execute("SELECT reason FROM hunkwise_dismissals").fetchall()])


async def report(world, delivery):
    async with world.http.get(report_url(world.url, SECRET, f"1/1/pull/1/{delivery}")) as reply:
        assert reply.status == 200
        return await reply.text()


async def test_its_jobs_finish_and_its_dismissal_holds(world):
    app, other = restore(world)
    await world.serve(HUNKWISE_RETENTION_DAYS="0")
    assert (await world.completed(other)).places == [("c.py", 4)]
    run = await world.completed(app)
    assert sorted(run.places) == [("b.py", 4), ("keys.py", 1)]
    assert "2 still open" in run.summary
    assert "deploy.sh" in run.summary and "hunter2" not in run.summary


async def test_its_reports_open_without_their_secrets_and_then_lose_them(world):
    restore(world)
    assert all(f"hunter2{each}99" in history(world) for each in ("Kept", "Gone", "Last", "Said"))
    await world.serve("--no-worker")
    before = [await report(world, delivery) for delivery in ("first", "second")]
    for page in before:
        assert "YOUR_API_KEY" in page and "get.example.com" in page and "hunter2" not in page

    await world.worker(HUNKWISE_RETENTION_DAYS="0")
    await world.until(lambda: "hunter2" not in history(world))
    assert "git.example.com" in await report(world, "first")
