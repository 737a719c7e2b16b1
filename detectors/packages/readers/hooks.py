"""The code that manifests run when their package is installed."""

import ast
import re
from collections.abc import Iterator, Sequence

from detectors.packages.readers.documents import Value
from detectors.packages.records import Hook

#: One script calls another: `npm run build`, `yarn build`, `run-s build`, Composer's `@build`.
_CALL = re.compile(r"(?:\b(?:run|run-s|run-p|run-script|yarn|pnpm)\s++|(?<!\S)@)(?=([\w:.-]++))")
#: npm runs these in a checkout, and not for those who install the published package.
PREPARING = ("prepublish", "preprepare", "prepare", "postprepare", "pnpm:devPreinstall")
#: They mostly call the project's ordinary build, whose edits are no news about installs.
_BUILDS = re.compile(r"build|compile|test|lint|format|clean")
#: The setuptools commands that an install from source runs.
_COMMANDS = ("install", "develop", "egg_info", "build_py", "build_ext", "build", "bdist_wheel")
_REACHING_OUT = ("subprocess.", "os.system", "os.popen", "urllib.request.url", "requests.")
_REACHING_OUT_BARE = ("check_call", "check_output", "Popen", "urlopen", "urlretrieve")


def script_hooks(scripts: Value, names: Sequence[str]) -> tuple[Hook, ...]:
    """Those of a table of scripts that have one of these names."""
    table = scripts.table
    hooks = []
    for name in (name for name in names if scripts.get(name).texts()):
        reached, commands = [name], []
        unreached = {each for each in table if not (name in PREPARING and _BUILDS.match(each))}
        unreached.discard(name)
        for each in reached:
            commands += table[each].texts()
            called = dict.fromkeys(_CALL.findall("\n".join(table[each].texts())))
            reached += (other for other in called if other in unreached)
            unreached.difference_update(called)
        hooks.append(Hook(name, table[name].line, "; ".join(commands)))
    return tuple(hooks)


def setup_hooks(tree: ast.Module) -> Iterator[Hook]:
    """All of `setup.py` runs, but most of it only describes the package. These do more."""
    for statement in tree.body:
        if not isinstance(statement, ast.ClassDef):
            yield from _calls_out(statement)
            continue
        bases = (ast.unparse(base).rpartition(".")[2].strip("_") for base in statement.bases)
        if any(base.removesuffix("_orig") in _COMMANDS for base in bases):
            yield Hook(statement.name, statement.lineno, ast.unparse(statement))


def _calls_out(statement: ast.stmt) -> Iterator[Hook]:
    """A shortcut such as `if sys.argv[-1] == "publish"` does not run on install."""
    if isinstance(statement, ast.If) and "sys.argv" in ast.unparse(statement.test):
        return
    for node in ast.walk(statement):
        if not isinstance(node, ast.Call):
            continue
        name = _dotted(node.func)
        if name.startswith(_REACHING_OUT) or name in _REACHING_OUT_BARE:
            yield Hook(name, node.lineno, ast.unparse(node))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{owner}.{node.attr}" if (owner := _dotted(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""
