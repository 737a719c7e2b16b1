"""What a path says about a file: its role, and the folders that hold it."""

import re
import tomllib
from collections.abc import Iterator
from enum import Flag, auto
from functools import cache, lru_cache
from pathlib import Path

from detectors.languages import Language
from detectors.model import Role

_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:_*tests?_*|specs?|e2e|testing|test[-_]?(?:data|utils?|helpers?|support|suite|cases?)"
    r"|_*fixtures?_*|_*mocks?_*|cypress|[\w.]+[-_.]tests?|(?-i:\w*[a-z]Test(?:s|Fixtures)?))/",
    re.IGNORECASE,
)
_TEST_NAME = re.compile(r"^test[-_.]|[-_.]test\.\w+$")
_EXAMPLE = re.compile(
    r"(?:^|/)(?:_*examples?|samples?|demos?|tutorials?|cookbooks?|playgrounds?|snippets)/"
    r"|(?:^|[/._-])(?:example|sample)s?(?:\.\w+)?$"
    r"|[._-](?:template|tmpl|tpl|dist)(?:\.(?:json|ya?ml|toml|env|ini|conf|cfg|properties))?$",
    re.IGNORECASE,
)
#: In a Java package path, `com/example/` and `samples/` are names, not folders of examples.
_JVM_PACKAGE = re.compile(
    r"(?:(?<=/)|^)(?:com|org|net|io)/(?:example|sample|demo)s?/.*/?(?=[^/]*$)"
)
_DOCS_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation|man)/", re.IGNORECASE)
_DOCS_NAME = re.compile(r"(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(?:S|LOG))(?:-\w+)?")


class PathKind(Flag):
    """`paths.toml` says what each kind is, and how it is known. A path may be of several."""

    FIXTURE = auto()
    TEMPLATE = auto()
    BENCHMARK = auto()
    MIGRATION = auto()
    TRANSLATION = auto()
    CHANGELOG = auto()
    AGENT_INSTRUCTIONS = auto()
    CI = auto()


def is_kind(path: str, kinds: PathKind) -> bool:
    """Whether a file's path is of any of these kinds."""
    return any(_is_kind(path, kind) for kind in kinds)


@lru_cache(maxsize=2**16)
def _is_kind(path: str, kind: PathKind) -> bool:
    return _pattern(kind).search(path.lower()) is not None


@cache
def _pattern(kind: PathKind) -> re.Pattern[str]:
    row = _table()[str(kind.name).lower()]
    globs = [f"{each}/" for each in row.get("folders", ())]
    globs += [f"{each}$" for each in row.get("names", ())]
    wildcards = str.maketrans({"*": "[^/]*", "?": "[^/]", ".": r"\.", "{": r"\{"})
    return re.compile(f"(?:^|/)(?:{'|'.join(globs).translate(wildcards)})")


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def role_of(path: str, language: Language) -> Role:
    name = path.rpartition("/")[2]
    if language.kind == "prose" or is_project_note(path):
        return Role.TEST if re.search(r"(?:fixtures?_*|testdata)/", path) else Role.DOCS
    named_as_test = re.search(language.test_names or _TEST_NAME, name)
    if is_in_test_folder(path) or (named_as_test and language.kind == "code"):
        return Role.TEST
    if _EXAMPLE.search(_JVM_PACKAGE.sub("", path)):
        return Role.EXAMPLE
    return Role.DOCS if _DOCS_FOLDER.search(path) else Role.SOURCE


def is_in_test_folder(path: str) -> bool:
    return _TEST_FOLDER.search(path) is not None


def is_project_note(path: str) -> bool:
    """Whether it is one of the prose files that go without an extension, such as `LICENSE`."""
    return _DOCS_NAME.fullmatch(path.rpartition("/")[2]) is not None


def is_benchmark(path: str) -> bool:
    return re.search(r"(?<![a-z])bench|Bench", path) is not None


def folder_of(path: str) -> str:
    """The folder that holds a path; "" at the top level."""
    return path.rpartition("/")[0]


def folders_above(path: str) -> Iterator[str]:
    """Every folder that holds a path, nearest first, ending with ""."""
    while path:
        path = folder_of(path)
        yield path


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name
