"""Which removed names a library's users could have imported."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import takewhile

from detectors.facts.manifests import Manifest
from detectors.facts.tsconfig import strings_in
from detectors.files.paths import folder_of, folders_above, join
from detectors.files.text import split_lines
from detectors.model import Found, Role, Side, Span, Status, Tier, Unknown
from detectors.repo import Repo, memo
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.outlines import Outline
from detectors.symbols.removed_definitions import Removal, removal_behind, removals
from detectors.symbols.resolution import javascript, javascript_aliases, resolve, rust_crates
from detectors.symbols.resolution.python_roots import is_package
from detectors.symbols.resolution.references import edited_programs, references_in
from detectors.symbols.resolution.tree import Tree, Unsettled, inside, kept, name_of, tree_of
from detectors.symbols.resolution.verdicts import Missing, Resolved, Step, Verdict

_MANIFESTS = {
    "python": ("pyproject.toml", "setup.cfg", "setup.py"),
    "javascript": ("package.json",),
    "go": ("go.mod",),
    "rust": ("Cargo.toml",),
    "java": ("pom.xml", "build.gradle.kts", "build.gradle"),
}
_INTERNAL = (
    r"(?:^|/)(?:_?internals?|impl|_[a-z][\w.]*|scripts|bin|benchmarks?|experimental"
    r"|private|unstable[\w-]*)(?:/|$)"
)
_BUILD_FOLDER = r"(?:^|(?<=/))(?:dist|lib|build|out)(?:/(?:types|cjs|esm|src))?/"
_PYTHON_COMMAND = r"\[(?:project|tool\.poetry)\.(?:gui-)?scripts\]|console_scripts"
#: A project that needs one of these, and has no package of its own name, is deployed.
_SERVERS = ("uvicorn", "gunicorn", "hypercorn", "celery", "fastapi", "streamlit", "gradio")
_PARTS_OF_A_PROGRAM = ("api", "app", "server", "backend", "src", "ui", "web", "cli")
_PUBLISHED = r'"(?:publishConfig|repository|homepage|keywords)"'
_VERSION = r"""(?m)^[ \t]*+(?:<version>|"?version"? *+[:=] *+["']?)(\d[\w.-]*+)"""
_UNSTABLE = r"0\.|\d+\.0(?:\.0)?[-.]?(?i:a|b|rc|dev|pre|m\d|next|canary|snapshot)"
_PROVISIONAL = r"(?m)^@(?:ApiStatus\.)?(?:Experimental|Beta|Incubating|Internal|Unstable)\w*\b"
_NODE_PROGRAM = r'"bin"|"(?:dev|start|serve)": ?"(?:vite|next|nuxt|react-scripts|vue-cli-service)'
_CATCH_ALL = "./*"
_MOST_ENTRY_FILES = 200
_NOTICE_LINES = 12


def library_of(repo: Repo, removal: Removal) -> Manifest | None:
    """The manifest that names a removal's package, unless that is private or went with it."""
    tree, family = tree_of(repo, Side.HEAD), removal.file.language.family
    paths = tree.above(removal.file.change.base_path, *_MANIFESTS[family])
    on_base = tree_of(repo, Side.BASE).above(removal.file.change.base_path, *_MANIFESTS[family])
    if not paths or not on_base or folder_of(paths[0]) != folder_of(on_base[0]):
        return None
    manifests = tree.manifests(p for p in paths if folder_of(p) == folder_of(paths[0]))
    if any(manifest.private for manifest in manifests):
        return None
    return next((manifest for manifest in manifests if manifest.name), None)


def exposure_of(repo: Repo, removal: Removal, library: Manifest) -> Tier | None:
    """How sure it is that users could import a name, and now cannot. None where they could not."""
    inner = removal.file.change.base_path[len(folder_of(library.path)) :]
    if removal.file.role is not Role.SOURCE or re.search(_INTERNAL, inner):
        return None
    tier = _EXPOSURE[removal.file.language.family](tree_of(repo, Side.BASE), removal, library)
    if tier is not Tier.PROMPT:
        return tier
    base = tree_of(repo, Side.BASE)
    is_announced = removal.name in _deprecated_names(base)
    is_provisional = _is_provisional(base, removal.file.change.base_path)
    return Tier.SIGNAL if is_announced or is_provisional else tier


@memo
def is_before_release(repo: Repo, manifest: str) -> bool:
    """Whether its version, such as 0.4 or 3.0.0b1, promises no stable interface yet."""
    found = re.search(_VERSION, tree_of(repo, Side.HEAD).texts([manifest])[0])
    return found is not None and re.match(_UNSTABLE, found[1]) is not None


@kept
def _is_provisional(base: Tree, path: str) -> bool:
    """Whether a top-level mark says that what a file offers may still change."""
    return re.search(_PROVISIONAL, base.texts([path])[0]) is not None


@kept
def _deprecated_names(base: Tree) -> set[str]:
    """The removed names whose definitions, or the marks and comments above them, gave notice."""
    names = set()
    for (path, name), removal in removals(base.repo).items():
        if removal.definition is not None:
            lines, span = _lines(base, path), removal.definition.span
            above = reversed(lines[max(span.line - 1 - _NOTICE_LINES, 0) : span.line - 1])
            marks = takewhile(lambda line: line.lstrip().startswith(("@", "#", "/", "*")), above)
            own = lines[span.line - 1 : min(span.end_line, span.line + _NOTICE_LINES)]
            if any("deprecat" in line.lower() for line in (*marks, *own)):
                names.add(name)
    return names


@kept
def _lines(tree: Tree, path: str) -> list[str]:
    return split_lines(tree.texts([path])[0])


def _is_public(removal: Removal) -> bool:
    return removal.definition is not None and removal.definition.public


def _is_shared(repo: Repo, removal: Removal) -> bool:
    return (removal.file.change.base_path, removal.name) in _imported_across_modules(repo)


@memo
def _imported_across_modules(repo: Repo) -> set[Step]:
    """A file that imported a removed name, and no longer does, is among the changed ones."""
    words = {each.name for each in removals(repo).values()}
    steps = set()
    for file in edited_programs(repo):
        if file.role is Role.TEST or file.language.family not in ("python", "javascript"):
            continue
        found = references_in(repo, Side.BASE, file.change.base_path)
        for each in found.value if isinstance(found, Found) else ():
            if not words.isdisjoint((each.imported.name, *each.members)):
                steps.add(removal_behind(repo, file.change.base_path, each))
    return {step for step in steps if step}


def _offer(tree: Tree, path: str, name: str) -> Verdict:
    """What importing a name from a Python or JavaScript file comes to."""
    stem = name_of(path).rpartition(".")[0]
    module = f"./{stem}"
    if path.endswith((".py", ".pyi")):
        module = "." if stem == "__init__" else f".{stem}"
    asker = join(folder_of(path), "_" + path[path.rfind(".") :])
    verdict = resolve(tree.repo, tree.side, asker, Import(Span(0, 0), Span(0, 0), module, name))
    if isinstance(verdict, Unknown):
        raise Unsettled(verdict)
    return verdict


def _is_offered(tree: Tree, paths: Iterable[str], name: str) -> bool:
    verdicts = tree.each(lambda path: _offer(tree, path, name), paths)
    return any(isinstance(verdict, Resolved) for verdict in verdicts)


def _is_lost(repo: Repo, path: str, name: str) -> bool:
    """Whether no wildcard, `__getattr__` or package of the same name has taken it over."""
    return isinstance(_offer(tree_of(repo, Side.HEAD), path, name), Missing)


def _python(base: Tree, removal: Removal, library: Manifest) -> Tier | None:
    repo, path, name = base.repo, removal.file.change.base_path, removal.name
    packages = [folder for folder in folders_above(path) if is_package(base, folder)]
    if not packages or not (_is_public(removal) or _is_shared(repo, removal)):
        return None
    if not _is_lost(repo, path, name):
        return None
    if name in _newly_defined(repo):
        head, fronts = tree_of(repo, Side.HEAD), (join(each, "__init__.py") for each in packages)
        if not _is_public(removal) or _is_offered(head, fronts, name):
            return Tier.SIGNAL  # It has only moved, and not from where users are told to look.
    # A library may have a command too, but it marks its exports in a package that bears its name.
    project = _letters(library.name or "")
    top = _letters(name_of(packages[-1]))
    is_namesake = top in project and (top not in _PARTS_OF_A_PROGRAM or top == project)
    has_command = re.search(_PYTHON_COMMAND, base.texts([library.path])[0])
    if has_command and not (is_namesake and _is_public(removal)):
        return Tier.SIGNAL
    front = join(packages[-1], "__init__.py")
    if has_command and len(packages) > 1 and not _is_offered(base, [front], name):
        return Tier.SIGNAL
    is_aside = not is_namesake and (
        project in map(_letters, base.names_in(folder_of(packages[-1])))
        or any(each.name.lower() in _SERVERS for each in library.dependencies)
    )
    # Outsiders call a library's functions, but seldom reach for a constant that it did not export.
    is_inner = re.match(r"_+[A-Z][a-z]", name) or (name.isupper() and not _is_public(removal))
    return Tier.SIGNAL if is_aside or is_inner else Tier.PROMPT


@memo
def _newly_defined(repo: Repo) -> set[str]:
    names: set[str] = set()
    for file in edited_programs(repo):
        if file.role is Role.SOURCE and file.language.family == "python":
            outline = repo.facts(Side.HEAD, file.path, Outline)
            definitions = outline.value[0].definitions if isinstance(outline, Found) else {}
            names.update(n for n, each in definitions.items() if file.lines.first_added(each.span))
    return names


def _letters(name: str) -> str:
    return re.sub(r"[-_.]", "", name.lower())


def _javascript(base: Tree, removal: Removal, library: Manifest) -> Tier | None:
    repo, head = base.repo, tree_of(base.repo, Side.HEAD)
    path, name = removal.file.change.base_path, removal.name
    if not _is_lost(repo, path, name):
        return None
    before, after = _entry_files(base, library.path), _entry_files(head, library.path)
    reached = base.each(partial(_reached_from, base), before)
    entries = [entry for entry, files in zip(before, reached, strict=True) if path in files]
    # An entry point that has moved is known only by the manifest's pointing at another.
    successors = [entry for entry in after if entry not in base.files]
    if any(
        _is_offered(base, [entry], name) and not _is_offered(head, [entry, *successors], name)
        for entry in entries
    ):
        return Tier.SIGNAL if _is_used_in_place(base, library) else Tier.PROMPT
    # Without `exports`, or with one that lets all through, any file of a package can be imported.
    exports = library.layout.get("exports")
    is_open = exports is None or (isinstance(exports, dict) and _CATCH_ALL in exports)
    if not (is_open and _is_shared(repo, removal)) or _is_offered(head, after, name):
        return None
    is_shipped_as_is = exports is None and path.endswith("js")
    is_program = re.search(_NODE_PROGRAM, base.texts([library.path])[0])
    return Tier.PROMPT if is_shipped_as_is and not is_program else Tier.SIGNAL


def _is_used_in_place(base: Tree, library: Manifest) -> bool:
    """Whether it is a workspace's member that says nothing of being published, or cannot be."""
    if re.match(r"@[^/]*[A-Z]", library.name or ""):
        return True
    is_member = len(base.above(library.path, "package.json")) > 1
    return is_member and not re.search(_PUBLISHED, base.texts([library.path])[0])


@kept
def _entry_files(tree: Tree, manifest_path: str) -> list[str]:
    """The sources of a package's entry points."""
    files: set[str] = set()
    for manifest in tree.manifests([manifest_path]):
        fields = [manifest.layout.get(key) for key in ("exports", "types", "module", "main")]
        if isinstance(fields[0], dict):
            fields[0] = [target for key, target in fields[0].items() if key != _CATCH_ALL]
        targets = [*strings_in(fields)] or ["index", "src/index"]
        for target in javascript_aliases.from_package(manifest, targets):
            stem = re.sub(r"(?:\.d)?\.[cm]?[jt]sx?$", "", target)
            for each in {stem, *(re.sub(_BUILD_FOLDER, source, stem) for source in ("src/", ""))}:
                files.update(
                    _matching(tree, each) if "*" in each else javascript.files_at(tree, each)
                )
    return sorted(files)[:_MOST_ENTRY_FILES]


@kept
def _reached_from(tree: Tree, entry: str) -> set[str]:
    """An entry point, and the files that it re-exports whole."""
    found: set[str] = set()
    files = [entry]
    while files := sorted(set(files) - found)[: _MOST_ENTRY_FILES - len(found)]:
        found.update(files)
        starred = (
            inside(folder_of(file), imported.module) or ""
            for file, outline in zip(files, tree.outlines(files), strict=True)
            for imported in outline.imports
            if imported.exported_as == EVERYTHING and imported.module.startswith(".")
        )
        files = [file for target in starred for file in javascript.files_at(tree, target)]
    return found


def _matching(tree: Tree, pattern: str) -> list[str]:
    prefix = pattern.partition("*")[0]
    return [p for p in tree.files if p.startswith(prefix) and p.endswith(javascript.CODE_ENDINGS)]


def _go(base: Tree, removal: Removal, library: Manifest) -> Tier | None:
    if base.outline(removal.file.change.base_path).package == "main" or "." not in (
        library.name or ""
    ):
        return None
    head, folder = tree_of(base.repo, Side.HEAD), folder_of(removal.file.change.base_path)
    siblings = (join(folder, name) for name in head.names_in(folder) if name.endswith(".go"))
    if any(re.search(rf"(?m)^(?:\w+ |\t){removal.name}\b", t) for t in head.texts(siblings)):
        return None
    # Every module has a path, so only the lack of a command shows that it is a library.
    home = folder_of(library.path)
    is_program = join(home, "main.go") in base.files or join(home, "cmd") in base.folders
    return Tier.SIGNAL if is_program and folder != home else Tier.PROMPT


def _rust(base: Tree, removal: Removal, library: Manifest) -> Tier | None:
    path, root = removal.file.change.base_path, rust_crates.library_root(base, library)
    place = next((each for each in rust_crates.places_of(base, path) if each.root == root), None)
    if root is None or place is None or not _is_public(removal):
        return None
    assert removal.definition is not None
    span, names = removal.definition.span, (*place.names, *removal.name.split("."))
    probe = Import(span, span, "::".join(("crate", *names[:-1])), names[-1])
    before = resolve(base.repo, Side.BASE, root, probe)
    if not isinstance(before, Resolved) or not all(_is_pub(base, step) for step in before.trail):
        return None
    if not isinstance(resolve(base.repo, Side.HEAD, root, probe), Missing):
        return None
    # The registry takes no crate without a description, so such a member serves its workspace.
    is_member = len(base.above(path, "Cargo.toml")) > 1
    is_inner = is_member and "description" not in base.texts([library.path])[0]
    is_program = join(folder_of(root), "main.rs") in base.files
    return Tier.SIGNAL if is_inner or is_program else Tier.PROMPT


def _is_pub(tree: Tree, step: Step) -> bool:
    outline = tree.outline(step[0])
    if definition := outline.definitions.get(step[1]):
        return definition.public
    passing = (each for each in outline.imports if each.exported_as == step[1])
    return all("pub use" in _lines(tree, step[0])[each.statement.line - 1] for each in passing)


def _java(base: Tree, removal: Removal, library: Manifest) -> Tier | None:
    path, head = removal.file.change.base_path, tree_of(base.repo, Side.HEAD)
    if not _is_public(removal):
        return None
    owner = removal.name.rpartition(".")[0]
    if removal.name.endswith((".equals", ".hashCode", ".toString")):
        return None  # Every class inherits these.
    if owner and owner in head.outline(removal.file.path).open_scopes:
        return None  # A supertype may have taken the member over.
    package = base.outline(path).package.replace(".", "/")
    if any(f"/{each}".endswith(f"/{package}/{name_of(path)}") for each in _added(base.repo)):
        return None
    is_program = re.search(
        r"spring[.-]boot|<packaging>war|\bapplication\b", head.texts([library.path])[0]
    )
    return None if is_program else Tier.PROMPT


@memo
def _added(repo: Repo) -> list[str]:
    return [c.path for c in repo.changes if c.status in (Status.ADDED, Status.RENAMED)]


_EXPOSURE: Mapping[str, Callable[[Tree, Removal, Manifest], Tier | None]] = {
    "python": _python,
    "javascript": _javascript,
    "go": _go,
    "rust": _rust,
    "java": _java,
}
