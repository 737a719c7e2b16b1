"""Which new dependencies may be asked of a registry, and what it answers."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from detectors.files.text import quote
from detectors.model import Answer, Found, Gap, Side, Unknown, value_or
from detectors.needs import Ecosystem, Package, PackageRecord
from detectors.packages.additions import Addition, additions
from detectors.packages.environment import own_index_around
from detectors.packages.governance import is_test_input, paths_above
from detectors.packages.kinds import kind_of
from detectors.packages.manifests import fetch_manifest, manifest_paths
from detectors.packages.names import canonical, matches
from detectors.packages.records import Manifest, Supply
from detectors.repo import Repo, memo

#: Any of a repository's manifests may name a member, so all are read; past this many, none is.
_MOST_MANIFESTS = 1_000
_NAMES_SHOWN = 5
_OWN_INDEX = Unknown("the repository sets an index of its own")


class Candidate(NamedTuple):
    """A dependency that is neither private nor one of the repository's own packages."""

    addition: Addition
    answer: Answer[PackageRecord]

    @property
    def record(self) -> PackageRecord | None:
        return self.answer.value if isinstance(self.answer, Found) else None


class _Setting(NamedTuple):
    """What the manifests around one manifest say about where its dependencies come from."""

    #: Canonical names that the repository holds itself, or redirects to another source.
    kept: frozenset[str] = frozenset()
    own_index: tuple[str, ...] = ()
    #: Why that is not known in full. Nothing may then be sent out.
    unknown: Unknown | None = None


@memo
def candidates(repo: Repo) -> list[Candidate]:
    wanted = [
        (addition, _setting(repo, addition.ecosystem, addition.path))
        for addition in additions(repo).entries
        if addition.dependency.supply is Supply.REGISTRY
        and addition.ecosystem is not Ecosystem.COMPOSER
        and (addition.is_new or addition.dependency.version)
        and not matches(addition.ecosystem, addition.dependency.name, repo.config.private_packages)
    ]
    # A manifest that is still to come could be the one that keeps a name at home.
    if repo.waiting:
        return []
    return [
        Candidate(addition, _refusal(addition, setting) or repo.get(addition.package))
        for addition, setting in wanted
        if addition.name not in setting.kept
    ]


def look_up_sibling(repo: Repo, addition: Addition, name: str) -> Answer[PackageRecord]:
    """Ask about another name beside a candidate's, under the same promises."""
    kept = (
        *repo.config.private_packages,
        *_setting(repo, addition.ecosystem, addition.path).own_index,
    )
    is_kept = matches(addition.ecosystem, name, kept)
    return _OWN_INDEX if is_kept else repo.get(Package(addition.ecosystem, name))


def unanswered(found: Iterable[Candidate]) -> Iterator[Gap]:
    """One gap for each reason, however many packages it holds for."""
    by_reason: dict[str, list[str]] = {}
    for addition, answer in found:
        if isinstance(answer, Unknown):
            by_reason.setdefault(answer.reason, []).append(addition.dependency.name)
    for reason, repeated in by_reason.items():
        names = list(dict.fromkeys(repeated))
        shown = ", ".join(map(quote, names[:_NAMES_SHOWN]))
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
        yield Gap("", f"{shown}{more} could not be looked up: {reason}")


def is_in_own_group(repo: Repo, addition: Addition) -> bool:
    """Whether a Maven artefact has the group of one that the repository builds."""
    group = addition.name.partition(":")[0] + ":"
    return addition.ecosystem is Ecosystem.MAVEN and any(
        name.startswith(group) for name in own_names(repo, Ecosystem.MAVEN)
    )


def _refusal(addition: Addition, setting: _Setting) -> Unknown | None:
    is_own = matches(addition.ecosystem, addition.dependency.name, setting.own_index)
    return _OWN_INDEX if is_own else setting.unknown


@memo
def _setting(repo: Repo, ecosystem: Ecosystem, path: str) -> _Setting:
    everything = all_manifests(repo, ecosystem)
    if not isinstance(everything, Found):
        return _Setting(unknown=everything if isinstance(everything, Unknown) else None)
    around = _around(repo, ecosystem, path, everything.value)
    redirected = (
        canonical(ecosystem, each.name)
        for manifest in around
        for each in manifest.dependencies
        if each.supply is not Supply.REGISTRY and not each.installs
    )
    broken = next((manifest for manifest in around if manifest.problem), None)
    in_builds = own_index_around(repo, ecosystem, path)
    if not isinstance(in_builds, Found):
        return _Setting(unknown=in_builds if isinstance(in_builds, Unknown) else None)
    own_index = (*in_builds.value, *(each for manifest in around for each in manifest.own_index))
    return _Setting(
        own_names(repo, ecosystem).union(redirected),
        tuple(dict.fromkeys(own_index)),
        Unknown(f"{broken.path} may set an index, but {broken.problem}") if broken else None,
    )


def _around(
    repo: Repo, ecosystem: Ecosystem, path: str, everything: Mapping[str, Manifest]
) -> list[Manifest]:
    """The manifests whose choice of an index can hold for this one's dependencies."""
    # Shared build files, such as a parent, a catalogue or settings, reach modules in any folder.
    builds = everything.values() if ecosystem is Ecosystem.MAVEN else ()
    shared = [each.path for each in builds if each.problem or not each.governs]
    if ecosystem is Ecosystem.NUGET or path in shared:
        return list(everything.values())
    including = [each.path for each in everything.values() if path in each.includes]
    paths = list(dict.fromkeys([path, *including, *shared, *paths_above(repo, ecosystem, path)]))
    seen, found = set(paths), []
    for each in paths:
        answer = fetch_manifest(repo, Side.HEAD, each)
        if isinstance(answer, Found):
            found.append(answer.value)
            paths += (other for other in answer.value.includes if other not in seen)
            seen.update(answer.value.includes)
        elif isinstance(answer, Unknown):
            found.append(Manifest(each, ecosystem, problem=answer.reason))
    return found


def _may_name_a_package(path: str) -> bool:
    kind = kind_of(path)
    return not (is_test_input(path) or (kind and kind.is_platform))


@memo
def own_names(repo: Repo, ecosystem: Ecosystem) -> frozenset[str]:
    manifests = value_or(all_manifests(repo, ecosystem), {}).values()
    return frozenset(canonical(ecosystem, each.name) for each in manifests if each.name)


@memo
def all_manifests(repo: Repo, ecosystem: Ecosystem) -> Answer[Mapping[str, Manifest]]:
    listed = manifest_paths(repo, ecosystem)
    if not isinstance(listed, Found):
        return listed
    paths = [path for each in listed.value.values() for path in each if _may_name_a_package(path)]
    if len(paths) > _MOST_MANIFESTS:
        return Unknown(f"the repository has more than {_MOST_MANIFESTS:,} manifests")
    answers = {path: fetch_manifest(repo, Side.HEAD, path) for path in paths}
    for path, answer in answers.items():
        if isinstance(answer, Unknown):
            return Unknown(f"{path} may name a package of this repository: {answer.reason}")
    return Found({p: answer.value for p, answer in answers.items() if isinstance(answer, Found)})
