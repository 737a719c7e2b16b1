"""The imports that a file never uses, and that nothing in it explains."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.languages.dialect import has_dialect
from detectors.model import Fix, Role
from detectors.names import Import
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.scopes import Scope
from detectors.syntax.regions import Region

_KEPT_ON_PURPOSE = (
    r"(?im)unused|\bF401\b|\bW0611\b|\bnoqa\b(?!: ?[a-z]+\d)|@ts-(?:ignore|expect-error)|\bnolint\b"
    r"|(?:eslint|oxlint)-disable(?:-next)?-line\s*(?:$|\*/|--)|NOPMD|NOSONAR|side[- ]effect"
    r"|\bre-?export|\bregist(?:er|ration)|backwards?[- ]compat|\bmonkey-?patch|\bpolyfill"
    r"|\b(?:do not|don't) (?:remove|delete)|\bmust be imported|\bimported (?:for|so|to)\b"
)
_EXPLAINED_BESIDE = r"(?i)\b(?:needed|required|necessary|ensures?|triggers?|enables?|keep|kept)\b"
_COMMENT_MARKS = ("#", "//", "/*")


class UnusedImport(NamedTuple):
    imported: Import
    #: It names more than it binds, as Python's `import a.b` does.
    is_submodule: bool
    #: Its removal, where whole lines can go.
    fix: Fix | None
    #: Code that could not be parsed, and may use it after all.
    hidden_by: Region | None

    @property
    def name(self) -> str:
        imported = self.imported
        return imported.module if self.is_submodule else imported.binding or imported.module


@fact(UnusedImport, where=has_dialect)
def unused_imports(file: Facts) -> Iterator[UnusedImport]:
    binder = binder_of(file)
    dialect = binder.dialect
    unread = [each for each in _unread(binder) if not _has_purpose(file, binder, each)]
    unread.sort(key=lambda each: each.span.start)
    if not unread or dialect.has_line(dialect.opt_outs):
        return
    mentions = _mentions(binder, {each.binding or "" for each in unread})
    for imported in unread:
        name, own = imported.binding or "", imported.statement
        is_submodule = dialect.meaning(imported) != imported
        # Beside other imports of its package, a submodule is used only where it is named in full.
        is_shared = is_submodule and len(binder.bindings_of(name, imported.span.start)) > 1
        spelling = (imported.module if is_shared else name).encode()
        uses = (at for at in mentions[name] if binder.source.startswith(spelling, at))
        if all(own.start <= at < own.end for at in uses):
            yield UnusedImport(
                imported, is_submodule, _removal(file, imported), file.could_hide(name)
            )


def _unread(binder: Binder) -> Iterator[Import]:
    """The imports that no reference needs."""
    groups: dict[tuple[str, Scope | None], list[Import]] = {}
    for imported in binder.imports:
        if imported.binding:
            groups.setdefault((imported.binding, binder.scope_holding(imported)), []).append(
                imported
            )
    for (name, home), group in groups.items():
        reads = _reads(binder, name, home, group[0])
        submodules = [each for each in group if binder.dialect.meaning(each) != each]
        if (first := next(reads, None)) is None:
            yield from group
        elif submodules and len(group) > 1:
            chains = {tuple(binder.names_at(offset)) for offset in (first, *reads)}
            yield from _unreached(submodules, group, chains)


def _reads(binder: Binder, name: str, home: Scope | None, imported: Import) -> Iterator[int]:
    """The offsets at which a name may mean what an import binds."""
    own = imported.span if imported.is_call else imported.statement
    for spelling in binder.dialect.spellings(name, binder.references):
        for offset in binder.references.get(spelling, ()):
            if not own.start <= offset < own.end:
                scope = binder.scope_of(name, offset, binder.space_at(offset))
                # In a class, `date: date` declares a name without hiding the one outside.
                if (
                    not binder.dialect.is_exact
                    or scope is home
                    or (scope and scope.kind == "class")
                ):
                    yield offset


def _unreached(
    submodules: list[Import], group: list[Import], chains: set[tuple[str, ...]]
) -> list[Import]:
    """`import a.b` also binds `a`, so a use that no other import explains needs it."""
    paths = {tuple(each.module.split(".")) for each in group}
    if any(paths.isdisjoint(_prefixes(chain)) for chain in chains):
        return []
    reached = {prefix for chain in chains for prefix in _prefixes(chain)}
    return [
        each
        for each in submodules
        if (path := tuple(each.module.split("."))) not in reached
        and chains.isdisjoint(_prefixes(path))
    ]


def _prefixes(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [names[: size + 1] for size in range(len(names))]


def _has_purpose(file: Facts, binder: Binder, imported: Import) -> bool:
    dialect, name, is_test = binder.dialect, imported.binding or "", file.role is Role.TEST
    # Giving one name a value in several ways is what a shim does for other modules.
    is_shim = imported.conditional or imported.type_only
    if is_shim and len(binder.bindings_of(name, imported.span.start)) > 1:
        return True
    hiding = binder.inner_bindings.get(name, ()) if imported.name else ()
    return (
        dialect.keeps(imported, file.path, is_test)
        or any(dialect.injects(each.declaration, is_test) for each in hiding)
        or (dialect.guesses_binding(imported) and _has_stray_qualifier(binder))
        or (bool(file.language.embedded) and _is_in_template(file, imported, name))
        or _is_explained(file.lines, imported)
    )


def _has_stray_qualifier(binder: Binder) -> bool:
    """Whether some `x.Name` has an `x` that nothing in the file accounts for."""
    return any(
        not binder.scope_of(name, offset) and "".join(binder.names_at(offset)[1:2])[:1].isupper()
        for name, offsets in binder.references.items()
        if name not in binder.inner_bindings
        for offset in offsets
    )


def _is_in_template(file: Facts, imported: Import, name: str) -> bool:
    """A template may spell `MyBox` as `<my-box>`, `vFocus` as `v-focus`, `cart` as `$cart`."""
    rest = file.source[: imported.statement.start] + file.source[imported.statement.end :]
    text = re.sub(r"from\s+[\"'][^\"'\n]{1,200}", "", rest.decode(errors="replace"))
    spelling = "".join(f"-?{letter}" if letter.isupper() else letter for letter in name)
    return re.search(rf"(?i)(?<!\w){spelling.replace('$', '[$]')}(?!\w)", text) is not None


def _mentions(binder: Binder, names: set[str]) -> dict[str, list[int]]:
    """Where comments and strings use each of some names."""
    found: dict[str, list[int]] = {name: [] for name in names}
    spelled, dialect = {name.encode(): name for name in names}, binder.dialect
    for word in re.finditer(rb"[\w\x80-\xff]+", binder.source):
        name, offset = spelled.get(word[0]), word.start()
        if name and dialect.mentions(name, dialect.token_at(offset), offset):
            found[name].append(offset)
    return found


def _is_explained(lines: Sequence[str], imported: Import) -> bool:
    """Whether a comment on the import, or just above it, says that it is there for a reason."""
    own = {imported.statement.line, imported.span.line, imported.statement.end_line}
    beside = "\n".join(_comment_on(lines[line - 1]) for line in own)
    lines_above = (lines[line - 2].strip() for line in own if line > 1)
    above = "\n".join(line for line in lines_above if line.startswith(_COMMENT_MARKS))
    return bool(
        re.search(_KEPT_ON_PURPOSE, f"{beside}\n{above}") or re.search(_EXPLAINED_BESIDE, beside)
    )


def _comment_on(line: str) -> str:
    return line[
        min((line.find(mark) for mark in _COMMENT_MARKS if mark in line), default=len(line)) :
    ]


def _removal(file: Facts, imported: Import) -> Fix | None:
    item, statement = imported.span, imported.statement
    line = file.lines[item.line - 1]
    above = file.lines[item.line - 2].strip() if item.line > 1 else ""
    if item.line != item.end_line or above.startswith(("#[", "//", "/*")) or imported.is_call:
        return None
    if statement.line < item.line < statement.end_line:
        has_company = statement.end_line - statement.line > 2 and "\\" not in above
        is_alone = has_company and line.strip().rstrip(",") == file.text_of(item)
    else:
        # An indented statement may be all that its block holds.
        is_alone = statement.line == statement.end_line and line == file.text_of(statement)
        is_alone = is_alone and "," not in line
    return Fix(item.line, item.line) if is_alone else None
