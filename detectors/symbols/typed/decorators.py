"""The decorators and metaclasses that leave a definition as its source shows it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from detectors.files.paths import role_of
from detectors.languages import language_of
from detectors.languages.nodes import field_text, parts_of, text_of
from detectors.model import Role
from detectors.symbols.typed.classes import Class
from detectors.symbols.typed.project import Project
from detectors.symbols.typed.records import Place
from detectors.symbols.typed.sites import own_nodes

#: These pass a function's arguments and its result through unchanged.
_PLAIN = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "override", "final", "cache", "lru_cache"}
    | {"no_grad", "enable_grad", "inference_mode", "autocast", "retry", "deprecated", "wraps"}
)
#: These pass its arguments through, and change its result.
_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
#: What Ray's decorator gives a class.
_ADDED_BY = {"remote": ("remote", "options", "bind")}
#: These add no other member to a class, but for special ones.
_PLAIN_ON_CLASS = frozenset(
    {
        "dataclass",
        "total_ordering",
        "final",
        "runtime_checkable",
        "unique",
        "deprecated",
        *_ADDED_BY,
    }
)
#: The checker loses sight of a signature under any other decorator.
_KNOWN_TO_CHECKER = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "override", "final"}
)
_ON_ONE_LINE = re.compile(
    rb"@(?:\w++\.)*+(\w++)(?:\([^()\n]*+(?:\([^()\n]*+\)[^()\n]*+)*+\))?(?= *+[#\n])"
)
_DEFINED = re.compile(rb"def (\w++)\(")
#: A name that more files define is not looked into.
_MOST_NAMESAKES = 3


class Decorators:
    """Those of some files, which include all that they import."""

    def __init__(self, project: Project, paths: Collection[str]) -> None:
        self._project = project
        used = {name for path in paths for name in _ON_ONE_LINE.findall(project.source(path))}
        homes = defaultdict(list)
        for path in paths:
            for name in used.intersection(_DEFINED.findall(project.source(path))):
                homes[name.decode()].append(path)
        self._own = {name for name in homes if self._hand_arguments_on(name, homes[name])}
        self._plain = _KNOWN_TO_CHECKER | _PLAIN.difference(homes)
        self._hidden = {name.encode() for name in (self._own | self._plain) - _KNOWN_TO_CHECKER}
        # A registry's annotations would make each class in it look like their common base.
        self._hidden.update(name for name in used if b"register" in name)

    def keep_arguments(self, function: Node) -> bool:
        names = set(map(text_of, decorators_on(function)))
        return not names - self._plain - self._own - _MANAGERS and _are_on_one_line(function)

    def keep_result(self, function: Node) -> bool:
        return self._plain.issuperset(map(text_of, decorators_on(function)))

    def source_without_them(self, path: str) -> bytes:
        """Those that keep the arguments become comments, so that no offset moves."""
        source = self._project.source(path)

        def hide(found: re.Match[bytes]) -> bytes:
            starts_line = source[found.start() - 1 : found.start()].strip() == b""
            return b"#" + found[0][1:] if starts_line and found[1] in self._hidden else found[0]

        return _ON_ONE_LINE.sub(hide, source)

    def _hand_arguments_on(self, name: str, paths: Sequence[str]) -> bool:
        if len(paths) > _MOST_NAMESAKES:
            return False
        functions = [each for path in paths for each in self._functions(path, name)]
        return bool(functions) and all(_only_forwards(e) or _returns_it(e) for e in functions)

    def _functions(self, path: str, name: str) -> Iterator[Node]:
        for found in re.finditer(rb"def (%b)\(" % name.encode(), self._project.source(path)):
            yield from filter(None, [self._project.declaration(Place(path, found.start(1)))])


def decorators_on(declaration: Node) -> list[Node]:
    """The last name of each: `cache` for `@functools.cache`, and `retry` for `@retry(3)`."""
    found = []
    for each in _decorators(declaration):
        expression = parts_of(each)[0]
        expression = expression.child_by_field_name("function") or expression
        found.append(expression.child_by_field_name("attribute") or expression)
    return found


def _are_on_one_line(declaration: Node) -> bool:
    """Only such decorators are hidden. Under another, the checker believes its annotations."""
    return all(_ON_ONE_LINE.match(f"{text_of(e)}\n".encode()) for e in _decorators(declaration))


def _decorators(declaration: Node) -> list[Node]:
    wrapper = declaration.parent
    return parts_of(wrapper)[:-1] if wrapper and wrapper.type == "decorated_definition" else []


def _returns_it(decorator: Node) -> bool:
    """Whether a decorator, or the one that it makes, gives back the very function that it got."""
    nodes = list(own_nodes(decorator))
    results = {text_of(part) for e in nodes if e.type == "return_statement" for part in parts_of(e)}
    if len(results) != 1:
        return False
    for inner in nodes:
        if inner.type == "function_definition" and {field_text(inner, "name")} == results:
            return _returns_it(inner)
    first = re.match(r"\(\s*+(?:self,\s*+)?(\w++)", field_text(decorator, "parameters"))
    is_replaced = any({field_text(each, "left")} == results for each in nodes)
    return first is not None and {first[1]} == results and not is_replaced


def _only_forwards(decorator: Node) -> bool:
    """Whether a decorator's own source hands its wrapper's arguments on, and never alters them."""
    text = "".join(text_of(decorator).split())
    forwards = re.findall(r"(?<=\w)\((?:self,)?\*args(?::[\w.]+)?,\*\*kwargs(?::[\w.]+)?,?\)", text)
    alters = re.search(r"args(?:\.(?:pop|update|setdefault)|(?:\[[^\]]{1,80}\])?\+?=(?!=))", text)
    # One that makes a descriptor or a task of its wrapper returns a call.
    results = (parts_of(e) for e in own_nodes(decorator) if e.type == "return_statement")
    is_wrapped = any(
        re.match(r"(?!cast|typing|(?:functools\.)?wraps)[\w.]+\(", text_of(part))
        for parts in results
        for part in parts
    )
    return not alters and not is_wrapped and 0 < len(forwards) == text.count("**")


def adds(owner: Class, member: str) -> bool:
    return any(member in _ADDED_BY.get(text_of(each), ()) for each in decorators_on(owner.node))


def is_as_written(owner: Class) -> bool:
    """Whether no decorator or metaclass may give a class other members or another constructor."""
    for keyword in (each for each in owner.heritage if field_text(each, "name") == "metaclass"):
        if not field_text(keyword, "value").endswith("ABCMeta"):
            return False
    is_test = role_of(owner.path, language_of(owner.path)) is Role.TEST and "Test" in owner.name
    names = map(text_of, decorators_on(owner.node))
    return is_test or all(name in _PLAIN_ON_CLASS or "register" in name for name in names)
