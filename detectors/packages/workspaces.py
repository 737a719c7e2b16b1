"""The manifests that share one lock file, and what they inherit from the top."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from detectors.files.paths import folder_of, join
from detectors.model import Absent, Answer, Found, Side, Unknown
from detectors.needs import Ecosystem
from detectors.packages.manifests import manifest_at
from detectors.packages.records import Dependency, Manifest
from detectors.repo import Repo, memo

_MOST_MEMBERS = 500
_PNPM = "pnpm-lock.yaml"


class Workspace(NamedTuple):
    #: The manifest beside the lock comes first.
    members: tuple[Manifest, ...]
    #: Those at the top, which set versions for the members.
    tops: tuple[Manifest, ...]

    @property
    def offered(self) -> list[Dependency]:
        return [each for top in self.tops for each in top.dependencies if not each.installs]


@memo
def workspace_of(repo: Repo, side: Side, lock: str, name: str) -> Answer[Workspace]:
    """`name` is that of the manifests which such a lock is made from."""
    folder, listing = folder_of(lock), repo.paths(side)
    if not isinstance(listing, Found):
        return listing
    is_pnpm = lock.endswith(_PNPM)
    names = [name, *["pnpm-workspace.yaml"] * is_pnpm]
    tops = _read(repo, side, (p for each in names if (p := join(folder, each)) in listing.value))
    if not isinstance(tops, Found) or not tops.value:
        return Absent() if isinstance(tops, Found) else tops
    # pnpm passes over the `workspaces` of `package.json`.
    listers = [top for top in tops.value if top.path.endswith(names[-1]) and top.members]
    named = (path for path in listing.value if path.endswith(f"/{name}"))
    paths = [path for path in named if any(_lists(top, folder_of(path)) for top in listers)]
    if is_pnpm:  # It can be set to give each member a lock of its own.
        paths = [path for path in paths if join(folder_of(path), _PNPM) not in listing.value]
    if tops.value[0].ecosystem is Ecosystem.RUBYGEMS:
        paths += (p for p in listing.value if p.endswith(".gemspec") and folder_of(p) == folder)
    if len(paths) > _MOST_MEMBERS:
        return Unknown(f"its workspace has more than {_MOST_MEMBERS} members")
    own = [top.path for top in tops.value if top.path.endswith(name)]
    members = _read(repo, side, dict.fromkeys([*own, *paths]))
    return Found(Workspace(members.value, tops.value)) if isinstance(members, Found) else members


def inherited(dependency: Dependency, offered: Mapping[tuple[str, str], Dependency]) -> Dependency:
    """A dependency with the name, range and source that its workspace or catalogue gives it."""
    written = dependency.range or ""
    is_catalogued = written.startswith("catalog:")
    group = f"catalog:{written[8:] or 'default'}" if is_catalogued else dependency.group
    source = offered.get((group, dependency.alias or dependency.name))
    if source is None or not (is_catalogued or group == "workspace"):
        return dependency
    return dependency._replace(
        name=source.name, alias=source.alias, range=source.range, supply=source.supply
    )


def by_group_and_name(offered: Iterable[Dependency]) -> dict[tuple[str, str], Dependency]:
    return {(each.group, each.alias or each.name): each for each in offered if not each.installs}


def _lists(top: Manifest, folder: str) -> bool:
    is_left_out = "node_modules" in folder or any(
        fnmatchcase(spelling, pattern) or folder.startswith(f"{pattern}/")
        for pattern in top.outsiders
        for spelling in (folder, f"{folder}/", f"/{folder}/")
    )
    return not is_left_out and any(
        fnmatchcase(folder, pattern)
        and ("**" in pattern or pattern.count("/") == folder.count("/"))
        for pattern in top.members
    )


def _read(repo: Repo, side: Side, paths: Iterable[str]) -> Answer[tuple[Manifest, ...]]:
    answers = {path: manifest_at(repo, side, path) for path in paths}
    for path, answer in answers.items():
        if isinstance(answer, Unknown):
            return Unknown(f"{path} could not be read: {answer.reason}")
    return Found(tuple(each.value for each in answers.values() if isinstance(each, Found)))
