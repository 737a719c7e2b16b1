"""What a path says about a file: its kinds, its role, and the folders that hold it."""

import re
import tomllib
from collections.abc import Iterator
from enum import IntFlag, auto
from functools import cache, lru_cache
from pathlib import Path

from detectors.languages import Language
from detectors.model import Role

_WILDCARDS = str.maketrans({"*": "[^/]*", "?": "[^/]", ".": r"\.", "{": r"\{", "#": r"\d+"})
#: In a Java package path, `com/example/` and `samples/` are names, not folders of examples.
_JVM_PACKAGE = re.compile(r"(?<![^/])(?:com|org|net|io)/(?:example|sample|demo)s?/(?:.*/)?")


class PathKind(IntFlag):
    """`paths.toml` says what each kind is, and how it is known. A path may be of several."""

    TEST_FOLDER = auto()
    TEST_NAME = auto()
    FIXTURE = auto()
    EXAMPLE = auto()
    DOCS = auto()
    PROJECT_NOTE = auto()
    GUIDE = auto()
    TEMPLATE = auto()
    BENCHMARK = auto()
    MIGRATION = auto()
    TRANSLATION = auto()
    DATA = auto()
    SETTINGS = auto()
    CHANGELOG = auto()
    RECORD = auto()
    WORKING_NOTE = auto()
    AGENT_INSTRUCTIONS = auto()
    CI = auto()
    LINT_SETTINGS = auto()
    COVERAGE_SETTINGS = auto()
    EXPERIMENT = auto()
    COMMANDS = auto()
    BUILD_ENVIRONMENT = auto()
    TOOLING = auto()
    DOCS_SITE = auto()
    BACKUP = auto()
    SYSTEM_FILE = auto()
    EDITOR_FILE = auto()
    SAVED_COPY = auto()
    RUN_OUTPUT = auto()
    STRICT_JSON = auto()
    INVALID_SAMPLE = auto()
    JSON_MANIFEST = auto()
    VENDORED = auto()
    GENERATED = auto()
    LOCK_FILE = auto()
    MINIFIED = auto()
    BINARY = auto()


@lru_cache(maxsize=2**16)
def is_kind(path: str, kinds: PathKind) -> bool:
    """Whether a file's path is of any of these kinds."""
    folder, _, name = path.rpartition("/")
    return _is_named(name, kinds) or _is_in(folder, kinds)


@lru_cache(maxsize=2**16)
def _is_named(name: str, kinds: PathKind) -> bool:
    return any(_globs(kind, "names").fullmatch(name) for kind in _members(kinds))


@lru_cache(maxsize=2**16)
def _is_in(folder: str, kinds: PathKind) -> bool:
    return any(_globs(kind, "folders").search(folder) for kind in _members(kinds))


@cache
def _members(kinds: PathKind) -> tuple[PathKind, ...]:
    return tuple(kinds)


@cache
def _globs(kind: PathKind, key: str) -> re.Pattern[str]:
    row = _table()[str(kind.name).lower()]
    wanted, spared = (_alternatives(row.get(each, [])) for each in (key, f"not_{key}"))
    return re.compile(f"(?<![^/])(?!{spared}){wanted}")


def _alternatives(globs: list[str]) -> str:
    """A glob in lower case matches in any case."""
    patterns = (f"(?{'i' * glob.islower()}:{glob.translate(_WILDCARDS)})" for glob in globs)
    return f"(?:{'|'.join(patterns) or '(?!)'})(?![^/])"


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def role_of(path: str, language: Language) -> Role:
    if language.kind == "prose" or is_kind(path, PathKind.PROJECT_NOTE):
        is_input = is_kind(path, PathKind.FIXTURE) and is_kind(path, PathKind.TEST_FOLDER)
        return Role.TEST if is_input else Role.DOCS
    if is_kind(path, PathKind.TEST_FOLDER) or _is_named_as_test(path, language):
        return Role.TEST
    if is_kind(_JVM_PACKAGE.sub("", path), PathKind.EXAMPLE):
        return Role.EXAMPLE
    return Role.DOCS if is_kind(path, PathKind.DOCS) else Role.SOURCE


def _is_named_as_test(path: str, language: Language) -> bool:
    if language.test_names is None:
        return language.kind == "code" and is_kind(path, PathKind.TEST_NAME)
    return re.search(language.test_names, name_of(path)) is not None


def is_specimen(path: str, role: Role) -> bool:
    """Whether a file is input for a test or a template, and so need not be valid as it stands."""
    is_invalid = role is Role.TEST and is_kind(path, PathKind.INVALID_SAMPLE)
    return is_invalid or is_kind(path, PathKind.FIXTURE | PathKind.TEMPLATE)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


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
