"""YAML read into plain values, with the line of each key.

Every scalar stays a string, and the schema decides what it means. So `off` and `no` can name a
package as well as switch something off, and no YAML tag ever builds an object.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

import yaml

from detectors import limits
from detectors.files.text import decode, quote

#: The keys and list positions that lead to a value.
Location = tuple[str | int, ...]

_DEPTH = 20
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_CURLY_QUOTES = ("“”", "‘’")
_NEEDS_QUOTES = "put quotes around a value that starts with {}"


class Invalid(Exception):
    """One thing wrong with a file. `line` is given where the location cannot supply it."""

    def __init__(self, reason: str, location: Location = (), line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.location, self.line = reason, location, line


@dataclass(slots=True)
class Document:
    """A value that cannot be read stands in `keys` as its `Invalid`, which no schema accepts."""

    keys: dict[str, object]
    lines: dict[Location, int]
    #: The keys that are set again. The first setting counts.
    repeats: list[Invalid]

    def value_at(self, location: Location) -> object:
        """None where the file has nothing."""
        value: Any = self.keys
        try:
            return reduce(getitem, location, value)
        except (LookupError, TypeError):
            return None

    def line_of(self, location: Location) -> int:
        """The line of the key, or of the nearest one around it."""
        while location and location not in self.lines:
            location = location[:-1]
        return self.lines.get(location, 1)


def parse(content: bytes) -> Document:
    """Raises `Invalid` where no key at all can be trusted."""
    if len(content) > limits.CONFIG_BYTES:
        raise Invalid(f"the file is larger than the limit of {limits.CONFIG_BYTES:,} bytes")
    text = decode(content)
    if text is None:
        raise Invalid("the file is not text")
    root = _compose(text)
    reader = _Reader()
    keys = root and reader.value(root, ())
    if not isinstance(keys, dict | None):
        raise Invalid("the file must be keys with values")
    return Document(keys or {}, reader.lines, reader.repeats)


def _compose(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Invalid("not valid YAML: it holds a control character", line=line) from None
    except RecursionError:
        raise Invalid("the file is nested too deeply") from None
    except (ValueError, OverflowError):
        raise Invalid("not valid YAML: an escape or a number is out of range") from None
    return root


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> Invalid:
    start, end = error.context_mark, error.problem_mark or error.context_mark
    reason = "not valid YAML: " + ", ".join(filter(None, [error.context, error.problem]))
    if end is None:
        return Invalid(reason)
    # An unclosed quote or bracket is noticed only at the end of the file.
    mark = start if start and not text[end.index :].strip() else end
    culprit = text[(start or end).index :][:1]
    if culprit == "\t":
        reason += "; indent with spaces, not tabs"
    elif culprit in ("*", "@", "%"):
        reason += "; " + _NEEDS_QUOTES.format(quote(culprit))
    elif culprit == '"' and "escape" in reason:
        reason += "; use single quotes around a value with backslashes"
    elif "\xa0" in text:
        line = text.count("\n", 0, text.index("\xa0")) + 1
        reason += f"; line {line} has a no-break space, which YAML does not take for a space"
    shown = text.split("\n")[mark.line : mark.line + 1]
    if shown and shown[0].strip():
        reason += f" (at {quote(shown[0], 60)})"
    return Invalid(reason, line=mark.line + 1)


class _Reader:
    """Follows aliases, and counts each use, so that a small file cannot expand into a huge one."""

    def __init__(self) -> None:
        self.lines: dict[Location, int] = {}
        self.repeats: list[Invalid] = []
        self.nodes = 0
        self.characters = 0

    def value(self, node: yaml.Node, location: Location, depth: int = 0) -> object:
        self.admit(node, location, depth)
        if node.tag.startswith("!"):
            return Invalid(_NEEDS_QUOTES.format("`!`"), location, _line(node))
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, location, depth)
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self.lines[*location, index] = _line(item)
            return [self.value(v, (*location, i), depth + 1) for i, v in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode) and node.style is not None:
            return node.value
        if node.value[:1] + node.value[-1:] in _CURLY_QUOTES:
            return Invalid(
                "curly quotes would be part of the value; use straight ones", location, _line(node)
            )
        return None if node.value in _NULLS else node.value

    def mapping(self, node: yaml.Node, location: Location, depth: int) -> dict[str, object]:
        inherited: dict[str, object] = {}
        own: dict[str, object] = {}
        for key_node, item in node.value:
            self.admit(key_node, location, depth)
            if not isinstance(key_node, yaml.ScalarNode):
                raise Invalid("a key must be a name", location, _line(key_node))
            key = key_node.value
            if key == "<<":
                for merged in self.merged(item, location, depth + 1):
                    inherited = merged | inherited
            elif key in own:
                reason = f"already set on line {self.lines[*location, key]}"
                self.repeats.append(Invalid(reason, (*location, key), _line(key_node)))
            else:
                self.lines[*location, key] = _line(key_node)
                own[key] = self.value(item, (*location, key), depth + 1)
        return inherited | own

    def merged(
        self, node: yaml.Node, location: Location, depth: int
    ) -> Iterator[dict[str, object]]:
        for source in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            self.admit(source, location, depth)
            if not isinstance(source, yaml.MappingNode):
                raise Invalid("`<<` can only merge keys with values", location, _line(source))
            yield self.mapping(source, location, depth)

    def admit(self, node: yaml.Node, location: Location, depth: int) -> None:
        self.nodes += 1
        self.characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self.nodes > limits.CONFIG_NODES:
            reason = f"the file holds more than {limits.CONFIG_NODES:,} values, counting aliases"
        elif self.characters > limits.CONFIG_BYTES:
            reason = f"aliases expand the file past the limit of {limits.CONFIG_BYTES:,} bytes"
        elif depth > _DEPTH:
            reason = "nested too deeply, or an alias refers to itself"
        else:
            return
        raise Invalid(reason, location[:1], _line(node))


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
