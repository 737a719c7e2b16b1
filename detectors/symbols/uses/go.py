"""How a Go file uses its imports."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.go import STANDARD_ROOTS
from detectors.symbols.imports.words import Words, is_field, lineage
from detectors.symbols.uses import Member, follows
from detectors.symbols.uses.chains import members_through, parent_type, unambiguous, unshadowed

_DECLARES_BY_NAME = (
    *("parameter_declaration", "variadic_parameter_declaration"),
    *("var_spec", "const_spec", "type_spec"),
)
_DECLARES_A_LIST = ("short_var_declaration", "range_clause", "receive_statement")
_SCOPES = (
    *("block", "function_declaration", "method_declaration", "func_literal", "function_type"),
    *("method_elem", "if_statement", "for_statement", "expression_switch_statement"),
    *(
        "type_switch_statement",
        "expression_case",
        "type_case",
        "communication_case",
        "default_case",
    ),
)


def unused(file: Facts) -> list[Import]:
    words = Words(file)
    found = [
        imported
        for imported in file.all(Import)
        if imported.binding and imported.module != "C" and not _is_named(words, imported.binding)
    ]
    if all(_is_named_for_sure(file, imported) for imported in found):
        return found
    if _has_stray_qualifier(file, words):
        return [imported for imported in found if _is_named_for_sure(file, imported)]
    return found


def _is_named(words: Words, name: str) -> bool:
    return any(_is_qualifier(node) for _, node in unshadowed(words.nodes(name), _surely_hides))


def _surely_hides(node: Node) -> range | None:
    """The name of a type switch is not yet in force in the expression that it switches on."""
    is_alias = node.parent is not None and parent_type(node.parent) == "type_switch_statement"
    return None if is_alias else _shadow_of(node)


def _is_qualifier(node: Node) -> bool:
    is_name = node.type in ("identifier", "package_identifier")
    return is_name and parent_type(node) in ("selector_expression", "qualified_type")


def _is_named_for_sure(file: Facts, imported: Import) -> bool:
    """A package need not be named after its folder, though the standard library's are."""
    has_alias = file.text_of(imported.span)[0] not in '"`'
    return has_alias or imported.module.partition("/")[0] in STANDARD_ROOTS


def _has_stray_qualifier(file: Facts, words: Words) -> bool:
    """Whether some `x.Name` has an `x` that nothing in the file accounts for."""
    qualifiers = set(re.findall(r"(?<![\w.])([A-Za-z]\w*)\.[A-Z]", file.text))
    for name in qualifiers - {imported.binding for imported in file.all(Import)}:
        code = [(at, node) for at, node in words.nodes(name) if "identifier" in node.type]
        bare = [node for at, node in code if not follows(file, at, b".")]
        if bare and all(map(_is_qualifier, bare)):
            return True
    return False


def members(file: Facts) -> Iterator[Member]:
    # The standard library is not checked, and its uses are most of a file's.
    imports = [i for i in file.all(Import) if i.module.partition("/")[0] not in STANDARD_ROOTS]
    for member in members_through(file, unambiguous(imports), _is_plain_use, _shadow_of):
        if member.names[0][0].isupper():
            yield member


def _is_plain_use(node: Node) -> bool:
    return node.type in ("identifier", "package_identifier")


def _shadow_of(node: Node) -> range | None:
    declaration = node.parent
    if declaration is not None and declaration.type == "expression_list":
        names, declaration = declaration, declaration.parent
        if declaration is not None and is_field(declaration, "alias", names):
            return range(*declaration.byte_range)
        if declaration is None or declaration.type not in _DECLARES_A_LIST:
            return None
        if not is_field(declaration, "left", names):
            return None
    elif declaration is None or declaration.type not in _DECLARES_BY_NAME:
        return None
    scope = next((s for s, _ in lineage(declaration) if s.type in _SCOPES), declaration)
    return range(declaration.end_byte, scope.end_byte)
