"""Scan the commits that brought real faults into local clones, and count those asked about.

python -m benchmarks.real_faults FAULTS.jsonl CLONES --kind call-mismatch --show

Each line of the list is an object with `repo` (OWNER/NAME), `commit`, `kind`, `file`, `names` and
`what`. CLONES holds each repository, bare or not, at OWNER+NAME or OWNER+NAME/repo. A fault is
found when a prompt says one of its names, and either sits in its file or names that file.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pydantic import TypeAdapter

from benchmarks.history import Merged
from bot.errors import InputError
from bot.scan.pool import Pool
from bot.sources.git import repository
from detectors.model import Config, Finding, Tier
from detectors.rules import fact_kinds, rules


class Fault(NamedTuple):
    repo: str
    commit: str
    kind: str
    file: str
    names: list[str]
    what: str

    def is_reported_by(self, finding: Finding) -> bool:
        is_there = finding.path == self.file or PurePosixPath(self.file).name in finding.message
        is_named = any(name in finding.message for name in self.names)
        return finding.tier is Tier.PROMPT and is_there and is_named


_FAULT = TypeAdapter(Fault)


def _fields_of(row: dict[str, object]) -> list[object]:
    return [row[field] for field in Fault._fields]


def read_faults(listing: Path) -> list[Fault]:
    faults = []
    for number, line in enumerate(listing.read_text("utf-8-sig").split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else None
            faults += [] if row is None else [_FAULT.validate_python(_fields_of(row))]
        except (ValueError, KeyError, TypeError):
            fields = ", ".join(Fault._fields)
            raise InputError(f"{listing}:{number} is not an object with {fields}") from None
    return faults


def clone_of(clones: Path, name: str) -> Path:
    folder = clones / name.replace("/", "+")
    if not folder.is_dir():
        raise InputError(f"there is no clone of {name} at {folder}")
    return folder / "repo" if (folder / "repo").is_dir() else folder


def score(faults: Sequence[Fault], clones: Path, config: Config) -> list[Finding | None]:
    """For each fault, the prompt that reports it. A commit is scanned once, whatever it brought."""
    gits = {fault.repo: repository(clone_of(clones, fault.repo), offline=True) for fault in faults}
    commits = dict.fromkeys((fault.repo, fault.commit) for fault in faults)
    with Pool(1) as pool:
        findings = {
            (name, commit): Merged(gits[name], commit, "").scan(pool, config).analysis.findings
            for name, commit in commits
        }
    return [next(filter(f.is_reported_by, findings[f.repo, f.commit]), None) for f in faults]


def print_results(faults: Sequence[Fault], prompts: Sequence[Finding | None], show: bool) -> None:
    results = list(zip(faults, prompts, strict=True))
    for fault, prompt in results:
        place = f"{fault.repo} {fault.commit[:9]} {fault.file}"
        if prompt is None:
            print(f"missed {place}: {fault.what}")
        elif show:
            print(f"found {place}: {prompt.rule}: {prompt.message}")
    found = Counter(fault.kind for fault, prompt in results if prompt)
    print("\n| Kind | Faults | Found |\n|---|--:|--:|")
    for kind, total in Counter(fault.kind for fault in faults).most_common():
        print(f"| {kind} | {total} | {found[kind]} |")
    print(f"| All | {len(faults)} | {found.total()} ({found.total() / len(faults):.0%}) |")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("faults", type=Path, metavar="FAULTS.jsonl")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--kind", action="append", help="only faults of these kinds")
    parser.add_argument("--rule", action="append", choices=rules(), metavar="ID", help="only these")
    parser.add_argument("--show", action="store_true", help="print each prompt that counts")
    options = parser.parse_args(arguments)
    faults = [f for f in read_faults(options.faults) if f.kind in (options.kind or [f.kind])]
    if not faults:
        raise InputError(f"{options.faults} lists no such faults")
    config = Config(rules_off=frozenset({*fact_kinds(), *rules()} - set(options.rule or rules())))
    print_results(faults, score(faults, options.clones, config), options.show)


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(str(error))
