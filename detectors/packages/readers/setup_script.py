"""`setup.py`, read as a syntax tree and never run."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import beside
from detectors.packages.kinds import kind_of
from detectors.packages.readers import Malformed
from detectors.packages.readers.hooks import setup_hooks
from detectors.packages.readers.requirements import read_setup_lists
from detectors.packages.records import Manifest

_LISTS = ("install_requires", "extras_require", "tests_require", "setup_requires")
#: Calls whose result holds the strings of their arguments, and of what they are called on.
_TRANSPARENT = frozenset(
    {"list", "tuple", "set", "dict", "sorted", "sum", "chain", "from_iterable", "values", "copy"}
    | {"splitlines", "strip"}
)


def read(path: str, text: str) -> Manifest:
    # Application code is often called `setup.py` too.
    if not any(word in text for word in ("setuptools", "distutils", "skbuild", "install_requires")):
        return Manifest(path, Ecosystem.PYPI, governs=False)
    tree = parse_python(text)
    script = _Script(tree)
    lines = [line for key in _LISTS for line in script.lines_of(key)]
    manifest = read_setup_lists(path, lines)
    # What a script that mentions a requirements file computes is taken to be that file.
    hints = [text for text in script.literals if "requirements" in text and text.split() == [text]]
    files = [
        beside(path, hint) for hint in hints if "/" in hint and kind_of(hint) and "{" not in hint
    ]
    computed = script.computed or (script.has_hidden_arguments and not lines)
    names = (node.value for node in script.values_of("name") if isinstance(node, ast.Constant))
    return manifest._replace(
        name=next((name for name in names if isinstance(name, str)), None),
        private=any(literal.startswith("Private ::") for literal in script.literals),
        governs=bool(lines) or computed or bool(script.arguments["name"]),
        defers=computed and bool(hints),
        computed=computed and not hints,
        hooks=tuple(setup_hooks(tree)),
        includes=tuple(file for file in files if computed),
    )


def parse_python(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, MemoryError):
        raise Malformed("it could not be parsed as Python") from None


class _Script:
    """Whatever may flow into each name, with no regard to order or conditions."""

    def __init__(self, tree: ast.Module) -> None:
        self.arguments: dict[str, list[ast.expr]] = defaultdict(list)
        self.literals: dict[str, None] = {}
        self.has_hidden_arguments = False
        #: Set once a list turns out to hold something that is not a literal.
        self.computed = False
        self._bound: dict[str, list[ast.expr]] = defaultdict(list)
        self._followed: set[str] = set()
        #: The string under which a value is put into a dictionary.
        self._keys: dict[ast.expr, str] = {}
        for node in ast.walk(tree):
            self._note(node)

    def values_of(self, argument: str) -> Iterator[ast.expr]:
        for node in self.arguments[argument]:
            yield from self._bound[node.id] if isinstance(node, ast.Name) else [node]

    def lines_of(self, argument: str) -> Iterator[tuple[str, int, str]]:
        """Each with the name of its extra, or else of the argument."""
        waiting = [(argument, node) for node in self.arguments[argument][::-1]]
        while waiting:
            name, node = waiting.pop()
            name = self._keys.get(node, name) if name == "extras_require" else name
            if not isinstance(node, ast.Constant):
                waiting += ((name, part) for part in self._parts(node)[::-1])
            elif isinstance(node.value, str):
                for offset, line in enumerate(node.value.split("\n")):
                    yield name, min(node.lineno + offset, node.end_lineno or node.lineno), line

    def _parts(self, node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                return parts
            case ast.Dict(values=parts):
                return parts
            case ast.BinOp(left=a, op=ast.Add() | ast.BitOr(), right=b) if not _is_text(a, b):
                return [a, b]
            case ast.IfExp(body=a, orelse=b):
                return [a, b]
            case ast.Starred(value=inner) | ast.Subscript(value=inner):
                return [inner]
            case ast.Name(id=name) if self._bound[name]:
                is_new = name not in self._followed
                self._followed.add(name)
                return self._bound[name] if is_new else []
            case ast.Call(func=called) if _name_of(called) in _TRANSPARENT:
                owner = [called.value] if isinstance(called, ast.Attribute) else []
                return [*owner, *node.args, *(keyword.value for keyword in node.keywords)]
        self.computed = True
        return []

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Constant(value=str(literal)):
                self.literals[literal] = None
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._bind(target, value)
            case (
                ast.AugAssign(target=target, value=added)
                | ast.AnnAssign(target=target, value=added)
            ) if added:
                self._bind(target, added)
            case ast.Call(func=ast.Attribute(value=target, attr="append" | "extend" | "update")):
                for argument in node.args:
                    self._bind(target, argument)
            case ast.Call():
                self._note_call(node)
            case ast.Dict(keys=keys, values=values):
                for key, value in zip(keys, values, strict=True):
                    self._note_key(key, value)

    def _note_call(self, call: ast.Call) -> None:
        is_setup = _name_of(call.func) == "setup"
        for keyword in call.keywords:
            if keyword.arg is None:
                self.has_hidden_arguments |= is_setup
            elif is_setup or keyword.arg in _LISTS:
                self.arguments[keyword.arg].append(keyword.value)

    def _note_key(self, key: ast.expr | None, value: ast.expr) -> None:
        if isinstance(key, ast.Constant) and key.value not in _LISTS:
            self._keys[value] = str(key.value)
        elif isinstance(key, ast.Constant):
            self.arguments[str(key.value)].append(value)

    def _bind(self, target: ast.expr, value: ast.expr) -> None:
        while isinstance(target, ast.Subscript):
            self._note_key(target.slice, value)
            target = target.value
        if isinstance(target, ast.Name):
            self._bound[target.id].append(value)


def _name_of(called: ast.expr) -> str:
    return called.attr if isinstance(called, ast.Attribute) else getattr(called, "id", "")


def _is_text(*operands: ast.expr) -> bool:
    """Added strings make one requirement, whose halves mean nothing alone."""
    return any(isinstance(operand, ast.Constant | ast.JoinedStr) for operand in operands)
