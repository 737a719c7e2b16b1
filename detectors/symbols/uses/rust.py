"""How a Rust file uses its imports, and the paths that it follows without one."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.rust import attributes_of, placed
from detectors.symbols.imports.words import Words, field_text, lineage, text_of
from detectors.symbols.uses import Member, follows, text_before

#: Macros known to name what they need by its full path.
_SELF_CONTAINED = (
    r"(?:e?print(?:ln)?|write(?:ln)?|format(?:_args)?|(?:debug_)?assert\w*|vec|panic|todo|matches"
    r"|unimplemented|unreachable|dbg|cfg|env|option_env|concat|stringify|include_(?:str|bytes)|line"
    r"|file|column|module_path|compile_error|thread_local|lazy_static|bitflags|cfg_if|json|anyhow"
    r"|bail|ensure|trace|debug|info|warn|error|log|\w*span|select|(?:try_)?join|pin"
    r"|macro_rules|if|while|match|return|else|in)$"
)
_PATHS = ("scoped_identifier", "scoped_type_identifier")


def unused(file: Facts) -> list[Import]:
    """Imports that are never named. The caller must still rule out traits, which need not be."""
    words = Words(file)
    found = [
        imported
        for imported in file.all(Import)
        if imported.binding
        and imported.name
        and imported.exported_as is None
        and not any(_is_use(file, imported, *place) for place in words.nodes(imported.binding))
        and not _is_allowed(file.syntax.node_at(imported.statement))
    ]
    return [] if found and _may_use_anything(file) else found


def _is_use(file: Facts, imported: Import, offset: int, node: Node) -> bool:
    if imported.statement.start <= offset < imported.statement.end:
        return False
    if follows(file, offset, b"::") and not follows(
        file, offset, (b"super::", b"self::", b"crate::")
    ):
        return False
    if "comment" in node.type:
        return re.search(r"(?:\[`?|\]\(|\]: ?|@)\Z", text_before(file, offset, 0)) is not None
    if "string" in node.type:
        in_attribute = any(parent.type == "attribute" for parent, _ in lineage(node))
        return in_attribute or follows(file, offset, (b"{", b":", b"."))
    return node.type != "field_identifier"


def _is_allowed(statement: Node) -> bool:
    items = (statement, *(parent for parent, _ in lineage(statement)))
    return any("unused" in mark for item in items for mark in attributes_of(item))


def _may_use_anything(file: Facts) -> bool:
    """A macro from elsewhere may expand to any name in scope."""
    if re.search(r"#!\[[^\n]{0,100}(?:allow|expect)\([^)]{0,200}(?:unused|warnings)", file.text):
        return True
    own = set(re.findall(r"macro_rules!\s*(\w+)", file.text))
    called = set(re.findall(r"\b(\w+)!\s*[(\[{]", file.text))
    return any(not re.match(_SELF_CONTAINED, name) for name in called - own)


def members(file: Facts) -> Iterator[Member]:
    yield from _module_files(file)
    yield from _paths(file)


def _module_files(file: Facts) -> Iterator[Member]:
    """`mod name;` asks for a file, just as the path `self::name` would."""
    for item in Words(file).headed_by("mod"):
        if item.type == "mod_item" and item.child_by_field_name("body") is None:
            source, name = placed(item), field_text(item, "name").removeprefix("r#")
            if not source.conditional:
                yield Member(source.span, source._replace(module="self"), (name,), name)


def _paths(file: Facts) -> Iterator[Member]:
    root = file.syntax.root
    local = {i.binding for i in file.all(Import) if i.in_function}
    statements = {i.statement for i in file.all(Import)}
    imported_lines = {n for span in statements for n in range(span.line, span.end_line + 1)}
    seen = set()
    for match in re.finditer(rb"(?<![\w:>$#])[a-z_]\w*+(?:::\w++(?!#))+", file.source):
        if match[0] in seen:
            continue
        first, *names = match[0].decode().split("::")
        span = file.span_at(*match.span())
        if first in local or span.line in imported_lines:
            continue
        node = root.descendant_for_byte_range(span.start, span.start + len(first))
        if node is not None and text_of(node) == first and _starts_a_path(node):
            seen.add(match[0])
            source = placed(node)._replace(span=span, statement=span, module=first)
            yield Member(span, source, tuple(names), match[0].decode())


def _starts_a_path(node: Node) -> bool:
    """Other attributes' and macros' arguments are mere tokens, but `derive` takes paths."""
    parent = node.parent or node
    is_derived = parent.type == "token_tree" and text_of(parent.prev_sibling) == "derive"
    return is_derived or parent.type in _PATHS
