"""Precision by rule or kind of fact, from a sample of `benchmarks.draw` that has been labelled.

python -m benchmarks.precision benchmarks/labels/prompts.jsonl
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
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    fields = [field for field in ("true", "wanted") if field in rows[0]]
    groups = defaultdict(list)
    for number, row in enumerate(rows, 1):
        for field in (each for each in fields if not isinstance(row.get(each), bool)):
            sys.exit(f"{file}, line {number}: set `{field}` to true or false")
        groups[f"`{row.get('rule') or row['kind']}`"].append(row)
    print(f"| | Labelled | {' | '.join(map(str.title, fields))} |\n|---|--:|{'--:|' * len(fields)}")
    for name, group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        counts = (str(sum(row[field] for row in group)) for field in fields)
        print(f"| {name} | {len(group)} | {' | '.join(counts)} |")
    shares = (_share(sum(row[field] for row in rows), len(rows)) for field in fields)
    print(f"| All | {len(rows)} | {' | '.join(shares)} |")


def _share(right: int, total: int) -> str:
    low, high = wilson_interval(right, total)
    return f"{right} ({right / total:.0%}; {low:.0%}–{high:.0%})"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
