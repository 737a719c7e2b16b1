"""Rebuild the lists in detectors/packages/data from their unpacked sources.

usage: python -m benchmarks.package_data FOLDER    (docs/new-packages.md says what goes in it)
"""

import json
import re
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, zip_longest
from pathlib import Path

from detectors.needs import Ecosystem
from detectors.packages.known import DATA
from detectors.packages.names import canonical, letters

#: Folders that distributions ship by mistake.
_STRAYS = {"tests", "test", "docs", "examples", "scripts", "src", "utils", "benchmarks", "build"}
_STRAYS |= {"main", "app", "config", "common", "setup", "tools", "lib", "core", "cli", "models"}
_MODULES = """
    select d.name, m.name from distributions d
    join top_level_module_names m on m.distribution_id = d.id
"""


def main(folder: Path) -> None:
    def guarddog(name: str) -> list[str]:
        path = folder / f"guarddog/analyzer/metadata/resources/top_{name}_packages.json"
        return list(json.loads(path.read_text("utf-8"))["packages"])

    high_impact = re.findall(r"'(.+)'", (folder / "package/lib/top.js").read_text("utf-8"))
    crates = json.loads((folder / "crate-information.json").read_text("utf-8"))
    popular = {
        Ecosystem.PYPI: guarddog("pypi"),
        # One list ranks by dependants and the other by downloads, so they take turns.
        Ecosystem.NPM: list(filter(None, chain(*zip_longest(guarddog("npm"), high_impact)))),
        Ecosystem.GO: guarddog("go"),
        Ecosystem.RUBYGEMS: guarddog("rubygems"),
        Ecosystem.CARGO: [crate["name"] for crate in crates],
    }
    for ecosystem, names in popular.items():
        _write(f"popular-{ecosystem}.txt", (canonical(ecosystem, name) for name in names))
    _write("python-modules.txt", _python_modules(folder, popular[Ecosystem.PYPI]))


def _python_modules(folder: Path, popular: Iterable[str]) -> Iterator[str]:
    """A line for each distribution whose modules are not just its own name."""
    modules: dict[str, set[str]] = defaultdict(set)
    wanted = {canonical(Ecosystem.PYPI, name) for name in popular}
    for line in (folder / "pipreqs/mapping").read_text("utf-8").split():
        module, _, name = line.partition(":")
        modules[canonical(Ecosystem.PYPI, name)].add(module)
    wanted |= modules.keys()
    with closing(sqlite3.connect(folder / "pigar/.db.sqlite3")) as database:
        for name, module in database.execute(_MODULES):
            modules[canonical(Ecosystem.PYPI, name)].add(module.partition(".")[0])
    for name in sorted(wanted):
        found = sorted(module for module in modules[name] - _STRAYS if module.isidentifier())
        if [letters(module) for module in found] != [letters(name)]:
            yield " ".join([name, *found])


def _write(name: str, lines: Iterable[str]) -> None:
    (DATA / name).write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
