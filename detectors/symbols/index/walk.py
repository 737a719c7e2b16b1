"""Follows a dotted name to its definition, through re-exports and wildcards, in any language."""

from collections.abc import Sequence

from detectors.model import Unknown
from detectors.names import EVERYTHING, Import, Kind, dotted
from detectors.symbols.index.finder import Finder, Start
from detectors.symbols.index.scopes import Binding, is_open, modules_in, names_in, scope_in
from detectors.symbols.index.tree import Tree, Unanswered, together
from detectors.symbols.index.verdicts import (
    Missing,
    Module,
    Resolved,
    Step,
    Verdict,
    after,
    among,
    reached,
)

#: One import is followed to the next for no more than this many steps.
_LONGEST_CHAIN = 40


class Walk:
    """One question. `deep` asks what a name is, and not only whether it exists.

    A shallow walk stops at a re-export, which spares reading the files behind it.
    """

    def __init__(self, tree: Tree, finder: Finder) -> None:
        self._tree = tree
        self._finder = finder
        #: The imports that are being followed. None of them can vouch for itself.
        self._active: set[tuple[str, Import]] = set()
        self._followed: dict[tuple[str, Import, bool], Verdict] = {}

    def follow(self, path: str, imported: Import, members: Sequence[str], deep: bool) -> Verdict:
        self._active.add((path, imported))
        try:
            places = self._finder.locate(self._tree, path, imported, members)
            return among(self.descend(p, deep) if isinstance(p, Start) else p for p in places)
        finally:
            self._active.discard((path, imported))

    def descend(self, start: Start, deep: bool) -> Verdict:
        """Look up each name in the last, for as long as that is something with known members."""
        module, found = start.module, reached(start.module)
        kinds = self._finder.enters if start.enters_types else ()
        for remaining, name in zip(range(len(start.names), 0, -1), start.names, strict=True):
            # A capitalised name is a type's, and so not worth following in the hope of a module.
            may_hold_more = bool(kinds) or not name[:1].isupper()
            verdict = self._member(module, name, deep or (remaining > 1 and may_hold_more))
            if not isinstance(verdict, Resolved):
                return verdict
            found = verdict._replace(trail=found.trail + verdict.trail)
            inner = self._entered(kinds, module, name, verdict)
            if inner is None:
                return found if remaining == 1 else Resolved(found.trail)
            module = inner
        return found

    def _entered(
        self, kinds: Sequence[Kind], outer: Module, name: str, found: Resolved
    ) -> Module | None:
        joint = "" if not outer.spelled.strip(".") else self._finder.separator
        spelled = outer.spelled + joint + name
        if found.module is not None:
            # A relative specifier means something only in the file that holds it.
            is_relative = found.module.spelled.startswith(".")
            return found.module._replace(spelled=spelled) if is_relative else found.module
        # Only the finder knows where a module's body lies.
        types = [each for each in found.definitions if each.kind is not Kind.MODULE]
        if len(types) == len(found.definitions) == 1 and types[0].kind in kinds:
            return Module((found.trail[-1][0],), spelled, types[0].qualified_name)
        return None

    def _member(self, module: Module, name: str, deep: bool) -> Verdict:
        tree, finder = self._tree, self._finder
        submodule = finder.submodule(tree, module, name)
        if submodule is not None and not deep:
            return submodule
        files = _mentioning(tree, module.files, name) if finder.folder_is_module else module.files
        scopes = together(lambda file: scope_in(tree, file, module.scope), files)
        key = dotted(module.scope, name)
        for file, scope in zip(files, scopes, strict=True):
            binding = scope.names.get(name)
            if submodule is not None and modules_in(binding):
                return submodule
            if binding and (found := self._meaning((file, key), binding, deep)):
                return found if submodule is None else _agreed([found, submodule])
        wildcards = [
            ((file, key), wildcard._replace(name=name))
            for file, scope in zip(files, scopes, strict=True)
            for wildcard in scope.wildcards
            if name not in finder.not_in_wildcards
        ]
        brought = together(lambda each: self._through_wildcard(*each, deep), wildcards)
        if submodule is not None:
            return _agreed([submodule, *brought])
        if not all(isinstance(verdict, Missing) for verdict in brought):
            return _agreed(brought)
        return self._missing(module, files, name)

    def _missing(self, module: Module, files: Sequence[str], name: str) -> Missing | None:
        tree = self._tree
        if any(is_open(tree, file, module.scope) for file in files):
            return None
        missing = self._finder.confirm(
            tree, module, Missing(name, module.spelled, names_in(tree, module))
        )
        for file in files if missing else ():
            if region := tree.summary(file).could_hide(name):
                raise Unanswered(Unknown(f"{region.lines} of {file} could not be parsed"))
        return missing

    def _meaning(self, step: Step, binding: Binding, deep: bool) -> Verdict:
        """What a file's own binding of a name comes to. None if it only asks for that name."""
        file = step[0]
        if binding.definitions or not binding.imports:
            return Resolved((step,), definitions=tuple(binding.definitions))
        imports = [each for each in binding.imports if (file, each) not in self._active]
        if not imports:
            return None
        if deep and len(imports) == 1 and not _binds_its_root(imports[0]):
            found = self._pass_through(file, imports[0], deep)
            if isinstance(found, Resolved):
                return after([step], found)
        return Resolved((step,))  # If the re-export is broken, the fault is its own.

    def _through_wildcard(self, step: Step, imported: Import, deep: bool) -> Verdict:
        file = step[0]
        if (file, imported) in self._active:
            return Missing(step[1])
        return after([step, (file, EVERYTHING)], self._pass_through(file, imported, deep))

    def _pass_through(self, file: str, imported: Import, deep: bool) -> Verdict:
        if len(self._active) > _LONGEST_CHAIN:
            return None
        if (file, imported, deep) not in self._followed:
            self._followed[file, imported, deep] = self.follow(file, imported, (), deep)
        return self._followed[file, imported, deep]


def _agreed(verdicts: Sequence[Verdict]) -> Verdict:
    """Where several things may bear a name, it exists, but which of them wins is not known."""
    found = among(verdicts)
    if not isinstance(found, Resolved):
        return found
    rivals = (each for each in verdicts if not isinstance(each, Missing))
    is_one = all(each and each.trail[-1:] == found.trail[-1:] for each in rivals)
    return found if is_one else Resolved(found.trail)


def _binds_its_root(imported: Import) -> bool:
    """`import a.b` leads to `a.b`, but the name that it binds is `a`."""
    return imported.name is None and imported.module.startswith(f"{imported.binding}.")


def _mentioning(tree: Tree, files: Sequence[str], name: str) -> list[str]:
    """Reading a whole package costs far less than parsing it."""
    texts = together(lambda file: name if tree.is_opaque(file) else tree.text(file), files)
    return [file for file, text in zip(files, texts, strict=True) if name in text]
