"""The real files in which faults are planted: those of some repositories' head commits."""

import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from bot.sources.git import commit_id, repository
from bot.sources.trees import CommitTree
from detectors.facts import Facts
from detectors.facts.functions import Function
from detectors.files.paths import folder_of, role_of
from detectors.files.skips import skip_by_header, skip_by_path
from detectors.languages import language_of
from detectors.model import Found, Role

_LARGEST_BYTES = 60_000


@cache
def patterns() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads((Path(__file__).parent / "faults" / "hosts.toml").read_text("utf-8"))


class Host:
    def __init__(self, tree: CommitTree, path: str, kin: Sequence["Host"]) -> None:
        self.tree = tree
        self.path = path
        #: The files of its repository that are of the same kind and role, itself included.
        self.kin = kin

    @cached_property
    def text(self) -> str:
        [answer] = self.tree.read([self.path])
        return answer.value.decode(errors="replace") if isinstance(answer, Found) else ""

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.path, self.text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def is_usable(self) -> bool:
        plain = self.text.endswith("\n") and not re.search("[\r\ufffd]", self.text)
        generated = skip_by_header(self.text, language_of(self.path, self.text))
        return plain and not generated

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def indent_at(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def matches(self, pattern: str) -> list[re.Match[str]]:
        return list(re.finditer(pattern, self.text, re.MULTILINE))

    def code_matches(self, pattern: str) -> list[re.Match[str]]:
        """The matches that are not part of an example in a comment or a docstring."""
        return [m for m in self.matches(pattern) if self._is_code(self.line_at(m.start()))]

    def _is_code(self, line: int) -> bool:
        node = self.facts.syntax.root.descendant_for_point_range((line - 1, 0), (line - 1, 1))
        return node is not None and "comment" not in node.type and "string" not in node.type

    def definitions(self) -> list[Function]:
        """The named, outermost functions that have their lines to themselves."""
        return [
            function
            for function in self.facts.all(Function)
            if function.name and function.parent is None and self._stands_alone(function)
        ]

    def _stands_alone(self, function: Function) -> bool:
        first, last = function.span.line, function.span.end_line
        closed = self.lines[last - 1].strip() in ("}", "end") or self.path.endswith(".py")
        return closed and first < last and not self.lines[last].strip()

    def files_of(self, module: str) -> list["Host"]:
        """The files of its kin that an imported module's name stands for."""
        if self.path.endswith(".go"):
            return [h for h in self.kin if module.endswith(f"/{folder_of(h.path)}")]
        stem = Path(posixpath.normpath(self._location_of(module)))
        stems = {stem, stem / "index", stem / "__init__", stem / "mod"}
        return [host for host in self.kin if Path(host.path).with_suffix("") in stems]

    def _location_of(self, module: str) -> Path:
        folder = Path(self.path).parent
        if "/" in module:
            return folder / module
        if module.startswith("crate::"):
            return Path(self.path.rpartition("src/")[0], "src", *module.split("::")[1:])
        if dots := len(module) - len(module.lstrip(".")):
            return Path(folder, "../" * (dots - 1), *module.split("."))
        return Path("".join(self.path.rpartition("java/")[:2]), *module.split("."))


def hosts_in(folders: Iterable[Path]) -> Mapping[tuple[str, Role], list[Host]]:
    """Files by kind and role. A kind is a language, or a name under `paths` in hosts.toml."""
    hosts: dict[tuple[str, Role], list[Host]] = defaultdict(list)
    for folder in folders:
        git = repository(folder)
        tree = CommitTree(git, commit_id(git, "HEAD"))
        own: dict[tuple[str, Role], list[Host]] = defaultdict(list)
        for path, entry in tree.entries.items():
            if not entry.opaque and entry.size <= _LARGEST_BYTES and not skip_by_path(path):
                for key in _keys_of(Host(tree, path, ())):
                    own[key].append(Host(tree, path, own[key]))
        for key, files in own.items():
            hosts[key] += files
    return hosts


def _keys_of(host: Host) -> Iterator[tuple[str, Role]]:
    path = host.path
    language = language_of(path, host.text if language_of(path).lookalikes else "")
    named = {kind for kind, pattern in patterns()["paths"].items() if re.search(pattern, path)}
    role = role_of(path, language)
    yield from ((kind, role) for kind in sorted(named | {language.name}))
