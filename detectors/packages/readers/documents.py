"""JSON, TOML and YAML as one kind of tree whose values know their lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import tomli

from detectors import limits
from detectors.packages.readers import Malformed
from detectors.packages.readers.places import Place, lines_of
from detectors.packages.records import Stated

_JSON_COMMENT = r'(?s)("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'
_JSON_LAST_COMMA = r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[}\]])'


class Value(NamedTuple):
    """`data` is a dict or list of values, a scalar, or None where the document has nothing."""

    data: Any
    #: For a table's entry, the line of its key.
    line: int
    #: In YAML, the line that spells out an entry's value: for an alias, that of its anchor.
    written: int = 0

    def get(self, *keys: str) -> "Value":
        value = self
        for key in keys:
            found = value.data.get(key) if isinstance(value.data, dict) else None
            value = Value(None, value.line) if found is None else found
        return value

    def entries(self) -> Mapping[str, "Value"]:
        if self.data and not isinstance(self.data, dict):
            raise Malformed(f"line {self.line} should hold a table")
        return self.data or {}

    def elements(self) -> list["Value"]:
        if self.data and not isinstance(self.data, list):
            raise Malformed(f"line {self.line} should hold a list")
        return self.data or []

    def alternatives(self) -> list["Value"]:
        """A list's values, or else this one."""
        return self.data if isinstance(self.data, list) else [self]

    def texts(self) -> list[str]:
        """A string, or the strings of a list."""
        return [value.text for value in self.alternatives() if value.text]

    def walk(self, follow: Callable[["Value"], Iterable["Value"]]) -> Iterator["Value"]:
        """This value and those below it. `follow` gives the values to visit within a table.

        Aliases share their anchor's table or list, which is therefore visited once.
        """
        waiting, seen = [self], set()
        for value in waiting:
            if isinstance(value.data, dict | list):
                if id(value.data) in seen:
                    continue
                seen.add(id(value.data))
                waiting += value.data if isinstance(value.data, list) else follow(value)
            yield value

    def only(self, *keys: str) -> dict[str, Any]:
        """Some of a table's entries, as plain data."""
        return {key: _plain(value) for key, value in self.entries().items() if key in keys}

    @property
    def table(self) -> Mapping[str, "Value"]:
        """Its entries; none where it is no table, which `entries` refuses."""
        return self.data if isinstance(self.data, dict) else {}

    @property
    def text(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    @property
    def stated(self) -> Stated | None:
        return Stated(self.text, self.line) if self.text else None

    @property
    def exists(self) -> bool:
        return self.data is not None


def read_json(text: str, *, comments: bool = False) -> Value:
    text = without_comments(text) if comments else text
    return _located(load_json(text), (), lines_of(text, is_json=True), 1)


def without_comments(text: str) -> str:
    """Plain JSON, on the same lines: without comments, and without commas after last items."""
    text = re.sub(_JSON_COMMENT, lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return re.sub(_JSON_LAST_COMMA, lambda match: match[1] or "", text)


def load_json(text: str) -> dict[str, Any]:
    """Plain data, for a file that is too large to be worth its lines. So are the other `load_`s."""
    try:
        data = json.loads(text)
    except ValueError as error:
        raise Malformed(f"it is not valid JSON{_at(getattr(error, 'lineno', None))}") from None
    if not isinstance(data, dict):
        raise Malformed("it is not a JSON object")
    return data


def read_toml(text: str) -> Value:
    return _located(load_toml(text), (), lines_of(text, is_json=False), 1)


def load_toml(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except ValueError as error:
        raise Malformed(f"it is not valid TOML{_at(getattr(error, 'lineno', None))}") from None


def load_yaml(text: str) -> Any:
    """The last document, with every scalar a string and no alias followed.

    It is built from the C parser's events, which is quick and cannot overflow a stack.
    """
    import yaml

    open_nodes: list[list[Any]] = [[None]]
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
                open_nodes[-1].append(getattr(event, "value", ""))
            elif isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append([])
                if len(open_nodes) > limits.NESTING_LEVELS:
                    raise Malformed("it is nested too deeply")
            elif isinstance(event, yaml.CollectionEndEvent):
                items = open_nodes.pop()
                pairs = zip(map(str, items[::2]), items[1::2], strict=False)
                is_table = isinstance(event, yaml.MappingEndEvent)
                open_nodes[-1].append(dict(pairs) if is_table else items)
    except (yaml.YAMLError, ValueError) as error:
        raise _invalid_yaml(error) from None
    return open_nodes[0][-1]


@lru_cache(maxsize=2)  # Several kinds of fact read one workflow, on both of its sides.
def read_yaml(text: str) -> Value:
    """Every scalar is a string. An alias shares its anchor's value, so nothing is expanded."""
    import yaml

    converted: dict[int, Any] = {}

    def data_of(node: yaml.Node) -> Any:
        if id(node) not in converted:
            data = node.value or None
            if isinstance(node, yaml.MappingNode):
                data = {
                    key.value: Value(data_of(value), _line(key), _line(value))
                    for key, value in node.value
                    if isinstance(key, yaml.ScalarNode)
                }
            elif isinstance(node, yaml.SequenceNode):
                data = [Value(data_of(item), _line(item)) for item in node.value]
            converted[id(node)] = data
        return converted[id(node)]

    # YAML also breaks lines at these, which git does not.
    text = text.translate(dict.fromkeys((0x85, 0x2028, 0x2029), " "))
    try:
        root = next(yaml.compose_all(text, yaml.SafeLoader), None)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise _invalid_yaml(error) from None
    return Value(None if root is None else data_of(root), 1)


def _invalid_yaml(error: Exception) -> Malformed:
    mark = getattr(error, "problem_mark", None)
    return Malformed(f"it is not valid YAML{_at(mark.line + 1 if mark else None)}")


def _line(node: Any) -> int:
    return int(node.start_mark.line) + 1


def _plain(value: Value) -> Any:
    if isinstance(value.data, dict):
        return {key: _plain(item) for key, item in value.data.items()}
    return [_plain(item) for item in value.data] if isinstance(value.data, list) else value.data


def _at(line: int | None) -> str:
    return f" (line {line})" if line else ""


def _located(data: Any, path: Place, lines: Mapping[Place, int], outer_line: int) -> Value:
    line = lines.get(path, outer_line)
    if isinstance(data, dict):
        data = {key: _located(item, (*path, key), lines, line) for key, item in data.items()}
    elif isinstance(data, list):
        data = [_located(item, (*path, index), lines, line) for index, item in enumerate(data)]
    return Value(data, line)
