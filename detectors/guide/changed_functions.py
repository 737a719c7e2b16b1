"""The functions that a change edits, named so that another change to them is recognised."""

from collections import Counter
from collections.abc import Iterable, Iterator

from detectors.facts import ChangedFile, Facts
from detectors.facts.functions import Function, functions_around
from detectors.files.text import squash
from detectors.model import ChangedFunction


def changed_functions(
    file: ChangedFile, added: Iterable[int], removed: Iterable[int] = ()
) -> tuple[ChangedFunction, ...]:
    """`added` are lines of the head, and `removed` lines of the base."""
    change = file.change
    edits = list(_named(file.head, added))
    if file.base is not None:
        for line, name, parameters in _named(file.base, removed):
            edits.append((file.lines.to_head(line), name, parameters))
    found: dict[str, ChangedFunction] = {}
    for line, name, parameters in sorted(edits):
        identity = f"{change.base_path}\0{name}{parameters}"
        found.setdefault(identity, ChangedFunction(identity, name, change.path, line))
    return tuple(found.values())


def _named(file: Facts, lines: Iterable[int]) -> Iterator[tuple[int, str, str]]:
    """Each line in a function, with its full name and, if that is overloaded, its parameters."""
    outermost = Counter(each.qualified_name for each in file.all(Function) if each.parent is None)
    for line in lines:
        if around := [each for each in functions_around(file, line) if each.name]:
            outer, *inner = reversed(around)
            name = ".".join([outer.qualified_name, *(each.name for each in inner)])
            parameters = outer.parameters if outermost[outer.qualified_name] > 1 else None
            yield line, name, squash(file.text_of(parameters)) if parameters else ""
