"""What a module offers to the files that import it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol, cast

from detectors.facts import Facts, fact
from detectors.model import Span
from detectors.symbols.imports import Import, hooks_of, is_resolved


class Definition(NamedTuple):
    span: Span
    #: Marked for use from outside: `export`, `pub`, `public`, a capital in Go, `__all__`.
    public: bool = False
    #: In Rust and Java: some other file can name it, if only within the project.
    shared: bool = False
    #: In Rust, "module" (in a file of its own), "inline", "either", "enum" or "trait".
    kind: str = ""


class Outline(NamedTuple):
    """A file has exactly one. A name in an inline module or a class is dotted: "Outer.Inner"."""

    definitions: Mapping[str, Definition]
    #: The imports that put names into the module, wildcards included.
    imports: tuple[Import, ...] = ()
    #: The scopes ("" is the file) that may hold names which their source does not show.
    open_scopes: frozenset[str] = frozenset()
    #: The package that it declares, in Go and Java.
    package: str = ""
    #: It changes where modules are found, as Python's `__path__` and Rust's `#[path]` do.
    redirects: bool = False
    #: Whatever the grammar stumbled on, it is shown to have missed no definition.
    is_whole: bool = False


class _Hooks(Protocol):
    def outline(self, file: Facts) -> Outline: ...


@fact(Outline, where=is_resolved)
def outlines(file: Facts) -> Iterator[Outline]:
    found = cast(_Hooks, hooks_of(__name__, file.language.family)).outline(file)
    if file.has_errors and not found.is_whole:
        scopes = frozenset({"", *found.definitions})
        found = found._replace(open_scopes=scopes, redirects=True)
    yield found


def dotted(*names: str) -> str:
    return ".".join(filter(None, names))
