"""What Python's import statements bind, and what surrounds them."""

from collections.abc import Iterator

from tree_sitter import Node

from detectors.languages.nodes import child_of_type, field_text, lineage, span_of, text_of
from detectors.names import EVERYTHING, Import

_ABSENCES = ("Import", "NotFound", "NotAvailable", "NotInstalled", "Attribute")
_EXPECTS_FAILURE = ("suppress", "raises", "import", "optional")
_BRANCHES = ("if_statement", "elif_clause", "case_clause", "conditional_expression")


def imports_in(statement: Node) -> Iterator[Import]:
    if statement.has_error or statement.type == "future_import_statement":
        return
    source = _dotted(statement.child_by_field_name("module_name"))
    whole, setting = span_of(statement), _setting_of(statement)
    items = statement.children_by_field_name("name")
    if not items:
        yield Import(whole, whole, source, EVERYTHING, None, None, *setting)
    for item in items:
        alias = field_text(item, "alias") if item.type == "aliased_import" else ""
        name = _dotted(item.child_by_field_name("name") if alias else item)
        module, taken = (source, name) if source else (name, None)
        binding, exported_as = alias or name.partition(".")[0], alias if alias == name else None
        yield Import(span_of(item), whole, module, taken, binding, exported_as, *setting)


def _dotted(name: Node | None) -> str:
    return "".join(text_of(name).replace("\\", "").split())


def _setting_of(node: Node) -> tuple[bool, bool, bool, bool]:
    """What surrounds a statement, in the order of `Import`'s fields."""
    guarded = conditional = type_only = in_function = False
    for parent, child in lineage(node) if node.start_point[1] else ():
        kind = parent.type
        if kind == "function_definition":
            in_function = True
        elif kind == "try_statement":
            guarded |= child.type != "finally_clause" and _catches_absence(parent)
        elif kind == "with_statement" and child.type == "block":
            manager = text_of(child_of_type(parent, "with_clause")).lower()
            guarded |= any(word in manager for word in _EXPECTS_FAILURE)
        elif kind in _BRANCHES:
            condition = field_text(parent, "condition")
            for_checker = condition.endswith("TYPE_CHECKING") and not condition.startswith("not ")
            if for_checker and child.type == "block":
                type_only = True
            elif not condition.startswith("__name__"):
                conditional = True
    return guarded, conditional, type_only, in_function


def _catches_absence(attempt: Node) -> bool:
    for clause in attempt.children:
        if clause.type == "except_clause":
            caught = " ".join(map(text_of, clause.children_by_field_name("value")))
            names = {word.strip("(),") for word in caught.split()}
            is_broad = not caught or not names.isdisjoint(("Exception", "BaseException"))
            if is_broad or any(word in caught for word in _ABSENCES):
                return True
    return False
