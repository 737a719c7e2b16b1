"""The facts, levels and minutes of replayed changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from detectors.model import Severity, Vector

Results = Sequence[dict[str, Any]]

_STATUSES = ("Nothing found", "Unverified", "Low", "Medium", "High", "Critical")
#: Each level's scores, from the first up to but not including the second.
_BANDS = {"LOW": (0, 25), "MEDIUM": (25, 50), "HIGH": (50, 75), "CRITICAL": (75, 100.01)}


def facts_of(results: Results) -> Iterator[dict[str, Any]]:
    for result in results:
        about = {key: result[key] for key in ("repository", "commit", "title")}
        yield from (about | fact for fact in result["facts"])


def describe_fact(fact: dict[str, Any]) -> str:
    place = f"{fact['repository']} {fact['commit'][:9]} {fact['path']}:{fact['line']}"
    return f"{place} {fact['kind']} ({fact['level']}): {fact['message']} {fact['question']}"


def print_facts(results: Results) -> None:
    facts = Counter(fact["kind"] for fact in facts_of(results))
    print("\n| Kind | Facts | Changes | Changes above LOW |\n|---|--:|--:|--:|")
    for kind, number in facts.most_common():
        levels = [{f["level"] for f in row["facts"] if f["kind"] == kind} for row in results]
        told, raised = sum(map(bool, levels)), sum(bool(each - {"LOW"}) for each in levels)
        print(f"| {kind} | {number} | {told} | {raised} |")


def print_levels(results: Results) -> None:
    if not results:
        return
    print(f"\n| Repository | {' | '.join(Severity)} | Median minutes |\n|---|{'--:|' * 5}")
    for name in [*dict.fromkeys(result["repository"] for result in results), "All"]:
        rows = [result for result in results if name in ("All", result["repository"])]
        shares = _shares([row["level"] for row in rows], list(Severity))
        print(f"| {name} | {shares} | {median(row['minutes'] for row in rows):g} |")
    print(f"\n| Vector | {' | '.join(_STATUSES)} |\n|---|{'--:|' * len(_STATUSES)}")
    for vector in Vector:
        statuses = [result["vectors"][vector]["status"] for result in results]
        print(f"| {vector} | {_shares(statuses, _STATUSES)} |")


def _shares(values: Sequence[str], columns: Sequence[str]) -> str:
    return " | ".join(f"{values.count(column) / len(values):.0%}" for column in columns)


def outside_their_band(results: Results) -> Iterator[str]:
    for result in results:
        for name, scored in {"overall": result, **result["vectors"]}.items():
            low, high = _BANDS[scored["level"]]
            if not low <= scored["score"] < high:
                change = f"{result['repository']} {result['commit'][:9]}"
                yield f"{change}: {name} is {scored['level']}, but scores {scored['score']}"
