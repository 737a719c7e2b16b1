"""How JavaScript and TypeScript bind names."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import ClassVar

from tree_sitter import Node

from detectors.languages import Language
from detectors.languages.dialect import Dialect, Space
from detectors.languages.javascript import exports, imports
from detectors.languages.nodes import child_of_type, field_text, parent_type, parts_of, text_of
from detectors.model import Span
from detectors.names import Definition, Export, Import, Kind, Parameter, Passing, Visibility

_LISTS = (
    *("lexical_declaration", "variable_declaration", "using_declaration", "formal_parameters"),
    *("object_pattern", "array_pattern", "rest_pattern", "parenthesized_expression"),
)
_ASSIGNMENTS = (
    *("assignment_pattern", "object_assignment_pattern", "assignment_expression"),
    "for_in_statement",
)
_TYPES = (
    *("interface_declaration", "type_alias_declaration", "type_parameter", "mapped_type_clause"),
    "infer_type",
)
_TYPES_AND_VALUES = (
    *("class", "class_declaration", "abstract_class_declaration", "enum_declaration"),
    *("internal_module", "module", "import_alias"),
)
_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
#: How a file with no `export` or `exports` may offer names all the same.
_OTHER_WAYS = {
    **{word: rf"\b{word}\b" for word in ("module", "define", "declare", "goog", "System")},
    "this": r"^this\.|\(this\b",
}
#: What JSX compiles to calls of, by default or by a usual `jsxFactory` setting.
_JSX_FACTORIES = ("react", "preact", "h", "m", "dom", "fragment", "vue", "inferno", "nano")
#: A value that only stands in one of these is being looked for, and may not be there.
_TESTS = ("unary_expression", "binary_expression", "parenthesized_expression")


class JavaScript(Dialect):
    patterns: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(_LISTS, ""),
        **dict.fromkeys(_ASSIGNMENTS, "left"),
        **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
        **dict.fromkeys(("catch_clause", "arrow_function"), "parameter"),
        "variable_declarator": "name",
        "pair_pattern": "value",
    }
    identifiers = frozenset(
        {"identifier", "type_identifier", "shorthand_property_identifier_pattern"}
        | {"property_identifier"}
    )
    member = "member_expression"
    spaces: ClassVar[Mapping[str, Space]] = {
        **dict.fromkeys(_TYPES, Space.TYPE),
        **dict.fromkeys(_TYPES_AND_VALUES, Space.BOTH),
    }
    is_exact = binds_definitions = True
    selectors = ()
    separator = rb"[?!]?\.#?"
    doc_link = (
        r"(?:\{[^@]*|\{@\w+[^}]*"
        r"|@(?:jsx\w*|see|extends|augments|implements|throws|memberof|mixes|borrows|template)\s.*)\Z"
    )
    opt_outs: ClassVar[Mapping[str, str]] = {
        "eslint-disable": r"/\*\s*eslint-disable\s*\*/|eslint-disable\s.{0,200}unused",
        "eval(": r"(?<![\w.])eval\(",
    }
    wrappers = frozenset({"export_statement"})
    decorators = frozenset({"decorator"})
    heritage = frozenset(
        {"class_heritage", "extends_clause", "implements_clause", "extends_type_clause"}
    )
    passing: ClassVar[Mapping[str, Passing]] = {"rest_pattern": Passing.REST}

    @classmethod
    def queries(cls, language: Language) -> list[str]:
        is_typed = "typescript" in (language.grammar or "")
        own = "typescript/names.scm" if is_typed else "javascript/fields.scm"
        tags = ["javascript/tags.scm"] if "javascript/jsx.scm" in language.queries else []
        return ["javascript/names.scm", own, *tags]

    def targets_in(self, pattern: Node) -> list[Node]:
        if pattern.type in ("infer_type", "import_alias", "nested_identifier"):
            return pattern.named_children[:1]
        return super().targets_in(pattern)

    def is_sloppy(self) -> bool:
        first = text_of(next(iter(parts_of(self.root)), None))[1:11]
        return not (self.captured("import") or self.captured("export") or first == "use strict")

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            yield from () if statement.has_error else imports.declared(statement)
        for statement in self.captured("export"):
            yield from imports.passed_on(statement)
        for keyword in self.captured("import.call"):
            yield from imports.called(keyword.parent or keyword)
        yield from imports.required(self.tokens_with(b"require"))
        tokens = (*self.tokens_with(b"import("), *self.tokens_with(b"@import"))
        for comment in {token for token in tokens if token.type == "comment"}:
            yield from imports.documented(comment)

    def passed_on(self) -> list[Node]:
        return [each for each in self.captured("export") if each.child_by_field_name("source")]

    def exports(self) -> dict[str, Export]:
        found = {name: each for name, each in self._exports.items() if name != exports.UNLISTED}
        if self._assigned or not self._statements:
            place = self._assigned[0][1].span if self._assigned else Span(1, 1)
            local = self._exports.get(exports.UNLISTED, Export(place)).local
            found.setdefault("default", Export(place, local, implied=True))
        return found

    def is_open(self) -> bool:
        if self._statements or self._assigned:
            return exports.UNLISTED in self._exports
        return self.has_line(_OTHER_WAYS)

    @cached_property
    def _statements(self) -> list[Node]:
        return [each for each in self.root.children if each.type == "export_statement"]

    @cached_property
    def _assigned(self) -> list[tuple[str, Export]]:
        return list(exports.assigned(self.tokens_with(b"exports")))

    @cached_property
    def _exports(self) -> dict[str, Export]:
        found: dict[str, Export] = {}
        stated = (pair for each in self._statements for pair in exports.stated(each, self.bound_by))
        for name, export in (*stated, *self._assigned):
            found.setdefault(name, export)
        return found

    @cached_property
    def _exported(self) -> set[str]:
        return {each.local or name for name, each in self._exports.items()}

    def declared_names(self, node: Node) -> list[str]:
        if node.type == "class":
            holder = node.parent or node
            if holder.type == "variable_declarator":
                return [field_text(holder, "name")]
            is_default = holder.type == "export_statement" or field_text(holder, "left") == (
                "module.exports"
            )
            return [field_text(node, "name") or "default"] if is_default else []
        named = node.child_by_field_name("property") or node.child_by_field_name("pattern")
        return [text_of(named)] if named else super().declared_names(node)

    def kind_of(self, node: Node, captured: Kind) -> Kind:
        return Kind.FUNCTION if _function_in(node) != node else captured

    def header_of(self, node: Node) -> list[Node]:
        function = _function_in(node)
        return super().header_of(node) + (function.children if function != node else [])

    def decorators_of(self, node: Node, header: list[Node]) -> tuple[str, ...]:
        above = self.decorators_above(node) if node.type == "method_definition" else ()
        return above + super().decorators_of(node, header)

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        if parent is None:
            return Visibility.PUBLIC if name in self._exported else Visibility.PRIVATE
        if name.startswith("#"):
            return Visibility.PRIVATE
        return super().visibility_of(node, name, modifiers, parent)

    def parameter_list(self, node: Node) -> Node | None:
        field = _function_in(node).child_by_field_name
        return field("parameters") or field("parameter")

    def result_of(self, node: Node) -> str:
        return super().result_of(_function_in(node))

    def parameters_in(self, listed: Node) -> Iterator[Parameter]:
        if listed.type == "identifier":
            return iter([Parameter(text_of(listed))])
        return (each for each in super().parameters_in(listed) if each.name != "this")

    def fields_among(self, parameters: Node) -> list[Node]:
        marks = ("accessibility_modifier", "readonly")
        return [each for each in parameters.named_children if child_of_type(each, *marks)]

    def full_name(self, imported: Import) -> str:
        return imported.module if imported.name == "default" else super().full_name(imported)

    def module_reached(
        self, names: Sequence[str], imported: Import | None, offset: int
    ) -> Import | None:
        if imported is None or imported.name or names[1].startswith(imports.OF_EVERY_OBJECT):
            return None
        access = self.token_at(offset).parent
        user = access.parent if access else None
        if access is None or user is None or child_of_type(access, "optional_chain"):
            return None
        # A test may look at a name to show that it is not there, and a program to see if it is.
        if user.type == "arguments" and text_of(user.prev_sibling).startswith(("expect", "assert")):
            return None
        return None if user.type in _TESTS else imported

    def expects_absence(self, name: Node) -> bool:
        """A member may only be tried, as in `list.append?.(x)`."""
        return name.type != "identifier" and self.source.startswith(b"?.(", name.end_byte)

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        is_doc = self.source.startswith((b"/**", b"/*:"), token.start_byte)
        is_doc = is_doc or "@jsx" in self.before(offset, token.start_byte)
        return is_doc and super().mentions(name, token, offset)

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        name = (imported.binding or "").lower()
        if imported.guarded or name.startswith("_") or name == "should":
            return True
        is_factory = (
            name in _JSX_FACTORIES or name.startswith("jsx") or name.endswith("createelement")
        )
        if is_factory and self._has_jsx:
            return True
        if not imported.is_call:
            return False
        return imported.binding in self._exported or b"/* exported" in self.source

    @cached_property
    def _has_jsx(self) -> bool:
        ends = chain(self.tokens_with(b"</"), self.tokens_with(b"/>"))
        return any(parent_type(token).startswith("jsx_") for token in ends)


def _function_in(node: Node) -> Node:
    """The function that a variable or a field is given, or else the node itself."""
    value = node.child_by_field_name("value")
    return value if value is not None and value.type in _FUNCTION_VALUES else node


DIALECT = JavaScript
