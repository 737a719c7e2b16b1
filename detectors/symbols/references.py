"""The distinct dotted names that a file reads from imports, from its own top, or from nowhere."""

from collections.abc import Iterator

from detectors.facts import Facts
from detectors.languages.nodes import text_of
from detectors.model import Span
from detectors.names import Import, Reference
from detectors.symbols.binder import Binder, binder_of, names_in
from detectors.symbols.scopes import Scope


def references_of(file: Facts) -> list[Reference]:
    binder = binder_of(file)
    assigned = (text_of(each.node) for each in binder.member_bindings)
    supplied = {(written.partition(".")[0], written.rpartition(".")[2]) for written in assigned}
    found = list(binder.dialect.implied_references())
    for name, offsets in binder.references.items():
        for imported, group in _meanings(binder, name, offsets):
            for written, uses in _chains(binder, group).items():
                names, size = tuple(names_in(written)), len(written)
                start, source = uses[0], None
                if size > len(name) and supplied.isdisjoint((name, each) for each in names[1:]):
                    start, source = _first_member(binder, names, imported, uses)
                line = file.line_at(start)
                span = Span(line, line + written.count(b"\n"), start, start + size)
                lines = tuple(dict.fromkeys(map(file.line_at, uses)))
                found.append(Reference(span, names, source or imported, bool(source), lines))
    return sorted(found, key=lambda each: each.span.start)


def _chains(binder: Binder, offsets: list[int]) -> dict[bytes, list[int]]:
    """Some offsets, by the dotted name that starts at each."""
    found: dict[bytes, list[int]] = {}
    match, source = binder.chain.match, binder.source
    for offset in offsets:
        if written := match(source, offset):
            found.setdefault(written[0], []).append(offset)
    return found


def _meanings(
    binder: Binder, name: str, offsets: list[int]
) -> Iterator[tuple[Import | None, list[int]]]:
    """The offsets of a name by what it is bound to, less those of local variables."""
    if name in binder.dialect.receivers:
        yield None, offsets
        return
    root = binder.scopes.root
    for scope, group in _by_scope(binder, name, offsets).items():
        bindings = scope.bindings[name] if scope else ()
        if imports := [binder.dialect.meaning(each.imported) for each in bindings if each.imported]:
            is_clear = len(imports) == len(bindings)
            is_clear &= len({(each.module, each.name) for each in imports}) == 1
            yield imports[0] if is_clear else None, group
        elif scope is None or scope is root:
            yield None, group


def _by_scope(binder: Binder, name: str, offsets: list[int]) -> dict[Scope | None, list[int]]:
    root = binder.scopes.root
    if name not in binder.inner_bindings:
        return {root if name in root.bindings else None: offsets}
    found: dict[Scope | None, list[int]] = {}
    for offset in offsets:
        found.setdefault(binder.scope_of(name, offset, binder.space_at(offset)), []).append(offset)
    return found


def _first_member(
    binder: Binder, names: tuple[str, ...], imported: Import | None, uses: list[int]
) -> tuple[int, Import | None]:
    """The first use that asks a module for a member which must be there, with that module."""
    for offset in uses if len(names) > 1 else ():
        if source := binder.dialect.module_reached(names, imported, offset):
            return offset, source
    return uses[0], None
