"""The names that a Python module binds."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import Words, field_text, has_line, lineage, text_of
from detectors.symbols.outlines import Definition, Outline
from detectors.syntax.parse import span_of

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
}
_REDIRECTS = {
    "__path__": r"__path__\s*(?:\+?=|\[|\.(?:app|ext|ins))",
    **{word: word for word in ("declare_namespace", "meta_path", "sys.modules")},
}
_HOLDERS = (
    *("module", "block", "expression_statement", "decorated_definition", "as_pattern"),
    *("if_statement", "for_statement", "while_statement", "try_statement", "with_statement"),
    *("match_statement", "elif_clause", "else_clause", "except_clause", "finally_clause"),
    *("case_clause", "with_clause", "with_item"),
)


def outline(file: Facts) -> Outline:
    definitions: dict[str, Definition] = {}
    listed = _listed(file)
    for name, node in (*_bound_in(file.syntax.root), *_bound_from_within(file)):
        definitions.setdefault(name, Definition(span_of(node), name in listed))
    is_package = file.path.endswith(("__init__.py", "__init__.pyi"))
    imports = tuple(
        imported._replace(exported_as=imported.binding)
        if imported.binding in listed or (is_package and imported.module.startswith("."))
        else imported
        for imported in file.all(Import)
        if not imported.in_function
    )
    is_open = "__getattr__" in definitions or any(i.binding == "__getattr__" for i in imports)
    is_open |= has_line(file, _DYNAMIC)
    redirects = has_line(file, _REDIRECTS)
    return Outline(definitions, imports, frozenset({""} if is_open else ()), redirects=redirects)


def _listed(file: Facts) -> set[str]:
    """The names in `__all__`."""
    names: set[str] = set()
    for _, node in Words(file).nodes("__all__"):
        for parent, _ in lineage(node) if node.type == "identifier" else ():
            if parent.type == "expression_statement":
                names.update(re.findall(r"[\"'](\w+)[\"']", text_of(parent)))
                break
    return names


def _bound_in(holder: Node) -> Iterator[tuple[str, Node]]:
    for node in holder.named_children:
        kind = node.type
        if kind in ("function_definition", "class_definition"):
            yield field_text(node, "name"), node
        elif kind in ("assignment", "for_statement", "type_alias_statement"):
            target: Node | None = node
            while target is not None and target.type == kind:
                yield from _names_in(target.child_by_field_name("left"))
                target = target.child_by_field_name("right")
        elif kind in ("as_pattern_target", "case_pattern"):
            yield from _names_in(node)
        if kind in _HOLDERS:
            yield from _bound_in(node)


def _names_in(target: Node | None) -> Iterator[tuple[str, Node]]:
    if target is None or target.type in ("attribute", "subscript"):
        return
    if target.type == "identifier":
        yield text_of(target), target
    for child in target.named_children:
        yield from _names_in(child)


def _bound_from_within(file: Facts) -> Iterator[tuple[str, Node]]:
    """Names bound by `global` in a function, or by `:=` outside any."""
    for statement in Words(file).headed_by("global"):
        yield from _names_in(statement)
    for match in re.finditer(rb":=", file.source):
        token = file.syntax.root.descendant_for_byte_range(*match.span())
        around = [parent for parent, _ in lineage(token)] if token and token.type == ":=" else []
        if around and all(parent.type != "function_definition" for parent in around):
            yield from _names_in(around[0].child_by_field_name("name"))
