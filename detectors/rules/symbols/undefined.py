"""Names that no scope defines."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Found, Gap, Role, Side, Span, Tier, Unknown
from detectors.names import EVERYTHING
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.rule import Cause, Example, Hit, side_rule
from detectors.rules.symbols.script_globals import (
    lost_globals,
    may_be_global,
    users_of_lost_globals,
)
from detectors.rules.symbols.wording import also_on
from detectors.symbols.free_names import FreeName
from detectors.symbols.idioms import ForeignIdiom
from detectors.symbols.index import Missing, resolve
from detectors.symbols.index.search import texts_mentioning, words_in
from detectors.symbols.index.uses import runs_in_place
from detectors.symbols.scripts.hosts import Script
from detectors.symbols.summary import Summary, summary_at
from detectors.symbols.waivers import is_waived

#: Files that are never run, or that a tool runs among names of its own.
_RUN_BY_A_HOST = ("*.pyi", "*conf.py", "*jupyter*_config.py", "*/ipython_config.py", "*.cfg.py")
#: What a Python file holds if it gives names to the whole program.
_GLOBAL_SUPPLY = Search(
    ("import builtins", "__builtins__", "import __builtin__", "gettext.install"), (".py",)
)


@side_rule(
    id="undefined-name",
    category=Category.HALLUCINATION_INDICATORS,
    tier=Tier.PROMPT,
    requires=(FreeName, Summary, ForeignIdiom),
    requires_base=(Script,),
    affected=users_of_lost_globals,
    summary="A name that no scope defines, or a local variable that is read before it is set.",
    question="Is an import or a definition missing, or was another name meant?",
    why="The code fails when it reaches the name, so that path cannot have been tried.",
    exceptions=[
        "a name that a wildcard import may bring, or that the code makes at run time",
        "a JavaScript global that a host, a page, another script, a bundler or the linter knows",
        "a name whose absence the code expects",
        "a line whose checks the repository had already switched off",
        "documentation, notebooks, fixtures and project templates",
    ],
    flags=[
        Example("a.py", "def price(text):\n    return Decimal(text)\n", [2]),
        Example("a.py", "calls = 0\n\n\ndef count():\n    calls += 1\n", [5]),
        Example(
            "a.py",
            "import sys\n\nprint(os.sep, sys.argv)\n",
            [1],
            base="import os, sys\n\nprint(os.sep, sys.argv)\n",
        ),
        Example("a.js", "export const newId = () => uuidv4();\n", [1]),
    ],
    allows=[
        Example("a.py", "from turtle import *\n\nforward(100)\n"),
        Example("a.js", "export const build = typeof BUILD === 'string' ? BUILD : 'dev';\n"),
    ],
)
def undefined_name(repo: Repo, file: FileSide) -> Iterator[Hit | Gap]:
    found = repo.facts(file.side, file.path, FreeName)
    if not isinstance(found, Found) or not found.value or not _runs_alone(repo, file):
        return
    for each in found.value:
        uses = [span for span in each.uses if not is_waived(repo, file, span)]
        if not uses or _is_foreign(repo, file, each.name):
            continue
        if each.binding:
            yield _read_early(file, each, each.binding)
            continue
        supplied = _SUPPLIES[file.language.family](repo, file, each)
        if isinstance(supplied, Unknown):
            yield Gap(file.path, f"its names were not verified: {supplied.reason}")
        elif not supplied:
            yield _hit(repo, file, each, uses)


def _hit(repo: Repo, file: FileSide, free: FreeName, uses: list[Span]) -> Hit:
    first = next(filter(file.touched, uses), uses[0])
    message = f"{quote(free.name)} is not defined."
    if free.similar and (file.touched(first) or _is_written(repo, file, free.similar)):
        message += f" The nearest real name is {quote(free.similar)}."
    cause = Cause(lost_globals(repo).get(free.name, ""), word=free.name)
    return Hit(first, message + also_on(first, uses), key=free.name, cause=cause)


def _is_written(repo: Repo, file: FileSide, name: str) -> bool:
    """An old use was spelt rightly, so a similar name helps only if the change renamed it so."""
    lines = repo.edited_lines(file.side, file.changed).values() if file.changed else ()
    return any(name in line for line in lines)


def _read_early(file: FileSide, free: FreeName, binding: Span) -> Hit:
    message = f"{quote(free.name)} is local to its function, and is read before it has a value."
    cause = Cause(line=binding.line) if file.touched(binding) else Cause(word=free.name)
    return Hit(free.uses[0], message, key=f"local {free.name}", cause=cause)


def _runs_alone(repo: Repo, file: FileSide) -> bool:
    """Whether a file sees only the names that its source shows."""
    if file.role is Role.DOCS or not runs_in_place(file.path):
        return False
    is_hosted = any(fnmatchcase(file.path, pattern) for pattern in _RUN_BY_A_HOST)
    return not is_hosted


def _is_foreign(repo: Repo, file: FileSide, name: str) -> bool:
    """Another language's name has a rule of its own."""
    found = repo.facts(file.side, file.path, ForeignIdiom)
    return isinstance(found, Found) and any(each.word == name for each in found.value)


def _may_be_in_python(repo: Repo, file: FileSide, free: FreeName) -> bool | Unknown:
    summary, name = summary_at(repo, file.side, file.path), free.name
    is_open = "" in summary.open_scopes
    if is_open or file.side is Side.BASE:
        return is_open
    wildcards = [each._replace(name=name) for each in summary.imports if each.name == EVERYTHING]
    for verdict in [resolve(repo, file.side, file.path, each) for each in wildcards]:
        if not isinstance(verdict, Missing):
            return verdict if isinstance(verdict, Unknown) else True
    if file.path.endswith("__init__.py") and _is_imported_submodule(summary, name):
        return True
    return name in _global_words(repo)


def _is_imported_submodule(summary: Summary, name: str) -> bool:
    """Importing from a submodule binds that submodule in its package."""
    return any(name in each.module.split(".") for each in summary.imports if each.name)


@memo
def _global_words(repo: Repo) -> set[str]:
    """The words on the lines that may give a name to the whole program."""
    texts, _ = texts_mentioning(repo, _GLOBAL_SUPPLY)
    lines = (line for text in texts.values() for line in text.split("\n"))
    marks = ("builtin", "gettext.install")
    return {w for line in lines if any(mark in line for mark in marks) for w in words_in(line)}


#: By family, whether something outside a file may give it a name.
_SUPPLIES = {"python": _may_be_in_python, "javascript": may_be_global}
