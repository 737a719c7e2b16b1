"""How Python binds names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from detectors.languages.dialect import Dialect
from detectors.languages.nodes import child_of_type, field_text, lineage, span_of, text_of
from detectors.languages.python import purposes
from detectors.languages.python.imports import imports_in
from detectors.names import Definition, Export, Import, Parameter, Passing, Visibility

#: Ways of making names at run time, each behind a word that is cheap to look for.
_DYNAMIC = {
    "globals": r"\bglobals\(\)(?!\.get\(|\[[^\]\n]{1,80}\](?! *=[^=]))|\bf_globals\b",
    "locals()": r"\blocals\(\)(?:\[|\.update|\.setdefault)",
    "vars(": r"\bvars\(\)",
    "exec": r"(?<![\w.])exec(?:file)?\(",
    "modules[": r"modules\[\s*(?:__name__|__package__|__spec__)",
    # A module that hands its own name to a call may be asking to be filled in.
    "__name__": (
        r"^[\w.]++\([^\n]{0,200}\b__name__\b(?<!getLogger\(__name__)"
        r"|import_module\(__name__\)|modules\.get\(__name__"
    ),
    "global_enum": "global_enum",
    "__getattr__": r"^(?:def __getattr__|__getattr__\b|from .*\b__getattr__|\w+, __getattr__)",
}
_REDIRECTS = {
    "__path__": r"__path__\s*(?:\+?=|\[|\.(?:app|ext|ins))",
    **{word: word for word in ("declare_namespace", "meta_path", "sys.modules")},
}
_CHECKS_FIRST = ("AttributeError", "version_info", "PY2", "PY3", "sys.implementation")
_SEQUENCES = (
    *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target"),
    *("dictionary_splat_pattern", "tuple", "list", "list_splat", "parenthesized_expression"),
    *("parameters", "lambda_parameters", "type_parameter", "type", "splat_type"),
    *("global_statement", "nonlocal_statement"),
    *("case_pattern", "union_pattern", "splat_pattern", "as_pattern"),
)
_ASSIGNMENTS = (
    *("assignment", "augmented_assignment", "for_statement", "for_in_clause"),
    "type_alias_statement",
)
#: Of these, only the first child is bound.
_HEADED = ("typed_parameter", "constrained_type", "generic_type")


class Python(Dialect):
    patterns: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(_SEQUENCES, ""),
        **dict.fromkeys(_ASSIGNMENTS, "left"),
        **dict.fromkeys(("default_parameter", "typed_default_parameter"), "name"),
    }
    member = "attribute"
    ordered = frozenset({"class"})
    is_exact = binds_definitions = True
    receivers = ("self", "cls")
    doc_link = r"#\s*type:|:\w+:`"
    opt_outs: ClassVar[Mapping[str, str]] = {
        "noqa": r"#\s*(?:ruff|flake8):\s*noqa(?:(?!:)|:.{0,200}F401)",
        "pylint": r"#\s*pylint:\s*skip-file|^#\s*pylint:\s*disable=.{0,200}(?:unused-import|W0611)",
        "pyright": r"#\s*pyright:.{0,200}reportUnusedImport",
        "sys.modules": r"sys\.modules\[__name__\]",
        **{f"{name}()": rf"(?<![\w.]){name}\(\)" for name in ("globals", "locals", "vars")},
    }
    wrappers = frozenset({"decorated_definition"})
    decorators = frozenset({"decorator"})
    heritage = frozenset({"argument_list"})
    passing: ClassVar[Mapping[str, Passing]] = {
        "list_splat_pattern": Passing.REST,
        "dictionary_splat_pattern": Passing.NAMED_REST,
    }
    usual_passing = Passing.EITHER

    def targets_in(self, pattern: Node) -> list[Node]:
        kind = pattern.type
        if kind in _HEADED:
            return pattern.named_children[:1]
        if kind in ("class_pattern", "keyword_pattern"):
            return pattern.named_children[1:]
        if kind in ("case_clause", "dict_pattern"):
            captures = ("case_pattern", "splat_pattern")
            return [part for part in pattern.named_children if part.type in captures]
        # In a `case`, a bare name captures the subject, and a dotted one is compared with it.
        if kind == "dotted_name" and pattern.child_count == 1:
            return pattern.children
        return super().targets_in(pattern)

    def evaluated_outside(self, comprehension: Node) -> list[Node]:
        first = child_of_type(comprehension, "for_in_clause")
        return first.children_by_field_name("right") if first else []

    def imports(self) -> Iterator[Import]:
        for statement in self.captured("import"):
            yield from imports_in(statement)

    def exports(self) -> dict[str, Export]:
        listed = {}
        for token in self.tokens_with(b"__all__"):
            above = (parent for parent, _ in lineage(token) if token.type == "identifier")
            if statement := next((s for s in above if s.type == "expression_statement"), None):
                for name in re.findall(r"[\"'](\w+)[\"']", text_of(statement)):
                    listed[name] = Export(span_of(statement), name)
        return listed

    def promised_names(self) -> Iterator[Node]:
        """Those of a plain `__all__`, unless the module goes on to work on that list."""
        statements = [token.parent for token in self.tokens_with(b"__all__")]
        listed = statements[0] if len(statements) == 1 else None
        items = (
            listed.child_by_field_name("right") if listed and listed.type == "assignment" else None
        )
        if items and items.type in ("list", "tuple", "expression_list"):
            for item in items.named_children:
                if item.type == "string" and text_of(item)[1:-1].isidentifier():
                    yield item.named_children[1]

    def is_open(self) -> bool:
        return self.has_line(_DYNAMIC)

    def redirects(self) -> bool:
        return self.has_line(_REDIRECTS)

    def visibility_of(
        self, node: Node, name: str, modifiers: set[str], parent: Definition | None
    ) -> Visibility:
        is_private = name.startswith("_") and not name.endswith("__")
        return Visibility.PRIVATE if is_private else Visibility.PUBLIC

    def parameters_in(self, listed: Node) -> Iterator[Parameter]:
        found: list[Parameter] = []
        is_past_star = False
        for each in super().parameters_in(listed):
            if each.name == "/":
                found = [earlier._replace(passing=Passing.POSITION) for earlier in found]
            elif is_past_star and each.passing is Passing.EITHER:
                found.append(each._replace(passing=Passing.NAME))
            elif each.name:
                found.append(each)
            is_past_star |= each.passing is Passing.REST or not each.name
        return iter(found)

    def meaning(self, imported: Import) -> Import:
        """`import a.b` binds only `a`."""
        root, dot, _ = imported.module.partition(".")
        is_rooted = dot and imported.name is None and root == imported.binding
        return imported._replace(module=root) if is_rooted else imported

    def full_name(self, imported: Import) -> str:
        is_bare = imported.module.endswith(".")
        return f"{imported.module}{imported.name}" if is_bare else super().full_name(imported)

    def module_reached(
        self, names: Sequence[str], imported: Import | None, offset: int
    ) -> Import | None:
        if imported is None or (imported.name or "")[:1].isupper():
            return None
        is_tentative = any(offset in each for each in self._tentative)
        return None if is_tentative or not self._probed.isdisjoint(names[1:]) else imported

    def expects_absence(self, name: Node) -> bool:
        errors = ("NameError", "AttributeError")
        return any(_guards_with(parent, errors) for parent, _ in lineage(name))

    @cached_property
    def _probed(self) -> set[str]:
        """The members that `hasattr` and its kin ask about."""
        lines = "\n".join(self.lines_with(b"attr("))
        return set(re.findall(r"attr\([\w. ]{1,80},\s*[\"'](\w+)", lines))

    @cached_property
    def _tentative(self) -> list[range]:
        """The code that is ready to fail, or runs only on some versions or platforms."""
        tokens = (token for word in _CHECKS_FIRST for token in self.tokens_with(word.encode()))
        around = {parent for token in tokens for parent, _ in lineage(token)}
        return [range(*node.byte_range) for node in around if _guards_with(node, _CHECKS_FIRST)]

    def mentions(self, name: str, token: Node, offset: int) -> bool:
        if self.source.endswith(b".", 0, offset):
            return False
        if token.type == "string_content":
            line = self.before(offset, token.start_byte).rpartition("\n")[2]
            return purposes.string_uses(name, token, line)
        return super().mentions(name, token, offset)

    def keeps(self, imported: Import, path: str, is_test: bool) -> bool:
        # A package's re-exports are left out one by one.
        if not path.endswith("__init__.py") and self._only_imports:
            return True
        return purposes.has_purpose(imported, self.token_at(imported.span.start), path, is_test)

    @cached_property
    def _only_imports(self) -> bool:
        return purposes.only_imports(self.root)

    def injects(self, declaration: Node, is_test: bool) -> bool:
        """pytest hands a test or a fixture the one that its parameter names."""
        is_decorated = any(each.type == "decorated_definition" for each, _ in lineage(declaration))
        return declaration.type == "parameters" and (is_test or is_decorated)


def _guards_with(node: Node, words: Sequence[str]) -> bool:
    """Whether a node runs its code under a condition, handler or manager with one of some words."""
    if node.type == "try_statement":
        tests = [field_text(clause, "value") for clause in node.children]
    elif node.type == "with_statement":
        tests = [text_of(child_of_type(node, "with_clause"))]
    elif node.type in ("conditional_expression", "boolean_operator"):
        tests = [text_of(node)]
    else:
        tests = [field_text(node, "condition")]
    return any(word in test for test in tests for word in words)


DIALECT = Python
