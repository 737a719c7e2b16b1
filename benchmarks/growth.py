"""Check that time and memory grow no faster than the work, on repositories made for the purpose.

python -m benchmarks.growth [--only WORD] [--runs N]
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor

from benchmarks.measure import HUNKWISE, Cost, measure, median_cost

Files = dict[str, str]
#: Takes a size, and gives the base's files and the change's.
Scenario = Callable[[int], tuple[Files, Files]]

_MANIFEST = {"pyproject.toml": '[project]\nname = "app"\ndependencies = ["attrs"]\n'}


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


def undeclared_imports(names: int) -> tuple[Files, Files]:
    """As many packages are declared, and none of them is one that is imported."""
    manifest = {"requirements.txt": "".join(f"declared-{n}\n" for n in range(names))}
    return manifest, {"app/main.py": _importing(f"package_{n}" for n in range(names))}


def missing_modules(names: int) -> tuple[Files, Files]:
    """As many modules exist, each with a name near to those that do not."""
    base = {f"app/module_{n}.py": f"N = {n}\n" for n in range(names)}
    main = _importing(f"app.modules_{n}" for n in range(names))
    return _MANIFEST | base | {"app/__init__.py": ""}, {"app/main.py": main}


def _importing(modules: Iterable[str]) -> str:
    return "".join(f"import {module}\n{module}.start()\n" for module in modules)


def many_importers(files: int) -> tuple[Files, Files]:
    """The index follows every importer of a removed function."""
    users = {f"app/p{n // 100}/u{n}.py": _user(n) for n in range(files)}
    base = _MANIFEST | users | {"app/api.py": "def send(parcel):\n    return parcel\n"}
    return base, {"app/api.py": "LIMIT = 1\n"}


def many_callers(files: int) -> tuple[Files, Files]:
    """ty checks every caller of a function that gains a parameter."""
    base, _ = many_importers(files)
    return base, {"app/api.py": "def send(parcel, zone):\n    return parcel, zone\n"}


def _user(number: int) -> str:
    return f"from app.api import send\n\nsend({number})\n\n\n{_function(number)}"


def search_for_copies(files: int) -> tuple[Files, Files]:
    """A fiftieth of the package's files are copied, under new names."""
    base = {f"app/p{n // 100}/m{n}.py": _report(n) for n in range(files)}
    copies = (_report(n).replace("def report", "def copy") for n in range(0, files, 50))
    return _MANIFEST | base, {"app/copies.py": "\n\n".join(copies)}


def _report(number: int) -> str:
    steps = "".join(
        f"    if store.holds_{number}_{step}(total):\n"
        f"        total = store.fetch_{number}_{step}(total, rows)\n"
        for step in range(5)
    )
    return f"def report_{number}(store, rows):\n    total = len(rows)\n{steps}    return total\n"


def large_lock_file(packages: int) -> tuple[Files, Files]:
    """A tenth are direct dependencies. Each moves to a version that the lock file has, but one."""
    direct = [f"kit-{n}" for n in range(0, packages, 10)]

    def files(version: str, more: dict[str, str]) -> Files:
        root = {"name": "app", "dependencies": dict.fromkeys(direct, f"^{version}")}
        locked = {
            f"node_modules/kit-{n}": {
                "version": version,
                "resolved": f"https://packages.example/kit-{n}-{version}.tgz",
                "integrity": f"sha512-{n:086}==",
            }
            for n in range(packages)
        }
        lock = {"lockfileVersion": 3, "packages": {"": root, **locked}}
        manifest = root | {"dependencies": dict.fromkeys(direct, f"^{version}") | more}
        documents = {"package.json": manifest, "package-lock.json": lock}
        return {path: json.dumps(each, indent=2) for path, each in documents.items()}

    return files("1.0.0", {}), files("2.0.0", {"kit-0": "^3.0.0"})


def script_globals(files: int) -> tuple[Files, Files]:
    """All in one folder, each calls one of the globals that fifty other scripts define."""
    shared = {f"web/lib{n}.js": f"window.tool{n} = () => {n};\n" for n in range(50)}
    return shared, {f"web/page{n}.js": f"tool{n % 50}({n});\n" for n in range(files)}


def many_links(links: int) -> tuple[Files, Files]:
    """Half of them lead nowhere."""
    pages = {f"docs/page-{n}.md": f"# Page {n}\n" for n in range(0, links, 2)}
    return pages, {"README.md": "".join(f"- [Page](docs/page-{n}.md)\n" for n in range(links))}


SCENARIOS: list[tuple[str, Scenario, int]] = [
    ("Lines added to one file", long_change, 600),
    ("Scattered edits in one file", many_edits, 600),
    ("Files changed", many_files, 300),
    ("Files in the repository", large_repository, 10_000),
    ("Findings in one file", many_findings, 1_000),
    ("Undeclared imports, and declared packages", undeclared_imports, 600),
    ("Missing modules, and modules that exist", missing_modules, 600),
    ("Importers of a removed function", many_importers, 50),
    ("Callers of a changed signature, for ty", many_callers, 90),
    ("Files searched for copies", search_for_copies, 900),
    ("Packages in a lock file", large_lock_file, 2_000),
    ("Scripts that use globals", script_globals, 300),
    ("Links in a page", many_links, 500),
]


def _import_stream(*commits: Files) -> Iterator[str]:
    for files in commits:
        yield "commit refs/heads/main\ncommitter a <a@example.invalid> 1800000000 +0000\ndata 0\n"
        for path, text in files.items():
            yield f"M 644 inline {path}\ndata {len(text)}\n{text}\n"


def _build(folder: str, scenario: Scenario, size: int) -> None:
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", folder], check=True)
    stream = "".join(_import_stream(*scenario(size))).encode()
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)


def cost_of(scenario: Scenario, size: int, runs: int) -> tuple[Cost, int]:
    """The median cost of scanning a scenario's change, and how many findings it gave.

    Whatever a limit kept from being checked is printed.
    """
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts at its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as builder:
            builder.submit(_build, folder, scenario, size).result()
        scan = [str(HUNKWISE), "scan", folder, "--base", "main^", "--offline", "--format", "json"]
        results = [measure(scan) for _ in range(runs)]
    payload = json.loads(results[0][1])
    for gap in payload["skipped"]:
        if gap["kind"] != "skipped" and "offline" not in gap["reason"]:
            print(f"At {size:,}, {gap['kind']}: {gap['path']} {gap['reason']}")
    return median_cost([cost for cost, _ in results]), len(payload["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="WORD", help="the rows that hold this word")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| What grows | Size | Findings | CPU s | Growth | Peak MB | Growth |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, scenario, size in (row for row in SCENARIOS if options.only in row[0]):
        usual, few = cost_of(scenario, size, options.runs)
        large, many = cost_of(scenario, size * 10, options.runs)
        print(
            f"| {name} | {size:,} → {size * 10:,} | {few:,} → {many:,} "
            f"| {usual.cpu:.2f} → {large.cpu:.2f} | {large.cpu / usual.cpu:.1f} × "
            f"| {usual.megabytes:.0f} → {large.megabytes:.0f} "
            f"| {large.megabytes / usual.megabytes:.1f} × |",
            flush=True,
        )


if __name__ == "__main__":
    main()
