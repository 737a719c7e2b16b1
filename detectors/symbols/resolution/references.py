"""The imports of a file and the names that it reaches through them, as one kind of thing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from detectors.engine.examine import Examination
from detectors.model import Answer, ChangeKind, Found, Side, Span, Status, Unknown
from detectors.repo import Repo, memo
from detectors.symbols.imports import Import
from detectors.symbols.resolution import resolve
from detectors.symbols.resolution.verdicts import Verdict
from detectors.symbols.uses import Member

#: Code that is read or copied, and never run where it lies.
_SPECIMENS = (
    r"(?i)(?:^|/)(?:_*(?:test)?fixtures?_*|test[-_]?data|templates?(?:[-_][\w-]+)?|snippets"
    r"|(?:scaffold|boilerplate|skeleton|archetype)[\w-]*|golden|_*snapshots?_*|[^/]*\{\{[^/]*"
    r"|(?:tests?|spec)/(?:[^/]+/)?(?:data|cases|samples|resources|ui|inputs?|expected))/"
)


class Reference(NamedTuple):
    span: Span
    imported: Import
    members: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str | None, tuple[str, ...]]:
        """What it asks for, wherever it stands."""
        return self.imported.module, self.imported.name, self.members

    def resolve(self, repo: Repo, side: Side, path: str) -> Verdict | Unknown:
        return resolve(repo, side, path, self.imported, self.members)


@memo
def references_in(repo: Repo, side: Side, path: str) -> Answer[list[Reference]]:
    """Those that the file counts on: an import that is allowed to fail is left out."""
    imports, members = repo.facts(side, path, Import), repo.facts(side, path, Member)
    if not isinstance(imports, Found):
        return imports
    if not isinstance(members, Found):
        return members
    found = [Reference(imported.span, imported) for imported in imports.value]
    found += (Reference(member.span, member.source, member.names) for member in members.value)
    return Found([each for each in found if not _is_optional(each.imported)])


def _is_optional(imported: Import) -> bool:
    return imported.guarded or (imported.is_call and imported.conditional and not imported.binding)


@memo
def identities_on_base(repo: Repo, base_path: str) -> set[object]:
    old = references_in(repo, Side.BASE, base_path)
    return {each.identity for each in old.value} if isinstance(old, Found) else set()


def edited_programs(repo: Repo) -> Iterator[Examination]:
    """The changed files, but for those where only comments or layout were edited."""
    for file in repo.files.values():
        is_same = file.kind in (ChangeKind.DOCS, ChangeKind.FORMAT)
        if not (is_same and file.change.status is Status.MODIFIED):
            yield file


def is_specimen(path: str) -> bool:
    return re.search(_SPECIMENS, path) is not None
