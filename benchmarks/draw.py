"""Draw a seeded sample to label, from what `benchmarks.replay --save` wrote.

python -m benchmarks.draw prompts SAVED.json... --size 100 > prompts.jsonl
python -m benchmarks.draw facts SAVED.json... --size 100 > facts.jsonl

Fill in each row's `true`, and a prompt's `wanted`. `benchmarks.precision` then counts them.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.levels import facts_of
from benchmarks.replay import Result, findings_of

_MOST_ALIKE = 3


def prompts(results: Sequence[Result], random: Random) -> list[Result]:
    """Annotations, at most 3 for each change and rule. Unused imports would crowd out the rest."""
    asked = [f for f in findings_of(results) if f["annotates"] and f["rule"] != "unused-import"]
    random.shuffle(asked)
    kept = [row for turn, row in _in_turns(asked, "commit", "rule") if turn <= _MOST_ALIKE]
    random.shuffle(kept)
    return [row | {"true": None, "wanted": None} for row in kept]


def facts(results: Sequence[Result], random: Random) -> list[Result]:
    """Every change has a size, so the kinds take turns, and a change gives one fact of each."""
    told = list(facts_of(results))
    random.shuffle(told)
    single = [row for turn, row in _in_turns(told, "commit", "kind") if turn == 1]
    ordered = sorted(_in_turns(single, "kind"), key=lambda each: each[0])
    return [row | {"true": None} for _, row in ordered]


def _in_turns(rows: Iterable[Result], *fields: str) -> Iterator[tuple[int, Result]]:
    """Each row, with its number among those that agree in some fields."""
    turns: Counter[tuple[str, ...]] = Counter()
    for row in rows:
        group = tuple(row[field] for field in fields)
        turns[group] += 1
        yield turns[group], row


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("prompts", "facts"))
    parser.add_argument("saved", nargs="+", type=Path, metavar="SAVED.json")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    results = [result for file in options.saved for result in json.loads(file.read_bytes())]
    draw = prompts if options.what == "prompts" else facts
    for row in draw(results, Random(options.seed))[: options.size]:
        print(json.dumps(row))


if __name__ == "__main__":
    main()
