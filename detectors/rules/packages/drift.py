"""Where a lock file and the manifests of its workspace disagree."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from detectors.files.paths import folder_of
from detectors.files.text import quote
from detectors.needs import Ecosystem
from detectors.packages.locks.records import Lock, Member, Want
from detectors.packages.names import canonical
from detectors.packages.ranges import allow_alike, is_stable, range_of, release_of
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.versions import is_published, spelling_of
from detectors.packages.workspaces import Workspace, by_group_and_name, inherited

#: A lock need not hold these, or holds them in another list.
_MAY_BE_ABSENT = ("peerDependencies", "conditional")
_PYTHON = Ecosystem.PYPI
_ANY = object()


class Disagreement(NamedTuple):
    #: The manifest's folder, from the lock's, and the package or the field. Both sides share it.
    key: tuple[str, str]
    sentence: str
    manifest: str
    #: 0 for something that the manifest lacks.
    line: int = 0
    is_dependency: bool = True


class Comparison:
    def __init__(self, path: str, lock: Lock, workspace: Workspace) -> None:
        self._path, self._lock, self._workspace = path, lock, workspace
        self._top = workspace.tops[0]
        self._ecosystem = self._top.ecosystem
        self._offered = by_group_and_name(workspace.offered)
        self._overridden = {self._name(d) for d in workspace.offered if d.group == "overrides"}
        self._local = {each.name for each in workspace.members}
        self._versions: dict[str, list[str]] = defaultdict(list)
        for entry in lock.entries:
            self._versions[canonical(self._ecosystem, entry.name)].append(entry.version)
        #: Ranges treat pre-releases in ways of their own, so a package that has one is left out.
        self._releases = {
            name: sorted(filter(None, map(release_of, versions)))
            for name, versions in self._versions.items()
            if all(map(is_stable, versions))
        }
        self._by_folder = {
            posixpath.normpath(each.folder): each
            for each in lock.members
            if each.folder is not None
        }
        self._by_name = {each.name: each for each in lock.members if each.folder is None}

    def disagreements(self) -> list[Disagreement]:
        """One for each key, the most telling first."""
        found = [each for manifest in self._workspace.members for each in self._about(manifest)]
        found += (*self._limits(), *self._python(), *self._hash())
        first: dict[tuple[str, str], Disagreement] = {}
        for each in found:
            first.setdefault(each.key, each)
        return list(first.values())

    def _about(self, manifest: Manifest) -> Iterator[Disagreement]:
        is_named = self._ecosystem is Ecosystem.CARGO or manifest.path.endswith(".gemspec")
        member = (
            self._by_name.get(manifest.name)
            if is_named
            else self._by_folder.get(self._folder(manifest))
        )
        declared = [each for each in manifest.dependencies if self._is_recorded(manifest, each)]
        if member is None and self._lock.members:
            # pnpm's lock may leave out a member that needs nothing.
            if declared and manifest.name and not manifest.path.endswith(".gemspec"):
                sentence = f"{quote(self._path)} has no record of {quote(manifest.path)}."
                yield self._at(manifest, "", 1, sentence)
            return
        if member:
            yield from self._own_version(manifest, member)
        if self._ecosystem is Ecosystem.CARGO:
            declared = [inherited(each, self._offered) for each in declared]
        if member and member.wants is not None:
            yield from self._wants(manifest, declared, member.wants)
        for each in declared:
            yield from self._resolution(manifest, each, is_listed=bool(member and member.wants))

    def _is_recorded(self, manifest: Manifest, dependency: Dependency) -> bool:
        if not dependency.installs:
            return False
        if manifest.path.endswith(".gemspec"):
            return dependency.purpose is Purpose.RUNTIME
        if self._ecosystem is not _PYTHON:
            return True
        kind = dependency.group.partition(":")[0]
        is_itself = self._name(dependency) == canonical(_PYTHON, manifest.name or "")
        own = "poetry" if self._lock.content_hash else "group"
        return kind in ("", "extra", own) and not is_itself

    def _wants(
        self, manifest: Manifest, declared: Sequence[Dependency], wants: Sequence[Want]
    ) -> Iterator[Disagreement]:
        """Against what the lock remembers of the manifest."""
        recorded, listed = defaultdict(list), defaultdict(list)
        for want in wants:
            recorded[canonical(self._ecosystem, want.name)].append(want)
        for each in declared:
            listed[self._name(each)].append(each)
        for name, entries in listed.items():
            forms = {form for want in recorded[name] for form in self._forms(want)}
            unmet = [each for each in entries if forms.isdisjoint(self._fitting(each))]
            # uv records every list. The others keep one entry for a name that stands in several.
            is_enough = len(unmet) < len(entries) and self._ecosystem is not _PYTHON
            unmet = [each for each in unmet if each.group not in _MAY_BE_ABSENT]
            if unmet and not is_enough:
                sentence = self._mismatch(manifest, unmet[0], recorded[name])
                yield self._at(manifest, name, unmet[0].line, sentence)
        if manifest.computed or manifest.defers or manifest.includes:
            return
        own = canonical(self._ecosystem, manifest.name or "")
        for name in (name for name in recorded if name not in listed and name != own):
            asker = quote(manifest.path)
            sentence = f"{quote(self._path)} lists {quote(name)}, which {asker} does not ask for."
            yield self._at(manifest, name, 0, sentence)

    def _forms(self, want: Want) -> Iterator[tuple[object, object]]:
        """Its list and its range, each of which a dependency may leave open."""
        spelt = None if want.range is None else spelling_of(self._ecosystem, want.range)
        return product((want.group, _ANY), (spelt, _ANY))

    def _fitting(self, dependency: Dependency) -> Iterator[tuple[object, object]]:
        """The forms of the wants that would stand for it. None is what a lock does not record."""
        groups = [_ANY] if dependency.group == "peerDependencies" else [None, dependency.group]
        if dependency.range is None or dependency.supply is Supply.LOCAL:
            return product(groups, [_ANY])
        return product(groups, [None, spelling_of(self._ecosystem, dependency.range)])

    def _mismatch(self, manifest: Manifest, dependency: Dependency, wants: Sequence[Want]) -> str:
        name, lock = quote(dependency.alias or dependency.name), quote(self._path)
        if not wants:
            return f"{quote(manifest.path)} asks for {name}, which {lock} does not list."
        alike = [each for each in wants if each.group in (None, dependency.group)]
        if not alike:
            return f"{name} is in a list of {quote(manifest.path)} where {lock} does not have it."
        here, there = (quote(each or "*") for each in (dependency.range, alike[0].range))
        return f"{name} is {here} in {quote(manifest.path)}, but {there} in {lock}."

    def _resolution(
        self, manifest: Manifest, dependency: Dependency, is_listed: bool
    ) -> Iterator[Disagreement]:
        """Against the packages that the lock holds."""
        name, written = self._name(dependency), dependency.range
        is_aside = dependency.group in _MAY_BE_ABSENT or name in self._overridden
        if is_aside or dependency.supply is not Supply.REGISTRY or dependency.name in self._local:
            return
        asks = f"{quote(manifest.path)} asks for " + quote(f"{name} {written or ''}")
        versions = self._versions.get(canonical(self._ecosystem, dependency.name), [])
        requested, allowed = self._lock.requested, range_of(self._ecosystem, written)
        releases = self._releases.get(canonical(self._ecosystem, dependency.name))
        if allowed and releases and not allowed.allows_any(releases):
            sentence = f"{asks}, but {quote(self._path)} holds {quote(versions[-1])}."
            yield self._at(manifest, name, dependency.line, sentence)
        # Where the lock lists it, a marker or a platform may be why no package follows.
        is_missing = not (versions or is_listed or self._has_own_hash())
        if is_missing or (requested is not None and written not in requested.get(name, ())):
            sentence = f"{asks}, which {quote(self._path)} does not hold."
            yield self._at(manifest, name, dependency.line, sentence)

    def _own_version(self, manifest: Manifest, member: Member) -> Iterator[Disagreement]:
        source = self._top if manifest.inherits_version else manifest
        version = source.shared_version if manifest.inherits_version else source.version
        if (
            version
            and member.version
            and not is_published(self._ecosystem, version.text, [member.version])
        ):
            sentence = (
                f"The version is {quote(version.text)} in {quote(source.path)}, "
                f"but {quote(member.version)} in {quote(self._path)}."
            )
            yield self._at(source, "version", version.line, sentence)._replace(is_dependency=False)

    def _limits(self) -> Iterator[Disagreement]:
        recorded = {(each.group, each.name): each for each in self._lock.limits}
        for top in self._workspace.tops:
            for (group, name), each in by_group_and_name(top.dependencies).items():
                want, written = recorded.get((group, name)), each.range or ""
                # An override may refer to another entry, and npm's own are not pnpm's.
                is_plain = (
                    not written.startswith(("$", "catalog:")) and self._offered[group, name] is each
                )
                if want and is_plain and set(self._forms(want)).isdisjoint(self._fitting(each)):
                    sentence = self._mismatch(top, each, [want])
                    yield self._at(top, f"{group} {name}", each.line, sentence)

    def _python(self) -> Iterator[Disagreement]:
        """uv records what all members allow."""
        stating = [(m, m.requires_python) for m in self._workspace.members if m.requires_python]
        recorded = self._lock.requires_python
        if not (stating and recorded):
            return
        manifest, stated = stating[0]
        written = ",".join(dict.fromkeys(each.text for _, each in stating))
        if allow_alike(_PYTHON, written, recorded) is False:
            sentence = (
                f"`requires-python` is {quote(written)} in {quote(manifest.path)}, "
                f"but {quote(recorded)} in {quote(self._path)}."
            )
            found = self._at(manifest, "requires-python", stated.line, sentence)
            yield found._replace(is_dependency=False)

    def _hash(self) -> Iterator[Disagreement]:
        if self._lock.content_hash and not self._has_own_hash():
            sentence = (
                f"The `content-hash` in {quote(self._path)} is not that of {quote(self._top.path)}."
            )
            yield self._at(self._top, "content-hash", 0, sentence)._replace(is_dependency=False)

    def _has_own_hash(self) -> bool:
        return self._lock.content_hash in self._top.content_hashes

    def _name(self, dependency: Dependency) -> str:
        """npm's locks know a package by its alias, and Cargo's by its own name."""
        alias = dependency.alias if self._ecosystem is Ecosystem.NPM else None
        return canonical(self._ecosystem, alias or dependency.name)

    def _folder(self, manifest: Manifest) -> str:
        return folder_of(manifest.path).removeprefix(folder_of(self._path)).strip("/") or "."

    def _at(self, manifest: Manifest, subject: str, line: int, sentence: str) -> Disagreement:
        return Disagreement((self._folder(manifest), subject), sentence, manifest.path, line)
