"""Each language is a table (`<name>.toml`) and, where it has a grammar, a query (`<name>.scm`)."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

_FOLDER = Path(__file__).parent
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/env[ \t]+(?:-\S+[ \t]+)*|\S*/)?([A-Za-z]+)")


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    label: str
    kind: Literal["code", "data", "prose", "text"] = "code"
    #: Selects the hooks that read what a query cannot, such as imports.
    family: str = ""
    extensions: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()
    #: "module:function" of the grammar's wheel. Without one, comments are found by their markers.
    grammar: str | None = None
    queries: tuple[str, ...] = ()
    line_comments: tuple[str, ...] = ()
    doc_prefixes: tuple[str, ...] = ()
    #: A regular expression for the file names of tests.
    test_names: str | None = None
    #: Node kinds that only wrap a statement or an expression.
    wrappers: tuple[str, ...] = ()
    #: Node kinds by `StatementKind`.
    statements: Mapping[str, list[str]] = field(default_factory=dict)

    @cached_property
    def query_text(self) -> str:
        return "\n".join((_FOLDER / f"{name}.scm").read_text("utf-8") for name in self.queries)

    @cached_property
    def captures(self) -> frozenset[str]:
        """What the query can capture, known without compiling it."""
        return frozenset(re.findall(r"@([a-z][a-z_.]*)", self.query_text))


@cache
def languages() -> Mapping[str, Language]:
    return {path.stem: _load(path) for path in sorted(_FOLDER.glob("*.toml"))}


def language_of(path: str, text: str = "") -> Language:
    """By name, then extension, then shebang. Anything else is plain `text`."""
    name = path.rpartition("/")[2].lower()
    extension = name[name.rfind(".") :] if "." in name else ""
    found = _index("filenames").get(name) or _index("extensions").get(extension)
    if found is None and (shebang := _SHEBANG.match(text)):
        found = _index("interpreters").get(shebang[1])
    return found or languages()["text"]


@cache
def _index(key: str) -> dict[str, Language]:
    return {value: each for each in languages().values() for value in getattr(each, key)}


def _load(path: Path) -> Language:
    table = tomllib.loads(path.read_text("utf-8"))
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in table.items()}
    return Language(path.stem, **values)
