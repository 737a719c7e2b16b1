"""The names that a file reads, and that neither it nor its language defines."""

import builtins
from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.model import Span
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.near_names import nearest

_MOST_USES = 20
#: Finding the nearest real name compares with every choice, so only this many in a file get one.
_MOST_SUGGESTIONS = 50
#: By family, what is there without being defined: in any version, on any platform, in any shell.
_PREDEFINED = {
    "python": frozenset(
        (
            *dir(builtins),
            *("exit", "quit", "help", "copyright", "credits", "license", "_", "WindowsError"),
            *("PythonFinalizationError", "ImportCycleError", "frozendict", "sentinel"),
            *("unicode", "basestring", "long", "xrange", "unichr", "raw_input", "execfile"),
            *("reveal_type", "reveal_locals", "get_ipython", "display", "get_config"),
            *("spark", "dbutils", "snakemake", "profile"),
        )
    )
}


class FreeName(NamedTuple):
    name: str
    #: Its first few uses.
    uses: tuple[Span, ...]
    #: The name in scope that it most resembles.
    similar: str | None


@fact(FreeName, where=lambda language: language.family in _PREDEFINED and not language.cells)
def free_names(file: Facts) -> Iterator[FreeName]:
    """Those that the code counts on: a name whose absence it tests for is left out."""
    binder, predefined = binder_of(file), _PREDEFINED[file.language.family]
    defined, suggestions = binder.scopes.root.bindings, _MOST_SUGGESTIONS
    for name, offsets in binder.references.items():
        if name in defined or name in predefined or name.startswith("__"):
            continue
        free = [offset for offset in offsets if not binder.scope_of(name, offset)][:_MOST_USES]
        if not free or file.could_hide(name):
            continue
        tokens = [binder.dialect.token_at(offset) for offset in free]
        if not any(map(binder.dialect.expects_absence, tokens)):
            suggestions -= 1
            similar = nearest(name, _names_at(binder, free[0])) if suggestions >= 0 else None
            yield FreeName(name, tuple(file.span_at(*each.byte_range) for each in tokens), similar)


def _names_at(binder: Binder, offset: int) -> set[str]:
    scopes = binder.scopes.at(offset).outwards()
    return {name for scope in scopes if scope.kind != "class" for name in scope.bindings}
