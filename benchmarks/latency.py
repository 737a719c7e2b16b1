"""From webhook to completed check run, for a 600-line pull request on a warm server.

python -m benchmarks.latency [--runs N]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from tests.end_to_end.harness import World, swallow, world
from tests.fake_github import Repo

FILES = 6
LINES_PER_FILE = 100
WARM_UP = 2


def python_file(name: str, functions: range) -> str:
    return "".join(
        f"def {name}_{n}(rows, limit):\n"
        f'    """Total the rows of batch {n} that fit the limit."""\n'
        f"    total = {n}\n"
        "    for row in rows:\n"
        "        if row.size > limit:\n"
        "            continue\n"
        f"        total += row.{name}_{n} * math.ceil(row.size)\n"
        "    return total\n\n\n"
        for n in functions
    )


def typescript_file(name: str, functions: range) -> str:
    return "".join(
        f"export function {name}_{n}(rows: Row[], limit: number): number {{\n"
        f"  let total = {n};\n"
        "  for (const row of rows) {\n"
        "    if (row.size <= limit) {\n"
        f"      total += row.{name}_{n} * Math.ceil(row.size);\n"
        "    }\n"
        "  }\n"
        "  return total;\n}\n\n"
        for n in functions
    )


def pull_request(w: World, number: int) -> Repo:
    """Six files of 100 lines that each gain 100. No two runs share a file, so nothing is cached."""
    base, head = {}, {}
    functions = LINES_PER_FILE // 10
    for index in range(FILES):
        name = f"sum{number}x{index}"
        if index < 4:
            path, opening, write = f"app/{name}.py", "import math\n\n\n", python_file
        else:
            path, opening, write = f"web/{name}.ts", "", typescript_file
        base[path] = opening + write(name, range(functions))
        head[path] = opening + write(name, range(2 * functions))
    head[f"app/job{number}.py"] = swallow("run")
    return w.github.pull(head, base, f"acme/repo{number}")


async def measure(runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with world(Path(folder), HUNKWISE_PARSERS="2") as w:
            await w.serve()
            seconds = []
            for number in range(WARM_UP + runs):
                repo = pull_request(w, number)
                before, started = len(w.github.requests), time.perf_counter()
                await w.opened(repo)
                run = await w.completed(repo)
                seconds.append(time.perf_counter() - started)
                assert run.annotations, run.summary
            requests = len(w.github.requests) - before
    warm = seconds[WARM_UP:]
    print(f"first run of a new server  {seconds[0]:.2f} s")
    print(f"warm, median of {runs:<10} {statistics.median(warm):.2f} s")
    print(f"warm, slowest              {max(warm):.2f} s")
    print(f"API requests for each      {requests}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    asyncio.run(measure(parser.parse_args().runs))
