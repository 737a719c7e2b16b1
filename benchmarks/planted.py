"""Plant faults, one at a time and in memory, in local git repositories, and report recall.

python -m benchmarks.planted REPO... --faults benchmarks/faults/tuning.toml --show-misses

A fault is found only if a prompt of its category sits on the planted lines. In a category that
has no prompts, a signal will do.
"""

import argparse
import sys
import tomllib
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.hosts import hosts_in
from benchmarks.planting import PLACES, Fault, Plant, plant
from bot.errors import InputError
from bot.scan.fetch import Runner
from bot.scan.pipeline import scan
from bot.scan.pool import Pool
from bot.sources import Comparison
from bot.sources.local import LocalSource
from detectors.model import Analysis, Answer, Category, Change, Config, Found, Status, Tier
from detectors.needs import Entry, Package, PackageRecord
from detectors.rules import rules

_INVENTIONS = (
    Category.HALLUCINATION_INDICATORS,
    Category.UNDECLARED_DEPENDENCY,
    Category.UNKNOWN_PACKAGE,
    Category.SUSPICIOUS_PACKAGE,
    Category.REMOVED_SYMBOL,
)
_AGES = {"old": timedelta(days=2000), "new": timedelta(days=3)}


class PlantedTree:
    """A host's commit, with the planted file in place of the real one."""

    def __init__(self, planted: Plant) -> None:
        self._tree, self._path = planted.host.tree, planted.host.path
        self._data = planted.text.encode()
        self.entries = {**self._tree.entries, self._path: Entry(len(self._data))}

    def read(self, paths: Sequence[str]) -> list[Answer[bytes]]:
        pairs = zip(paths, self._tree.read(paths), strict=True)
        return [Found(self._data) if path == self._path else answer for path, answer in pairs]


class StandInRegistry:
    """Knows no package, or, given an age, every package at version 1.0.0 only."""

    def __init__(self, age: timedelta | None) -> None:
        self._age = age

    def look_up(self, packages: Sequence[Package]) -> Mapping[Package, Answer[PackageRecord]]:
        now = datetime.now(UTC)
        record = PackageRecord(
            "the stand-in registry",
            exists=self._age is not None,
            versions=frozenset({"1.0.0"} if self._age else ()),
            first_published=now - self._age if self._age else None,
            looked_up=now,
            authoritative=True,
        )
        return dict.fromkeys(packages, Found(record))


class Trial(NamedTuple):
    fault: Fault
    planted: Plant
    analysis: Analysis

    @property
    def prompted(self) -> set[Category]:
        """The categories of the prompts on the planted lines."""
        lines = self.planted.lines
        prompting = {rule.category for rule in rules().values() if rule.tier is Tier.PROMPT}
        only_signals = {self.fault.category} - prompting
        return {
            finding.category
            for finding in self.analysis.findings
            if (finding.tier is Tier.PROMPT or finding.category in only_signals)
            and finding.path == self.planted.host.path
            and not lines.isdisjoint(range(finding.line, finding.end_line + 1))
        }

    @property
    def found(self) -> bool:
        return self.fault.category in self.prompted


def read_faults(file: Path) -> list[Fault]:
    try:
        table = tomllib.loads(file.read_text("utf-8"))
        faults = [Fault(Category[key.upper()], *row) for key in table for row in table[key]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file} is not a list of faults: {error!r}") from None
    if unknown := {fault.place for fault in faults} - PLACES.keys():
        raise InputError(f"{file} names unknown places: {', '.join(sorted(unknown))}")
    return faults


def registry_for(fault: Fault) -> StandInRegistry | None:
    """A manifest entry's detail is its package's age. Without one, only an unknown one is asked."""
    if fault.place == "entry" and fault.detail:
        return StandInRegistry(_AGES[fault.detail])
    return StandInRegistry(None) if fault.category is Category.UNKNOWN_PACKAGE else None


def try_fault(fault: Fault, planted: Plant, pool: Runner) -> Trial:
    comparison = Comparison((Change(planted.host.path, Status.MODIFIED),))
    source = LocalSource(comparison, planted.host.tree, PlantedTree(planted))
    report = scan(source, pool, Config(package_lookups=True), registries=registry_for(fault))
    return Trial(fault, planted, report.analysis)


def print_miss(trial: Trial) -> None:
    fault, (host, splices), analysis = trial
    print(f"{fault.category.label}, {fault.kind} {fault.place}: {host.path}:{min(splices).line}")
    for line, added, removed in splices[:3]:
        shown = [f"- {text}" for text in host.lines[line - 1 : line - 1 + removed]]
        for text in [*shown[:8], *(f"+ {text}" for text in added[:8])]:
            print(f"    {text}")
    for finding in analysis.findings:
        print(f"    reported: {finding.rule} ({finding.tier}) at line {finding.line}")
    for gap in analysis.gaps:
        print(f"    {gap.kind}: {gap.reason}")


def print_table(heading: str, trials: Sequence[Trial], key: Callable[[Fault], str]) -> None:
    print(f"\n| {heading} | Planted | Found | Recall | Prompted under another category |")
    print("|---|--:|--:|--:|--:|")
    for name in [*sorted({key(trial.fault) for trial in trials}), "All"]:
        rows = [trial for trial in trials if name in ("All", key(trial.fault))]
        found = sum(trial.found for trial in rows)
        other = sum(bool(trial.prompted) for trial in rows) - found
        print(f"| {name} | {len(rows)} | {found} | {found / len(rows):.0%} | {other} |")


def print_recall(trials: Sequence[Trial]) -> None:
    groups = {
        "Code faults": [t for t in trials if t.fault.category not in _INVENTIONS],
        "Invented modules, names and packages": [
            t for t in trials if t.fault.category in _INVENTIONS
        ],
    }
    for title, group in groups.items():
        if group:
            print(f"\n## {title}")
            print_table("Category", group, lambda fault: fault.category.label)
            print_table("Language or file", group, lambda fault: fault.kind)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO")
    parser.add_argument("--faults", type=Path, required=True, metavar="FILE")
    parser.add_argument("--seed", type=int, default=1, help="chooses the files and the places")
    parser.add_argument("--show-misses", action="store_true")
    parser.add_argument("--dry-run", action="store_true", help="plant, but do not scan")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    faults, hosts = read_faults(options.faults), hosts_in(options.repositories)
    plants = []
    for number, fault in enumerate(faults, 1):
        if planted := plant(fault, hosts, Random(f"{options.seed} {number}")):
            plants.append((fault, planted))
        else:
            print(f"No place for fault {number}: {fault.kind} {fault.place}")
    print(f"Planted {len(plants)} of {len(faults)} faults.")
    if options.dry_run:
        return int(len(plants) < len(faults))
    with Pool(1) as pool:
        trials = [try_fault(fault, planted, pool) for fault, planted in plants]
    for trial in trials:
        if options.show_misses and not trial.found:
            print_miss(trial)
    print_recall(trials)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(str(error))
