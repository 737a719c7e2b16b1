"""The actions and reusable workflows that GitHub Actions files use."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.facts import Facts, fact
from detectors.files.paths import name_of
from detectors.packages.readers import Malformed
from detectors.packages.readers.documents import Value, read_yaml


class Action(NamedTuple):
    #: The line of its `uses`, and the line that spells it out: another one, for a YAML alias.
    line: int
    written: int
    #: `owner/repository`, with any path inside that.
    name: str
    reference: str

    @property
    def repository(self) -> str:
        return "/".join(self.name.split("/")[:2])


class Workflow(NamedTuple):
    actions: tuple[Action, ...] = ()
    #: Why it could not be read.
    problem: str | None = None


def may_use_actions(path: str) -> bool:
    is_ours = ".github/" in path or name_of(path) in ("action.yml", "action.yaml")
    return is_ours and path.endswith((".yml", ".yaml"))


@fact(Workflow, where=lambda language: language.name == "yaml")
def _workflows(file: Facts) -> Iterator[Workflow]:
    if "uses" in file.text and may_use_actions(file.path):
        try:
            yield Workflow(tuple(sorted(_actions(read_yaml(file.text)))))
        except Malformed as error:
            yield Workflow(problem=str(error))


def _actions(document: Value) -> Iterator[Action]:
    for value in document.walk(_without_inputs):
        uses = value.get("uses")
        name, _, reference = (uses.text or "").strip().partition("@")
        if reference and "/" in name and not name.startswith((".", "docker:")):
            yield Action(uses.line, uses.written, name, reference)


def _without_inputs(value: Value) -> Iterator[Value]:
    return (inner for key, inner in value.table.items() if key not in ("with", "env"))
