"""Another language's idiom, where scope or type proves that it cannot work."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.languages import languages
from detectors.model import Category, Found, Side, Tier, value_or
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.rule import Example, Hit, side_rule
from detectors.symbols.idioms import ForeignIdiom

#: How many files that may declare a global are read.
_DECLARERS = 60
_GLOBAL_OBJECTS = ("globalThis", "window", "global", "self")
_DECLARATIONS = ("const", "let", "var", "function")


class _Extension(NamedTuple):
    """How another file could supply a name or a member to the whole program."""

    #: Such a file holds one of these.
    marks: tuple[str, ...]
    pattern: str


def _python_extension(idiom: ForeignIdiom) -> _Extension | None:
    mark = f"builtins.{idiom.word}"
    return None if idiom.type else _Extension((mark,), rf"{re.escape(mark)} ?=")


def _javascript_extension(idiom: ForeignIdiom) -> _Extension | None:
    word = idiom.word
    if idiom.type:
        owners = ("Array", "String", "Object", "Map", "Set")
        marks = [f"prototype.{word}", *(f"{owner}.prototype," for owner in owners)]
        marks += ("interface Array<", "interface String {")
        assigned = rf"prototype\.{word} ?=|prototype,[\s{{'\"]{{1,20}}{word}\b"
        typed = rf"interface (?:Array<|String )[^}}]{{0,2000}}\b{word}[(<]"
        return _Extension(tuple(marks), f"{assigned}|{typed}")
    marks = [f"{owner}.{word}" for owner in _GLOBAL_OBJECTS]
    marks += (f"{keyword} {word}" for keyword in _DECLARATIONS)
    declared = rf"(?:{'|'.join(_DECLARATIONS)}) {word}\b"
    # The top level of a file that is not a module is the global scope.
    script = rf"\A(?![\s\S]*?(?:^import |^export |\brequire\(|\bexports\b))[\s\S]*?^{declared}"
    ambient = rf"declare {declared}|\A(?=[\s\S]*?declare global)[\s\S]*?{declared}"
    assigned = rf"\b(?:{'|'.join(_GLOBAL_OBJECTS)})\.{word} ?=(?!=)"
    commented = rf"/\* ?globals? [^*]{{0,500}}\b{word}\b"
    marks += ("/* global", "/*global")
    return _Extension(tuple(marks), "|".join((assigned, ambient, script, commented)))


def _confusions(
    repo: Repo, file: FileSide, extension_of: Callable[[ForeignIdiom], _Extension | None]
) -> Iterator[Hit]:
    """Those on edited lines, one to a line."""
    found = repo.facts(file.side, file.path, ForeignIdiom)
    lines: set[int] = set()
    for idiom in value_or(found, ()):
        if not file.touched(idiom.span) or idiom.span.line in lines:
            continue
        extension = extension_of(idiom) if file.side is Side.HEAD else None
        if extension is None or not _is_supplied(repo, file.language.family, extension):
            lines.add(idiom.span.line)
            is_code = " " not in idiom.native.removeprefix("not ").replace(", ", ",")
            native = quote(idiom.native) if is_code else idiom.native
            message = f"{_fault(idiom)} {file.language.label} has {native} for this."
            yield Hit(idiom.span, message, key=idiom.text)


def _fault(idiom: ForeignIdiom) -> str:
    if not idiom.type:
        return f"{quote(idiom.text)} comes from another language, and nothing here defines it."
    return f"{quote(idiom.text)} fails: the value is a built-in {idiom.type}."


@memo
def _is_supplied(repo: Repo, family: str, extension: _Extension) -> bool:
    """Whether some file of the repository makes an extension."""
    kin = (each for each in languages().values() if each.family == family)
    suffixes = sorted({suffix for each in kin for suffix in each.extensions})
    paths = repo.get(Search(extension.marks, tuple(suffixes)))
    if not isinstance(paths, Found):
        return False
    likeliest = sorted(paths.value, key=lambda path: not path.endswith(".d.ts"))[:_DECLARERS]
    answers = [repo.text(Side.HEAD, path) for path in likeliest]
    texts = (answer.value for answer in answers if isinstance(answer, Found))
    return any(re.search(extension.pattern, text, re.MULTILINE) for text in texts)


@side_rule(
    id="foreign-idiom-python",
    category=Category.CROSS_LANGUAGE_CONFUSION,
    tier=Tier.PROMPT,
    requires=(ForeignIdiom,),
    where=lambda language: language.family == "python",
    summary="Another language's name or method, where Python's scope or types rule it out.",
    question="Has this line been run, and does a test reach it?",
    why="It parses, then raises NameError or AttributeError the first time that it runs.",
    exceptions=(
        "a name that the file binds, or that any file adds to `builtins`",
        "a value whose type the file does not prove, or that the code tests",
        "a file with `import *`, `exec` or writes to `globals()`",
    ),
    flags=[
        Example("a.py", "def found(row):\n    return row != null\n", [2]),
        Example("a.py", "names = []\nnames.push('ada')\n", [2]),
    ],
    allows=[
        Example("a.py", "def play(board, move):\n    board.push(move)\n"),
        Example("a.py", "from sqlalchemy import true\n\nactive = true()\n"),
    ],
)
def foreign_idiom_python(repo: Repo, file: FileSide) -> Iterator[Hit]:
    return _confusions(repo, file, _python_extension)


@side_rule(
    id="foreign-idiom-javascript",
    category=Category.CROSS_LANGUAGE_CONFUSION_JS,
    tier=Tier.PROMPT,
    requires=(ForeignIdiom,),
    where=lambda language: language.family == "javascript",
    summary="Another language's name or method, where JavaScript's scope or types rule it out.",
    question="Has this line been run, and does a test reach it?",
    why="It parses, then throws ReferenceError or TypeError the first time that it runs.",
    exceptions=(
        "a name that the file binds, or that any file declares as a global",
        "a method that any file adds to the prototype",
        "a value whose type the file does not prove, or that the code tests",
    ),
    flags=[
        Example("a.js", "export const isEmpty = (rows) => len(rows) === 0;\n", [1]),
        Example("a.ts", "export const clean = (name: string) => name.strip();\n", [1]),
    ],
    allows=[
        Example("a.js", "const body = new FormData();\nbody.append('file', file);\n"),
        Example(
            "a.ts",
            "export const nobody = None;\n",
            siblings={"globals.d.ts": "declare const None: unique symbol;\n"},
        ),
    ],
)
def foreign_idiom_javascript(repo: Repo, file: FileSide) -> Iterator[Hit]:
    return _confusions(repo, file, _javascript_extension)
