"""Follows shell code through its variables and its `cd`s, for the paths that it names."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from detectors.files.paths import folder_of, name_of
from detectors.languages import languages
from detectors.languages.nodes import field_text, text_of
from detectors.references.commands import Use, as_path, uses_of
from detectors.references.records import ELSEWHERE, TOP, Claim, Mention, Start
from detectors.syntax.parse import Syntax

#: In a word's value: the repository's top, and a part that is known only at run time.
AT_TOP, UNKNOWN = "\0", "\1"
#: What stands for text that another tool fills in before the shell sees it.
FILLED_IN = "${_}"
_LONGEST_VALUE = 400
_DEEPEST_WORD = 12
_MOST_FOLDERS = 24
_OWN_SHELL = ("subshell", "command_substitution", "process_substitution")
_MAY_NOT_RUN = ("if_statement", "case_statement", "function_definition", "while_statement")


class _Scope(NamedTuple):
    """A construct that is being read, and where it began."""

    end: int
    start: Start
    is_own_shell: bool


class Script:
    """The shell code of one file. What one piece of it makes, any other may use."""

    def __init__(self, path: str, *, is_shown: bool = False) -> None:
        #: The variables whose value is known.
        self.values = {"GITHUB_WORKSPACE": f"{AT_TOP}.", "CI_PROJECT_DIR": f"{AT_TOP}."}
        #: Readers type what a page shows, and often in a project of their own.
        self._is_shown = is_shown
        self._path = path
        self._mentions: list[Mention] = []
        self._made: set[str] = set()
        self._start, self._earlier = ELSEWHERE, list[Start]()
        self._line, self._is_sure = 1, True

    def makes(self, path: str) -> None:
        """Note a path that the file creates, or expects to be missing at times."""
        for part in re.split(f"[{AT_TOP}{UNKNOWN}*]", path):
            self._made.add(posixpath.normpath(part).lstrip("./"))

    def add(self, mention: Mention) -> None:
        self._mentions.append(mention)

    def mentions(self) -> Iterator[Mention]:
        names = {name_of(path) for path in self._made} - {""}
        for mention in self._mentions:
            parts = posixpath.normpath(mention.path).lstrip("./").split("/")
            folders = ("/".join(parts[:length]) for length in range(1, len(parts)))
            if parts[-1] not in names and self._made.isdisjoint(folders):
                yield mention

    def read(self, text: str, line: int, start: Start, *, is_sure: bool = True) -> None:
        """Read one shell's worth of code, unless `is_sure` says that it may be something else."""
        self._start, self._earlier, self._line, self._is_sure = start, [], line, is_sure
        nodes = list(_in_order(Syntax(languages()["bash"], text.encode()).root))
        assigned = Counter(map(_variable_set_by, nodes))
        scopes: list[_Scope] = []
        for node in nodes:
            while scopes and scopes[-1].end <= node.start_byte:
                self._leave(scopes.pop())
            if node.type in (*_OWN_SHELL, *_MAY_NOT_RUN):
                scopes.append(_Scope(node.end_byte, self._start, node.type in _OWN_SHELL))
            elif node.type == "command":
                self._command(node)
            elif name := _variable_set_by(node):
                value = self._value(node.child_by_field_name("value"))
                is_fixed = assigned[name] == 1 and node.type == "variable_assignment"
                self.values[name] = value if is_fixed else UNKNOWN
            elif node.type == "file_redirect" and ">" in text_of(node):
                self.makes(self._value(node.child_by_field_name("destination")))
            elif node.type == "test_operator":
                self.makes(self._value(node.next_named_sibling))

    def _leave(self, scope: _Scope) -> None:
        if scope.is_own_shell:
            self._start = scope.start
        elif scope.start != self._start:
            either = tuple(dict.fromkeys((*scope.start.folders, *self._start.folders)))
            is_known = self._start.folders and len(either) <= _MOST_FOLDERS
            self._start = Start(either) if is_known else ELSEWHERE

    def _command(self, command: Node) -> None:
        nodes = _words_of(command)
        words = [self._value(node) for node in nodes]
        if not words:
            return
        if words[0] in ("cd", "pushd", "popd"):
            self._change_folder(words, nodes[-1])
            return
        if words[:2] == ["git", "clone"]:
            self.makes(words[-1].rpartition("/")[2].removesuffix(".git"))
        may_fail = _may_fail(command)
        for index, word, use in uses_of(words):
            if use is Use.MAKES:
                self.makes(word)
            elif not may_fail and ("/" in word or "." in word):
                self._note(nodes[index], word, use)

    def _change_folder(self, words: list[str], node: Node) -> None:
        target = words[-1] if len(words) > 1 else UNKNOWN
        if words[0] == "popd" or target == "-":
            self._start = self._earlier.pop() if self._earlier else ELSEWHERE
            return
        self._note(node, target, Use.NAMES)
        self._earlier.append(self._start)
        start = TOP if target.startswith(AT_TOP) else self._start
        is_known = UNKNOWN not in target and not target.startswith("~")
        self._start = start.entering(target.lstrip(AT_TOP)) if is_known else ELSEWHERE

    def _note(self, node: Node, word: str, use: Use) -> None:
        is_from_top = word.startswith(AT_TOP)
        path = as_path(posixpath.normpath(word[1:]) if is_from_top else word)
        if path is None:
            return
        start = TOP if is_from_top else self._start
        claim = Claim.NAMED if self._is_sure else Claim.TOLD
        if use is Use.RUNS:
            claim = Claim.CERTAIN if start.is_exact and not self._is_shown else Claim.INPUT
        if use is not Use.RUNS_MODULE or start.folders:
            line = self._line + node.start_point.row
            self.add(Mention(line, path, start, claim, is_module=use is Use.RUNS_MODULE))

    def _value(self, node: Node | None, depth: int = 0) -> str:
        if node is None or depth > _DEEPEST_WORD:
            return UNKNOWN
        kind, value = node.type, UNKNOWN
        if kind in ("word", "string_content", "number", "raw_string"):
            value = text_of(node).strip("'")
        elif kind in ("string", "concatenation", "command_name"):
            value = "".join(self._value(part, depth + 1) for part in node.named_children)
        elif kind in ("simple_expansion", "expansion"):
            name = text_of(node).strip().strip("${}")
            is_own = name in ("0", "BASH_SOURCE", "BASH_SOURCE[0]") and not self._is_shown
            value = AT_TOP + self._path if is_own else self.values.get(name, UNKNOWN)
        elif kind == "command_substitution":
            value = self._output(node, depth + 1)
        return value if len(value) <= _LONGEST_VALUE else UNKNOWN

    def _output(self, substitution: Node, depth: int) -> str:
        """What the usual ways for a script to find itself print."""
        first = next((each for each in _in_order(substitution) if each.type == "command"), None)
        words = [self._value(node, depth) for node in _words_of(first)] if first else []
        if words == ["git", "rev-parse", "--show-toplevel"]:
            return f"{AT_TOP}."
        if len(words) < 2 or not words[-1].startswith(AT_TOP) or UNKNOWN in words[-1]:
            return UNKNOWN
        path = posixpath.normpath(words[-1][1:])
        if words[0] == "dirname" and path != "." and not path.startswith(".."):
            return AT_TOP + (folder_of(path) or ".")
        prints_it = words[0] == "cd" and "pwd" in text_of(substitution)
        return AT_TOP + path if prints_it or words[0] in ("realpath", "readlink") else UNKNOWN


def _in_order(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.named_children)


def _words_of(command: Node) -> list[Node]:
    return [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]


def _variable_set_by(node: Node) -> str:
    field = {"variable_assignment": "name", "for_statement": "variable"}.get(node.type)
    return field_text(node, field) if field else ""


def _may_fail(command: Node) -> bool:
    """Whether the script goes on if the command fails, as after `|| true`."""
    after = command.next_sibling
    if after is not None and after.type == "file_redirect":
        after = command.parent.next_sibling if command.parent else None
    fallback = after.next_sibling if after is not None and after.type == "||" else None
    return fallback is not None and text_of(fallback) in ("true", ":")
