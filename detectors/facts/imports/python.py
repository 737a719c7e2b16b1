"""Python's imports."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.facts import Facts
from detectors.facts.imports import EVERYTHING, Import
from detectors.facts.imports.words import Words, child_of_type, field_text, lineage, text_of
from detectors.syntax import span_of
from detectors.text import squash

_CATCHES_ABSENCE = r"Import|NotFound|NotAvailable|NotInstalled|Attribute|\b(?:Base)?Exception\b"
_EXPECTS_FAILURE = r"(?i)suppress|raises|import|optional"
_BRANCHES = ("if_statement", "elif_clause", "case_clause", "conditional_expression")


class Setting(NamedTuple):
    """What surrounds a piece of code. The fields are those of `Import`."""

    guarded: bool
    conditional: bool
    type_only: bool
    in_function: bool


def imports(file: Facts) -> Iterator[Import]:
    for statement in Words(file).headed_by("import"):
        if statement.type in ("import_statement", "import_from_statement"):
            yield from () if statement.has_error else _imports_in(statement)


def _imports_in(statement: Node) -> Iterator[Import]:
    source = squash(field_text(statement, "module_name")).replace("\\", "")
    span = span_of(statement)
    whole = Import(span, span, source, **setting_of(statement)._asdict())
    if child_of_type(statement, "wildcard_import"):
        yield whole._replace(name=EVERYTHING)
    for item in statement.children_by_field_name("name"):
        alias = field_text(item, "alias")
        name = squash(field_text(item, "name") if alias else text_of(item))
        yield whole._replace(
            span=span_of(item),
            module=source or name,
            name=name if source else None,
            binding=alias or name.partition(".")[0],
            exported_as=alias if alias == name else None,
        )


def setting_of(node: Node) -> Setting:
    guarded = conditional = type_only = in_function = False
    for parent, child in lineage(node):
        kind = parent.type
        if kind in ("function_definition", "lambda"):
            in_function = True
        elif kind == "try_statement":
            guarded |= child.type != "finally_clause" and _catches_absence(parent)
        elif kind == "with_statement" and child.type == "block":
            manager = text_of(child_of_type(parent, "with_clause"))
            guarded |= re.search(_EXPECTS_FAILURE, manager) is not None
        elif kind in _BRANCHES:
            condition = field_text(parent, "condition")
            for_checker = condition.endswith("TYPE_CHECKING") and not condition.startswith("not ")
            if for_checker and child.type == "block":
                type_only = True
            elif not condition.startswith("__name__"):
                conditional = True
    return Setting(guarded, conditional, type_only, in_function)


def _catches_absence(attempt: Node) -> bool:
    for clause in attempt.children:
        if clause.type == "except_clause":
            caught = " ".join(map(text_of, clause.children_by_field_name("value")))
            if not caught or re.search(_CATCHES_ABSENCE, caught):
                return True
    return False
