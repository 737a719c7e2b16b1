"""The distinct dotted names that a file reads from imports, from its own top, or from nowhere."""

from bisect import bisect_right
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.languages.nodes import text_of
from detectors.names import Import, Origin, Reference
from detectors.symbols.binder import Binder, binder_of, names_in
from detectors.symbols.scopes import Scope


def references_of(file: Facts) -> list[Reference]:
    binder = binder_of(file)
    supplied = {
        (written.partition(".")[0], written.rpartition(".")[2])
        for written in (text_of(each.node) for each in binder.member_bindings)
    }
    starts = file._line_starts
    found = list(binder.dialect.implied_references())
    for name, offsets in binder.references.items():
        for (origin, imported), chains in _chains(binder, name, offsets).items():
            for written, uses in chains.items():
                names = tuple(names_in(written))
                is_checked = len(names) > 1 and not any((name, n) in supplied for n in names[1:])
                start, source = _first_member(binder, names, imported, uses if is_checked else [])
                start = start if source else uses[0]
                found.append(
                    Reference(
                        file.span_at(start, start + len(written)),
                        names,
                        origin,
                        source or imported,
                        any(binder.source.startswith(b"(", at + len(written)) for at in uses),
                        source is not None,
                        tuple(dict.fromkeys(bisect_right(starts, at) for at in uses)),
                    )
                )
    return sorted(found, key=lambda each: each.span.start)


def _chains(
    binder: Binder, name: str, offsets: list[int]
) -> dict[tuple[Origin, Import | None], dict[bytes, list[int]]]:
    """The offsets of a name, by what it means there and by the chain that it starts."""
    found: dict[tuple[Origin, Import | None], dict[bytes, list[int]]] = {}
    match, source = binder.chain.match, binder.source
    for meaning, group in _meanings(binder, name, offsets):
        chains = found.setdefault(meaning, {})
        for offset in group:
            if written := match(source, offset):
                chains.setdefault(written[0], []).append(offset)
    return found


def _meanings(
    binder: Binder, name: str, offsets: list[int]
) -> Iterator[tuple[tuple[Origin, Import | None], list[int]]]:
    """The offsets of a name by what it is bound to, less those of local variables."""
    if name in binder.dialect.receivers:
        yield (Origin.RECEIVER, None), offsets
        return
    root = binder.scopes.root
    by_scope: dict[Scope | None, list[int]] = {}
    if name in binder.inner_bindings:
        for offset in offsets:
            scope = binder.scope_of(name, offset, binder.space_at(offset))
            by_scope.setdefault(scope, []).append(offset)
    else:
        by_scope[root if name in root.bindings else None] = offsets
    for scope, group in by_scope.items():
        bindings = scope.bindings[name] if scope else []
        imports = [binder.dialect.meaning(each.imported) for each in bindings if each.imported]
        if imports:
            is_clear = (
                len(imports) == len(bindings) and len({(i.module, i.name) for i in imports}) == 1
            )
            yield (Origin.IMPORT, imports[0] if is_clear else None), group
        elif scope is None or scope is root:
            yield (Origin.MODULE if scope else Origin.FREE, None), group


def _first_member(
    binder: Binder, names: tuple[str, ...], imported: Import | None, uses: list[int]
) -> tuple[int, Import | None]:
    """The first use that asks a module for a member which must be there, with that module."""
    for offset in uses:
        if source := binder.dialect.module_reached(names, imported, offset):
            return offset, source
    return 0, None
