"""What Rust's `use` and `extern crate` bind."""

from collections.abc import Iterator

from tree_sitter import Node

from detectors.languages.nodes import child_of_type, field_text, lineage, span_of, text_of
from detectors.names import EVERYTHING, Import

_COMMENTS = ("line_comment", "block_comment")


def imports_in(statement: Node) -> Iterator[Import]:
    if statement.has_error:
        return
    if statement.type == "extern_crate_declaration":
        name = field_text(statement, "name")
        yield _bind(placed(statement), [name], field_text(statement, "alias"))
    else:
        yield from _leaves(placed(statement), [], statement.child_by_field_name("argument"))


def placed(node: Node) -> Import:
    """An import of nothing yet, with all that a node's place says about it."""
    around = [parent for parent, _ in lineage(node)]
    modules = [field_text(item, "name") for item in reversed(around) if item.type == "mod_item"]
    gated = any("cfg" in mark for item in (node, *around) for mark in attributes_of(item))
    return Import(
        span_of(node),
        span_of(node),
        "",
        exported_as="" if child_of_type(node, "visibility_modifier") else None,
        conditional=gated,
        in_function=any(item.type == "block" for item in around),
        scope=tuple(modules),
    )


def attributes_of(item: Node) -> Iterator[str]:
    """The text of each `#[...]` on an item."""
    above = item.prev_sibling
    while above is not None and above.type in ("attribute_item", *_COMMENTS):
        if above.type == "attribute_item":
            yield text_of(above)
        above = above.prev_sibling


def _segments_of(path: Node | None) -> list[str]:
    """A path's names. A leading `::` gives an empty one."""
    return "".join(text_of(path).split()).replace("r#", "").split("::") if path else []


def _leaves(whole: Import, prefix: list[str], node: Node | None) -> Iterator[Import]:
    if node is None or node.type in _COMMENTS:
        return
    here = whole._replace(span=span_of(node))
    if node.type == "use_list":
        for child in node.named_children:
            yield from _leaves(whole, prefix, child)
    elif node.type == "scoped_use_list":
        path = _segments_of(node.child_by_field_name("path")) or [""]
        yield from _leaves(whole, prefix + path, node.child_by_field_name("list"))
    elif node.type == "use_as_clause":
        path = _segments_of(node.child_by_field_name("path"))
        yield _bind(here, prefix + path, field_text(node, "alias"))
    else:
        yield _bind(here, prefix + _segments_of(node), "")


def _bind(imported: Import, path: list[str], alias: str) -> Import:
    if len(path) > 1 and path[-1] == "self":
        path = path[:-1]
    local = alias.removeprefix("r#") or path[-1]
    is_crate = len(path) == 1 or (len(path) == 2 and not path[0])
    return imported._replace(
        module="::".join(path if is_crate else path[:-1]),
        name=None if is_crate else path[-1],
        binding=None if local in ("_", EVERYTHING) else local,
        exported_as=None if imported.exported_as is None else local,
    )
