"""PHP's unused `use` statements."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words, child_of_type, field_text, is_field, text_of
from detectors.symbols.uses import follows, text_before
from detectors.symbols.uses.chains import parent_type
from detectors.syntax.parse import span_of

_TYPE_POSITION = r"(?:@(?:[\w-]+\s+)?|[|<?(&])\Z"
_LABELLED = ("method_declaration", "argument", "enum_case")


def unused(file: Facts) -> Iterator[Import]:
    imports = list(_imports(file))
    if not imports or file.path.endswith(".blade.php"):
        return
    # Names of classes and functions are not case-sensitive.
    offsets: dict[bytes, list[int]] = defaultdict(list)
    for match in re.finditer(rb"[\w\x80-\xff]+", file.source.lower()):
        offsets[match[0]].append(match.start())
    for imported in imports:
        name = (imported.binding or "").encode()
        if not any(_is_use(file, offset, name) for offset in offsets[name.lower()]):
            yield imported


def _imports(file: Facts) -> Iterator[Import]:
    for statement in Words(file).headed_by("use"):
        if statement.type != "namespace_use_declaration":
            continue
        prefix = text_of(child_of_type(statement, "namespace_name"))
        for clause in (statement.child_by_field_name("body") or statement).named_children:
            if clause.type == "namespace_use_clause":
                path = text_of(child_of_type(clause, "qualified_name", "name"))
                module, _, name = f"{prefix}\\{path}".strip("\\").rpartition("\\")
                binding = field_text(clause, "alias") or name
                yield Import(span_of(clause), span_of(statement), module, name, binding)


def _is_use(file: Facts, offset: int, name: bytes) -> bool:
    node = file.syntax.root.descendant_for_byte_range(offset, offset + len(name))
    if node is None or follows(file, offset, (b"$", b"\\", b"->", b"::")):
        return False
    if node.type == "comment":
        # Types and annotations follow a tag, and may run over many lines.
        is_tagged = file.source.find(b"@", node.start_byte, offset) >= 0
        is_spelled = file.source.startswith(name, offset)
        is_type = is_spelled or re.search(
            _TYPE_POSITION, text_before(file, offset, node.start_byte)
        )
        return is_tagged and bool(is_type)
    if node.type != "name" or _is_a_label(node):
        return False
    while node.parent is not None and parent_type(node) in ("namespace_name", "qualified_name"):
        node = node.parent
    return not parent_type(node).startswith(("namespace_use", "namespace_definition"))


def _is_a_label(name: Node) -> bool:
    """Whether it names a method, a constant or an argument, which no import stands for."""
    parent = name.parent or name
    if parent.type == "const_element":
        return parent.start_byte == name.start_byte
    return parent.type in _LABELLED and is_field(parent, "name", name)
