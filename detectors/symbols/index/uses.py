"""What a file asks of other modules: its imports, and the names that it reaches through them."""

from typing import NamedTuple

from detectors.files.paths import PathKind, is_kind
from detectors.model import Answer, Found, Side, Span
from detectors.names import Import
from detectors.repo import Repo, memo
from detectors.symbols.summary import Summary


class Use(NamedTuple):
    span: Span
    imported: Import
    members: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str | None, tuple[str, ...]]:
        """What it asks for, wherever it stands."""
        return self.imported.module, self.imported.name, self.members


@memo
def uses_in(repo: Repo, side: Side, path: str) -> Answer[list[Use]]:
    """Those that the file counts on: an import that is allowed to fail is left out."""
    found = repo.facts(side, path, Summary)
    if not isinstance(found, Found):
        return found
    uses: list[Use] = []
    for summary in found.value:
        uses += (Use(imported.span, imported) for imported in summary.imports)
        uses += (Use(ref.span, ref.source, ref.members) for ref in summary.members if ref.source)
    return Found([use for use in uses if not _is_optional(use.imported)])


def _is_optional(imported: Import) -> bool:
    return imported.guarded or (imported.is_call and imported.conditional and not imported.binding)


def runs_in_place(path: str) -> bool:
    """Fixtures and templates are read or copied, so their imports need not work where they lie."""
    return not is_kind(path, PathKind.FIXTURE | PathKind.TEMPLATE)
