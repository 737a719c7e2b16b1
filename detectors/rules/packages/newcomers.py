"""The packages that are new to the repository: not moved, and not in use elsewhere in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.files.paths import PathKind, folder_of, folders_above, is_kind, join
from detectors.model import Found, Gap, Side, Status, Unknown, value_or
from detectors.needs import Ecosystem
from detectors.packages.additions import Addition, additions
from detectors.packages.governance import home_of, is_test_input
from detectors.packages.kinds import kind_of
from detectors.packages.manifests import manifest_at
from detectors.packages.names import canonical, split_major
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.workspaces import by_group_and_name, inherited
from detectors.repo import Repo, memo
from detectors.rules.packages.lookups import all_manifests, own_names

_ASIDE = PathKind.TEST_FOLDER | PathKind.EXAMPLE | PathKind.DOCS | PathKind.BENCHMARK
_STRONGEST_FIRST = (Purpose.RUNTIME, None, Purpose.BUILD, Purpose.DEVELOPMENT)


class Newcomer(NamedTuple):
    addition: Addition
    #: Of the entries that install it, the one with the strongest purpose, and its manifest.
    dependency: Dependency
    manifest: str
    #: The folders of all the manifests that install it.
    homes: frozenset[str]

    def serves(self, path: str) -> bool:
        return not self.homes.isdisjoint(folders_above(path))

    @property
    def is_for_development(self) -> bool:
        return self.dependency.purpose is Purpose.DEVELOPMENT


@memo
def changed_manifests(repo: Repo, side: Side) -> list[Manifest]:
    """Each entry has its real purpose: all that an example or a test project needs is for those."""
    absent = Status.ADDED if side is Side.BASE else Status.DELETED
    changes = (file.change for file in repo.files.values() if file.change.status is not absent)
    paths = (change.base_path if side is Side.BASE else change.path for change in changes)
    answers = [manifest_at(repo, side, p) for p in paths if kind_of(p) and not is_test_input(p)]
    return [placed(answer.value) for answer in answers if isinstance(answer, Found)]


def placed(manifest: Manifest) -> Manifest:
    folder = folder_of(manifest.path)
    if not (is_kind(join(folder, "_"), _ASIDE) or folder.startswith(".")):
        return manifest
    listed = (each._replace(purpose=Purpose.DEVELOPMENT) for each in manifest.dependencies)
    return manifest._replace(dependencies=tuple(listed))


def key_of(ecosystem: Ecosystem, name: str) -> tuple[Ecosystem, str]:
    """The major versions of a Go module are one package, though their paths differ."""
    name = canonical(ecosystem, name)
    return ecosystem, split_major(name)[0] if ecosystem is Ecosystem.GO else name


def strength(dependency: Dependency) -> int:
    """The lower, the more of the product rests on it."""
    return _STRONGEST_FIRST.index(dependency.purpose)


@memo
def newcomers(repo: Repo) -> list[Newcomer | Gap]:
    """Run-time packages come first."""
    added = additions(repo)
    earlier = {key_of(*each) for each in added.earlier}
    fresh: dict[tuple[Ecosystem, str], Addition] = {}
    for each in added.entries:
        if (key := key_of(each.ecosystem, each.name)) not in earlier:
            fresh.setdefault(key, each)
    if not fresh:
        return list(added.gaps)
    unread, installed = dict(_unread_bases(repo)), _installed(repo)
    found, gaps = [], list(added.gaps)
    for key, addition in fresh.items():
        own = [(addition.dependency, addition.path)] * (kind_of(addition.path) is None)
        entries = installed.get(key) or own
        if not entries:
            continue
        homes = frozenset(home_of(path) for _, path in entries)
        newcomer = Newcomer(addition, *min(entries, key=lambda entry: strength(entry[0])), homes)
        unknown = unread.get((addition.ecosystem, home_of(addition.path)))
        is_known = unknown or _is_known(repo, newcomer)
        if isinstance(is_known, Unknown):
            gaps.append(
                Gap(addition.path, f"which packages are new is not known: {is_known.reason}")
            )
        elif not is_known:
            found.append(newcomer)
    return [*sorted(found, key=lambda each: strength(each.dependency)), *gaps]


def _installed(repo: Repo) -> dict[tuple[Ecosystem, str], list[tuple[Dependency, str]]]:
    manifests = changed_manifests(repo, Side.HEAD)
    offered = by_group_and_name(each for manifest in manifests for each in manifest.dependencies)
    found = defaultdict(list)
    for manifest in manifests:
        for each in (inherited(each, offered) for each in manifest.dependencies):
            if each.installs and not each.indirect and each.supply is not Supply.LOCAL:
                found[key_of(manifest.ecosystem, each.name)].append((each, manifest.path))
    return found


def _unread_bases(repo: Repo) -> Iterator[tuple[tuple[Ecosystem, str], Unknown]]:
    """The folders where it is not known what was declared before."""
    for file in repo.files.values():
        path, kind = file.change.base_path, kind_of(file.change.base_path)
        if kind is None or kind.is_platform or file.change.status is Status.ADDED:
            continue
        base, place = manifest_at(repo, Side.BASE, path), (kind.ecosystem, home_of(file.path))
        if isinstance(base, Unknown):
            yield place, Unknown(f"before the change, {base.reason}")
        elif isinstance(base, Found) and base.value.computed and kind.ecosystem is Ecosystem.PYPI:
            head = manifest_at(repo, Side.HEAD, file.path)
            if not (isinstance(head, Found) and head.value.computed):
                yield place, Unknown(f"only running the earlier {path} would list them")


def _is_known(repo: Repo, newcomer: Newcomer) -> bool | Unknown:
    """Whether the repository builds it, or a manifest that the change left alone has it too."""
    ecosystem, name = newcomer.addition.ecosystem, newcomer.addition.name
    everything = all_manifests(repo, ecosystem)
    if isinstance(everything, Unknown):
        return everything
    others: Sequence[Dependency] = _unchanged(repo, ecosystem).get(key_of(ecosystem, name), ())
    is_shipped = any(each.purpose is not Purpose.DEVELOPMENT for each in others)
    is_listed = is_shipped or (bool(others) and newcomer.is_for_development)
    return is_listed or name in own_names(repo, ecosystem)


@memo
def _unchanged(repo: Repo, ecosystem: Ecosystem) -> dict[tuple[Ecosystem, str], list[Dependency]]:
    everything = all_manifests(repo, ecosystem)
    found = defaultdict(list)
    for manifest in value_or(everything, {}).values():
        listed = placed(manifest).dependencies if manifest.path not in repo.changed_paths else ()
        for each in listed:
            if each.installs and not each.indirect:
                found[key_of(ecosystem, each.name)].append(each)
    return found
