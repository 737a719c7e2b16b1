"""What a file imports, and what it does with each import.

A query cannot say what an import binds, so each family of languages has a module of hooks here.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.model import Span

#: The `name` of an import that takes everything a module offers.
EVERYTHING = "*"
#: The families whose imports are followed into other files.
RESOLVED_FAMILIES = ("python", "javascript", "go", "rust", "java")


class Import(NamedTuple):
    """One imported module or name. A statement that lists three names gives three."""

    #: The name within its statement, or else the module.
    span: Span
    statement: Span
    #: As written: "os.path", "..pkg", "./text.js", "net/http", "crate::io", "java.util".
    module: str
    #: What is taken from the module. None where the module itself is imported.
    name: str | None = None
    #: What the file calls it. None for a side effect, a wildcard or an `export ... from`.
    binding: str | None = None
    #: The name under which the statement itself passes it on: `export ... from`, `pub use`.
    exported_as: str | None = None
    #: The code expects that it may fail: it stands in a `try`, or is the fallback of one.
    guarded: bool = False
    #: It runs only on some condition: under an `if`, or a `#[cfg]`.
    conditional: bool = False
    #: `import type`, or under `if TYPE_CHECKING`.
    type_only: bool = False
    in_function: bool = False
    #: A call, such as `require("x")` or `import("x")`.
    is_call: bool = False
    #: Java's `import static`, whose `module` is a class.
    is_static: bool = False
    #: The inline Rust modules around it, outermost first.
    scope: tuple[str, ...] = ()


class _Hooks(Protocol):
    def imports(self, file: Facts) -> Iterable[Import]: ...


def is_resolved(language: Language) -> bool:
    return language.family in RESOLVED_FAMILIES and language.grammar is not None


@cache
def hooks_of(package: str, family: str) -> Any:
    """A package's module for one family of languages, loaded at first use."""
    return import_module(f"{package}.{family}")


@fact(Import, where=is_resolved)
def imports(file: Facts) -> Iterable[Import]:
    hooks: _Hooks = hooks_of(__name__, file.language.family)
    return hooks.imports(file)
