"""The fact that a dependency takes a step which is no routine bump."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import quote
from detectors.model import Change, Found, Gap, Plural, Severity, Side, Span, Status, Vector
from detectors.needs import Ecosystem
from detectors.packages.additions import additions
from detectors.packages.governance import home_of, paths_above
from detectors.packages.locks import lock_at
from detectors.packages.locks.formats import format_of
from detectors.packages.manifests import manifest_at
from detectors.packages.ranges import Range, range_of
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.workspaces import workspace_of
from detectors.repo import Repo, memo
from detectors.rule import Example
from detectors.rules.packages.lock_lines import changed_locks, line_in
from detectors.rules.packages.newcomers import changed_manifests, key_of, placed, strength

#: A first number this large is a year.
_CALENDAR = 1000
#: In these, each `0.x` is a major version of its own.
_CARET = (Ecosystem.NPM, Ecosystem.CARGO, Ecosystem.COMPOSER)
_LIMITS = ("overrides", "constraints")
_FOR_DEVELOPMENT = Plural(
    "{count} development packages take more than a routine bump: {subjects}.", "Was each tried?"
)


class _Step(NamedTuple):
    verb: str
    question: str


_MAJOR = _Step("goes to a new major version", "Were the breaking changes of {} read?")
_SERIES = _Step("goes to a new 0.x series", "Does this release of {} break anything in use?")
_RAISED = _Step("now needs a later major version", "Can everyone who installs this have that {}?")
_WIDER = _Step("now allows a new major version", "Was this tested with the newest {}?")
_DOWN = _Step("is downgraded", "Why does {} go back, and which fixes does that lose?")
_OLDER = _Step("now asks for an older release", "Why does {} go back, and was that tested?")
_UNPINNED = _Step("is no longer pinned", "Should {} be free to change with no commit here?")
_UNBOUNDED = _Step("loses its upper bound", "Does whatever capped {} no longer hold?")


class _Entry(NamedTuple):
    dependency: Dependency
    path: str


@fact_kind(
    id="dependency-changed",
    vector=Vector.SUPPLY_CHAIN,
    level=Severity.MEDIUM,
    levels="low for development only",
    weight=3,
    summary="A dependency's new major version, downgrade or dropped pin.",
    why="These change behaviour in ways that the diff does not show.",
    plural=Plural("{count} packages take more than a routine bump: {subjects}.", "Was each tried?"),
    exceptions=(
        "a minor or patch release, or a new year in a version that is a date",
        "a package that only another package needs, or that lies in the repository",
    ),
    shows=[Example("requirements.txt", "attrs==24.1.0\n", [1], "attrs==23.2.0\n")],
    omits=[Example("requirements.txt", "attrs==23.2.0\n", (), "attrs==23.1.0\n")],
)
def dependency_changed(repo: Repo) -> Iterator[Observation | Gap]:
    yield from additions(repo).gaps
    found: dict[str, Observation] = {}
    in_locks = (each for lock in changed_locks(repo).values() for each in _in_lock(repo, lock))
    for each in sorted(_in_manifests(repo), key=_is_low) + sorted(in_locks, key=_is_low):
        found.setdefault(each.subject.lower(), each)
    yield from found.values()


def _is_low(observation: Observation) -> bool:
    return observation.level is Severity.LOW


def _in_manifests(repo: Repo) -> Iterator[Observation]:
    before, after = (_entries(repo, side) for side in (Side.BASE, Side.HEAD))
    for key in (key for key in after if key in before):
        old, new = _only(before[key], after[key]), _only(after[key], before[key])
        # Several ranges at once are for several platforms, and do not pair up.
        if len(old) != 1 or len(new) != 1:
            continue
        (was, _), (now, path) = old[0], new[0]
        ranges = range_of(key[0], was.range), range_of(key[0], now.range)
        edits = repo.files[path].lines
        line = edits.first_added(Span(now.line, now.line + 4)) or now.line
        was_pinned = was.branch is None and (was.version or was.supply is Supply.GIT)
        if ranges[0] and ranges[1] and (step := _step(key[0], ranges[0], ranges[1])):
            if _is_own(repo, key[0], now):
                continue
            detail = f"from {quote(was.range or '*', 40)} to {quote(now.range or '*', 40)}"
            yield _observation(now, step, detail, path, line)
        elif was_pinned and now.branch is not None:
            yield _observation(now, _UNPINNED, "since it follows a git branch", path, line)


def _is_own(repo: Repo, ecosystem: Ecosystem, dependency: Dependency) -> bool:
    """Whether its own manifest changes too, as when a workspace releases its packages together."""
    return key_of(ecosystem, dependency.name) in _changed_packages(repo)


@memo
def _changed_packages(repo: Repo) -> set[tuple[Ecosystem, str]]:
    manifests = changed_manifests(repo, Side.HEAD)
    return {key_of(each.ecosystem, each.name) for each in manifests if each.name}


def _entries(repo: Repo, side: Side) -> dict[tuple[Ecosystem, str, str], list[_Entry]]:
    """By package and by the folder that it serves, so that it may move between manifests."""
    moved = {file.change.base_path: file.path for file in repo.files.values()}
    found = defaultdict(list)
    for manifest in changed_manifests(repo, side):
        path = moved[manifest.path] if side is Side.BASE else manifest.path
        for each in manifest.dependencies:
            if not (each.indirect or each.group in _LIMITS or each.supply is Supply.LOCAL):
                key = key_of(manifest.ecosystem, each.alias or each.name)
                found[*key, home_of(path)].append(_Entry(each, manifest.path))
    return found


def _only(here: list[_Entry], there: list[_Entry]) -> list[_Entry]:
    """One entry for each range or branch that the other side lacks."""
    seen = {(each.range, each.branch) for each, _ in there}
    found = []
    for entry in sorted(here, key=lambda entry: strength(entry.dependency)):
        if (asked := (entry.dependency.range, entry.dependency.branch)) not in seen:
            seen.add(asked)
            found.append(entry)
    return found


def _step(ecosystem: Ecosystem, old: Range, new: Range) -> _Step | None:
    if old.has_floor and new.ceiling <= old.floor:
        return _DOWN
    is_breaking_zero = ecosystem in _CARET and new.floor[0] == 0 and new.floor >= old.ceiling
    width = 2 if is_breaking_zero and old.floor[1] else 1
    if old.has_floor and new.floor[:width] > old.floor[:width] and new.floor[0] < _CALENDAR:
        if new.floor[0] == 0:
            return _SERIES
        return _RAISED if old.allows(new.floor) else _MAJOR
    if old.is_exact and not new.is_exact:
        return _UNPINNED
    if old.has_ceiling and not new.has_ceiling:
        return _UNBOUNDED
    if old.has_ceiling and old.last_major < new.last_major < _CALENDAR:
        return _WIDER
    if old.has_ceiling and new.floor < old.floor and new.ceiling < old.ceiling:
        return _DOWN
    # Cargo's users often state a lower floor than they build with. npm's state what they install.
    is_older = ecosystem is Ecosystem.NPM and old.has_ceiling and new.ceiling == old.ceiling
    return _OLDER if is_older and new.floor < old.floor else None


def _in_lock(repo: Repo, change: Change) -> Iterator[Observation]:
    """A direct dependency can take such a step within its range, where only the lock shows it."""
    form = format_of(change.path)
    if form is None or change.status is Status.ADDED or form.ecosystem is Ecosystem.GO:
        return
    ecosystem = form.ecosystem
    before = _sole_versions(repo, Side.BASE, change.base_path, ecosystem)
    after = _sole_versions(repo, Side.HEAD, change.path, ecosystem)
    steps = {}
    for key in (key for key in after if before.get(key, after[key]) != after[key]):
        old, new = (range_of(ecosystem, f"=={side[key]}") for side in (before, after))
        if old and new and (step := _step(ecosystem, old, new)):
            steps[key] = step
    manifests = _manifests_of(repo, change.path, ecosystem, form.manifest) if steps else []
    direct = (each for m in manifests for each in placed(m).dependencies if each.installs)
    for each in sorted(direct, key=strength):
        key = key_of(ecosystem, each.name)
        if each.supply is Supply.REGISTRY and not each.indirect and (step := steps.pop(key, None)):
            detail = f"from {quote(before[key])} to {quote(after[key])} in the lock"
            yield _observation(each, step, detail, change.path, line_in(repo, change, each.name))


def _sole_versions(
    repo: Repo, side: Side, path: str, ecosystem: Ecosystem
) -> dict[tuple[Ecosystem, str], str]:
    lock = lock_at(repo, side, path)
    versions = defaultdict(set)
    for entry in lock.value.entries if isinstance(lock, Found) else ():
        versions[key_of(ecosystem, entry.name)].add(entry.version)
    return {key: each.pop() for key, each in versions.items() if len(each) == 1}


def _manifests_of(repo: Repo, lock: str, ecosystem: Ecosystem, name: str | None) -> list[Manifest]:
    if name:
        workspace = workspace_of(repo, Side.HEAD, lock, name)
        return list(workspace.value.members) if isinstance(workspace, Found) else []
    beside = (path for path in paths_above(repo, ecosystem, lock) if home_of(path) == home_of(lock))
    answers = [manifest_at(repo, Side.HEAD, path) for path in beside]
    return [each.value for each in answers if isinstance(each, Found)]


def _observation(each: Dependency, step: _Step, detail: str, path: str, line: int) -> Observation:
    name, is_low = quote(each.name), each.purpose is Purpose.DEVELOPMENT
    return Observation(
        f"{name} {step.verb}, {detail}.",
        step.question.format(name),
        path,
        line,
        subject=name,
        level=Severity.LOW if is_low else None,
        plural=_FOR_DEVELOPMENT if is_low else None,
    )
