"""The items of a Rust file, with those of its inline modules and enums."""

import re

from tree_sitter import Node

from detectors.facts import Facts
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import child_of_type, field_text, text_of
from detectors.symbols.outlines import Definition, Outline, dotted
from detectors.syntax.parse import span_of

#: Attributes and derives that add no item. Any other is a macro that may.
_INERT = (
    r"(?:cfg|cfg_attr|doc|allow|expect|warn|deny|forbid|deprecated|must_use|inline|cold|repr|path"
    r"|non_exhaustive|test|bench|ignore|should_panic|macro_use|macro_export|no_mangle|link\w*|unsafe"
    r"|track_caller|target_feature|global_allocator|serde\w*|ts|schemars|sqlx|strum|error|command"
    r"|clap|enum_dispatch|async_trait|main|instrument|skip|rustfmt|Debug|Clone|Copy|Default|(?:Partial)?Eq"
    r"|(?:Partial)?Ord|Hash|Serialize|Deserialize|Error|Display|From|Into|Deref(?:Mut)?|Parser|Args"
    r"|Subcommand|ValueEnum|TS|JsonSchema|FromRow|Type|EnumString|AsRefStr|VariantNames|ToSchema"
    r"|group)$"
)
#: Macros whose items are named in their arguments.
_LITERAL_MACROS = ("lazy_static", "thread_local", "bitflags", "pin_project", "compile_error")
_KINDS = {"enum_item": "enum", "trait_item": "trait"}


def outline(file: Facts) -> Outline:
    items = _Items()
    items.read(file.syntax.root, "")
    imports = tuple(imported for imported in file.all(Import) if not imported.in_function)
    redirects = re.search(r"#\[[^\n]{0,200}\bpath\s*=", file.text) is not None
    return Outline(items.definitions, imports, frozenset(items.open_scopes), redirects=redirects)


class _Items:
    def __init__(self) -> None:
        self.definitions: dict[str, Definition] = {}
        self.open_scopes: set[str] = set()

    def read(self, body: Node, scope: str) -> None:
        for node in body.named_children:
            if node.type in ("expression_statement", "macro_invocation"):
                self._expand(node, scope)
            elif node.type == "attribute_item":
                if body.type != "enum_variant_list" and not _is_inert(node):
                    self.open_scopes.add(scope)
            elif node.type == "foreign_mod_item":
                self.read(node.child_by_field_name("body") or node, scope)
            elif node.type != "extern_crate_declaration" and (name := field_text(node, "name")):
                self._define(node, dotted(scope, name.removeprefix("r#")))

    def _define(self, item: Node, name: str) -> None:
        body = item.child_by_field_name("body")
        kind = _KINDS.get(item.type, "")
        if item.type == "mod_item":
            kind = "inline" if body else "module"
        visibility = text_of(child_of_type(item, "visibility_modifier"))
        shared = bool(visibility) or item.type in ("enum_variant", "macro_definition")
        known = self.definitions.get(name)
        if known and {known.kind, kind} == {"module", "inline"}:
            self.definitions[name] = known._replace(kind="either")  # A `#[cfg]` picks between them.
            return
        # A function may share its name with a module, and paths go through the module.
        if kind or name not in self.definitions:
            self.definitions[name] = Definition(span_of(item), visibility == "pub", shared, kind)
        if body and kind in ("inline", "enum"):
            self.read(body, name)

    def _expand(self, invocation: Node, scope: str) -> None:
        macro, _, arguments = text_of(invocation).partition("!")
        if macro.rpartition(":")[2] not in _LITERAL_MACROS:
            self.open_scopes.add(scope)
            return
        for name in re.findall(r"\b(?:static(?:\s+ref)?|struct|enum)\s+(\w+)", arguments):
            self.definitions[dotted(scope, name)] = Definition(span_of(invocation))


def _is_inert(attribute: Node) -> bool:
    text = text_of(attribute)
    derived = ",".join(re.findall(r"derive\(([^()]*)", text))
    head = re.split(r"[(=\]]", text[2:], maxsplit=1)[0]
    names = (path.rpartition(":")[2].strip() for path in (head, *derived.split(",")))
    return all(name in ("", "derive") or re.match(_INERT, name) for name in names)
