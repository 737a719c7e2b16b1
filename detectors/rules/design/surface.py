"""Whether code outside the repository can call a definition: the surface of a library."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile

from detectors.examination import Examination
from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, join
from detectors.model import Side
from detectors.names import Definition, Kind, Visibility
from detectors.packages.records import Manifest
from detectors.repo import Repo
from detectors.symbols.index import Resolved, offer_of
from detectors.symbols.index.changes import NameChange
from detectors.symbols.index.finders import rust_crates
from detectors.symbols.index.finders.javascript_entries import entry_files
from detectors.symbols.index.finders.python_roots import packages_above
from detectors.symbols.index.libraries import (
    PACKAGING,
    bears_name,
    is_exported_throughout,
    is_internal,
    library_of,
    says,
)
from detectors.symbols.index.scopes import scope_in
from detectors.symbols.index.tree import Tree, together, tree_of

_NOT_FOR_USERS = (
    r"@(?:\w+\.)?Internal|@internal\b|@private\b|@api private|:nodoc:|doc\(hidden\)|cfg\(test\)"
    r"|@VisibleForTesting|@RestrictTo|@hide\b|@Override"
    # A framework calls these, and no caller does.
    r"|@\w+\.(?:route|get|post|put|patch|delete|command|option|tool|task|callback|fixture)\b"
)
_LEAD_INS, _LEAD_LINES = ("@", "#", "/", "*", "["), 40
#: For the languages whose imports are not followed: how a manifest's name ends, and the signs of
#: a program in it.
_JVM = (
    ("pom.xml", "build.gradle", "build.gradle.kts"),
    (
        "spring-boot-maven", "springframework.boot", "<packaging>war", "mainClass",
        "android.application", "androidApplication", "application {", "deploy.skip>true",
    ),
)  # fmt: skip
_BUILDS = {
    "java": _JVM,
    "kotlin": _JVM,
    "csharp": ((".csproj",), ("Exe</OutputType>", 'Sdk.Web"', 'Sdk.Worker"', 'WebAssembly"')),
    "ruby": ((".gemspec",), ()),
}


def has_surface(family: str) -> bool:
    return family in _BUILDS or family in _IS_OFFERED


def is_public(repo: Repo, file: Examination, definition: Definition) -> bool:
    """Of a definition on the base. It may raise `Unanswered`."""
    base, path, family = tree_of(repo, Side.BASE), file.change.base_path, file.language.family
    if not all(_is_visible(repo, file, each) for each in _with_owners(base, path, definition)):
        return False
    if definition.kind is Kind.CLASS and _has_hidden_constructor(repo, path, definition):
        return False
    if family in _BUILDS:
        return _is_built_as_library(base, path, *_BUILDS[family])
    top = definition.qualified_name.partition(".")[0]
    if family == "javascript":
        exports = base.summary(path).exports.items()
        top = next((name for name, export in exports if export.local == top), top)
    name = NameChange(file, top, scope_in(base, path).names.get(top), None)
    library = library_of(repo, name)
    if library is None or PACKAGING[family].is_unpublished(base, library):
        return False
    return _IS_OFFERED[family](base, name, library, definition)


def _has_hidden_constructor(repo: Repo, path: str, definition: Definition) -> bool:
    """Kotlin declares the constructor in the header of its class, with a visibility of its own."""
    span = definition.span
    lines = repo.lines(Side.BASE, path)[span.line - 1 : min(span.end_line, span.line + _LEAD_LINES)]
    header = " ".join(lines).partition("{")[0]
    return re.search(r"\b(?:internal|private) +constructor\b", header) is not None


def _with_owners(tree: Tree, path: str, definition: Definition) -> Iterator[Definition]:
    yield definition
    name = definition.parent
    while name:
        yield from tree.summary(path).by_name.get(name, ())[:1]
        name = name.rpartition(".")[0]


def _is_visible(repo: Repo, file: Examination, definition: Definition) -> bool:
    """What outsiders may inherit counts too. An override only follows what it overrides."""
    family, line = file.language.family, definition.span.line
    is_inherited = definition.visibility is Visibility.PROTECTED and family != "ruby"
    is_constructor = family == "ruby" and definition.name == "initialize"
    if not (definition.visibility is Visibility.PUBLIC or is_inherited or is_constructor):
        return False
    lines = repo.lines(Side.BASE, file.change.base_path)
    above = reversed(lines[max(line - 1 - _LEAD_LINES, 0) : line - 1])
    lead = takewhile(lambda each: each.lstrip().startswith(_LEAD_INS), above)
    own = "\n".join(lines[line - 1 : min(line + _LEAD_LINES, definition.span.end_line)])
    header = (
        re.split(rf"\b{re.escape(definition.name)}\b", own)[0] if definition.name in own else ""
    )
    marks = "\n".join([*lead, header, own.partition("\n")[0], *definition.decorators])
    is_hidden = definition.name.startswith("_") and not definition.name.endswith("__")
    if is_hidden or "override" in header.split():
        return False
    return re.search(_NOT_FOR_USERS, marks) is None


def _is_built_as_library(
    base: Tree, path: str, endings: tuple[str, ...], signs_of_program: tuple[str, ...]
) -> bool:
    for folder in folders_above(path):
        names = [name for name in base.names_in(folder) if name.endswith(endings)]
        for manifest in base.manifests(join(folder, name) for name in names[:1]):
            is_shipped = ".gemspec" not in endings or path.startswith(join(folder, "lib/"))
            is_aside = is_internal(path.lower(), manifest) or "buildSrc/" in path
            is_program = manifest.private or says(base, manifest, signs_of_program)
            return is_shipped and not (is_aside or is_program)
    return False


def _leads_here(base: Tree, fronts: list[str], path: str, *names: str) -> bool:
    """Whether one of a package's entry points offers, under one of these names, this file's."""
    asked = [(front, name) for front in fronts for name in dict.fromkeys(names)]
    verdicts = together(lambda each: offer_of(base, *each, deep=True), asked)
    trails = (each.trail for each in verdicts if isinstance(each, Resolved))
    return any(step[0] == path and step[1] in names for trail in trails for step in trail)


def _is_aside(path: str, library: Manifest) -> bool:
    return is_internal(path, library) or is_kind(path, PathKind.MIGRATION | PathKind.TEMPLATE)


def _python(base: Tree, name: NameChange, library: Manifest, _: Definition) -> bool:
    """Where a module lists no exports, a library offers all that has no underscore."""
    packages = packages_above(base, name.path)
    if not packages or PACKAGING["python"].exposure(base.repo, name, library) is None:
        return False
    fronts = [join(package, "__init__.py") for package in packages]
    is_library = bears_name(base, name, library)
    if is_library and _leads_here(base, fronts[-1:], name.path, name.name):
        return True
    if _is_aside(name.path, library) or PACKAGING["python"].is_program(base, name, library):
        return False
    is_listed = name.before is not None and name.before.is_exported
    if is_listed or _leads_here(base, fronts[:-1], name.path, name.name):
        return True
    return is_library and not base.summary(name.path).exports


def _javascript(base: Tree, name: NameChange, library: Manifest, definition: Definition) -> bool:
    local = definition.qualified_name.partition(".")[0]
    return _leads_here(base, entry_files(base, library.path), name.path, name.name, local)


def _go(base: Tree, name: NameChange, library: Manifest, definition: Definition) -> bool:
    """A program's packages serve the program, unless its top folder is a package too."""
    packaging, top = PACKAGING["go"], base.names_in(folder_of(library.path))
    if _is_aside(name.path, library) or not name.name[:1].isupper():
        return False
    has_front = "main.go" not in top and any(each.endswith(".go") for each in top)
    is_library = has_front or not packaging.is_program(base, name, library)
    return is_library and packaging.exposure(base.repo, name, library) is not None


def _rust(base: Tree, name: NameChange, library: Manifest, definition: Definition) -> bool:
    root = rust_crates.library_root(base, library)
    if root is None or not name.path.startswith(folder_of(root)) or "/bin/" in name.path:
        return False
    owners = base.summary(name.path).by_name.get(definition.parent, ())
    header = base.repo.lines(Side.BASE, name.path)[definition.span.line - 1]
    if "pub " not in header and not any(each.kind is Kind.INTERFACE for each in owners):
        return False  # It implements a trait.
    if name.before and name.before.is_exported and _is_re_exported(base, root, name):
        return True
    is_program = PACKAGING["rust"].is_program(base, name, library)
    return not (is_program or _is_aside(name.path, library)) and is_exported_throughout(base, name)


def _is_re_exported(base: Tree, root: str, name: NameChange) -> bool:
    scope = scope_in(base, root)
    binding = scope.names.get(name.name)
    is_marked = binding.is_exported if binding else any(e.exported_as for e in scope.wildcards)
    return is_marked and _leads_here(base, [root], name.path, name.name)


_IS_OFFERED: Mapping[str, Callable[[Tree, NameChange, Manifest, Definition], bool]] = {
    "python": _python,
    "javascript": _javascript,
    "go": _go,
    "rust": _rust,
}
