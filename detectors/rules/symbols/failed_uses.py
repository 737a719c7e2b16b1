"""The uses in a file of modules and names that provably do not exist."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.examination import FileSide
from detectors.model import Gap, Role, Side, Span, Status, Unknown, value_or
from detectors.names import Import, dotted
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.symbols.index import Missing, Resolved, is_indexed, resolve
from detectors.symbols.index.search import is_met, one_search, texts_mentioning
from detectors.symbols.index.users import before_move, removal_breaking
from detectors.symbols.index.uses import Use, runs_in_place, uses_in

#: Finding the nearest real name compares with every choice, so only this many in a file get one.
_MOST_SUGGESTIONS = 50
#: Each word of a search costs a pass over the repository.
_MOST_SOUGHT = 200
_TOO_MANY = Unknown(f"more than {_MOST_SOUGHT} names seem to be missing")
#: Jest's virtual mocks, and a `require` that starts from some other folder.
_SUPPLIES_MODULES = r"virtual: ?true|createRequire\((?!import\.meta|__filename)"
_REGISTERS_MODULE = r"sys\.modules(?:\[[^\]\n]{1,200}\] =|[\"']?,|\.(?:update|setdefault))"
_MOCKS = r"ock(?:Module|\.module)?\(\s*+[\"']([^\"'\n]{1,300})[\"']\s*+,"


class Failure(NamedTuple):
    use: Use
    missing: Missing


class _StandIns(NamedTuple):
    """The modules that a file makes up for itself, as tests do."""

    are_unknown: bool
    #: The first line that writes to `sys.modules`, which reaches only the imports after it.
    registered_at: int | None
    mocked: set[str]

    def may_supply(self, imported: Import) -> bool:
        if self.are_unknown or imported.module in self.mocked:
            return True
        if self.registered_at is None:
            return False
        return imported.in_function or imported.statement.line > self.registered_at


def failed_uses(repo: Repo, file: FileSide) -> Iterator[Failure | Gap]:
    """Each missing thing once. What a removal broke is left to `removed-symbol`."""
    for item in _suspects(repo, file):
        if isinstance(item, Gap) or item.missing.unless is None or file.side is Side.BASE:
            yield item
            continue
        sought, texts, failure = _possible_suppliers(repo)
        if item.missing.unless not in sought:
            yield _unverified(file.path, _TOO_MANY)
        elif not is_met(item.missing.unless, texts):
            yield _unverified(file.path, failure) if failure else item


def extent(use: Use) -> Span:
    """An edit to a statement's module changes what each name in its list asks for."""
    return use.span if use.members else use.imported.statement


@memo
def _suspects(repo: Repo, file: FileSide) -> list[Failure | Gap]:
    # Code in the documentation is read and not run, but a site's pages are built.
    is_shown = file.role is Role.DOCS and not file.language.embedded
    if is_shown or not runs_in_place(file.path):
        return []
    uses = uses_in(repo, file.side, file.path)
    found: dict[str, Failure | Gap] = {}
    for use in value_or(uses, ()):
        # An edit may bring an old use into a statement's view, so the base is checked whole.
        if file.side is Side.HEAD and not file.touched(extent(use)):
            continue
        verdict = resolve(repo, file.side, file.path, use.imported, use.members)
        if isinstance(verdict, Missing) and file.side is Side.HEAD and file.path in repo.files:
            # A move breaks only what is known to have held.
            before = before_move(repo, file.path, use)
            if not isinstance(before, Resolved):
                verdict = before if isinstance(before, Unknown) else None
        if isinstance(verdict, Unknown):
            found[verdict.reason] = _unverified(file.path, verdict)
        elif isinstance(verdict, Missing) and not _is_explained(repo, file, use, verdict):
            shown = verdict if len(found) < _MOST_SUGGESTIONS else verdict._replace(choices=())
            # A submodule is the same whether it is imported or reached through its package.
            found.setdefault(dotted(verdict.within, verdict.name), Failure(use, shown))
    return list(found.values())


def _is_explained(repo: Repo, file: FileSide, use: Use, missing: Missing) -> bool:
    if missing.is_standard and use.imported.conditional:
        return True  # It may be for a version of Python newer than the table.
    if _stand_ins(repo, file.side, file.path).may_supply(use.imported):
        return True
    return file.side is Side.HEAD and removal_breaking(repo, file.path, use, missing) is not None


@memo
def _stand_ins(repo: Repo, side: Side, path: str) -> _StandIns:
    text = "\n".join(repo.lines(side, path))
    registers = re.search(_REGISTERS_MODULE, text)
    return _StandIns(
        re.search(_SUPPLIES_MODULES, text) is not None,
        text.count("\n", 0, registers.start()) + 1 if registers else None,
        set(re.findall(_MOCKS, text)),
    )


@memo
def _possible_suppliers(repo: Repo) -> tuple[set[Search], Mapping[str, str], Unknown | None]:
    """One search settles every suspect of the change that some other file could still clear."""
    files = (
        repo.file_side(Side.HEAD, path)
        for path, file in repo.files.items()
        if is_indexed(file.language) and file.change.status is not Status.DELETED
    )
    suspects = [item for file in files for item in _suspects(repo, file)]
    searches = [e.missing.unless for e in suspects if isinstance(e, Failure) and e.missing.unless]
    sought = set(list(dict.fromkeys(searches))[:_MOST_SOUGHT])
    if repo.waiting:
        return sought, {}, None
    return sought, *texts_mentioning(repo, one_search(sought))


def _unverified(path: str, why: Unknown) -> Gap:
    return Gap(path, f"its imports were not verified: {why.reason}")
