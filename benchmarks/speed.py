"""Time hunkwise beside ai-slopcheck and beside only parsing the same files.

python -m benchmarks.speed REPO --head REV --peer PATH/TO/ai-slopcheck           every line
python -m benchmarks.speed REPO --head REV --change --peer PATH/TO/ai-slopcheck  REV's change
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.measure import Cost, measure, median_cost
from benchmarks.parse_floor import parse_seconds
from bot.scan.pipeline import scan
from bot.scan.pool import InProcess
from bot.sources.git import commit_id, commit_range, repository
from detectors.engine.select import sides_of
from detectors.model import Config, Found

HUNKWISE = Path(sys.executable).with_name("hunkwise")


def compare_commands(checkout: Path, change: bool, peer: Path | None, runs: int) -> None:
    what = ["--base", "HEAD^"] if change else ["--all"]
    ours: list[str | Path] = [HUNKWISE, "scan", checkout, *what, "--offline", "--format", "json"]
    payload = json.loads(measure(ours)[1])
    unread = {gap["path"] for gap in payload["skipped"] if gap["kind"] != "unverified"}
    read = [file["path"] for file in payload["files"] if file["change"] != "deleted"]
    names = "\0".join(path for path in read if path not in unread).encode()
    floor: list[str | Path] = [sys.executable, "-m", "benchmarks.parse_floor", checkout]
    commands = {"hunkwise": ours}
    if peer is not None:
        theirs: list[str | Path] = [peer, "scan", "--repo-root", checkout, "--output", "-"]
        commands["peer"] = [*theirs, "--fail-on", "none", *(["--changed-files", "git"] * change)]
        measure(commands["peer"])

    costs: dict[str, list[Cost]] = {name: [] for name in (*commands, "parse floor")}
    for _ in range(runs):  # In turns, so that a slow spell of the machine falls on all alike.
        for name, command in commands.items():
            costs[name].append(measure(command)[0])
        cost, seconds = measure(floor, names)
        costs["parse floor"].append(Cost(float(seconds), float(seconds), cost.megabytes))

    medians = {name: median_cost(each) for name, each in costs.items()}
    print(f"{payload['scan_metadata']['lines_scanned']:,} lines; medians of {runs} runs\n")
    print("| | CPU s | Wall s | Peak MB | hunkwise ÷ this, CPU | Wall |\n|---|--:|--:|--:|--:|--:|")
    own = medians["hunkwise"]
    for name, cost in medians.items():
        ratios = f"{own.cpu / cost.cpu:.2f} | {own.wall / cost.wall:.2f}" if cost.cpu else "|"
        print(f"| {name} | {cost.cpu:.3f} | {cost.wall:.3f} | {cost.megabytes:.0f} | {ratios} |")


def compare_warm_engine(checkout: Path, runs: int) -> None:
    source = commit_range(repository(checkout), "HEAD^", "HEAD")
    files = [file for change in source.compare().changes for file in sides_of(change)]
    sides = [(f.path, a.value) for f, a in source.read(files).items() if isinstance(a, Found)]
    engine, floor = [], []
    for _ in range(runs + 1):
        start = time.process_time()
        scan(source, InProcess(), Config())
        engine.append(time.process_time() - start)
        floor.append(parse_seconds(sides))
    spent, least = median(engine[1:]), median(floor[1:])
    print(f"\nWarm engine {spent:.3f} s; parsing both sides {least:.3f} s: {spent / least:.1f} ×")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repo", type=Path, metavar="REPO")
    parser.add_argument("--head", default="HEAD", metavar="REV")
    parser.add_argument("--change", action="store_true", help="only what REV changed")
    parser.add_argument("--peer", type=Path, help="ai-slopcheck, in an environment of its own")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    commit = commit_id(repository(options.repo), options.head)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", "--shared", "-n", options.repo, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "-q", "--detach", commit], check=True)
        compare_commands(Path(folder), options.change, options.peer, options.runs)
        if options.change:
            compare_warm_engine(Path(folder), options.runs)


if __name__ == "__main__":
    main()
