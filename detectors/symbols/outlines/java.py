"""The types of a Java file, and their members."""

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports.words import child_of_type, field_text, text_of
from detectors.symbols.outlines import Definition, Outline, dotted
from detectors.syntax.parse import span_of

_TYPES = ("class", "interface", "enum", "record", "annotation_type")
_SUPERTYPES = ("superclass", "super_interfaces", "extends_interfaces")


def outline(file: Facts) -> Outline:
    root = file.syntax.root
    types = _Types(has_lombok="lombok" in file.text)
    types.read(root, "", public=True)
    clause = child_of_type(root, "package_declaration") or root
    package = text_of(child_of_type(clause, "scoped_identifier", "identifier"))
    return Outline(types.definitions, open_scopes=frozenset(types.open_scopes), package=package)


class _Types:
    def __init__(self, has_lombok: bool) -> None:
        self.definitions: dict[str, Definition] = {}
        self.open_scopes: set[str] = set()
        self._has_lombok = has_lombok

    def read(self, body: Node, scope: str, public: bool) -> None:
        for node in body.named_children:
            if node.type == "enum_body_declarations":
                self.read(node, scope, public)
                continue
            modifiers = text_of(child_of_type(node, "modifiers")).split()
            is_implied = body.type in ("interface_body", "enum_body") and "private" not in modifiers
            is_public = public and ("public" in modifiers or is_implied)
            for named in node.children_by_field_name("declarator") or [node]:
                if name := field_text(named, "name"):
                    span = span_of(named.child_by_field_name("name") or named)
                    definition = Definition(span, is_public, "private" not in modifiers)
                    self.definitions.setdefault(dotted(scope, name), definition)
            if node.type.removesuffix("_declaration") in _TYPES:
                self._enter(node, dotted(scope, field_text(node, "name")), is_public)

    def _enter(self, declaration: Node, scope: str, public: bool) -> None:
        if self._has_lombok or child_of_type(declaration, *_SUPERTYPES):
            self.open_scopes.add(scope)
        if declaration.type == "record_declaration":
            self.read(declaration.child_by_field_name("parameters") or declaration, scope, False)
        elif declaration.type == "enum_declaration":
            for name in ("values", "valueOf"):
                self.definitions[dotted(scope, name)] = Definition(span_of(declaration))
        if body := declaration.child_by_field_name("body"):
            self.read(body, scope, public)
