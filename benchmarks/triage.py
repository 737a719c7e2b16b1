"""How long the operator's pages take with a large organisation's history, over HTTP.

    python -m benchmarks.triage [--repositories N] [--pulls N]
    .ci/postgres python -m benchmarks.triage

The second measures PostgreSQL as well as SQLite.
"""

import argparse
import asyncio
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from sqlalchemy import Table, text

from bot.pages.routes import add_routes
from bot.server.settings import Settings
from bot.store import Store, tables
from bot.store.database import database_url
from bot.store.footprints import item_of
from bot.store.open_pulls import LEVEL_COLUMNS, Level, State
from bot.store.outcomes import Outcome
from scoring.vectors import SCORING_VERSION
from tests.postgres import VARIABLE, new_database

Row = dict[str, Any]

TOKEN = "only-for-the-benchmark"
#: For each open pull request.
SCANS, FUNCTIONS, FINDINGS = 3, 10, 5
PAYLOAD_BYTES = 3_000
#: One repository holds this share of all pull requests, and its functions are much contested.
BUSIEST = 0.1
RUNS = 7
PATHS = (
    "/queue",
    "/queue?view=clean",
    "/queue?view=care",
    "/queue?sort=least-minutes&page=150",
    "/queue?q=loader+99",
    "/queue?repository=acme/project-1",
    "/overview",
    "/overview/1",
)
_DAY = 86_400


def rows_of_pull(dice: random.Random, repository: int, number: int) -> Iterator[tuple[Table, Row]]:
    at, head = time.time() - dice.uniform(0, 90 * _DAY), f"{dice.getrandbits(160):040x}"
    key = {"installation": 1, "repository_id": repository, "number": number, "at": at}
    about = {"title": f"Change the loader, part {number}", "author": f"user{number % 300}"}
    about |= {"head": head}
    vectors = [column.name for column in LEVEL_COLUMNS.values()]
    levels = {name: dice.choices(range(len(Level)), (60, 25, 3, 9, 3, 0))[0] for name in vectors}
    pull = {"updated_at": at, "opened_at": at, "is_open": True, "draft": number % 10 == 0}
    result = {"state": State.DONE, "level": max(levels.values()), "fails": False}
    result |= {"minutes": dice.expovariate(1 / 15)}
    result |= {"prompts": int(number % 8 == 0), "reason": "`left-pad` is new at run time."}
    branches = {"branch": f"topic-{number}", "target": "main"}
    yield tables.pulls, key | about | pull | branches | levels | result
    for push in range(SCANS):
        scan = {"id": f"{dice.getrandbits(128):032x}", "repository": "", "at": at + push}
        scores = {name: dice.uniform(0, 60) for name in (*vectors, "legacy_signal")}
        stored = {"payload_format": 2, "payload": dice.randbytes(PAYLOAD_BYTES), "counted": True}
        scoring = {"scoring_version": SCORING_VERSION, "prompts": push}
        yield tables.scans, key | about | scan | scores | stored | scoring
    for function in dice.sample(range(2_000), FUNCTIONS):
        yield tables.footprints, key | {"item": item_of(str(function))}
    for place, rule in enumerate(dice.sample(range(40), FINDINGS)):
        finding = key | {"item": str(place), "rule": f"rule-{rule}"}
        yield (
            tables.outcomes,
            finding | {"is_prompt": rule < 20, "outcome": dice.choice([*Outcome])},
        )
        if dice.random() < 0.05:
            yield tables.dismissals, finding | {"login": "mona", "reason": "It is expected."}


def fill(store: Store, repositories: int, pulls: int) -> None:
    dice = random.Random(0)
    rows: dict[Table, list[Row]] = {tables.repositories: []}
    for number in range(1, repositories + 1):
        name = f"acme/project-{number}"
        row = {"repository_id": number, "installation": 1, "at": 0, "name": name}
        rows[tables.repositories].append(row | {"url": f"https://github.example/{name}"})
    for number in range(1, pulls + 1):
        repository = 1 if dice.random() < BUSIEST else number % repositories + 1
        for table, row in rows_of_pull(dice, repository, number):
            rows.setdefault(table, []).append(row)
    with store.engine.begin() as connection:
        if store.engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        for table, many in rows.items():
            connection.execute(table.insert(), many)
        if store.engine.name == "postgresql":  # As its autovacuum would have, by now.
            connection.execute(text("ANALYZE"))


async def milliseconds(store: Store) -> dict[str, str]:
    """Each page's median wait and processor time, after one request that compiles its template."""
    app = web.Application()
    add_routes(app, store, Settings(operator_token=TOKEN), "signs-links")
    times: dict[str, list[tuple[float, float]]] = {path: [] for path in PATHS}
    async with TestClient(TestServer(app), headers={"Authorization": f"Bearer {TOKEN}"}) as client:
        for path in PATHS * (RUNS + 1):
            start, used = time.perf_counter(), time.process_time()
            reply = await client.get(path, raise_for_status=True)
            if "<tbody>" not in await reply.text():
                raise SystemExit(f"{path} listed nothing")
            times[path].append((time.perf_counter() - start, time.process_time() - used))
    return {
        path: " / ".join(f"{1000 * statistics.median(x):.0f}" for x in zip(*runs[1:], strict=True))
        for path, runs in times.items()
    }


def measured(configured: str | None, repositories: int, pulls: int) -> dict[str, str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store(database_url(configured, Path(folder)))) as store,
    ):
        store.migrate()
        fill(store, repositories, pulls)
        return asyncio.run(milliseconds(store))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=int, default=1_000)
    parser.add_argument("--pulls", type=int, default=10_000)
    options = parser.parse_args()
    results = {"SQLite": measured(None, options.repositories, options.pulls)}
    if os.environ.get(VARIABLE):
        with new_database() as url:
            results["PostgreSQL"] = measured(url, options.repositories, options.pulls)
    print(f"{'Median wait / processor time, in ms':40}", *(f"{name:>11}" for name in results))
    for path in PATHS:
        print(f"{path:40}", *(f"{each[path]:>11}" for each in results.values()))


if __name__ == "__main__":
    main()
