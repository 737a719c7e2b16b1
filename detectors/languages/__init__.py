"""Languages are data: a folder with a `language.toml`, or a row of `others.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

_FOLDER = Path(__file__).parent
_SHEBANG = re.compile(r"#![ \t]*(?:(?:\S*/)?env[ \t]+(?:(?:-|\w+=)\S*[ \t]+)*+)?(?:\S*/)?([a-z]+)")
_SHEBANG_LENGTH = 200


@dataclass(frozen=True, eq=False)
class Kinds:
    """What a family's grammars call things. See docs/adding-a-language.md."""

    #: Node kinds by `StatementKind`.
    statements: Mapping[str, list[str]] = field(default_factory=dict)
    #: Opening words by `StatementKind`, for exits that the grammar takes for calls or names.
    words: Mapping[str, list[str]] = field(default_factory=dict)
    #: Only wrap a statement or an expression.
    wrappers: frozenset[str] = frozenset()
    #: Hold statements, and nothing else but `headers`.
    blocks: frozenset[str] = frozenset()
    #: Stand among statements without being one.
    headers: frozenset[str] = frozenset()
    #: Hold a call's arguments.
    argument_lists: frozenset[str] = frozenset()
    #: Name a member of something, or are an annotation.
    accesses: frozenset[str] = frozenset()
    #: Choose between a consequence and an `else`.
    conditionals: frozenset[str] = frozenset()
    #: The later parts of a conditional or a `try`. Each ends with its body.
    clauses: frozenset[str] = frozenset()
    #: The arms of a `switch` or a `match`. Each ends with its body.
    cases: frozenset[str] = frozenset()
    #: Always take one of their cases, with or without a default.
    exhaustive: frozenset[str] = frozenset()
    #: Not blocks, but end with a run of statements.
    sequences: frozenset[str] = frozenset()
    #: Take effect wherever they stand in a block.
    hoisted: frozenset[str] = frozenset()
    #: Can be reached, or compiled, without what stands before them.
    entries: frozenset[str] = frozenset()
    #: The error types that stand for any error.
    broad_errors: frozenset[str] = frozenset()
    #: A regular expression for the statements that belong after an exit.
    after_exit: str | None = None
    #: A bare `return` takes the next line as its value.
    return_continues: bool = False
    #: Indentation alone ends a block.
    indented: bool = False
    #: Reading a member may run code, as a property does.
    computed_members: bool = False


class Layout(NamedTuple):
    """What tells a change of layout or of comments from a change of the program."""

    #: A regular expression for the comments that a tool acts on.
    directives: str = ""
    #: Its files are often templates, which are filled in before their comments are dropped.
    templated: bool = False
    #: Regular expressions for a file whose comments, or docstrings, are part of what it does.
    reads_comments: str = ""
    reads_docstrings: str = ""
    #: A regular expression for text that matters though the tree does not show it.
    fixed: str = ""
    #: Node kinds in which the white space between children is part of the output.
    spaced: tuple[str, ...] = ()
    #: Node kinds in which it matters whether two children touch.
    touching: tuple[str, ...] = ()
    #: A line that begins with one of these is a new statement, though the grammar may read on.
    starts_afresh: str = ""
    #: Grouping parentheses, and the choice between quotes, have no meaning.
    free_grouping: bool = False
    optional_semicolons: bool = False


class Rewrite(NamedTuple):
    """One valid form that a grammar rejects, and how to respell it at the same length."""

    #: A regular expression, each of whose groups is replaced.
    find: str
    #: The text for each group. Spaces fill it up to the group's length.
    put: tuple[str, ...]
    #: A regular expression for the stretches in which to search.
    where: str = "(?s).+"
    #: It is taken back unless the new text then stands in a node of one of these kinds.
    only_in: tuple[str, ...] = ()
    #: What it replaces may define or use names, and so counts as a broken region.
    unread: bool = False


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    label: str
    kind: Literal["code", "data", "prose", "text"] = "code"
    #: Names the table of node kinds, and selects the hooks that read what a query cannot.
    family: str = ""
    extensions: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    #: A regular expression for whole lower-case file names, such as `dockerfile.dev`.
    name_pattern: str | None = None
    interpreters: tuple[str, ...] = ()
    #: Other languages that use the same extension, each with a regular expression for its text.
    lookalikes: Mapping[str, str] = field(default_factory=dict)
    #: "module:function" of the grammar's wheel. Without one, comments are found by their markers.
    grammar: str | None = None
    queries: tuple[str, ...] = ()
    #: Where the file keeps the scripts that the grammar reads: "elements", "astro" or "mdx".
    scripts_in: str = ""
    #: The file is a notebook, and rules see only its code cells.
    cells: bool = False
    #: Tools write such files on very long lines.
    minifiable: bool = False
    #: The grammar keeps a stack of indents, in a buffer that it does not check.
    stacks_indents: bool = False
    #: The most comment lines in a row, where the grammar reads to their end from each of them.
    comment_run: int = 0
    line_comments: tuple[str, ...] = ()
    #: Pairs of an opening and a closing marker.
    block_comments: tuple[tuple[str, str], ...] = ()
    doc_prefixes: tuple[str, ...] = ()
    #: A regular expression for the file names of tests.
    test_names: str | None = None
    layout: Layout = field(default_factory=Layout)

    @property
    def embedded(self) -> bool:
        """Whether the grammar reads only a part of the file."""
        return bool(self.scripts_in)

    @cached_property
    def kinds(self) -> Kinds:
        has_table = self.grammar is not None and self.kind != "data"
        return _kinds_of(self.family) if has_table else Kinds()

    @property
    def statements(self) -> Mapping[str, list[str]]:
        """Node kinds by `StatementKind`; empty where statements cannot be told apart."""
        return self.kinds.statements

    @cached_property
    def rewrites(self) -> tuple[Rewrite, ...]:
        names = dict.fromkeys(f"{each}/rewrites.toml" for each in (self.family, self.name))
        rows = (row for name in names if (_FOLDER / name).exists() for row in _read(name).values())
        return tuple(Rewrite(**_frozen(row)) for row in rows)

    @cached_property
    def query_text(self) -> str:
        return "\n".join((_FOLDER / name).read_text("utf-8") for name in self.queries)

    @cached_property
    def captures(self) -> frozenset[str]:
        """What the query can capture, known without compiling it."""
        return frozenset(re.findall(r"@([a-z][a-z_.]*)", self.query_text))


@cache
def languages() -> Mapping[str, Language]:
    own = sorted(path.parent.name for path in _FOLDER.glob("*/language.toml"))
    rows = {name: _read(f"{name}/language.toml") for name in own} | _read("others.toml")
    return {
        name: _language(name, rows.get(row.get("like", ""), {}), row) for name, row in rows.items()
    }


def language_of(path: str, text: str = "") -> Language:
    """By name, then extension, then shebang. Anything else is plain `text`."""
    found = _by_name(path.rpartition("/")[2].lower())
    if found is None and (shebang := _SHEBANG.match(text, 0, _SHEBANG_LENGTH)):
        found = _index("interpreters").get(shebang[1])
    if found is None:
        return languages()["text"]
    lookalikes = (name for name, mark in found.lookalikes.items() if re.search(mark, text))
    return languages()[next(lookalikes, found.name)]


def language_named(name: str) -> Language:
    """By its name or its label, as a notebook's kernel gives it. Anything else is plain `text`."""
    by_label = {each.label.lower(): each for each in languages().values()}
    return languages().get(name.lower()) or by_label.get(name.lower(), languages()["text"])


def _by_name(name: str) -> Language | None:
    extension = name[name.rfind(".") :] if "." in name else ""
    found = _index("filenames").get(name) or _index("extensions").get(extension)
    # `Dockerfile.dev` is a Dockerfile, but `dockerfile.go` is Go.
    if (found is None or extension == ".txt") and (match := _name_patterns().fullmatch(name)):
        return languages()[match.lastgroup or "text"]
    return found


@cache
def _index(key: str) -> dict[str, Language]:
    return {value: each for each in languages().values() for value in getattr(each, key)}


@cache
def _name_patterns() -> re.Pattern[str]:
    named = (each for each in languages().values() if each.name_pattern)
    return re.compile("|".join(f"(?P<{each.name}>{each.name_pattern})" for each in named))


def _language(name: str, model: dict[str, Any], row: dict[str, Any]) -> Language:
    """A row that is `like` another takes all from it but the ways to recognise its files."""
    own = ("extensions", "filenames", "name_pattern", "interpreters", "lookalikes")
    merged = {"family": row.pop("like", name)} | {k: v for k, v in model.items() if k not in own}
    fields = _frozen(merged | row)
    return Language(name, **fields | {"layout": Layout(**fields.get("layout", {}))})


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(inner) for key, inner in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@cache
def _kinds_of(family: str) -> Kinds:
    table = _read(f"{family}/kinds.toml").items()
    values: dict[str, Any] = {k: frozenset(v) if isinstance(v, list) else v for k, v in table}
    return Kinds(**values)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / name).read_text("utf-8"))
