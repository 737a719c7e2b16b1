"""Which files to check, and which places in them the change can have broken."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from detectors.files.skips import skip_by_path
from detectors.languages.nodes import span_of
from detectors.symbols.typed.classes import Classes
from detectors.symbols.typed.project import Project
from detectors.symbols.typed.records import TypeCheck, is_run

_RENAMED = re.compile(rb"(?:import |[,(\n])[ \t]*+(\w++) as (\w++)")


class Focus:
    def __init__(self, need: TypeCheck, project: Project, classes: Classes) -> None:
        self._need, self._project = need, project
        self._lines = {path: runs for path, runs in need.lines if path in project.files}
        #: The names whose every use is of interest.
        self._names = {each.name.rpartition(".")[2] for each in need.altered}
        callable_classes = [
            each._replace(name=each.name.removesuffix(".__call__"))
            for each in need.altered
            if each.name.endswith(".__call__")
        ]
        for ground in (*need.rebuilt, *need.rebased, *callable_classes):
            self._names |= classes.heirs_names(ground.name.rpartition(".")[2])
        self._names |= set(self._aliases())

    def _aliases(self) -> Iterator[str]:
        """What imports rename those names to."""
        for path in self._mentioning() if self._names else ():
            data = self._project.files[path]
            for name, alias in _RENAMED.findall(data) if b" as " in data else ():
                if name.decode() in self._names:
                    yield alias.decode()

    def paths(self) -> list[str]:
        """The changed files first, then those that may use what they altered."""
        need, project = self._need, self._project
        homes = {each.path for each in (*need.altered, *need.rebuilt, *need.rebased)}
        users = project.users_among(self._mentioning(), homes) if self._names else set()
        others = (p for p in users - self._lines.keys() if not skip_by_path(p))
        paths = (*self._lines, *sorted(others))
        return [path for path in paths if is_run(path)]

    def _mentioning(self) -> Iterator[str]:
        names = {name.encode() for name in self._names}
        for path, data in self._project.files.items():
            is_likely = len(names) > 50 or any(name in data for name in names)
            if is_likely and not names.isdisjoint(re.findall(rb"[\w\x80-\xff]+", data)):
                yield path

    def covers(self, path: str, node: Node, name: str, *, is_member: bool = False) -> bool:
        """Whether a call or a member is on a chosen line, or names something that was altered."""
        if name in self._names or (is_member and self._need.rebased):
            return True
        if name in ("__init__", "cls") and self._need.rebuilt:
            return True
        span, runs = span_of(node), self._lines.get(path, ())
        index = bisect_left(runs, span.line, key=lambda run: run[1])
        return index < len(runs) and runs[index][0] <= span.end_line
