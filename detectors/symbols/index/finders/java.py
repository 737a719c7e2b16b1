"""Java's classes, by the convention that a package is a folder and a class is a file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import takewhile

from detectors.files.paths import PathKind, folder_of, is_kind, join, name_of
from detectors.names import Import, Kind, dotted
from detectors.needs import Search
from detectors.symbols.index.finder import Finder, Start, names_asked
from detectors.symbols.index.generated import may_appear
from detectors.symbols.index.tree import Tree, by_stem, tree_memo
from detectors.symbols.index.verdicts import Missing, Module, Origin, Resolved, Verdict

_STANDARD = ("java.", "jdk.", "sun.", "com.sun.", "org.w3c.dom", "org.xml.sax")
_TYPES = (Kind.CLASS, Kind.INTERFACE, Kind.ENUM)
_KEYWORDS = ("class", "this", "super")
#: What a type has without declaring it.
_IMPLIED = ("values", "valueOf", "equals", "hashCode", "toString")
#: What annotation processors and build plugins call the classes that they write.
_GENERATED_CLASS = (
    r"R2?|BR|Manifest|Build(?:Config|Info)|ObjectFactory|(?:Dagger|Auto|Immutable|Modifiable|Q|Glide)"
    r"[A-Z]\w*|\w*_\w*|\w+(?:Binding|Directions|Args|Grpc|Protos?|OuterClass|OrBuilder|Kt)"
)
#: What they append to the name of the class that they derive one from.
_DERIVED = (
    "Builder",
    "Impl",
    "Factory",
    "Fluent",
    "List",
    "Parser",
    "Lexer",
    "Listener",
    "Visitor",
)
#: Files that declare classes or packages without being named after them.
_OTHER_SOURCES = (
    *(".kt", ".scala", ".groovy", ".clj", ".proto", ".thrift", ".avsc", ".avdl", ".g4", ".jj"),
    *(".fbs", ".aidl", ".xsd", ".xjb", ".wsdl", ".graphql", ".graphqls", ".gradle", ".kts"),
    *("pom.xml", ".yaml", ".yml", ".json", ".sq", ".template", ".ftl", ".vm", ".in", ".bazel"),
)
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")


def _origin(tree: Tree, path: str, imported: Import) -> Origin:
    if imported.module.startswith(_STANDARD):
        return Origin.STANDARD
    package, _ = _split(imported, ())
    return Origin.FIRST_PARTY if _folders_of(tree, package) else Origin.UNKNOWN


def _locate(
    tree: Tree, path: str, imported: Import, members: Sequence[str]
) -> Iterator[Start | Verdict]:
    package, names = _split(imported, members)
    if imported.module.startswith((*_STANDARD, "javax.")) or not package:
        return
    folders, name = _folders_of(tree, package), names[0] if names else ""
    namesakes = (join(each, n) for each in folders for n in by_stem(tree, each).get(name, ()))
    files = [file for file in namesakes if not file.endswith(".html")]
    if folders and not names:
        yield Resolved()
    elif not files:
        yield _missing(tree, path, package, name)
    for file in files:
        if not file.endswith(".java"):
            yield None
        elif len(names) == 1 and file not in tree.repo.changed_paths:
            yield Resolved(((file, ""), (file, name)))  # It holds the class of its name.
        else:
            yield Start(Module((file,), dotted(*package)), names)


def _address(tree: Tree, path: str) -> Start | None:
    """A class stays where it is for its users when its file moves to another source root."""
    package = folder_of(path).rpartition("/java/")[2].split("/")
    files = (join(folder, name_of(path)) for folder in _folders_of(tree, package))
    found = tuple(file for file in dict.fromkeys((path, *files)) if file in tree.files)
    return Start(Module(found, dotted(*package))) if found else None


def _confirm(tree: Tree, module: Module, missing: Missing) -> Missing | None:
    return None if missing.name in _IMPLIED else missing


def _split(imported: Import, members: Sequence[str]) -> tuple[list[str], list[str]]:
    """The package, and the class with the names inside it. Classes start with a capital."""
    parts = imported.module.split(".")
    length = next((n for n, part in enumerate(parts) if part[:1].isupper()), len(parts))
    if imported.is_static:
        length = min(length, len(parts) - 1)
    names = takewhile(lambda name: name not in _KEYWORDS, names_asked(imported, members))
    return parts[:length], [*parts[length:], *names]


@tree_memo
def _source_folders(tree: Tree) -> Mapping[str, list[str]]:
    """The folders that hold sources for the JVM, by their own name."""
    sources = (p for p in tree.files if p.endswith((".java", ".kt", ".scala", ".groovy")))
    folders: dict[str, list[str]] = {}
    for folder in dict.fromkeys(map(folder_of, sources)):
        folders.setdefault(name_of(folder), []).append(folder)
    return folders


def _folders_of(tree: Tree, package: Sequence[str]) -> list[str]:
    named = _source_folders(tree).get(package[-1], []) if package else []
    return [folder for folder in named if f"/{folder}".endswith("/" + "/".join(package))]


@tree_memo
def _folders_under(tree: Tree, package: str) -> list[str]:
    part = "/" + package.replace(".", "/") + "/"
    return [f for named in _source_folders(tree).values() for f in named if part in f"/{f}/"]


def _missing(tree: Tree, path: str, package: list[str], name: str) -> Missing | None:
    own, spelled = tree.summary(path).package.split("."), dotted(*package)
    source_root = folder_of(path).removesuffix("/".join(own)).rstrip("/")
    root, folders = _root_package(tree, source_root, tuple(own)), _folders_of(tree, package)
    is_ours = len(root) > 1 and package[: len(root)] == root
    if not (is_ours or (folders and package[:2] == own[:2])) or _may_be_generated(tree, name):
        return None
    # Tests alone in a package are testing a library that lies elsewhere.
    if all(
        is_kind(f"{f}/", PathKind.TEST_FOLDER)
        for f in folders or _folders_under(tree, dotted(*root))
    ):
        return None
    stem = join(source_root, "/".join([*package, name or "Any"]))
    if _may_be_installed(tree, path, package, len(root)) or may_appear(tree, stem, (".java",)):
        return None
    if folders:
        # A generator's settings name the package that it writes to.
        words = (name, f'"{spelled}"', f"ackage>{spelled}<", f"Name>{spelled}<")
        choices = _classes_in(tree, tuple(folders))
        return Missing(name, spelled, choices, unless=Search(words, _OTHER_SOURCES))
    prefixes = (dotted(*package[:length]) for length in range(2, len(package)))
    first_absent = next((each for each in prefixes if not _folders_under(tree, each)), spelled)
    return Missing(spelled, unless=Search((first_absent,), _OTHER_SOURCES))


@tree_memo
def _root_package(tree: Tree, source_root: str, own: tuple[str, ...]) -> list[str]:
    """What the packages beside a file's own have in common."""
    start = join(source_root, own[0])
    folders = (f for named in _source_folders(tree).values() for f in named if f.startswith(start))
    packages = [folder[len(source_root) :].strip("/").split("/") for folder in folders]
    return reduce(_in_common, packages, list(own))


def _in_common(one: list[str], other: list[str]) -> list[str]:
    pairs = zip(one, other, strict=False)
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


@tree_memo
def _classes_in(tree: Tree, folders: tuple[str, ...] | None) -> set[str]:
    """In some folders, or in all."""
    names = (name for folder in folders or tree.folders for name in tree.names_in(folder))
    return {name.removesuffix(".java") for name in names if name.endswith(".java")}


def _may_be_generated(tree: Tree, name: str) -> bool:
    stems = (name.removesuffix(end).removesuffix("Base") for end in _DERIVED if name.endswith(end))
    is_derived = not _classes_in(tree, None).isdisjoint(stems)
    return is_derived or re.fullmatch(_GENERATED_CLASS, name) is not None


def _may_be_installed(tree: Tree, path: str, package: list[str], root_length: int) -> bool:
    """Whether the build depends on an outside artifact whose group could hold a package."""
    for manifest in tree.manifests(tree.above(path, *_BUILD_FILES)):
        for dependency in manifest.dependencies:
            group, _, artifact = dependency.name.partition(":")
            shared = len(_in_common(group.split("."), package))
            is_related = shared >= max(2, min(group.count(".") + 1, root_length))
            if is_related and artifact not in _module_names(tree):
                return True
    return False


@tree_memo
def _module_names(tree: Tree) -> set[str]:
    return {name_of(folder) for folder in tree.folders if folder.count("/") < 2}


FINDER = Finder(origin=_origin, locate=_locate, address=_address, confirm=_confirm, enters=_TYPES)
