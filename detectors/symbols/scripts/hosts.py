"""What one JavaScript file shows of the names that it gets from outside, and gives to others."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from detectors.facts import Facts, fact
from detectors.languages import Language
from detectors.languages.nodes import field_text, lineage
from detectors.model import Role
from detectors.symbols.binder import binder_of

GLOBAL_OBJECTS = ("window", "globalThis", "global", "self", "unsafeWindow")
#: With one of these, any name may mean anything. Flow's types read as names.
_UNREADABLE = r"(?m)^\s*with ?\(|(?<![\w.])eval\(|@flow\b|\bimportScripts\(|\A#!.*\bzx\b|zx/globals"
#: The grammar may take one of these for a name, as in `await (await fetch(url)).json()`.
_KEYWORDS = {"await", "yield", "async", "let", "using", "of", "import", "export"}
#: Bundlers put these in, and the code's author has no say in it.
_BUILT_IN = r"__\w+|\w+_(?:WEBPACK_ENTRY|VITE_DEV_SERVER_URL|VITE_NAME)|GM_\w+"
#: These run a function that they are given in a browser's page.
_RUNS_ELSEWHERE = r"\$*eval(?:uate\w*)?|execute(?:Async)?(?:Script)?|waitForFunction|addInitScript"
_IS_A_MODULE = (
    r"""(?m)^(?:import|export)\b|\brequire\(["']|\bmodule\.exports\b|^exports\.\w|\A#!.*\bnode\b"""
)


class Script(NamedTuple):
    """A classic script, whose top level is the scope that a page's other scripts share."""

    names: frozenset[str]


def is_plain_javascript(language: Language) -> bool:
    """No compiler checks it, and nothing is added to its scope."""
    return language.name == "javascript"


def is_module(path: str, text: str) -> bool:
    return path.endswith((".mjs", ".cjs", ".jsx")) or re.search(_IS_A_MODULE, text) is not None


@fact(Script, where=is_plain_javascript)
def scripts(file: Facts) -> Iterator[Script]:
    if not is_module(file.path, file.text):
        yield Script(frozenset(binder_of(file).scopes.root.bindings))


@cache
def _table() -> Mapping[str, Any]:
    return tomllib.loads(Path(__file__).with_name("globals.toml").read_text("utf-8"))


@cache
def predefined(role: Role) -> frozenset[str]:
    groups = ("standard", "customary", *(["tests"] if role is Role.TEST else []))
    return frozenset(name for group in groups for name in _table()[group].split()) | _KEYWORDS


def environments_with(name: str) -> list[str]:
    """The hosts, as ESLint calls them, that define a name."""
    return [host for host, names in _table()["environments"].items() if name in names.split()]


def expects_from_outside(file: Facts, name: str, uses: list[Node]) -> bool:
    """Whether a file tests for a free name, or shows that it is another's to define."""
    if re.fullmatch(_BUILT_IN, name) or all(map(_is_sent_away, uses)):
        return True
    word, owner = re.escape(name), "|".join(GLOBAL_OBJECTS)
    probes = (
        rf"""\btypeof[ (]*+{word}(?![\w$.\[])|\b(?:{owner})(?:\??\.|\[["']){word}(?![\w$])"""
        rf"""|["']{word}["'] in |\b{word} is not defined"""
    )
    is_tried = b"ReferenceError" in file.lexicon.words and all(map(_is_tried, uses))
    return is_tried or re.search(probes, file.text) is not None


def is_unreadable(file: Facts) -> bool:
    return re.search(_UNREADABLE, file.text) is not None


def _is_sent_away(use: Node) -> bool:
    return any(re.fullmatch(_RUNS_ELSEWHERE, name) for name in _callees_around(use))


def _is_tried(use: Node) -> bool:
    in_try = any(above.type == "try_statement" for above, _ in lineage(use))
    return in_try or not {"expect", "throws", "rejects"}.isdisjoint(_callees_around(use))


def _callees_around(use: Node) -> Iterator[str]:
    """The last name of each call to which a function around a use is passed."""
    for above, child in lineage(use):
        if above.type == "arguments" and "function" in child.type and above.parent:
            callee = above.parent.child_by_field_name("function") or above
            is_name = callee.type == "identifier"
            yield field_text(*((above.parent, "function") if is_name else (callee, "property")))
