"""The manifests of platforms that install the Python requirements of a plug-in or an app."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from detectors.files.paths import name_of
from detectors.needs import Ecosystem
from detectors.packages.readers.documents import Value, read_json, read_toml, read_yaml
from detectors.packages.readers.requirements import read_lines
from detectors.packages.readers.setup_script import parse_python
from detectors.packages.records import Manifest, Supply


def _read_literal(text: str) -> Value:
    """A Python file that is one dictionary."""

    def value_of(node: ast.expr) -> Value:
        if isinstance(node, ast.Dict):
            keys = (getattr(key, "value", None) for key in node.keys)
            return Value(dict(zip(keys, map(value_of, node.values), strict=True)), node.lineno)
        if isinstance(node, ast.List | ast.Tuple):
            return Value([value_of(each) for each in node.elts], node.lineno)
        return Value(node.value if isinstance(node, ast.Constant) else None, node.lineno)

    values = [each.value for each in parse_python(text).body if isinstance(each, ast.Expr)]
    return value_of(values[-1]) if values else Value(None, 1)


class _Platform(NamedTuple):
    #: Its own package, which it supplies to what it runs.
    host: str
    parse: Callable[[str], Value]
    #: The keys that lead to the list of requirements.
    keys: tuple[str, ...]
    #: A key that tells its file from other tools' files of the same name.
    mark: str | None = None
    #: `ELSEWHERE` where the names need not be those of Python's index.
    supply: Supply = Supply.REGISTRY


_PLATFORMS = {
    "manifest.json": _Platform("homeassistant", read_json, ("requirements",), "domain"),
    "info.json": _Platform("red-discordbot", read_json, ("requirements",), "author"),
    "cog.yaml": _Platform("cog", read_yaml, ("build", "python_packages")),
    "bentofile.yaml": _Platform("bentoml", read_yaml, ("python", "packages")),
    "pyscript.toml": _Platform("pyscript", read_toml, ("packages",), supply=Supply.ELSEWHERE),
    "pyscript.json": _Platform("pyscript", read_json, ("packages",), supply=Supply.ELSEWHERE),
    "__manifest__.py": _Platform(
        "odoo", _read_literal, ("external_dependencies", "python"), supply=Supply.ELSEWHERE
    ),
}


def read(path: str, text: str) -> Manifest:
    """It never governs alone, since the platform installs much that it does not list."""
    platform = _PLATFORMS[name_of(path).lower()]
    unrelated = Manifest(path, Ecosystem.PYPI, governs=False)
    if platform.mark and not (f'"{platform.mark}"' in text and text.lstrip().startswith("{")):
        return unrelated
    document = platform.parse(text)
    if platform.mark and not document.get(platform.mark).exists:
        return unrelated
    listed = document.get(*platform.keys).data
    values = listed if isinstance(listed, list) else []
    manifest = read_lines(path, ((each.line, each.text) for each in values if each.text))
    dependencies = tuple(
        each._replace(supply=platform.supply) if each.supply is Supply.REGISTRY else each
        for each in manifest.dependencies
    )
    return manifest._replace(dependencies=dependencies, governs=False, host=platform.host)
