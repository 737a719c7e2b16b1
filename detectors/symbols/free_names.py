"""The names that a file reads, and that neither it nor its language defines."""

import builtins
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.languages.nodes import text_of
from detectors.model import Span
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.early_reads import early_reads
from detectors.symbols.near_names import nearest
from detectors.symbols.scripts import hosts

_MOST_NAMES = 500
_MOST_USES = 20
#: Finding the nearest real name compares with every choice, so only this many in a file get one.
_MOST_SUGGESTIONS = 50
#: What is there without being defined: in any version, on any platform, in any shell.
_IN_PYTHON = frozenset(
    (
        *dir(builtins),
        *("exit", "quit", "help", "copyright", "credits", "license", "_", "WindowsError"),
        *("PythonFinalizationError", "ImportCycleError", "frozendict", "sentinel"),
        *("unicode", "basestring", "long", "xrange", "unichr", "raw_input", "execfile"),
        *("reveal_type", "reveal_locals", "get_ipython", "display", "get_config"),
        *("spark", "dbutils", "snakemake", "profile"),
    )
)


class FreeName(NamedTuple):
    name: str
    #: Its first few uses.
    uses: tuple[Span, ...]
    #: The name in scope that it most resembles.
    similar: str | None
    #: Some other scope of the file has a variable of this name.
    is_bound_elsewhere: bool = False
    #: For a local variable that is read too early, what makes it local.
    binding: Span | None = None


def _is_judged(language: Language) -> bool:
    return hosts.is_plain_javascript(language) or (
        language.family == "python" and not language.cells
    )


@fact(FreeName, where=_is_judged)
def free_names(file: Facts) -> Iterator[FreeName]:
    """Those that the code counts on: a name whose absence it tests for is left out."""
    is_script = hosts.is_plain_javascript(file.language)
    binder, predefined = binder_of(file), hosts.predefined(file.role) if is_script else _IN_PYTHON
    unbound = islice(_unbound(binder, predefined, file.path.endswith("__init__.py")), _MOST_NAMES)
    for index, (name, offsets) in enumerate(unbound):
        if is_script and not index and hosts.is_unreadable(file):
            return
        tokens = [binder.dialect.token_at(offset) for offset in offsets[:_MOST_USES]]
        if file.could_hide(name) or any(map(binder.dialect.expects_absence, tokens)):
            continue
        if not (is_script and hosts.expects_from_outside(file, name, tokens)):
            choices = _names_at(binder, offsets[0]) if index < _MOST_SUGGESTIONS else ()
            uses = tuple(file.span_at(*each.byte_range) for each in tokens)
            yield FreeName(name, uses, nearest(name, choices), name in binder.inner_bindings)
    for name, token, binding in islice(() if is_script else early_reads(binder), _MOST_NAMES):
        if not binder.dialect.expects_absence(token):
            use, place = file.span_at(*token.byte_range), file.span_at(*binding.byte_range)
            yield FreeName(name, (use,), None, binding=place)


def _unbound(
    binder: Binder, predefined: frozenset[str], is_package: bool
) -> Iterator[tuple[str, list[int]]]:
    defined = binder.scopes.root.bindings
    for name, offsets in binder.references.items():
        if name in defined or name in predefined or name.startswith("__"):
            continue
        if free := [offset for offset in offsets if not binder.scope_of(name, offset)]:
            yield name, free
    # A package's list may name its submodules.
    for promised in () if is_package else binder.dialect.promised_names():
        name = text_of(promised)
        if not (name in defined or name in binder.references or name.startswith("__")):
            yield name, [promised.start_byte]


def _names_at(binder: Binder, offset: int) -> set[str]:
    scopes = binder.scopes.at(offset).outwards()
    return {name for scope in scopes if scope.kind != "class" for name in scope.bindings}
