"""PHP's unused `use` statements."""

import re
from collections import defaultdict
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.imports import Import
from detectors.facts.imports.words import Words, child_of_type, field_text, text_of
from detectors.facts.uses import follows
from detectors.facts.uses.chains import parent_type
from detectors.syntax import span_of


def unused(file: Facts) -> Iterator[Import]:
    imports = list(_imports(file))
    if not imports or file.path.endswith(".blade.php"):
        return
    # Names of classes and functions are not case-sensitive.
    offsets: dict[bytes, list[int]] = defaultdict(list)
    for match in re.finditer(rb"[\w\x80-\xff]+", file.source.lower()):
        offsets[match[0]].append(match.start())
    for imported in imports:
        word = (imported.binding or "").encode().lower()
        if not any(_is_use(file, offset, len(word)) for offset in offsets[word]):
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


def _is_use(file: Facts, offset: int, width: int) -> bool:
    node = file.syntax.root.descendant_for_byte_range(offset, offset + width)
    if node is None or follows(file, offset, (b"$", b"\\", b"->")):
        return False
    if node.type == "comment":
        # Types and annotations follow a tag, and may run over many lines.
        return file.source.find(b"@", node.start_byte, offset) >= 0
    if node.type != "name":
        return False
    while node.parent is not None and parent_type(node) in ("namespace_name", "qualified_name"):
        node = node.parent
    return not parent_type(node).startswith(("namespace_use", "namespace_definition"))
