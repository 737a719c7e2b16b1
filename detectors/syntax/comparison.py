"""Whether two syntax trees are the same program. When in doubt, they are not."""

import re
from functools import cache

from tree_sitter import Node

from detectors.languages import Layout
from detectors.syntax.parse import Syntax

#: Lists in which a last comma changes nothing. A Python subscript or a macro is not one.
_LISTS = {
    "argument_list", "arguments", "parameters", "parameter_list", "list", "set", "dictionary",
    "tuple", "object", "array", "named_imports", "export_clause", "import_from_statement",
    "object_pattern", "enum_body", "literal_value", "array_expression", "use_list",
    "field_initializer_list", "field_declaration_list", "enum_variant_list", "array_initializer",
    "array_creation_expression", "table_constructor", "hash", "formal_parameters",
    "type_parameters", "value_arguments", "function_value_parameters", "class_parameters",
}  # fmt: skip
#: TypeScript parts their members with a comma, a semicolon or a line break alike.
_MEMBER_LISTS = {"interface_body", "object_type"}
#: Not an f-string, which runs code.
_DOCSTRING = re.compile(rb"[rRuU]?['\"]")
_DIRECTIVE = rb"#!|.{0,40}\b(?:cython|distutils) *:|# ?(?:SBATCH|PBS)|# /// |#.{0,20}-\*-"
_TEMPLATE_TAG = rb"(?s:.*?)(?:(?<!\$)\{\{|\{%|<%)"
#: The grammars rank these operators wrongly, so the parentheses around them must stay.
_MISRANKED = rb"[\^&]|:=|\*\*|\b(?:as|satisfies) "
_OPERATIONS = {
    "binary_operator", "conditional_expression", "named_expression", "binary_expression", "await",
}  # fmt: skip
_LITERAL = "string|heredoc|scalar|regex|text|^char|quoted_template|^word$"
_PLAIN_STRING = rb"""([A-Za-z]*)("{3}|'{3}|"|')((?:[^"'\\]|\\[^"'])*+)\2"""


class _Side:
    def __init__(self, syntax: Syntax) -> None:
        self.source, self.layout = syntax.source, syntax.language.layout
        self.has_docstrings = "docstring" in syntax.language.captures
        self.has_docstrings &= not self._found(self.layout.reads_docstrings)
        self.comments_are_code = bool(self._found(self.layout.reads_comments))
        self.directive = _directive(self.layout)

    def fixed_text(self) -> list[bytes]:
        """What matters by its place in the file, where the tree does not show it."""
        shebang = self.source.partition(b"\n")[0] if self.source.startswith(b"#!") else b""
        return [shebang, *self._found(self.layout.fixed)]

    def _found(self, pattern: str) -> list[bytes]:
        return re.findall(pattern.encode(), self.source) if pattern else []

    def text(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def is_prose(self, node: Node) -> bool:
        if node.is_extra and "comment" in node.type:
            return not (self.comments_are_code or self.directive.match(self.text(node)))
        if not self.has_docstrings or node.type != "expression_statement":
            return False
        is_string = node.child_count == 1 and node.children[0].type == "string"
        return is_string and _DOCSTRING.match(self.source, node.start_byte) is not None

    def parts(self, node: Node) -> list[Node | bytes]:
        """A node's children that matter, and any text between them that no child covers."""
        parts: list[Node | bytes] = []
        position = node.start_byte
        for child in node.children:
            parts += self._between(node, position, child.start_byte)
            position = child.end_byte
            if not self.is_prose(child) and not self._is_punctuation(node, child):
                parts.append(self._ungrouped(node, child))
        return parts + self._between(node, position, node.end_byte)

    def _between(self, node: Node, start: int, end: int) -> list[Node | bytes]:
        text = self.source[start:end]
        if not text:
            return []
        if node.type in self.layout.spaced:
            is_dropped = node.type == "jsx_element" and b"\n" in text and not text.strip()
            return [] if is_dropped else [text]
        text = text.replace(b"\\\n", b"")
        if node.type in self.layout.touching:
            return [text.strip() or b" "] if text else []
        is_inside = node.start_byte < start and end < node.end_byte
        if is_inside and b"\n" in text and chr(self.source[end]) in self.layout.starts_afresh:
            return [b"\n"]
        return [text.strip()] if text.strip() else []

    def _is_punctuation(self, node: Node, child: Node) -> bool:
        kind = child.type
        if kind == ",":
            after, before = child.next_sibling, child.prev_sibling
            while after is not None and after.is_extra:
                after = after.next_sibling
            closes = after is not None and after.type in ")]}"
            if node.type in _MEMBER_LISTS:
                return True
            is_hole = before is None or not before.is_named
            return closes and not is_hole and node.type in _LISTS
        if kind == ";":
            is_needed = node.type in ("for_statement", "empty_statement")
            # In a class, `get` and a line break begin an accessor; `get;` is a field.
            ends_field = self.source.endswith((b" get", b" set", b" static"), 0, child.start_byte)
            return self.layout.optional_semicolons and not is_needed and not ends_field
        if kind in ("(", ")"):
            return node.type == "import_from_statement"
        return kind == "line_continuation"

    def _ungrouped(self, parent: Node, node: Node) -> Node:
        if parent.type == "arrow_function" and re.fullmatch(rb"\(\w+\)", self.text(node)):
            return (
                node.named_descendant_for_byte_range(node.start_byte + 1, node.end_byte - 1) or node
            )
        while self.layout.free_grouping and node.type == "parenthesized_expression":
            inner = [child for child in node.named_children if not self.is_prose(child)]
            # `(a?.b).c` stops the short circuit, and `("use strict")` is no directive.
            risky = self.layout.optional_semicolons and re.search(
                rb"\?\.|^\(['\"]use ", self.text(node)
            )
            is_misranked = parent.type in _OPERATIONS and re.search(_MISRANKED, self.text(node))
            if len(inner) != 1 or risky or is_misranked:
                break
            node = inner[0]
        return node

    def literal(self, node: Node) -> bytes | tuple[bytes, bytes] | None:
        """The text of a node in which white space matters, or None for any other node."""
        if node.child_count and not re.search(_LITERAL, node.type):
            return None
        if node.type == "concatenated_string":
            return None
        text = self.text(node)
        if node.type == "jsx_text":  # JSX joins its lines with one space, and drops their margins.
            return b" ".join(filter(None, _without_margins(text)))
        is_string = self.layout.free_grouping and node.type == "string"
        plain = re.fullmatch(_PLAIN_STRING, text) if is_string else None
        return (plain[1].lower(), plain[3]) if plain else text


@cache
def _directive(layout: Layout) -> re.Pattern[bytes]:
    """Comments that a compiler, a bundler, a framework or a test runner acts on."""
    patterns = (_DIRECTIVE, layout.directives.encode(), _TEMPLATE_TAG if layout.templated else b"")
    return re.compile(b"|".join(filter(None, patterns)))


def _without_margins(text: bytes) -> list[bytes]:
    first, *rest = text.split(b"\n")
    if not rest:
        return [first]
    return [first.rstrip(), *(line.strip() for line in rest[:-1]), rest[-1].lstrip()]


def same_program(base: Syntax, head: Syntax) -> bool:
    """True only if the two differ in nothing but layout, comments and docstrings."""
    old, new = _Side(base), _Side(head)
    if old.fixed_text() != new.fixed_text():
        return False
    pairs = [(base.root, head.root)]
    while pairs:
        before, after = pairs.pop()
        if before.type != after.type:
            return False
        # Indentation inside a block scalar or a heredoc is relative to what stands around it.
        if old.text(before) == new.text(after) and before.start_point[1] == after.start_point[1]:
            continue
        if before.is_error or after.is_error:
            return False
        is_root = before == base.root
        literals = (None, None) if is_root else (old.literal(before), new.literal(after))
        if literals != (None, None):
            if literals[0] != literals[1]:
                return False
            continue
        children = _paired(old.parts(before), new.parts(after))
        if children is None:
            return False
        pairs += reversed(children)
    return True


def _paired(old: list[Node | bytes], new: list[Node | bytes]) -> list[tuple[Node, Node]] | None:
    if len(old) != len(new):
        return None
    pairs = []
    for before, after in zip(old, new, strict=True):
        if isinstance(before, Node) and isinstance(after, Node):
            pairs.append((before, after))
        elif before != after:
            return None
    return pairs
