"""Whether two syntax trees are the same program. When in doubt, they are not."""

import re

from tree_sitter import Node

from detectors.facts import Facts
from detectors.syntax import Syntax

#: Comments that a compiler, an interpreter, a bundler or a test runner acts on.
_DIRECTIVE = (
    rb"#!|#.{0,20}\bcoding[:=]|#\s*(?:frozen_string_literal|cython|distutils|syntax|escape)\s*[:=]"
    rb"|#\s?(?:SBATCH|PBS|cloud-config)|# /// |# +(?:dependencies|requires-python) ="
    rb"|//(?:go:|export |line |extern )|// ?\+\w|// (?:Unordered )?[Oo]utput:|//> using"
    rb"|// ?swift-tools-version|///\s*<(?:reference|amd)|/\*[!+]|--\s*(?:\+\w|name:|migrate:)"
    rb"|<!--\s*(?:\[if|#)|(?s:.*?)(?:@jsx|@(?:jest|vitest)-environment|__PURE__|@vite-ignore"
    rb"|__NO_SIDE_EFFECTS__|webpack[A-Z]\w+:|#cgo |#include |@ORM\\|@Route\b|@dataProvider\b)"
)
#: Lists in which a last comma changes nothing. A Python subscript or a macro is not one.
_LISTS = {
    "argument_list", "arguments", "parameters", "parameter_list", "list", "set", "dictionary",
    "tuple", "object", "array", "named_imports", "export_clause", "import_from_statement",
    "object_pattern", "object_type", "enum_body", "literal_value", "array_expression", "use_list",
    "field_initializer_list", "field_declaration_list", "enum_variant_list", "array_initializer",
    "array_creation_expression", "table_constructor", "hash",
}  # fmt: skip
#: Not an f-string, which runs code.
_DOCSTRING = re.compile(rb"[rRuU]?['\"]")
#: Nodes in which the white space between children is part of the output.
_MARKUP = {"jsx_element", "element", "text_interpolation"}
#: Families whose grammars give grouping parentheses, and either kind of quote, no meaning.
_LENIENT = {"python", "javascript"}
_PLAIN_STRING = re.compile(rb"""([A-Za-z]*)(?:"([^"'\\\n]*)"|'([^"'\\\n]*)')""")


class _Side:
    def __init__(self, syntax: Syntax) -> None:
        self.has_docstrings = "docstring" in syntax.language.captures
        self.source = syntax.source
        self.comments_are_code = b'import "C"' in self.source  # cgo compiles them.
        self.lenient = syntax.language.family in _LENIENT
        self.optional_semicolons = syntax.language.family == "javascript"

    def text(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def is_prose(self, node: Node) -> bool:
        if node.is_extra and "comment" in node.type:
            return not self.comments_are_code and not re.match(_DIRECTIVE, self.text(node))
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
                parts.append(self._ungrouped(child))
        return parts + self._between(node, position, node.end_byte)

    def _between(self, node: Node, start: int, end: int) -> list[Node | bytes]:
        text = self.source[start:end]
        if text and node.type not in _MARKUP:
            text = text.strip(b" \t\n\\")
        elif node.type == "jsx_element" and b"\n" in text:
            text = text.strip()
        return [text] if text else []

    def _is_punctuation(self, node: Node, child: Node) -> bool:
        kind = child.type
        if kind == ",":
            after, before = child.next_sibling, child.prev_sibling
            while after is not None and after.is_extra:
                after = after.next_sibling
            closes = after is not None and after.type in ")]}"
            is_hole = before is None or not before.is_named
            return closes and not is_hole and node.type in _LISTS
        if kind == ";":
            return self.optional_semicolons and node.type not in (
                "for_statement",
                "empty_statement",
            )
        if kind in ("(", ")"):
            return node.type == "import_from_statement"
        return kind == "line_continuation"

    def _ungrouped(self, node: Node) -> Node:
        while self.lenient and node.type == "parenthesized_expression":
            inner = [child for child in node.named_children if not self.is_prose(child)]
            # `(a?.b).c` stops the short circuit, and `("use strict")` is no directive.
            risky = self.optional_semicolons and re.search(rb"\?\.|^\(['\"]use ", self.text(node))
            if len(inner) != 1 or risky:
                break
            node = inner[0]
        return node

    def literal(self, node: Node) -> bytes | tuple[bytes, bytes] | None:
        """The text of a node in which white space matters, or None for any other node."""
        if node.child_count and not re.search("string|heredoc|scalar|regex|text|^word$", node.type):
            return None
        if node.type == "concatenated_string":
            return None
        text = self.text(node)
        plain = _PLAIN_STRING.fullmatch(text) if self.lenient and node.type == "string" else None
        return (plain[1].lower(), plain[2] or plain[3] or b"") if plain else text


def same_program(base: Facts, head: Facts) -> bool:
    """True only if the two differ in nothing but layout, comments and docstrings."""
    old, new = _Side(base.syntax), _Side(head.syntax)
    pairs = [(base.syntax.root, head.syntax.root)]
    while pairs:
        before, after = pairs.pop()
        if before.type != after.type:
            return False
        # Indentation inside a block scalar or a heredoc is relative to what stands around it.
        if old.text(before) == new.text(after) and before.start_point[1] == after.start_point[1]:
            continue
        if before.is_error or after.is_error:
            return False
        is_root = before == base.syntax.root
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
