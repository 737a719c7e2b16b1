"""How a JavaScript or TypeScript file, or a component with a template, uses its imports."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.javascript import OF_EVERY_OBJECT
from detectors.symbols.imports.words import Words, is_field, lineage, text_of
from detectors.symbols.uses import Member, text_before
from detectors.symbols.uses.chains import members_through, parent_type, unambiguous, unshadowed

_REFERENCES = (
    *("identifier", "type_identifier"),
    *("shorthand_property_identifier", "shorthand_property_identifier_pattern"),
)
#: What JSX compiles to calls of, by default or by a usual `jsxFactory` setting.
_JSX_FACTORIES = r"(?i)(?:p?react|h|m|jsx\w*|dom|fragment|\w*createElement|vue|inferno|nano)$"
_DOC_TYPE = (
    r"(?:\{[^@]*|\{@\w+[^}]*"
    r"|@(?:jsx\w*|see|extends|augments|implements|throws|memberof|mixes|borrows|template)\s.*)\Z"
)
_OPTS_OUT = r"/\*\s*eslint-disable\s*\*/|eslint-disable\s[^\n]{0,200}unused|(?<![\w.])eval\("
_FUNCTIONS = ("function", "method", "program")
#: What may stand around a declared name, with the field that holds it where there are others.
_PATTERNS = {
    **dict.fromkeys(("object_pattern", "array_pattern", "rest_pattern"), ""),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), "left"),
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    "pair_pattern": "value",
}
_TAGS = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
_DECLARES = (
    *("formal_parameters", "required_parameter", "optional_parameter", "arrow_function"),
    *("array_pattern", "object_pattern", "pair_pattern", "rest_pattern", "assignment_pattern"),
    *("object_assignment_pattern", "catch_clause", "for_in_statement", "assignment_expression"),
)


def unused(file: Facts) -> list[Import]:
    words = Words(file)
    found = [
        imported
        for imported in file.all(Import)
        if (name := imported.binding)
        and not (imported.guarded or name.startswith("_") or name == "should")
        and not _is_named(file, words, imported, name)
        and not _is_used_implicitly(file, imported, name)
    ]
    return [] if found and re.search(_OPTS_OUT, file.text) else found


def _is_named(file: Facts, words: Words, imported: Import, name: str) -> bool:
    own = imported.span if imported.is_call else imported.statement

    def hidden_by(node: Node) -> range | None:
        scope = _surely_hides(node)
        return None if scope and own.start in scope else scope

    places = unshadowed(words.nodes(name, outside=own), hidden_by)
    return any(_is_use(file, name, *place) for place in places)


def _surely_hides(node: Node) -> range | None:
    """The block or the function's body in which a name is declared anew, if it is."""
    for parent, child in lineage(node):
        kind = parent.type
        if kind in _PATTERNS and (not _PATTERNS[kind] or is_field(parent, _PATTERNS[kind], child)):
            continue
        if kind == "variable_declarator" and is_field(parent, "name", child):
            scope = parent.parent and parent.parent.parent
        elif kind == "formal_parameters":
            function = parent.parent or parent
            scope = function.child_by_field_name("body") or parent
        elif kind in ("arrow_function", "catch_clause") and is_field(parent, "parameter", child):
            scope = parent
        else:
            break
        return range(*scope.byte_range) if scope else None
    return None


def _is_use(file: Facts, name: str, offset: int, node: Node) -> bool:
    if node.type == "comment":
        before = text_before(file, offset, node.start_byte)
        is_doc = file.source.startswith((b"/**", b"/*:"), node.start_byte) or "@jsx" in before
        return is_doc and re.search(_DOC_TYPE, before) is not None
    if node.type not in _REFERENCES or text_of(node) != name:
        return False
    parent = node.parent or node
    if parent.type == "export_specifier":
        has_source = any(each.child_by_field_name("source") for each, _ in lineage(parent))
        return is_field(parent, "name", node) and not has_source
    is_element = parent.type in _TAGS and name[0].islower() and name.isascii()
    return parent.type != "import_specifier" and not is_element


def _is_used_implicitly(file: Facts, imported: Import, name: str) -> bool:
    if re.match(_JSX_FACTORIES, name) and _has_jsx(file):
        return True
    if imported.is_call:
        statement = file.syntax.node_at(imported.statement)
        if parent_type(statement) == "export_statement" or "/* exported" in file.text:
            return True
    return file.language.embedded and _is_in_template(file, imported, name)


def _has_jsx(file: Facts) -> bool:
    root = file.syntax.root
    for match in re.finditer(rb"</|/>", file.source):
        token = root.descendant_for_byte_range(*match.span())
        if token is not None and parent_type(token).startswith("jsx_"):
            return True
    return False


def _is_in_template(file: Facts, imported: Import, name: str) -> bool:
    """A template may spell `MyBox` as `<my-box>`, `vFocus` as `v-focus`, `cart` as `$cart`."""
    rest = file.source[: imported.statement.start] + file.source[imported.statement.end :]
    text = re.sub(r"from\s+[\"'][^\"'\n]{1,200}", "", rest.decode(errors="replace"))
    spelling = "-?".join(map(re.escape, re.split(r"(?<=.)(?=[A-Z])", name)))
    return re.search(rf"(?i)(?<!\w){spelling}(?!\w)", text) is not None


def members(file: Facts) -> Iterator[Member]:
    namespaces = [i for i in unambiguous(file.all(Import)) if i.name is None]
    for member in members_through(file, namespaces, _is_plain_use, _shadow_of):
        if not member.names[0].startswith(OF_EVERY_OBJECT):
            yield member


def _is_plain_use(node: Node) -> bool:
    access = node.parent
    if node.type != "identifier" or access is None or access.parent is None:
        return False
    # A test may look at a name to show that it is not there, and a program to see if it is.
    user = access.parent
    if user.type == "arguments" and text_of(user.prev_sibling).startswith(("expect", "assert")):
        return False
    return user.type not in ("unary_expression", "binary_expression", "parenthesized_expression")


def _shadow_of(node: Node) -> range | None:
    parent = node.parent
    if parent is None or not (parent.type in _DECLARES or is_field(parent, "name", node)):
        return None
    start = parent if is_field(parent, "name", node) else node
    scopes = (s for s, _ in lineage(start) if any(word in s.type for word in _FUNCTIONS))
    return range(*next(scopes, parent).byte_range)
