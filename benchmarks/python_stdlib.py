"""Rebuild the table of Python's standard library. See docs/resolution.md.

usage: python -m benchmarks.python_stdlib INTERPRETER... > python_stdlib.txt

A name is listed if typeshed gives it for any version or platform, if an interpreter has it, or if
any branch of that interpreter's source binds it. Python 2 interpreters give the retired names.
"""

import ast
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec, resolve_name
from pathlib import Path

HEADER = """\
# Python's standard library: a module, its public names, and those that only Python 2 had.
# `*` stands for any name, and `*CONSTANT` for any in capitals. Made by benchmarks/python_stdlib.py
# from typeshed (Apache-2.0, the typeshed contributors) and CPython (PSF-2.0)."""

#: Filled at run time, or names that a published package also goes by.
OPEN = """__main__ builtins chunk compression distutils encodings formatter idlelib lib2to3 parser
    profiling site symbol test this antigravity turtledemo ensurepip"""
#: Their constants come from the C headers of whichever system built the interpreter.
SYSTEM_CONSTANTS = """curses errno fcntl locale mmap os posix resource select signal socket ssl stat
    syslog termios time tty sqlite3 sqlite3.dbapi2"""
#: Set by debug builds, freezers, virtual environments, PyPy, Jython and MicroPython.
OTHER_RUNTIMES = {
    "sys": "frozen real_prefix pypy_version_info pypy_translation_info gettotalrefcount getobjects"
    " getcounts getdxp registry print_exception importers frozendllhandle",
    "time": "sleep_ms sleep_us ticks_ms ticks_us ticks_cpu ticks_add ticks_diff",
    "gc": "mem_free mem_alloc threshold",
    "os": "ilistdir dupterm mount umount plock",
    "asyncio": "sleep_ms wait_for_ms ThreadSafeFlag",
}
PROBE = """
import json, os, pkgutil, sys, warnings
warnings.simplefilter("ignore")
found = {}
def visit(name):
    try:
        __import__(name)
    except BaseException:
        return
    found[name] = dir(sys.modules[name])
    for _, child, _ in pkgutil.iter_modules(getattr(sys.modules[name], "__path__", [])):
        if child not in ("__main__", "test", "tests"):
            visit(name + "." + child)
for name in list(sys.builtin_module_names) + [entry[1] for entry in pkgutil.iter_modules()]:
    if name not in sys.argv[1:] and not name.startswith("_"):
        visit(name)
print(json.dumps([sys.version_info[0], os.path.dirname(os.__file__), found]))
"""


class Table:
    def __init__(self) -> None:
        self.names: dict[str, set[str]] = defaultdict(set)
        self.stars: dict[str, set[str]] = defaultdict(set)
        self.retired: dict[str, set[str]] = defaultdict(set)

    def add_interpreter(self, python: str) -> None:
        command = [python, "-E", "-S", "-B", "-c", PROBE, *OPEN.split()]
        output = subprocess.run(command, capture_output=True, check=True, cwd="/").stdout
        major, folder, found = json.loads(output.splitlines()[-1])
        for module, names in found.items():
            (self.names if major > 2 else self.retired)[module].update(names)
        if major > 2:
            self.add_sources(Path(folder), ".py")

    def add_sources(self, root: Path, suffix: str) -> None:
        skipped = {*OPEN.split(), "_typeshed", "_sysconfigdata"}
        for path in root.rglob(f"*{suffix}"):
            *package, stem = path.relative_to(root).with_suffix("").parts
            parts = package if stem == "__init__" else [*package, stem]
            if parts[0] in skipped or "test" in parts or not all(map(str.isidentifier, parts)):
                continue
            try:
                tree = ast.parse(path.read_bytes())
            except SyntaxError:  # Newer syntax than this script's interpreter knows.
                continue
            module = ".".join(parts)
            self.names[module].update(bound_in(tree, is_stub=suffix == ".pyi"))
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                    source = "." * node.level + (node.module or "")
                    self.stars[module].add(resolve_name(source, ".".join(package)))

    def offered_by(self, module: str, seen: frozenset[str] = frozenset()) -> set[str]:
        starred = self.stars.get(module, set()) - seen
        offers = (self.offered_by(other, seen | {module}) for other in starred)
        return self.names.get(module, set()).union(*offers)

    def rows(self) -> Iterator[str]:
        for module in OPEN.split():
            self.names[module] = {"*"}
        for module in SYSTEM_CONSTANTS.split():
            self.names[module].add("*CONSTANT")
        for module, names in OTHER_RUNTIMES.items():
            self.names[module].update(names.split())
        # Shipped in typeshed's folder for the standard library, but published apart from it.
        del self.names["typing_extensions"]
        for module in sorted(self.names):
            offered = {"*"} if module.startswith("_") else self.offered_by(module)
            retired = set() if "*" in offered else self.retired[module] - offered
            yield "\t".join((module, public(offered), public(retired))).rstrip()


def public(names: set[str]) -> str:
    return " ".join(sorted(name for name in names if not name.startswith("_")))


def bound_in(node: ast.AST, is_stub: bool) -> Iterator[str]:
    """Every name that any branch binds. A stub's plain imports are not the module's."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
        for inner in ast.walk(node):
            yield from inner.names if isinstance(inner, ast.Global) else ()
        if node.name == "__getattr__":
            yield from ["*"] if is_stub else words_in(node)
    elif isinstance(node, ast.alias):
        if node.name != "*" and (node.asname or not is_stub):
            yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name):
        yield from [node.id] if isinstance(node.ctx, ast.Store) else ()
    elif isinstance(node, ast.Assign | ast.AugAssign) and ast.unparse(node).startswith("__all__"):
        yield from words_in(node)
    else:
        for child in ast.iter_child_nodes(node):
            yield from bound_in(child, is_stub)


def words_in(node: ast.AST) -> Iterator[str]:
    values = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    return (value for value in values if isinstance(value, str) and value.isidentifier())


def main() -> None:
    mypy = find_spec("mypy")
    if mypy is None or mypy.origin is None or len(sys.argv) < 2:
        sys.exit("Install mypy, which carries typeshed, and name at least one interpreter.")
    table = Table()
    table.add_sources(Path(mypy.origin).parent / "typeshed" / "stdlib", ".pyi")
    for python in sys.argv[1:]:
        table.add_interpreter(python)
    print(HEADER, *table.rows(), sep="\n")


if __name__ == "__main__":
    main()
