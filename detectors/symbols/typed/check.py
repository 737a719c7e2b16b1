"""Answers a `TypeCheck`, given the sources and a way to start the checker."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from itertools import accumulate

from tree_sitter import Node

from detectors import limits
from detectors.files.text import count
from detectors.languages.nodes import field_text, lineage, text_of
from detectors.symbols.misfits import Misfit
from detectors.symbols.typed import sites
from detectors.symbols.typed.calls import ABSTRACT, COMPLAINTS, Calls
from detectors.symbols.typed.classes import Classes
from detectors.symbols.typed.decorators import Decorators
from detectors.symbols.typed.focus import Focus
from detectors.symbols.typed.libraries import without_library_bases
from detectors.symbols.typed.members import MISSING, Members
from detectors.symbols.typed.project import Project
from detectors.symbols.typed.records import Checked, Checker, CheckerError, Diagnostic, TypeCheck

_DROPPED = "unused-coroutine"
#: All that is wanted of the checker.
CODES = (*COMPLAINTS, ABSTRACT, MISSING, _DROPPED)

_CALLED = re.compile(rb"(?<![\w\x80-\xff])([\w\x80-\xff]++)\(")
_UNPACKS = re.compile(rb"[,)\]][^=(]*+= ")

Start = Callable[[Mapping[str, bytes]], AbstractContextManager[Checker]]


def check(need: TypeCheck, project: Project, start: Start) -> Checked:
    classes = Classes(project)
    focus = Focus(need, project, classes)
    paths = focus.paths()
    totals = list(accumulate(len(project.files[path]) for path in paths))
    chosen = paths[: min(limits.TYPE_CHECKED_FILES, bisect(totals, limits.TYPE_CHECKED_BYTES))]
    if not chosen:
        return Checked({})
    reached = sorted(project.with_imports(chosen))
    decorators = Decorators(project, reached)
    sources = {
        path: without_library_bases(project, path, decorators.source_without_them(path))
        for path in reached
    }
    coroutines = {
        name for each in sources.values() for name in re.findall(rb"async def (\w+)", each)
    }
    found: dict[str, tuple[Misfit, ...]] = {}
    failure = ""
    with start(sources) as checker:
        members = Members(project, classes, checker)
        for path in chosen:
            file = _File(project, focus, path, Calls(project, classes, decorators, checker, path))
            try:
                diagnostics = checker.diagnostics(path)
                misfits = [*file.confirmed(diagnostics, members), *file.results(coroutines)]
            except CheckerError as error:
                failure = failure or str(error)
                continue
            found[path] = tuple(sorted(filter(None, misfits), key=lambda each: each.span))
    left = len(paths) - len(found)
    why = failure or (
        f"the limit is {limits.TYPE_CHECKED_FILES:,} files"
        f" or {limits.TYPE_CHECKED_BYTES // 10**6} MB"
    )
    shortfall = f"{why} ({count(left, 'file')} of {len(paths):,})" if left else ""
    return Checked({path: each for path, each in found.items() if each}, shortfall, bool(failure))


class _File:
    def __init__(self, project: Project, focus: Focus, path: str, calls: Calls) -> None:
        self._project, self._focus, self._path, self._calls = project, focus, path, calls

    def confirmed(self, diagnostics: list[Diagnostic], members: Members) -> Iterator[Misfit | None]:
        complaints: dict[Node, list[Diagnostic]] = defaultdict(list)
        for each in diagnostics:
            node = self._project.node(self._path, each.start, each.end)
            if each.code == MISSING:
                name = field_text(node, "attribute")
                if self._focus.covers(self._path, node, name, is_member=True) and _is_sound(node):
                    yield members.missing(self._path, each)
                continue
            is_whole = each.code in (ABSTRACT, _DROPPED, "missing-argument") or _lacks_self(
                each, node
            )
            call = node if is_whole else sites.call_around(node)
            method = "__call__" if ".__call__`" in each.message else ""
            if call is None or not self._is_judged(call, method):
                continue
            if each.code == ABSTRACT:
                yield self._calls.abstract(call, each)
            elif each.code == _DROPPED:
                yield self._calls.dropped(call)
            else:
                complaints[call].append(each)
        yield from (self._calls.arguments(call, about) for call, about in complaints.items())

    def results(self, coroutines: set[bytes]) -> Iterator[Misfit | None]:
        """The checker infers no results, so it is asked only which function such a call reaches."""
        source = self._project.source(self._path)
        for match in _CALLED.finditer(source):
            before = source[max(match.start() - 200, 0) : match.start()].rpartition(b"\n")[2]
            may_be_async = match[1] in coroutines and not before.endswith((b"await ", b"def "))
            if not may_be_async and not _UNPACKS.search(before):
                continue
            arguments = self._project.node(self._path, match.end() - 1, match.end()).parent
            call = arguments.parent if arguments and arguments.type == "argument_list" else None
            if call is None or not self._is_judged(call):
                continue
            if may_be_async and (misfit := self._calls.unawaited(call)):
                yield misfit
            elif wanted := sites.unpacked_into(call):
                yield self._calls.results(call, wanted)

    def _is_judged(self, call: Node, method: str = "") -> bool:
        name = method or text_of(sites.callee_name(call))
        return (
            call.type == "call" and self._focus.covers(self._path, call, name) and _is_sound(call)
        )


def _lacks_self(complaint: Diagnostic, node: Node) -> bool:
    """The argument too many is the receiver, so the checker points at the whole call."""
    method = text_of(sites.callee_name(node))
    return bool(method) and f".{method}`: expected 0," in complaint.message


def _is_sound(node: Node) -> bool:
    return not node.has_error and not any(up.is_error for up, _ in lineage(node))
