"""Keys of literals, members of JavaScript's classes, and cases, that stand twice."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from detectors.facts import Facts
from detectors.facts.repeats.records import Forms, Repeat, Repeated
from detectors.languages.nodes import child_of_type, parts_of, span_of, text_of
from detectors.model import Span

#: A string with no escape or substitution, whose quotes therefore make no difference.
_PLAIN_STRING = re.compile(r"""(["'])((?:[^"'\\$#]|[$#](?![{\w(]))*+)\1""")
#: What has the same value each time: a number, a dotted name or a plain literal.
_CONSTANT = re.compile(r"""[-+]?[\w.:\\]+|'[^']*'|"(?:[^"$#]|#(?!\{))*+"|\([\w.,\s"'-]*\)""")
#: YAML's merge key, and the keys that stand in for comments.
_MAY_REPEAT = re.compile(r"<<|(?://|#).*|[_$]*comment_*|", re.IGNORECASE)
#: A conda recipe keeps such a line only where its condition holds, as in `# [win]`.
_SELECTOR = re.compile(r"#\s*+\[[^\[\]]++\]\s*+$")
_ACCESSORS = ("get", "set")


def may_repeat(key: str) -> bool:
    return _MAY_REPEAT.fullmatch(key) is not None


def repeated_keys(file: Facts, table: Forms) -> Iterator[Repeat]:
    if file.language.kind == "data" and file.broken:
        return
    for mapping in file.syntax.nodes("mapping"):
        if mapping.named_child_count < 2 or mapping.has_error:
            continue
        seen: dict[tuple[str, bool], tuple[Node, set[str]]] = {}
        for entry in mapping.named_children:
            path = table.entries.get(entry.type)
            for key in () if path is None else _follow(entry, path):
                value = _value_of(key, table)
                if value is None:
                    continue
                marks = _marks_before(entry, key)
                slot, sides = (value, "static" in marks), marks.intersection(_ACCESSORS)
                first, taken = seen.get(slot, (None, set()))
                is_other_half = bool(sides and taken and sides.isdisjoint(taken))
                if first is not None and not is_other_half:
                    yield from _repeat(value, entry, first, key, file)
                seen[slot] = key, sides | taken if is_other_half else sides


def repeated_cases(file: Facts, table: Forms) -> Iterator[Repeat]:
    for switch in file.syntax.nodes("switch"):
        seen: dict[str, Node] = {}
        for case in () if switch.has_error else switch.named_children:
            path = table.cases.get(case.type)
            if path is None or (path == "<" and _has_several_patterns(case)):
                continue
            for key in _follow(case, path):
                value = _value_of(key, table)
                if value in seen:
                    yield Repeat(Repeated.CASE, text_of(key), _line(seen[value]), _line(key))
                elif value is not None and not child_of_type(case, *table.guards):
                    seen[value] = key


def _repeat(value: str, entry: Node, first: Node, key: Node, file: Facts) -> Iterator[Repeat]:
    name = value.removeprefix('"')
    kind = Repeated.DEFINITION if entry.child_by_field_name("body") else Repeated.KEY
    spans = _line(first), _line(key)
    is_selected = (_SELECTOR.search(file.lines[each.line - 1]) for each in spans)
    if not (file.language.kind == "data" and (may_repeat(name) or any(is_selected))):
        yield Repeat(kind, name, *spans)


def _has_several_patterns(case: Node) -> bool:
    return child_of_type(case, ",") is not None


def _follow(node: Node, path: str) -> list[Node]:
    nodes = [node]
    for step in filter(None, path.split("/")):
        nodes = [found for each in nodes for found in _step(each, step)]
    return nodes


def _step(node: Node, step: str) -> list[Node]:
    if step.isidentifier():
        return node.children_by_field_name(step)
    parts = parts_of(node)
    if step == "<":
        return parts[:1] if len(parts) > 1 else []
    return parts if step == "*" else parts[int(step) : int(step) + 1]


def _value_of(key: Node, table: Forms) -> str | None:
    """One spelling for each value, with a quote before a string. None where it may vary."""
    text, after = text_of(key), (key.next_sibling or key).type
    if string := _PLAIN_STRING.fullmatch(text):
        return f":{string[2]}" if table.symbols and after == ":" else f'"{string[2]}'
    leaf = key
    while leaf.child_count == 1:
        leaf = leaf.children[0]
    if leaf.type in table.symbols:
        return f":{text.lstrip(':')}"
    if leaf.type in table.labels and after != "]":
        return f'"{text}'
    return text if _CONSTANT.fullmatch(text) else None


def _marks_before(entry: Node, key: Node) -> set[str]:
    """Such as `static` and `get`."""
    if key.start_byte == entry.start_byte:
        return set()
    kinds = (each.type for each in entry.children if each.end_byte <= key.start_byte)
    return {word for kind in kinds for word in kind.split()}


def _line(key: Node) -> Span:
    line = span_of(key).line
    return Span(line, line)
