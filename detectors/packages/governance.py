"""Which manifests govern a folder, and all that they declare between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile

from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, join
from detectors.model import Absent, Answer, Found, Gap, Side, value_or
from detectors.needs import Ecosystem
from detectors.packages.kinds import kind_of
from detectors.packages.manifests import manifest_at, manifest_paths, unverified_manifest
from detectors.packages.records import Dependency, Manifest, Supply
from detectors.repo import Repo, memo

#: Folders that hold settings for the folder above them, rather than a project of their own.
_ANNEXES = {
    "requirement", "requirements", "reqs", "deps", "dependencies", "ci", "docker", "env", "envs",
    "environment", "environments", "conda", "config", "pip", "deploy", "build-tools",
    "build_tools", "binder", "gradle", "meta",
}  # fmt: skip
#: In these a package sees only its own manifest. In the others it sees those above it too.
_SELF_CONTAINED = (Ecosystem.GO, Ecosystem.CARGO)
_NAMES = {Ecosystem.PYPI: "pyproject.toml", Ecosystem.NPM: "package.json"}


@dataclass(eq=False)
class Scope:
    """What the files of one folder may import."""

    ecosystem: Ecosystem
    #: The nearest manifest that governs them. None where there is none.
    manifest: str | None = None
    dependencies: list[Dependency] = field(default_factory=list)
    #: The repository's own packages that they can import.
    local: list[Manifest] = field(default_factory=list)
    #: Why the dependencies may be more than those listed.
    gaps: list[Gap] = field(default_factory=list)

    @cached_property
    def names(self) -> frozenset[str]:
        """Its dependencies and its own packages, as the manifests spell them."""
        own = (name for each in self.local for name in (each.name, each.host) if name)
        return frozenset((*own, *(each.alias or each.name for each in self.dependencies)))


def is_fixture(path: str) -> bool:
    """Whether the file is a test's input or a project template, whose packages need not exist."""
    return is_kind(path, PathKind.FIXTURE | PathKind.TEMPLATE)


def is_test_input(path: str) -> bool:
    """Whether nobody installs what a manifest there declares, as users do with a template's."""
    return is_kind(path, PathKind.FIXTURE) or (
        is_fixture(path) and is_kind(path, PathKind.TEST_FOLDER)
    )


def home_of(manifest: str) -> str:
    """The folder that a manifest speaks for: `requirements/dev.txt` speaks for the top."""
    kind = kind_of(manifest)
    return folder_served(folder_of(manifest)) if kind and kind.is_loose else folder_of(manifest)


def folder_served(folder: str) -> str:
    """The folder itself, or the one above it whose settings it holds, as hidden ones do."""
    own = takewhile(lambda part: part not in _ANNEXES and part[:1] != ".", folder.split("/"))
    return "/".join(own)


def paths_above(repo: Repo, ecosystem: Ecosystem, path: str) -> list[str]:
    """The manifests that speak for the folders around a file, nearest first."""
    homes = _by_home(repo, ecosystem)
    return [each for folder in folders_above(path) for each in homes.get(folder, ())]


def scope_of(repo: Repo, ecosystem: Ecosystem, path: str) -> Scope:
    homes = _by_home(repo, ecosystem)
    home = next((folder for folder in folders_above(path) if folder in homes), "")
    return _scope(repo, ecosystem, home)


@memo
def _by_home(repo: Repo, ecosystem: Ecosystem) -> Mapping[str, Sequence[str]]:
    listed = manifest_paths(repo, ecosystem)
    homes = defaultdict(list)
    for paths in value_or(listed, {}).values():
        for path in paths:
            homes[home_of(path)].append(path)
    return {home: sorted(paths, key=_precedence) for home, paths in homes.items()}


def _precedence(path: str) -> tuple[int, bool, int, str]:
    """The manifest that a message should name comes first."""
    return path.count("/"), not path.endswith(tuple(_NAMES.values())), len(path), path


@memo
def _scope(repo: Repo, ecosystem: Ecosystem, folder: str) -> Scope:
    scope = Scope(ecosystem)
    paths = paths_above(repo, ecosystem, join(folder, "_"))
    answers = {path: manifest_at(repo, Side.HEAD, path) for path in paths}
    around = [answer.value for answer in answers.values() if isinstance(answer, Found)]
    governing = [
        path
        for path, answer in answers.items()
        if not _is_for_ci(path) and _may_govern(path, answer)
    ]
    if not governing:
        return scope
    scope.manifest = governing[0]
    own = _gather(repo, scope, governing[:1] if ecosystem in _SELF_CONTAINED else paths)
    # Code at a workspace's top runs with every member installed; in Go, so does every member.
    tops = (
        m for m in around if ecosystem is Ecosystem.GO or home_of(m.path) == home_of(governing[0])
    )
    members = [path for top in tops for path in _member_paths(repo, top)]
    linked = members if ecosystem is not Ecosystem.CARGO else []
    linked += _linked_paths(repo, scope, around)
    if ecosystem in (Ecosystem.PYPI, Ecosystem.GO):
        own += _gather(repo, scope, [path for path in linked if path not in paths])
    else:
        own += (a.value for p in linked if isinstance(a := manifest_at(repo, Side.HEAD, p), Found))
    scope.local = own
    return scope


def _may_govern(path: str, answer: Answer[Manifest]) -> bool:
    kind = kind_of(path)
    return answer.value.governs if isinstance(answer, Found) else not (kind and kind.is_platform)


def _is_for_ci(manifest: str) -> bool:
    """Whether it lies in a hidden annex, such as `.github/`."""
    return "/." in "/" + folder_of(manifest).removeprefix(home_of(manifest))


def _gather(repo: Repo, scope: Scope, paths: Iterable[str]) -> list[Manifest]:
    """Add some manifests, and those that they include, to a scope."""
    waiting = list(dict.fromkeys(paths))
    seen, read = set(waiting), []
    for path in waiting:
        answer = manifest_at(repo, Side.HEAD, path)
        if not isinstance(answer, Found):
            reason = "it is included but missing" if isinstance(answer, Absent) else answer.reason
            scope.gaps.append(unverified_manifest(path, reason))
            continue
        manifest = answer.value
        read.append(manifest)
        scope.dependencies += (each for each in manifest.dependencies if each.installs)
        waiting += (each for each in dict.fromkeys(manifest.includes) if each not in seen)
        seen.update(manifest.includes)
    listing = {home_of(each.path) for each in read if each.governs and not each.defers}
    for manifest in read:
        is_listed = manifest.includes or home_of(manifest.path) in listing
        if manifest.computed or (manifest.defers and not is_listed):
            scope.gaps.append(unverified_manifest(manifest.path, "only running it would list them"))
    return read


def _member_paths(repo: Repo, workspace: Manifest) -> Iterator[str]:
    homes = _by_home(repo, workspace.ecosystem) if workspace.members else {}
    for home, paths in homes.items():
        if any(fnmatchcase(home, pattern) for pattern in workspace.members):
            yield from paths


def _linked_paths(repo: Repo, scope: Scope, around: Sequence[Manifest]) -> Iterator[str]:
    """The manifests of dependencies that lie in this repository."""
    if scope.ecosystem is Ecosystem.NPM:
        return
    offered = {
        each.alias or each.name: each
        for m in around
        for each in m.dependencies
        if not each.installs
    }
    homes = _by_home(repo, scope.ecosystem)
    for dependency in list(scope.dependencies):
        if dependency.supply is Supply.LOCAL:
            source = dependency if dependency.folder is not None else offered.get(dependency.name)
            if source and source.folder is not None and not source.alias:
                yield from homes.get(source.folder, ())
