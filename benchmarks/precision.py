"""Precision by rule, from a sample that `benchmarks.replay` drew and somebody then labelled.

python -m benchmarks.precision benchmarks/labels.jsonl

A row with `"drawn": false` was added to measure a rare rule, and is left out of the whole.
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path

_Z = 1.96  # For a 95% interval.


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    middle = right + _Z**2 / 2
    reach = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
    return (middle - reach) / (total + _Z**2), (middle + reach) / (total + _Z**2)


def main(file: Path) -> None:
    labels: dict[str, list[bool]] = defaultdict(list)
    drawn: list[bool] = []
    for number, line in enumerate(file.read_text().splitlines(), 1):
        row = json.loads(line)
        if not isinstance(row["worth_asking"], bool):
            sys.exit(f"{file}, line {number}: set `worth_asking` to true or false")
        labels[f"`{row['rule']}`"].append(row["worth_asking"])
        if row.get("drawn", True):
            drawn.append(row["worth_asking"])
    rows = sorted(labels.items(), key=lambda item: (-len(item[1]), item[0]))
    print("| Rule | Labelled | Worth asking | Precision | 95% interval |\n|---|--:|--:|--:|--:|")
    for name, each in [*rows, ("All", drawn)]:
        right, total = sum(each), len(each)
        low, high = wilson_interval(right, total)
        print(f"| {name} | {total} | {right} | {right / total:.0%} | {low:.0%}–{high:.0%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
