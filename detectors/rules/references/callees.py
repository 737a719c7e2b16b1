"""The arguments that a first-party Python callee takes, where its source shows them all."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from detectors.files.text import quote
from detectors.names import Definition, Kind, Passing
from detectors.references.records import Call
from detectors.rules.references.modules import follow_python
from detectors.symbols.index.scopes import scope_in
from detectors.symbols.index.tree import Tree, together
from detectors.symbols.index.verdicts import Resolved, Verdict

#: Decorators and bases that leave a signature as it is written.
_PLAIN_DECORATORS = ("staticmethod", "classmethod", "abstractmethod", "override", "final")
_PLAIN_BASES = ("object", "ABC", "Generic", "Protocol")
_DEEPEST_HERITAGE = 8
#: Signs that a file gives its classes members which their bodies do not show.
_MAKES_MEMBERS = r"__getattr|setattr|__dict__|vars\(|__class__ =|(?m:^[ \t]*+[A-Z]\w*+\.\w++ = )"


class Callee(NamedTuple):
    path: str
    name: str
    #: None where it takes any.
    keywords: frozenset[str] | None = None
    #: How many arguments it takes by position. None where that is not known.
    places: int | None = None
    #: For a method that its class lacks, the members that the class has.
    instead: frozenset[str] | None = None


class Objection(NamedTuple):
    line: int
    sentence: str
    #: The keyword or the method that is not there. Empty for an argument too many.
    word: str = ""
    choices: frozenset[str] = frozenset()


def objections(callee: Callee, call: Call) -> Iterator[Objection]:
    if callee.instead is not None:
        owner, _, method = callee.name.rpartition(".")
        yield Objection(
            call.line, f"{quote(owner)} has no {quote(method)}.", method, callee.instead
        )
    if callee.places is not None and call.positions > callee.places:
        yield Objection(call.line, f"{quote(callee.name)} is given too many arguments.")
    for keyword, line in call.keywords:
        if callee.keywords is not None and keyword not in callee.keywords:
            sentence = f"{quote(callee.name)} takes no {quote(keyword)}."
            yield Objection(line, sentence, keyword, callee.keywords)


class _Defined(NamedTuple):
    path: str
    definition: Definition


def refusing_callee(tree: Tree, page: str, call: Call) -> Callee | None:
    """What a call reaches, if that provably refuses it."""
    members = call.members
    found = _only(follow_python(tree, page, call.imported, members, deep=True))
    method = "__init__"
    if found is None and members:
        found = _only(follow_python(tree, page, call.imported, members[:-1], deep=True))
        method = members[-1]
        if found is None or found.definition.kind is not Kind.CLASS:
            return None
    if found is None:
        return None
    name = found.definition.name + ("" if method == "__init__" else f".{method}")
    is_class = found.definition.kind is Kind.CLASS
    is_bound = call.is_bound or method == "__init__"
    callee = _method(tree, found, method, name, is_bound) if is_class else _taking(found, name)
    if callee is None or not any(objections(callee, call)):
        return None
    return None if is_class and _is_intercepted(tree, found) else callee


def _is_intercepted(tree: Tree, start: _Defined) -> bool:
    """Whether a class, or a first-party one above it, may take arguments before its methods do."""
    lineage = [start]
    for path, definition in lineage:
        members = scope_in(tree, path, definition.qualified_name).names
        has_metaclass = any("=" in each for each in definition.bases)
        if has_metaclass or "__new__" in members or "__init_subclass__" in members:
            return True
        names = (each.partition("[")[0] for each in definition.bases)
        bases = together(partial(_base, tree, path), names)
        lineage += [each for each in bases if each and each not in lineage]
    return False


def _only(verdict: Verdict) -> _Defined | None:
    if isinstance(verdict, Resolved) and len(verdict.definitions) == 1:
        return _Defined(verdict.trail[-1][0], verdict.definitions[0])
    return None


def _taking(function: _Defined, name: str, is_bound: bool = False) -> Callee | None:
    signature = function.definition.signature
    if signature is None or not set(_decorators(function)) <= set(_PLAIN_DECORATORS):
        return None
    ways = [each.passing for each in signature.parameters]
    keywords = frozenset(each.name for each in signature.parameters)
    receivers = is_bound and "staticmethod" not in _decorators(function)
    places = ways.count(Passing.POSITION) + ways.count(Passing.EITHER) - receivers
    return Callee(
        function.path,
        name,
        None if Passing.NAMED_REST in ways else keywords,
        None if Passing.REST in ways else places,
    )


def _method(tree: Tree, start: _Defined, method: str, name: str, is_bound: bool) -> Callee | None:
    """Up through single first-party bases. A dataclass takes its own fields and theirs."""
    owner: _Defined | None = start
    fields: set[str] | None = None
    held: set[str] = set()
    may_lack = is_bound and not method.startswith("_")
    for _ in range(_DEEPEST_HERITAGE):
        if owner is None or not set(_decorators(owner)) <= {"dataclass", "final"}:
            return None
        members = scope_in(tree, owner.path, owner.definition.qualified_name).names
        bases = [each.partition("[")[0] for each in owner.definition.bases]
        bases = [each for each in bases if each.rpartition(".")[2] not in _PLAIN_BASES]
        if method in members:
            first, *rivals = members[method].definitions
            return (
                None if rivals or fields else _taking(_Defined(owner.path, first), name, is_bound)
            )
        if method == "__init__" and (fields is not None or "dataclass" in _decorators(owner)):
            fields = {*(fields or ()), *members}
        held.update(members)
        may_lack = may_lack and not re.search(_MAKES_MEMBERS, tree.text(owner.path))
        may_lack = may_lack and not tree.summary(owner.path).could_hide(method)
        if not bases and may_lack:
            return Callee(start.path, name, instead=frozenset(held))
        if not bases:
            return None if fields is None else Callee(start.path, name, frozenset(fields))
        owner = _base(tree, owner.path, bases[0]) if len(bases) == 1 else None
    return None


def _base(tree: Tree, path: str, name: str) -> _Defined | None:
    binding = scope_in(tree, path).names.get(name)
    if binding is None or len(binding.definitions) + len(binding.imports) != 1:
        return None
    if binding.definitions:
        found: _Defined | None = _Defined(path, binding.definitions[0])
    else:
        found = _only(follow_python(tree, path, binding.imports[0], deep=True))
    return found if found and found.definition.kind is Kind.CLASS else None


def _decorators(defined: _Defined) -> list[str]:
    written = defined.definition.decorators
    return [each.lstrip("@").partition("(")[0].rpartition(".")[2] for each in written]
