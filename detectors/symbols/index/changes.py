"""What a change did to the names that its files offer to others."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from detectors.examination import Examination
from detectors.files.paths import folder_of
from detectors.model import Role, Side, Span, Status, Unknown
from detectors.names import EVERYTHING, Kind, Visibility, dotted
from detectors.repo import Repo, memo
from detectors.symbols.index import is_indexed
from detectors.symbols.index.finders import FINDERS
from detectors.symbols.index.scopes import Binding, modules_in, scope_in, scopes_of
from detectors.symbols.index.tree import Tree, answered, tree_of
from detectors.symbols.index.uses import runs_in_place
from detectors.symbols.index.verdicts import Step

#: A word in the name of a function that a test runner calls, and nothing imports.
_RUN_BY_A_TOOL = ("test", "benchmark", "example", "fuzz")


class NameChange(NamedTuple):
    """One name of a changed file, on each side. A side is None where the file lacks it."""

    file: Examination
    #: Dotted, where it lies in a type or an inline module. As in a `Step`, it is empty for the file
    #: itself, and `EVERYTHING` for its wildcard re-exports.
    name: str
    before: Binding | None
    after: Binding | None

    @property
    def path(self) -> str:
        """The file's path on the base."""
        return self.file.change.base_path

    @property
    def file_has_left(self) -> bool:
        return self.file.change.status in (Status.DELETED, Status.RENAMED)

    @property
    def former_place(self) -> Span:
        """Where on the head it stood."""
        line = self.file.lines.to_head(self.before.span.line) if self.before else 0
        return Span(line, line)


@memo
def name_changes(repo: Repo) -> list[NameChange]:
    """Every name that a changed file offers on either side, be it added, removed or kept."""
    found: list[NameChange] = []
    for file in repo.files.values():
        if is_indexed(file.language) and not file.is_inert and runs_in_place(file.path):
            names = answered(_compared, repo, file)
            found += [] if isinstance(names, Unknown) else names
    return found


def _compared(repo: Repo, file: Examination) -> list[NameChange]:
    status = file.change.status
    base, head = tree_of(repo, Side.BASE), tree_of(repo, Side.HEAD)
    before = {} if status is Status.ADDED else dict(_offered(base, file.change.base_path))
    after = {} if status is Status.DELETED else dict(_offered(head, file.path))
    return [NameChange(file, name, before.get(name), after.get(name)) for name in before | after]


def _offered(tree: Tree, path: str) -> Iterator[tuple[str, Binding]]:
    yield "", Binding(Span(0, 0))
    for parent, scope in scopes_of(tree, path).items():
        yield from ((dotted(parent, name), binding) for name, binding in scope.names.items())
    if wildcards := scope_in(tree, path).wildcards:
        yield EVERYTHING, Binding(wildcards[0].span, imports=wildcards)


@memo
def added_names(repo: Repo) -> Mapping[str, list[Examination]]:
    """The files that newly define each name. One that was also removed has moved."""
    added: dict[str, list[Examination]] = {}
    for each in name_changes(repo):
        is_new = each.before is None or each.file_has_left
        if is_new and each.after and each.after.definitions:
            added.setdefault(each.name, []).append(each.file)
    return added


@memo
def removals(repo: Repo) -> Mapping[Step, NameChange]:
    """What another file could have imported from a place, and may no longer find there."""
    gone = {(each.path, each.name): each for each in name_changes(repo) if _has_left(each)}
    return {
        (path, name): _at_lost_wildcard(each)
        for (path, name), each in gone.items()
        if "." not in name or (path, name.rpartition(".")[0]) not in gone
        if _was_importable(repo, each) and not _stays_in_its_module(repo, each)
    }


def _has_left(change: NameChange) -> bool:
    if change.before is None:
        return False
    if change.after is None or change.file_has_left:
        return True
    return change.name == EVERYTHING and _at_lost_wildcard(change) is not change


def _at_lost_wildcard(change: NameChange) -> NameChange:
    """The same change, unless it is that one of several wildcards went."""
    if change.name == EVERYTHING and change.before and change.after:
        kept = {each.module for each in change.after.imports}
        for lost in (each for each in change.before.imports if each.module not in kept):
            return change._replace(before=Binding(lost.span, imports=[lost]), after=None)
    return change


def _was_importable(repo: Repo, change: NameChange) -> bool:
    """Searching is dear, so it is spared for names that nothing outside their file can ask for."""
    assert change.before is not None
    base, (parent, _, name) = tree_of(repo, Side.BASE), change.name.rpartition(".")
    family, binding = change.file.language.family, change.before
    if change.file.role is Role.TEST and any(w in change.name.lower() for w in _RUN_BY_A_TOOL):
        return False
    if not name:
        return change.file.role is not Role.TEST or _has_helpers(base, change.path)
    if parent and not _is_entered(base, change.path, parent, binding):
        return False
    if not binding.definitions:
        return name == EVERYTHING or binding.is_exported or family == "javascript"
    if family == "python":
        return not name.startswith("__") and len(name) > 1
    if family == "go":
        return binding.is_exported
    is_shared = any(each.visibility is not Visibility.PRIVATE for each in binding.definitions)
    # A Rust module's private items are open to the modules below it.
    inner = (each for b in scope_in(base, change.path).names.values() for each in modules_in(b))
    return is_shared or binding.is_exported or any(each.fingerprint is None for each in inner)


def _has_helpers(base: Tree, path: str) -> bool:
    names = (n for n, b in scope_in(base, path).names.items() if b.definitions or b.is_exported)
    return any(not any(word in name.lower() for word in _RUN_BY_A_TOOL) for name in names)


def _is_entered(base: Tree, path: str, parent: str, member: Binding) -> bool:
    """Whether the walk looks into a scope, and so could miss one of its members."""
    kinds = FINDERS[base.family(path)].enters
    holders = {each.kind for each in base.summary(path).by_name.get(parent, ())}.intersection(kinds)
    if holders == {Kind.ENUM} and base.family(path) == "rust":
        # Its methods may stand in an `impl` anywhere.
        return any(each.kind is Kind.VARIANT for each in member.definitions)
    return bool(holders)


def _stays_in_its_module(repo: Repo, change: NameChange) -> bool:
    if not FINDERS[change.file.language.family].folder_is_module:
        return False
    homes = (folder_of(file.path) for file in added_names(repo).get(change.name, ()))
    return folder_of(change.path) in homes
