"""What a large repository costs: its newest merged changes, and then every line of it.

python -m benchmarks.monorepo REPO [--changes N]
"""

import argparse
import json
from pathlib import Path

from benchmarks.history import merged_changes
from benchmarks.measure import HUNKWISE, Cost, measure, median_cost


def _scan(repository: Path, *what: str) -> Cost:
    """Each limit that the scan meets is printed."""
    cost, output = measure([HUNKWISE, "scan", repository, *what, "--offline", "--format", "json"])
    for gap in json.loads(output)["skipped"]:
        is_limit = any(word in gap["reason"] for word in ("limit", "budget", "more than"))
        if gap["kind"] == "lost" or (is_limit and not gap["path"]):
            print(what[-1][:10], gap["kind"], gap["path"], gap["reason"])
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, metavar="REPO")
    parser.add_argument("--changes", type=int, default=30)
    options = parser.parse_args()
    commits = [change.commit for change in merged_changes(options.repo, options.changes)]
    costs = [_scan(options.repo, "--base", f"{commit}^", "--head", commit) for commit in commits]
    rows = {
        f"A change, median of {len(costs)}": median_cost(costs),
        "The costliest of those": max(costs),
        "`--all`": _scan(options.repo, "--all", "--head", "HEAD"),
    }
    print("| Work | CPU s | Wall s | Peak MB |\n|---|--:|--:|--:|")
    for name, cost in rows.items():
        print(f"| {name} | {cost.cpu:.1f} | {cost.wall:.1f} | {cost.megabytes:.0f} |")


if __name__ == "__main__":
    main()
