"""Replay the history of local git repositories, offline, and report how noisy each rule is.

python -m benchmarks.replay REPO... --changes 100 --save before.json
python -m benchmarks.replay REPO... --changes 100 --against before.json
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks.history import Merged, merged_changes
from benchmarks.levels import (
    describe_fact,
    facts_of,
    outside_their_band,
    print_facts,
    print_levels,
)
from bot.errors import InputError
from bot.scan.pool import Pool
from detectors.model import Config, GapKind, Tier
from detectors.rules import fact_kinds, rules

#: One scanned change, as `--save` writes it.
Result: TypeAlias = dict[str, Any]
#: A finding that is only reworded is the same finding.
_COMPARED = itemgetter("commit", "id", "line", "tier", "severity")
_IDS = [*rules(), *fact_kinds()]


def replay(change: Merged, pool: Pool, config: Config) -> Result:
    report = change.scan(pool, config)
    analysis = report.analysis
    # A reviewer is asked once for each annotation, however many hits are folded into it.
    asked = {group[0].id: [finding.line for finding in group] for group in report.verdict.prompts}
    return {
        "repository": change.repository,
        "commit": change.commit,
        "title": change.title,
        "lines": analysis.lines_scanned,
        "gaps": [
            f"{gap.kind}: {gap.path}: {gap.reason}"
            for gap in analysis.gaps
            if gap.kind is not GapKind.SKIPPED
        ],
        "level": report.score.level.value,
        "score": report.score.overall,
        "minutes": report.score.minutes,
        "vectors": {
            vector.value: {"status": said.status, "level": said.level.value}
            | {"score": report.score.vectors[vector].score}
            for vector, said in report.brief.vectors.items()
        },
        "facts": [
            {
                "kind": fact.kind,
                "level": fact.level.value,
                "path": fact.path,
                "line": fact.line,
                "message": fact.message,
                "question": fact.question,
            }
            for fact in analysis.facts
        ],
        "findings": [
            {
                "id": finding.id,
                "rule": finding.rule,
                "tier": finding.tier.value,
                "severity": finding.severity.value,
                "path": finding.path,
                "line": finding.line,
                "annotates": asked.get(finding.id, []),
                "message": finding.message,
                "question": finding.question,
                "snippet": finding.snippet,
                "doubts": finding.doubts,
            }
            for finding in analysis.findings
        ],
    }


def findings_of(results: Sequence[Result]) -> Iterator[Result]:
    for result in results:
        about = {key: result[key] for key in ("repository", "commit", "title")}
        yield from (about | finding for finding in result["findings"])


def print_tables(results: Sequence[Result]) -> None:
    print("| Repository | Changes | Added lines | Prompts | Per 1,000 lines | Changes with none |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in [*dict.fromkeys(result["repository"] for result in results), "All"]:
        rows = [result for result in results if name in ("All", result["repository"])]
        counts = [sum(f["tier"] == "prompt" for f in row["findings"]) for row in rows]
        lines = sum(row["lines"] for row in rows)
        density, quiet = 1000 * sum(counts) / max(lines, 1), counts.count(0) / max(len(rows), 1)
        print(f"| {name} | {len(rows)} | {lines:,} | {sum(counts)} | {density:.2f} | {quiet:.0%} |")
    tally = Counter((finding["rule"], finding["tier"]) for finding in findings_of(results))
    print("\n| Rule | Prompts | Signals |\n|---|--:|--:|")
    for rule in sorted({rule for rule, _ in tally}, key=lambda r: (-tally[r, "prompt"], r)):
        print(f"| {rule} | {tally[rule, 'prompt']} | {tally[rule, 'signal']} |")


def print_doubts(results: Sequence[Result]) -> None:
    """A doubt decides a finding where no other applies."""
    doubted = [(f["rule"], f["doubts"]) for f in findings_of(results)]
    applies = Counter((rule, name) for rule, names in doubted for name in names)
    decides = Counter((rule, names[0]) for rule, names in doubted if len(names) == 1)
    print("\n| Rule | Doubt | Applies | Decides |\n|---|---|--:|--:|")
    for (rule, name), count in sorted(applies.items()):
        print(f"| {rule} | {name} | {count} | {decides[rule, name]} |")


def describe(finding: Result) -> str:
    place = f"{finding['repository']} {finding['commit'][:9]} {finding['path']}:{finding['line']}"
    snippet = "".join(f"\n    | {line}" for line in finding["snippet"].split("\n"))
    return f"{place} {finding['rule']} ({finding['tier']}): {finding['message']}{snippet}"


def print_differences(
    before: Sequence[Result], after: Sequence[Result], off: Collection[str]
) -> int:
    """Compare the findings of the changes and rules that `after` covers."""
    commits = {result["commit"] for result in after}
    kept = [f for f in findings_of(before) if f["commit"] in commits and f["rule"] not in off]
    old, new = ({_COMPARED(f): f for f in side} for side in (kept, findings_of(after)))
    differences = [("lost", old[key]) for key in old if key not in new]
    differences += [("gained", new[key]) for key in new if key not in old]
    for verb, finding in differences:
        print(verb, describe(finding))
    print(f"\n{len(differences)} differences between {len(old)} and {len(new)} findings")
    return len(differences)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO")
    parser.add_argument("--changes", type=int, default=60, help="how many from each repository")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest")
    parser.add_argument("--rule", action="append", choices=_IDS, metavar="ID", help="only these")
    parser.add_argument("--show", nargs="?", const="all", choices=("all", *Tier, "fact"))
    parser.add_argument("--gaps", action="store_true", help="print what was lost or not verified")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write every finding as JSON")
    parser.add_argument("--against", type=Path, metavar="FILE", help="exit 1 if findings differ")
    parser.add_argument("--processes", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    config = Config(rules_off=frozenset(set(_IDS) - set(options.rule) if options.rule else ()))
    changes = [
        change
        for folder in options.repositories
        for change in merged_changes(folder, options.changes, options.skip)
    ]
    with Pool(options.processes) as pool, ThreadPoolExecutor(options.processes) as threads:
        results = list(threads.map(lambda change: replay(change, pool, config), changes))
    for finding in findings_of(results):
        if options.show in ("all", finding["tier"]):
            print(describe(finding))
    for fact in facts_of(results) if options.show == "fact" else ():
        print(describe_fact(fact))
    for result in results if options.gaps else ():
        for gap in result["gaps"]:
            print(result["repository"], result["commit"][:9], gap)
    print_tables(results)
    print_doubts(results)
    print_facts(results)
    print_levels(results)
    if strays := list(outside_their_band(results)):
        sys.exit("\n".join(strays))
    if options.save:
        options.save.write_text(json.dumps(results))
    if options.against:
        before = json.loads(options.against.read_text())
        return min(print_differences(before, results, config.rules_off), 1)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(str(error))
