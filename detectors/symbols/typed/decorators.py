"""The decorators and metaclasses that leave a definition as its source shows it."""

import re

from tree_sitter import Node

from detectors.files.paths import role_of
from detectors.languages import language_of
from detectors.languages.nodes import field_text, parts_of, text_of
from detectors.model import Role
from detectors.symbols.typed.classes import Class

#: These pass a function's arguments and its result through unchanged.
_PLAIN = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "override", "final", "cache", "lru_cache"}
    | {"no_grad", "enable_grad", "inference_mode", "autocast", "retry", "deprecated", "wraps"}
)
#: These pass its arguments through, and change its result.
_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
#: These add no member to a class, but for special ones.
_PLAIN_ON_CLASS = frozenset(
    {"dataclass", "total_ordering", "final", "runtime_checkable", "unique", "deprecated", "remote"}
)
#: A checker that lacks the library loses sight of a function under one of these.
_OPAQUE_TO_CHECKER = re.compile(
    rb"@(?=(?:torch\.)?(?:no_grad|enable_grad|inference_mode)(?:\(\))?\n)"
)


def without_plain_decorators(source: bytes) -> bytes:
    return _OPAQUE_TO_CHECKER.sub(b"#", source)


def decorators_on(declaration: Node) -> list[Node]:
    """The last name of each: `cache` for `@functools.cache`, and `retry` for `@retry(3)`."""
    wrapper = declaration.parent
    found = []
    for each in (
        parts_of(wrapper)[:-1] if wrapper and wrapper.type == "decorated_definition" else ()
    ):
        expression = parts_of(each)[0]
        expression = expression.child_by_field_name("function") or expression
        found.append(expression.child_by_field_name("attribute") or expression)
    return found


def is_plain(decorator: Node, *, for_arguments: bool = False) -> bool:
    name = text_of(decorator)
    return name in _PLAIN or (for_arguments and name in _MANAGERS)


def only_forwards(decorator: Node) -> bool:
    """Whether a decorator's own source hands its wrapper's arguments on, and never alters them."""
    text = "".join(text_of(decorator).split())
    forwards = re.findall(r"(?<=\w)\((?:self,)?\*args(?::[\w.]+)?,\*\*kwargs(?::[\w.]+)?,?\)", text)
    alters = re.search(r"args(?:\.(?:pop|update|setdefault)|(?:\[[^\]]{1,80}\])?\+?=(?!=))", text)
    return not alters and 0 < len(forwards) == text.count("**")


def is_as_written(owner: Class) -> bool:
    """Whether no decorator or metaclass may give a class other members or another constructor."""
    for keyword in (each for each in owner.heritage if field_text(each, "name") == "metaclass"):
        if not field_text(keyword, "value").endswith("ABCMeta"):
            return False
    is_test = role_of(owner.path, language_of(owner.path)) is Role.TEST and "Test" in owner.name
    names = map(text_of, decorators_on(owner.node))
    return is_test or all(name in _PLAIN_ON_CLASS or "register" in name for name in names)
