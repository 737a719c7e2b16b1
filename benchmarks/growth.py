"""Check that time and memory grow no faster than the work, on repositories made for the purpose.

python -m benchmarks.growth
"""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator

from benchmarks.measure import Cost, measure, median_cost
from benchmarks.speed import HUNKWISE

Files = dict[str, str]
#: Takes a size, and gives the base's files and the change's.
Scenario = Callable[[int], tuple[Files, Files]]

_MANIFEST = {"pyproject.toml": '[project]\nname = "app"\ndependencies = ["attrs"]\n'}
_RUNS = 3


def _function(number: int) -> str:
    """Twelve lines. The number's digits pick its operators, so that few bodies are alike."""
    steps = "".join(
        f"        total = total {'+-*/%&|^<>'[int(digit)]} row.size\n" for digit in f"{number:05}"
    )
    return (
        f"def weigh_{number}(rows):\n    # Sizes arrive in blocks, so {number} is exact.\n"
        f"    total = {number}\n    for row in rows:\n{steps}    return total\n\n\n"
    )


def _module(number: int) -> str:
    header = "import attrs\n\nfrom app.p0.m0 import weigh_0\n\nUSES = attrs, weigh_0\n"
    return (header if number else "") + _function(number)


def _modules(numbers: range) -> Files:
    return {f"app/p{number // 100}/m{number}.py": _module(number) for number in numbers}


def long_change(lines: int) -> tuple[Files, Files]:
    return _MANIFEST, {"app/long.py": "".join(map(_function, range(lines // 12)))}


def many_edits(lines: int) -> tuple[Files, Files]:
    text = "".join(map(_function, range(lines // 2)))
    edited = text.replace("in rows:", "in rows[1:]:").replace("return total", "return -total")
    return _MANIFEST | {"app/long.py": text}, {"app/long.py": edited}


def many_files(files: int) -> tuple[Files, Files]:
    return _MANIFEST | _modules(range(1)), _modules(range(1, files + 1))


def large_repository(files: int) -> tuple[Files, Files]:
    """The change renames a function, so the whole repository is searched for its importers."""
    users = {
        "app/old.py": "def retired():\n    return 1\n",
        "app/use.py": "from .old import retired\n",
    }
    renamed = {"app/old.py": "def renamed():\n    return 1\n"}
    return _MANIFEST | users | _modules(range(files)), renamed | _modules(range(files, files + 10))


def many_findings(findings: int) -> tuple[Files, Files]:
    pair = "KEY_{0} = 'YOUR_API_KEY_HERE'\ntry:\n    start({0})\nexcept Exception:\n    pass\n"
    return _MANIFEST, {"app/noisy.py": "".join(map(pair.format, range(findings // 2)))}


SCENARIOS: list[tuple[str, Scenario, int]] = [
    ("Lines added to one file", long_change, 600),
    ("Scattered edits in one file", many_edits, 600),
    ("Files changed", many_files, 300),
    ("Files in the repository", large_repository, 10_000),
    ("Findings in one file", many_findings, 1_000),
]


def _import_stream(*commits: Files) -> Iterator[str]:
    for files in commits:
        yield "commit refs/heads/main\ncommitter a <a@example.invalid> 1800000000 +0000\ndata 0\n"
        for path, text in files.items():
            yield f"M 644 inline {path}\ndata {len(text)}\n{text}\n"


def cost_of(scenario: Scenario, size: int) -> tuple[Cost, int]:
    """The median cost of scanning a scenario's change, and how many findings it gave."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", "--bare", "-b", "main", folder], check=True)
        stream = "".join(_import_stream(*scenario(size))).encode()
        subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)
        scan = [str(HUNKWISE), "scan", folder, "--base", "main^", "--offline", "--format", "json"]
        runs = [measure(scan) for _ in range(_RUNS)]
    payload = json.loads(runs[0][1])
    if payload["skipped"]:
        raise SystemExit(f"{scenario.__name__} was not scanned in full: {payload['skipped'][0]}")
    return median_cost([cost for cost, _ in runs]), len(payload["findings"])


def main() -> None:
    print("| What grows | Size | Findings | CPU s | Growth | Peak MB | Growth |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, scenario, size in SCENARIOS:
        (usual, few), (large, many) = cost_of(scenario, size), cost_of(scenario, size * 10)
        print(
            f"| {name} | {size:,} → {size * 10:,} | {few:,} → {many:,} "
            f"| {usual.cpu:.2f} → {large.cpu:.2f} | {large.cpu / usual.cpu:.1f} × "
            f"| {usual.megabytes:.0f} → {large.megabytes:.0f} "
            f"| {large.megabytes / usual.megabytes:.1f} × |",
            flush=True,
        )


if __name__ == "__main__":
    main()
