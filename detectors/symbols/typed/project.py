"""All the Python of one side, of which only what a question leads to is parsed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from tree_sitter import Node

from detectors.facts import Facts
from detectors.files.paths import folder_of, folders_above, join, name_of
from detectors.files.text import decode, without_mark
from detectors.names import dotted
from detectors.symbols.binder import Binder, binder_of
from detectors.symbols.typed.records import Place

_IMPORT = re.compile(
    rb"\n[ \t]*+(?:lazy )?(?:from +([\w.]++) +import *+(\([^)]{0,20000}+|(?:.*\\\n)*+.*)"
    rb"|import +(.*))"
)

_WORD = re.compile(r"[\w.]+|\*")


class Project:
    def __init__(self, files: Mapping[str, bytes], roots: Iterable[str]) -> None:
        #: Good enough to look for a word in; `source` is what offsets refer to.
        self.files = {path: without_mark(data) for path, data in files.items()}
        #: The folders that top-level imports start from.
        self.roots = tuple(roots)
        self._parsed: dict[str, Facts] = {}
        self._written: dict[str, list[tuple[str, list[str]]]] = {}
        self._imports: dict[str, set[str]] = {}

    def file(self, path: str) -> Facts:
        if path not in self._parsed:
            self._parsed[path] = Facts(path, decode(self.files[path]) or "")
        return self._parsed[path]

    def source(self, path: str) -> bytes:
        return self.file(path).source

    def binder(self, path: str) -> Binder:
        return binder_of(self.file(path))

    def node(self, path: str, start: int, end: int) -> Node:
        root = self.file(path).syntax.root
        return root.descendant_for_byte_range(start, end) or root

    def declaration(self, place: Place) -> Node | None:
        """The function or the class whose name stands at a place."""
        name = self.node(place.path, place.offset, place.offset + 1) if place.path else None
        owner = name.parent if name else None
        is_named = owner is not None and owner.child_by_field_name("name") == name
        return owner if owner and is_named and owner.type.endswith("_definition") else None

    def holding(self, word: str) -> list[str]:
        sought = word.encode()
        return [path for path, data in self.files.items() if sought in data]

    def with_imports(self, paths: Iterable[str]) -> set[str]:
        """Some files, and every file that they may lead to."""
        return reachable(paths, self._imported_by)

    def users_among(self, paths: Iterable[str], used: Iterable[str]) -> set[str]:
        """Those of some files that may lead to a used one."""
        wanted, importers = set(paths), defaultdict(list)
        for path in self.with_imports(wanted):
            for imported in self._imported_by(path):
                importers[imported].append(path)
        return wanted & reachable(used, importers.__getitem__)

    def is_surely_meant(self, target: str, user: str) -> bool:
        """Whether no other module of the name that a file imports lies as near as the target."""
        written = {
            module
            for origin, names in self._statements(user)
            for module in (origin, *(dotted(origin, name) for name in names))
        }
        meant = written.intersection(self._module_names(target))
        twins = {stem_of(each) for name in meant for each in self._by_module[name]}
        around = set(folders_above(user))
        nearness = {stem: len(around.intersection(folders_above(f"{stem}/"))) for stem in twins}
        own = nearness.pop(stem_of(target), 0)
        return target == user or all(other < own for other in nearness.values())

    def has_module(self, name: str) -> bool:
        return name in self._by_module

    def imported_words(self, path: str) -> Iterator[tuple[str, list[str]]]:
        """For each import, its top-level module, empty if relative, and its other words."""
        for origin, names in self._statements(path):
            yield (origin or "".join(names[:1])).partition(".")[0], [n.split(".")[0] for n in names]

    def _statements(self, path: str) -> list[tuple[str, list[str]]]:
        if path not in self._written:
            self._written[path] = [
                (origin.decode(), _WORD.findall((names or modules).decode(errors="replace")))
                for origin, names, modules in _IMPORT.findall(b"\n" + self.source(path))
            ]
        return self._written[path]

    def _imported_by(self, path: str) -> set[str]:
        if path not in self._imports:
            found = {each for folder in folders_above(path) for each in self._at(folder)}
            for origin, names in self._statements(path):
                for name in names:
                    found.update(self._modules(path, origin, name))
            self._imports[path] = found
        return self._imports[path]

    def _modules(self, path: str, origin: str, name: str) -> Iterator[str]:
        absolute = origin.lstrip(".")
        if dots := len(origin) - len(absolute):
            start = next(iter(list(folders_above(path))[dots - 1 :]), "")
            stem = join(start, absolute.replace(".", "/")).rstrip("/")
            yield from (*self._at(stem), *self._at(join(stem, name)))
        else:
            yield from self._by_module.get(origin, ())
            yield from self._by_module.get(f"{origin}.{name}".lstrip("."), ())

    def _at(self, stem: str) -> list[str]:
        return self._by_stem.get(stem, [])

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files:
            found[stem_of(path)].append(path)
        return dict(found)

    @cached_property
    def _by_module(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files:
            for name in self._module_names(path):
                found[name].append(path)
        return dict(found)

    def _module_names(self, path: str) -> list[str]:
        """What a file is called from each folder that could be on the path, nearest first."""
        stem = stem_of(path)
        starts = [
            folder
            for folder in folders_above(stem)
            if folder in self.roots or join(folder, "__init__.py") not in self.files
        ]
        return [stem[len(folder) :].lstrip("/").replace("/", ".") for folder in starts]


def stem_of(path: str) -> str:
    """A module's path without its extension; a package's folder."""
    stem = path.rpartition(".")[0]
    return folder_of(stem) if name_of(stem) == "__init__" else stem


def reachable(starts: Iterable[str], next_to: Callable[[str], Iterable[str]]) -> set[str]:
    pending = list(starts)
    found = set(pending)
    while pending:
        new = set(next_to(pending.pop())) - found
        found |= new
        pending += new
    return found
