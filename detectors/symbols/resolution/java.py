"""Java's imports, followed by the convention that a package is a folder."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import takewhile

from detectors.files.paths import folder_of, join
from detectors.needs import Search
from detectors.symbols.imports import EVERYTHING, Import
from detectors.symbols.outlines import dotted
from detectors.symbols.resolution.generated import may_appear
from detectors.symbols.resolution.tree import Tree, by_stem, kept, name_of
from detectors.symbols.resolution.verdicts import Missing, Origin, Resolved, Verdict, among

_STANDARD = ("java.", "jdk.", "sun.", "com.sun.", "org.w3c.dom", "org.xml.sax")
#: What annotation processors and build plugins call the classes that they write.
_GENERATED_CLASS = (
    r"(?:R2?|BR|Manifest|Build(?:Config|Info)|ObjectFactory|(?:Dagger|Hilt_|Auto|Immutable|Modifiable"
    r"|Q|Glide)[A-Z_]\w*|\w*_\w*|\w+(?:Binding|Directions|Args|Grpc|Protos?|OuterClass|OrBuilder|Kt))$"
)
_DERIVED_CLASS = r"(?:Builder|Impl|Factory|Fluent|List|Parser|Lexer|(?:Base)?(?:Listener|Visitor))$"
#: Files that declare classes or packages without being named after them.
_OTHER_SOURCES = (
    *(
        ".kt",
        ".scala",
        ".groovy",
        ".clj",
        ".proto",
        ".thrift",
        ".avsc",
        ".avdl",
        ".g4",
        ".jj",
        ".fbs",
    ),
    *(".aidl", ".xsd", ".xjb", ".wsdl", ".graphql", ".graphqls", ".gradle", ".kts", "pom.xml"),
    *(".yaml", ".yml", ".json", ".sq", ".template", ".ftl", ".vm", ".in", ".bazel"),
)
_TAG_ENDS = ("ackage", "Name")
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")
_COORDINATES = (
    r"<groupId>([\w.-]+)</groupId>\s*<artifactId>([\w.-]+)|[\"']([\w.-]+):([\w.-]+)[:\"']"
)


def origin(tree: Tree, path: str, imported: Import) -> Origin:
    if imported.module.startswith(_STANDARD):
        return Origin.STANDARD
    package, _ = _split(imported, ())
    return Origin.FIRST_PARTY if _folders_of(tree, package) else Origin.UNKNOWN


def resolve(tree: Tree, path: str, imported: Import, members: tuple[str, ...]) -> Verdict:
    package, names = _split(imported, members)
    if imported.module.startswith((*_STANDARD, "javax.")) or not package:
        return None
    folders = _folders_of(tree, package)
    if not names and folders:
        return Resolved()
    namesakes = (
        join(folder, file)
        for folder in folders
        for file in by_stem(tree, folder).get(names[0], ())
        if file != f"{names[0]}.html"
    )
    if files := list(namesakes):
        return among(tree.each(lambda file: _look_in(tree, file, package, names), files))
    return _missing(tree, path, package, names[0] if names else "")


def _split(imported: Import, members: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The package, and the class with the names inside it. Classes start with a capital."""
    named = [imported.name] if imported.name and imported.name != EVERYTHING else []
    parts = imported.module.split(".")
    length = next((n for n, part in enumerate(parts) if part[:1].isupper()), len(parts))
    if imported.is_static:
        length = min(length, len(parts) - 1)
    return parts[:length], [*parts[length:], *named, *members]


@kept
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


def _look_in(tree: Tree, file: str, package: list[str], names: list[str]) -> Verdict:
    if not file.endswith(".java"):
        return None
    # A file is taken to hold the class of its name, unless this change may have renamed that.
    if file in tree.repo.files and (others := _classes_instead(tree, file, names[0])):
        return Missing(names[0], dotted(*package), others)
    if len(names) == 1:
        return Resolved(((file, ""), (file, names[0])))
    outline, scope = tree.outline(file), names[0]
    key = dotted(scope, names[1])
    if key in outline.definitions:
        return Resolved(((file, ""), (file, key)))
    if scope in outline.open_scopes or scope not in outline.definitions:
        return None
    inner = (each.rpartition(".") for each in outline.definitions)
    return Missing(
        names[1], dotted(*package, scope), [n for above, _, n in inner if above == scope]
    )


def _classes_instead(tree: Tree, file: str, name: str) -> list[str]:
    """The top-level types of a file that has no declaration of the type that it is named after."""
    types = [each for each in tree.outline(file).definitions if "." not in each]
    # A file that parses badly can hide a declaration, so the text is asked too.
    declaration = rf"\b(?:class|interface|enum|record)\s+{re.escape(name)}\b"
    return [] if name in types or re.search(declaration, tree.texts([file])[0]) else types


def _missing(tree: Tree, path: str, package: list[str], name: str) -> Missing | None:
    own = tree.outline(path).package.split(".")
    source_root = folder_of(path).removesuffix("/".join(own)).rstrip("/")
    root = _root_package(tree, source_root, tuple(own))
    folders = _folders_of(tree, package)
    is_ours = len(root) > 1 and package[: len(root)] == root
    if not (is_ours or (folders and package[:2] == own[:2])) or _may_be_generated(tree, name):
        return None
    # Tests alone in a package are testing a library that lies elsewhere.
    homes = folders or _folders_under(tree, root)
    if all(re.search(r"(?i)(?:^|/)\w*tests?/", f"{home}/") for home in homes):
        return None
    stem = join(source_root, "/".join([*package, name or "Any"]))
    tree.texts(tree.above(path, *_BUILD_FILES, ".gitignore"))
    if _may_be_installed(tree, path, package, len(root)) or may_appear(tree, stem, (".java",)):
        return None
    if folders:
        choices = [f[:-5] for each in folders for f in tree.names_in(each) if f.endswith(".java")]
        # A generator's settings name the package that it writes to.
        settings = (f'"{dotted(*package)}"', *(f"{tag}>{dotted(*package)}<" for tag in _TAG_ENDS))
        unless = Search((name, *settings), _OTHER_SOURCES)
        return Missing(name, dotted(*package), choices, unless=unless)
    prefixes = (package[:length] for length in range(2, len(package)))
    first_absent = next((each for each in prefixes if not _folders_under(tree, each)), package)
    return Missing(dotted(*package), unless=Search((dotted(*first_absent),), _OTHER_SOURCES))


def _folders_under(tree: Tree, package: Sequence[str]) -> list[str]:
    part = "/" + "/".join(package) + "/"
    return [f for named in _source_folders(tree).values() for f in named if part in f"/{f}/"]


@kept
def _root_package(tree: Tree, source_root: str, own: tuple[str, ...]) -> list[str]:
    """What the packages beside a file's own have in common."""
    start = join(source_root, own[0])
    folders = (f for named in _source_folders(tree).values() for f in named if f.startswith(start))
    packages = [folder[len(source_root) :].strip("/").split("/") for folder in folders]
    return reduce(_in_common, packages, list(own))


def _in_common(one: list[str], other: list[str]) -> list[str]:
    pairs = zip(one, other, strict=False)
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


@kept
def _classes(tree: Tree) -> set[str]:
    return {name_of(path)[:-5] for path in tree.files if path.endswith(".java")}


def _may_be_generated(tree: Tree, name: str) -> bool:
    origin_name = re.sub(_DERIVED_CLASS, "", name)
    is_derived = origin_name != name and origin_name in _classes(tree)
    return is_derived or re.match(_GENERATED_CLASS, name) is not None


def _may_be_installed(tree: Tree, path: str, package: list[str], root_length: int) -> bool:
    """Whether the build depends on an outside artifact whose group could hold a package."""
    for text in tree.texts(tree.above(path, *_BUILD_FILES)):
        for match in re.finditer(_COORDINATES, text):
            group, artifact = (match[1] or match[3]).split("."), match[2] or match[4]
            shared = len(_in_common(group, package))
            is_related = shared >= 2 and shared >= min(len(group), root_length)
            is_used = match[3] or "<dependency>" in text[max(match.start() - 60, 0) : match.start()]
            if is_related and is_used and not _is_module(tree, artifact):
                return True
    return False


@kept
def _is_module(tree: Tree, artifact: str) -> bool:
    return any(name_of(folder) == artifact for folder in tree.folders if folder.count("/") < 2)
