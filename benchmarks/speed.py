"""Time hunkwise beside two other scanners, and a second push beside the first.

python -m benchmarks.speed --hono REPO --verl REPO --easyr1 REPO --slopcheck EXE --skylos EXE
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import HUNKWISE, Cost, measure, median_cost
from benchmarks.pushes import Pushes, measure_pushes

Command = Sequence[str | Path]

#: No process may be larger.
MEGABYTES = 500
_SECOND_PUSH = 0.3
#: Of verl's `34e409b`, the file that comes last: in turn a page, and a test with new calls.
_LAST_FILES = {"docs": "docs/api/utils.rst", "Python": "tests/ray_cpu/test_ray_utils.py"}


def _slopcheck(options: argparse.Namespace, checkout: Path, is_range: bool) -> Command:
    what: Command = ["--repo-root", checkout, *(["--changed-files", "git"] * is_range)]
    return [options.slopcheck, "scan", *what, "--output", "-", "--fail-on", "none"]


def _skylos(options: argparse.Namespace, checkout: Path, _: bool) -> Command:
    """It takes one file at a time, and is given the one whose signatures change."""
    what = ["--file", "verl/utils/vllm/vllm_fp8_utils.py", "--project-context"]
    return [
        options.skylos,
        "verify",
        checkout,
        *what,
        "--no-dependency-hallucinations",
        "--no-fail",
    ]


class Work(NamedTuple):
    name: str
    repository: str
    commit: str
    #: The commit's change, and not every line.
    is_range: bool
    peer: str
    command: Callable[[argparse.Namespace, Path, bool], Command]
    #: The most CPU time that hunkwise may take, as a share of the peer's.
    target: float


WORKS = [
    Work("hono 28a9c128, `--all`", "hono", "28a9c128", False, "ai-slopcheck", _slopcheck, 0.5),
    Work("verl 34e409b, a range", "verl", "34e409b", True, "ai-slopcheck", _slopcheck, 1.0),
    Work("EasyR1 b44b311, `--all`", "easyr1", "b44b311", False, "ai-slopcheck", _slopcheck, 1.5),
    Work("verl bf9fa69ff, two signatures", "verl", "bf9fa69ff", True, "Skylos", _skylos, 0.1),
]


@contextmanager
def checked_out(repository: Path, commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", "--shared", "-n", repository, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "-q", "--detach", commit], check=True)
        yield Path(folder)


def compare(work: Work, options: argparse.Namespace) -> None:
    with checked_out(getattr(options, work.repository), work.commit) as checkout:
        what = ["--base", "HEAD^", "--head", "HEAD"] if work.is_range else ["--all"]
        scan: Command = [HUNKWISE, "scan", checkout, *what, "--offline", "--format", "json"]
        if lost := [
            gap for gap in json.loads(measure(scan)[1])["skipped"] if gap["kind"] == "lost"
        ]:
            sys.exit(f"{work.name} was not scanned in full: {lost[0]}")
        ours: list[Cost] = []
        theirs: list[Cost] = []
        for _ in range(options.runs):  # In turns, so that a slow spell falls on both alike.
            ours.append(measure(scan)[0])
            if sum(cost.cpu for cost in theirs) < options.peer_seconds:
                theirs.append(measure(work.command(options, checkout, work.is_range))[0])
    _print_row(work.name, median_cost(ours), work.peer, median_cost(theirs), work.target)


def compare_pushes(options: argparse.Namespace) -> None:
    with (
        checked_out(options.verl, "34e409b") as checkout,
        checked_out(options.easyr1, "b44b311") as other,
    ):
        for kind, path in _LAST_FILES.items():
            runs: list[Pushes] = [
                asyncio.run(measure_pushes(checkout, path, other))
                for _ in range(min(options.runs, 3))
            ]
            if any(run.second_tarballs for run in runs):
                sys.exit("the second push downloaded the repository again")
            first, second = (median_cost([run.costs[n] for run in runs]) for n in (0, 1))
            _print_row(f"A second push, of {kind}", second, "The first push", first, _SECOND_PUSH)


def _print_row(name: str, ours: Cost, peer: str, theirs: Cost, target: float) -> None:
    ratio = ours.cpu / theirs.cpu
    verdict = "met" if ratio <= target and ours.megabytes < MEGABYTES else "missed"
    print(
        f"| {name} | {ours.cpu:.2f} | {peer}, {theirs.cpu:.2f} | {ratio:.2f} "
        f"| {target}, {verdict} | {ours.wall:.2f} | {ours.megabytes:.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("hono", "verl", "easyr1"):
        parser.add_argument(f"--{name}", type=Path, required=True, metavar="REPO", help="a clone")
    for name in ("slopcheck", "skylos"):
        parser.add_argument(f"--{name}", type=Path, required=True, metavar="EXE")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument(
        "--peer-seconds", type=float, default=60, help="stop repeating a peer after this much CPU"
    )
    options = parser.parse_args()
    print("| Work | CPU s | Compared with | Ratio | Target | Wall s | Peak MB |")
    print("|---|--:|---|--:|---|--:|--:|")
    for work in WORKS:
        compare(work, options)
    compare_pushes(options)


if __name__ == "__main__":
    main()
