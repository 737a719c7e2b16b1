"""JSON, TOML and YAML as one kind of tree whose values know their lines."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from detectors.packages.readers import Malformed

if TYPE_CHECKING:
    from tree_sitter import Node

_Path: TypeAlias = tuple[str | int, ...]
_JSON_TOKEN = r'"(?:[^"\\]|\\.)*+"|[{}\[\],\n]'
_JSON_COMMENT = r'(?s)("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'
_JSON_LAST_COMMA = r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[}\]])'


class Value(NamedTuple):
    """`data` is a dict or list of values, a scalar, or None where the document has nothing."""

    data: Any
    #: For a table's entry, the line of its key.
    line: int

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

    def texts(self) -> list[str]:
        """A string, or the strings of a list."""
        values = self.data if isinstance(self.data, list) else [self]
        return [value.text for value in values if value.text]

    def only(self, *keys: str) -> dict[str, Any]:
        """Some of a table's entries, as plain data."""
        return {key: _plain(value) for key, value in self.entries().items() if key in keys}

    @property
    def text(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    @property
    def exists(self) -> bool:
        return self.data is not None


def read_json(text: str, *, comments: bool = False) -> Value:
    if comments:
        text = re.sub(_JSON_COMMENT, lambda match: match[1] or "\n" * match[0].count("\n"), text)
        text = re.sub(_JSON_LAST_COMMA, lambda match: match[1] or "", text)
    try:
        data = json.loads(text)
    except ValueError as error:
        raise Malformed(f"it is not valid JSON{_at(getattr(error, 'lineno', None))}") from None
    if not isinstance(data, dict):
        raise Malformed("it is not a JSON object")
    return _located(data, (), _json_lines(text), 1)


def read_toml(text: str) -> Value:
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        raise Malformed(f"it is not valid TOML{_at(place[1] if place else None)}") from None
    lines: dict[_Path, int] = {}
    for path, line in _toml_places(text):
        for length in range(len(path), 0, -1):
            if path[:length] in lines:
                break
            lines[path[:length]] = line
    return _located(data, (), lines, 1)


def read_yaml(text: str) -> Value:
    """Every scalar is a string. An alias shares its anchor's value, so nothing is expanded."""
    import yaml

    converted: dict[int, Any] = {}

    def data_of(node: yaml.Node) -> Any:
        if id(node) not in converted:
            data = node.value or None
            if isinstance(node, yaml.MappingNode):
                data = {
                    key.value: Value(data_of(value), key.start_mark.line + 1)
                    for key, value in node.value
                    if isinstance(key, yaml.ScalarNode)
                }
            elif isinstance(node, yaml.SequenceNode):
                data = [Value(data_of(item), item.start_mark.line + 1) for item in node.value]
            converted[id(node)] = data
        return converted[id(node)]

    # YAML also breaks lines at these, which git does not.
    text = re.sub("[\x85\u2028\u2029]", " ", text)
    try:
        root = next(yaml.compose_all(text, yaml.SafeLoader), None)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Malformed(f"it is not valid YAML{_at(mark.line + 1 if mark else None)}") from None
    return Value(None if root is None else data_of(root), 1)


def _plain(value: Value) -> Any:
    if isinstance(value.data, dict):
        return {key: _plain(item) for key, item in value.data.items()}
    return [_plain(item) for item in value.data] if isinstance(value.data, list) else value.data


def _at(line: int | str | None) -> str:
    return f" (line {line})" if line else ""


def _located(data: Any, path: _Path, lines: Mapping[_Path, int], outer_line: int) -> Value:
    line = lines.get(path, outer_line)
    if isinstance(data, dict):
        data = {key: _located(item, (*path, key), lines, line) for key, item in data.items()}
    elif isinstance(data, list):
        data = [_located(item, (*path, index), lines, line) for index, item in enumerate(data)]
    return Value(data, line)


def _json_lines(text: str) -> dict[_Path, int]:
    """The lines of the keys, and of the strings in lists, of valid JSON."""
    lines: dict[_Path, int] = {}
    path: list[str | int] = []
    line, starts_item = 1, False
    for token in re.findall(_JSON_TOKEN, text):
        if token == "\n":
            line += 1
            continue
        if token in "{[":
            path.append("" if token == "{" else 0)
        elif token in "}]":
            path.pop()
        elif token == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif starts_item:
            path[-1] = path[-1] if isinstance(path[-1], int) else json.loads(token)
            lines[tuple(path)] = line
        starts_item = token in "{[,"
    return lines


def _toml_places(text: str) -> Iterator[tuple[_Path, int]]:
    """`tomllib` keeps no positions, so they come from the grammar."""
    import tree_sitter
    import tree_sitter_toml

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_toml.language()))
    root = parser.parse(f"{text}\n".encode()).root_node
    yield from _toml_within(root, ())
    seen: Counter[_Path] = Counter()
    for table in root.named_children:
        if table.type in ("table", "table_array_element"):
            path = _toml_key(table.named_children[0])
            if table.type == "table_array_element":
                seen[path] += 1
                path = (*path, seen[path] - 1)
            yield path, table.start_point[0] + 1
            yield from _toml_within(table, path)


def _toml_within(node: "Node", path: _Path) -> Iterator[tuple[_Path, int]]:
    children = [child for child in node.named_children if child.type != "comment"]
    for index, child in enumerate(children):
        if node.type == "array":
            place, value = (*path, index), child
        elif child.type == "pair" and child.named_child_count > 1:
            key, value = child.named_children[:2]
            place = (*path, *_toml_key(key))
        else:
            continue
        yield place, child.start_point[0] + 1
        yield from _toml_within(value, place)


def _toml_key(node: "Node") -> _Path:
    if node.type == "dotted_key":
        return tuple(part for child in node.named_children for part in _toml_key(child))
    return ((node.text or b"").decode(errors="replace").strip("\"'"),)
