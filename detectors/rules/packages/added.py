"""The fact that a change brings in a package."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import name_of
from detectors.files.text import count, first_few, quote
from detectors.model import Gap, Plural, Severity, Vector, value_or
from detectors.needs import PackageRecord
from detectors.packages.ranges import is_stable, range_of, release_of
from detectors.packages.records import Purpose, Supply
from detectors.repo import Repo
from detectors.rule import Example
from detectors.rules.packages.lookups import candidates
from detectors.rules.packages.newcomers import Newcomer, newcomers
from detectors.rules.packages.users import Users, spelt_in, users_of_newcomers
from detectors.symbols.summary import Summary

_WHEN = {
    Purpose.RUNTIME: " at run time",
    Purpose.DEVELOPMENT: " for development",
    Purpose.BUILD: " for the build",
    None: "",
}
_FOR_DEVELOPMENT = Plural("{count} new packages for development: {subjects}.", "Is each needed?")
_SHOWN = 3
_PAD = '{{"{}": {{"left-pad": "^1.3.0"}}}}\n'


@fact_kind(
    id="dependency-added",
    vector=Vector.SUPPLY_CHAIN,
    level=Severity.MEDIUM,
    levels="low for development only",
    weight=4,
    summary="A new package, with its range and who imports it.",
    why="Each package is code that the project now trusts, updates and answers for.",
    plural=Plural("{count} new packages: {subjects}.", "Are all {count} needed?"),
    exceptions=(
        "a package that moved between lists, files or workspace members",
        "one that another manifest of the repository already has, or that the repository builds",
        "one that a tool lists because another package needs it",
    ),
    requires=(Summary,),
    shows=[Example("package.json", _PAD.format("dependencies"), [1], "{}\n")],
    omits=[
        Example("package.json", _PAD.format("dependencies"), (), _PAD.format("devDependencies"))
    ],
)
def dependency_added(repo: Repo) -> Iterator[Observation | Gap]:
    found, users = newcomers(repo), users_of_newcomers(repo)
    has_any = any(isinstance(each, Newcomer) for each in found)
    records = {each.addition: each.record for each in candidates(repo)} if has_any else {}
    for each in found:
        if isinstance(each, Gap):
            yield each
            continue
        record = records.get(each.addition)
        known = _from_registry(repo, each, record) if record and record.exists else ""
        yield _observation(each, users.get(each) or spelt_in(repo, each), known)


def _observation(newcomer: Newcomer, users: Users, known: str) -> Observation:
    dependency, addition = newcomer.dependency, newcomer.addition
    name, when = quote(dependency.name), _WHEN[dependency.purpose]
    if dependency.group.startswith("extra:") and not newcomer.is_for_development:
        when = f" in the extra {quote(dependency.group[6:])}"
    elif dependency.group == "peerDependencies":
        when = " as a peer"
    elif dependency.group == "poetry:optional" and not newcomer.is_for_development:
        when = " in an extra"
    importers = f", and {_listed(users.paths)} {_imports(users.paths)} it" if users.paths else ""
    question = f"{name} is new{when}: is it needed?"
    if len(users.paths) == 1 and users.is_complete:
        only = quote(name_of(users.paths[0]))
        question = f"{name} is new{when}, and only {only} uses it: is it needed?"
    elif users.paths:
        question = f"{name} is new{when}, for {_listed(users.paths)}: is it needed?"
    return Observation(
        f"{name}{_versions(newcomer)} is new{when}{importers}.{known}",
        question,
        addition.path,
        addition.span.line,
        subject=name,
        level=Severity.LOW if newcomer.is_for_development else None,
        plural=_FOR_DEVELOPMENT if newcomer.is_for_development else None,
    )


def _versions(newcomer: Newcomer) -> str:
    """An address is never shown, since it may hold a login."""
    dependency = newcomer.dependency
    if Supply.GIT in (dependency.supply, newcomer.addition.dependency.supply):
        return ", from a git repository,"
    if dependency.range is None or "://" in dependency.range:
        return ""
    return f" {quote(dependency.range, 40)}" if dependency.range else ", in any version,"


def _listed(paths: Sequence[str]) -> str:
    if len(paths) > 2:
        return f"{quote(paths[0])} and {count(len(paths) - 1, 'other file')}"
    return " and ".join(map(quote, paths))


def _imports(paths: Sequence[str]) -> str:
    return "imports" if len(paths) == 1 else "import"


def _from_registry(repo: Repo, newcomer: Newcomer, record: PackageRecord) -> str:
    """Its age, and the licence and advisories of the version that an install would take."""
    parts = [f"first published {record.first_published:%Y-%m-%d}"] if record.first_published else []
    version = _newest_allowed(newcomer, record) if record.describes_versions else None
    details = record
    if version:
        details = value_or(repo.get(replace(newcomer.addition.package, version=version)), record)
    if details.licences:
        parts.append("licensed " + ", ".join(map(quote, details.licences[:_SHOWN])))
    if version and details.advisories:
        shown = first_few([quote(each) for each in details.advisories], _SHOWN)
        parts.append(f"advisories for {quote(version)}: {shown}")
    elif version:
        state = "no answer on advisories" if details.advisories is None else "no advisories"
        parts.append(f"{state} for {quote(version)}")
    return f" By {record.registry}: {'; '.join(parts)}." if parts else ""


def _newest_allowed(newcomer: Newcomer, record: PackageRecord) -> str | None:
    dependency = newcomer.dependency
    if dependency.version in record.versions:
        return dependency.version
    allowed = range_of(newcomer.addition.ecosystem, dependency.range)
    releases = ((release_of(each), each) for each in record.versions if is_stable(each))
    fitting = [(key, each) for key, each in releases if key and allowed and allowed.allows(key)]
    return max(fitting)[1] if fitting else None
