"""The imports of JavaScript and TypeScript: statements, `require`, `import()` and JSDoc."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from detectors.languages.nodes import (
    child_of_type,
    field_text,
    is_field,
    lineage,
    span_of,
    text_of,
)
from detectors.model import Span
from detectors.names import EVERYTHING, Import

_FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
)
_BRANCHES = ("if_statement", "ternary_expression", "switch_statement", "binary_expression")
_TYPES = ("type_annotation", "type_query", "type_alias_declaration", "type_arguments")
_TAKES_A_VALUE = ("variable_declarator", "call_expression")
#: How the names begin that a module has without exporting them.
OF_EVERY_OBJECT = ("__", "hasOwnProperty", "toString")
_FAILURE_TESTS = ("catch", "rejects", "toThrow")
#: `@import ... from "x"`, or `import("x")` within the braces of a tag's type.
_IN_JSDOC = (
    rb"@import\s[^\"'@]{1,500}[\"'](?P<listed>[^\"'\n]+)"
    rb"|(?P<tag>@(?!example)\w+\s+\{)|(?P<brace>[{}])|\bimport\(\s*[\"'](?P<typed>[^\"'\n]+)"
)


def required(tokens: Iterable[Node]) -> Iterator[Import]:
    """The imports among the tokens that spell `require`."""
    hidden_until = 0
    for node in tokens:
        is_name = node.type == "identifier" and node.text == b"require"
        if not is_name or node.start_byte < hidden_until or (parent := node.parent) is None:
            continue
        if is_field(parent, "function", node):
            yield from called(parent)
        elif parent.type in ("formal_parameters", "required_parameter"):
            # A loader that is handed in, as AMD's is, has its own idea of where modules lie.
            hidden_until = next((f.end_byte for f, _ in lineage(node) if f.type in _FUNCTIONS), 0)


def documented(comment: Node) -> Iterator[Import]:
    """The modules that a JSDoc comment takes types from."""
    text, (first, _, start, _), depth = comment.text or b"", span_of(comment), 0
    for match in re.finditer(_IN_JSDOC, text) if text.startswith(b"/**") else ():
        if match["tag"]:
            depth += 1
        elif match["brace"] and depth:
            depth += 1 if match["brace"] == b"{" else -1
        elif module := match["listed"] or (depth and match["typed"]):
            line = first + text.count(b"\n", 0, match.end())
            span = Span(line, line, start + match.end() - len(module), start + match.end())
            yield Import(span, span, module.decode(), type_only=True, is_call=True)


def literal_of(node: Node | None) -> str | None:
    """The text of a string that has no substitution or escape."""
    if node is None or node.type not in ("string", "template_string"):
        return None
    plain = all(part.type == "string_fragment" for part in node.named_children)
    return text_of(node)[1:-1] if plain else None


def name_of(node: Node | None) -> str:
    """An imported or exported name, which may be written as a string."""
    return text_of(node).strip("\"'")


def _whole(statement: Node, source: Node | None) -> Import | None:
    module, span = literal_of(source), span_of(statement)
    if not module:
        return None
    return Import(span, span, module, type_only=child_of_type(statement, "type") is not None)


def declared(statement: Node) -> Iterator[Import]:
    assigned = child_of_type(statement, "import_require_clause")
    whole = _whole(statement, (assigned or statement).child_by_field_name("source"))
    if whole is None:
        return
    clause = assigned or child_of_type(statement, "import_clause")
    found = (
        [item for part in clause.named_children for item in _bound(whole, part)] if clause else []
    )
    yield from [item._replace(name=None) for item in found] if assigned else found or [whole]


def _bound(whole: Import, part: Node) -> Iterator[Import]:
    if part.type == "identifier":
        yield whole._replace(span=span_of(part), name="default", binding=text_of(part))
    elif part.type == "namespace_import":
        yield whole._replace(span=span_of(part), binding=text_of(part.named_children[-1]))
    elif part.type == "named_imports":
        for item, name, alias in specifiers_in(part):
            type_only = whole.type_only or child_of_type(item, "type") is not None
            yield Import(span_of(item), whole.span, whole.module, name, alias, type_only=type_only)


def specifiers_in(clause: Node) -> Iterator[tuple[Node, str, str]]:
    """Each `name as alias` between braces. Without `as`, the alias is the name."""
    for item in clause.named_children:
        if name := name_of(item.child_by_field_name("name")):
            yield item, name, name_of(item.child_by_field_name("alias")) or name


def passed_on(statement: Node) -> Iterator[Import]:
    whole = _whole(statement, statement.child_by_field_name("source"))
    if whole is None:
        return
    if clause := child_of_type(statement, "export_clause"):
        for item, name, alias in specifiers_in(clause):
            yield whole._replace(span=span_of(item), name=name, exported_as=alias)
    elif namespace := child_of_type(statement, "namespace_export"):
        yield whole._replace(exported_as=name_of(namespace.children[-1]))
    else:
        yield whole._replace(name=EVERYTHING, exported_as=EVERYTHING)


def called(call: Node) -> Iterator[Import]:
    arguments = call.child_by_field_name("arguments")
    if call.type != "call_expression" or arguments is None or not arguments.named_children:
        return
    given = [node for node in arguments.named_children if node.type != "comment"]
    module = literal_of(given[0]) if given else None
    if not module:
        return
    whole = _set_among(call, Import(span_of(call), span_of(call), module, is_call=True))
    if "ignore" in text_of(arguments).removeprefix(f"({text_of(given[0])}").lower():
        # A bundler's `/* @vite-ignore */` says that the module turns up only at run time.
        whole = whole._replace(guarded=True)
    value = call
    if field_text(call, "function") == "import":
        value = call.parent if call.parent and call.parent.type == "await_expression" else arguments
    user = value.parent or value
    if user.type == "variable_declarator":
        yield from _destructured(whole, user) or [whole]
    elif user.type == "member_expression" and user.parent and user.parent.type in _TAKES_A_VALUE:
        name = field_text(user, "property")
        yield whole if name.startswith(OF_EVERY_OBJECT) else whole._replace(name=name)
    else:
        yield whole


def _destructured(whole: Import, declarator: Node) -> list[Import]:
    target = declarator.child_by_field_name("name")
    if target is None or declarator.parent is None:
        return []
    whole = whole._replace(statement=span_of(declarator.parent))
    if target.type == "identifier":
        return [whole._replace(span=span_of(target), binding=text_of(target))]
    parts = target.named_children if target.type == "object_pattern" else []
    if any(part.type == "rest_pattern" for part in parts):
        return []
    found = []
    for part in parts:
        key, value = part.child_by_field_name("key"), part.child_by_field_name("value")
        if part.type == "shorthand_property_identifier_pattern":
            key = value = part
        if key and value and "identifier" in key.type and "identifier" in value.type:
            item = whole._replace(span=span_of(part), name=text_of(key), binding=text_of(value))
            found.append(item)
    return found


def _set_among(call: Node, imported: Import) -> Import:
    guarded = conditional = type_only = in_function = False
    for parent, child in lineage(call):
        kind = parent.type
        in_function |= kind in _FUNCTIONS
        conditional |= kind in _BRANCHES
        type_only |= kind in _TYPES
        if kind == "try_statement":
            guarded |= child.type != "finally_clause" and bool(
                child_of_type(parent, "catch_clause")
            )
        elif kind == "member_expression":
            guarded |= field_text(parent, "property").startswith(_FAILURE_TESTS)
        elif kind == "call_expression" and child.type == "arguments":
            callee = parent.child_by_field_name("function") or parent
            guarded |= field_text(callee, "property") in ("throws", "rejects")
    return imported._replace(
        guarded=guarded, conditional=conditional, type_only=type_only, in_function=in_function
    )
