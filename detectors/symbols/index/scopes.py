"""The names that a file offers to other files, read off its `Summary`."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from detectors.files.paths import name_of
from detectors.model import Span
from detectors.names import EVERYTHING, Definition, Import, Kind, Visibility, dotted
from detectors.symbols.index.tree import Tree, together, tree_memo
from detectors.symbols.index.verdicts import Module
from detectors.symbols.summary import Summary

#: In these, whatever a module imports can be imported from it in turn.
_PASS_ON_EVERY_IMPORT = ("python", "rust")
#: In these, a list says what is exported. Elsewhere each definition's visibility does.
_LIST_EXPORTS = ("python", "javascript")


@dataclass
class Binding:
    """All that gives one name its meaning."""

    span: Span
    definitions: list[Definition] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    #: Marked for use from outside: `export`, `pub`, `public`, a capital in Go, `__all__`.
    is_exported: bool = False


@dataclass
class Scope:
    names: dict[str, Binding] = field(default_factory=dict)
    wildcards: list[Import] = field(default_factory=list)

    def bind(self, name: str, span: Span) -> Binding:
        return self.names.setdefault(name, Binding(span))


_EMPTY = Scope()


def scope_in(tree: Tree, path: str, scope: str = "") -> Scope:
    return scopes_of(tree, path).get(scope, _EMPTY)


@tree_memo
def names_in(tree: Tree, module: Module) -> Collection[str]:
    scopes = together(lambda file: scope_in(tree, file, module.scope), module.files)
    return {name for scope in scopes for name in scope.names}


def is_open(tree: Tree, path: str, scope: str) -> bool:
    """Whether a scope may hold names that its source does not show."""
    # A TypeScript declaration file exports even what it does not mark.
    return scope in tree.summary(path).open_scopes or ".d." in name_of(path)


@tree_memo
def scopes_of(tree: Tree, path: str) -> Mapping[str, Scope]:
    """A file's top level, under "", and its inline modules and types by their dotted names."""
    summary, family = tree.summary(path), tree.family(path)
    scopes: dict[str, Scope] = defaultdict(Scope)
    for definition in summary.definitions:
        binding = scopes[definition.parent].bind(definition.name, definition.span)
        binding.definitions.append(definition)
        is_public = definition.visibility is Visibility.PUBLIC
        binding.is_exported |= is_public and family not in _LIST_EXPORTS
    if family == "javascript":
        scopes[""] = _exported(summary, scopes[""])
    is_package = name_of(path).startswith("__init__.py")
    for imported in summary.imports:
        if imported.in_function or not (imported.exported_as or family in _PASS_ON_EVERY_IMPORT):
            continue
        scope = scopes[dotted(*imported.scope)]
        if imported.name == EVERYTHING:
            scope.wildcards.append(imported)
        elif name := imported.exported_as or imported.binding:
            binding = scope.bind(name, imported.span)
            binding.imports.append(imported)
            is_own = is_package and imported.module.startswith(".")
            binding.is_exported |= is_own or bool(imported.exported_as)
    for name, export in summary.exports.items():
        if name in scopes[""].names:
            scopes[""].names[name].is_exported = not export.implied
    return dict(scopes)


def _exported(summary: Summary, defined: Scope) -> Scope:
    """A JavaScript module offers nothing but its exports."""
    imports = {each.binding: each for each in summary.imports if not each.in_function}
    scope = Scope()
    for name, export in summary.exports.items():
        binding = scope.bind(name, export.span)
        if export.local in defined.names:
            binding.definitions = defined.names[export.local].definitions
        elif export.local in imports:
            binding.imports.append(imports[export.local])
    return scope


def modules_in(binding: Binding | None) -> list[Definition]:
    """The modules that a name is declared as. A function may share a module's name."""
    return [each for each in binding.definitions if each.kind is Kind.MODULE] if binding else []
