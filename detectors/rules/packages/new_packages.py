"""New dependencies that their registry does not know, or that look like a mistake."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from detectors.files.text import quote
from detectors.model import Category, Found, Gap, Tier, Unknown
from detectors.needs import Ecosystem, Package, PackageRecord
from detectors.packages.additions import Addition, additions
from detectors.packages.known import popular
from detectors.packages.locks import locked
from detectors.packages.names import publisher_of, split_major
from detectors.packages.versions import is_published
from detectors.repo import Repo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.packages.lookups import (
    candidates,
    is_in_own_group,
    look_up_sibling,
    unanswered,
)
from detectors.rules.packages.near_names import slip_of

_YOUNG = timedelta(days=30)
#: Imitations are removed or abandoned; a package this old, with this many releases, is neither.
_ESTABLISHED_AGE = timedelta(days=365)
_ESTABLISHED_RELEASES = 5

_COMMON_DIFFERENCE = Doubt("common-difference", "Real packages often differ in just this way.")
_SAME_PUBLISHER = Doubt("same-publisher", "The project already uses packages of its publisher.")

_TIDY = Package(Ecosystem.PYPI, "tidy-frames")
_DAY = datetime(2025, 6, 1, tzinfo=UTC)


def hit_on(addition: Addition, message: str, *doubts: Doubt) -> Hit:
    return Hit(addition.span, message, doubts=doubts, key=addition.name, path=addition.path)


def _published(days_ago: int) -> dict[Package, PackageRecord]:
    """A registry's answer, for the examples."""
    first = _DAY - timedelta(days_ago)
    return {_TIDY: PackageRecord("the index", True, frozenset({"1.0"}), first, _DAY, True)}


@repo_rule(
    id="unknown-package",
    category=Category.UNKNOWN_PACKAGE,
    tier=Tier.PROMPT,
    summary="A newly declared package, or exact version, that its registry does not know.",
    question="Where does this name come from, and has it been installed from a clean machine?",
    why="The install fails today, and anyone can register the name and have their code run "
    "tomorrow.",
    exceptions=(
        "a private package, or one from an index that the repository sets",
        "a name that was declared before, is widely used or is in a lock file",
    ),
    fault="dependency",
    flags=[
        Example(
            "requirements.txt",
            "tidy-frames\n",
            [1],
            registry={_TIDY: PackageRecord("deps.dev", exists=False)},
        ),
        Example("requirements.txt", "tidy-frames==7.2\n", [1], registry=_published(400)),
    ],
    allows=[Example("requirements.txt", "tidy-frames==1.0.0\n", registry=_published(400))],
)
def unknown_package(repo: Repo) -> Iterator[Hit | Gap]:
    found = candidates(repo)
    yield from additions(repo).gaps
    yield from unanswered(found)
    for candidate in found:
        addition, record = candidate.addition, candidate.record
        if record is None:
            continue
        if not record.exists:
            yield _missing_package(repo, addition, record)
        elif (version := addition.dependency.version) and not is_published(
            addition.ecosystem, version, record.versions
        ):
            yield _missing_version(addition, version, record)


def _missing_package(repo: Repo, addition: Addition, record: PackageRecord) -> Hit | Gap:
    """A name that was there before, is widely used or was locked has been installed somewhere."""
    ecosystem, name = addition.ecosystem, addition.name
    seen = f"{quote(addition.dependency.name)} is not known to {record.registry}"
    if not addition.is_new or name in popular(ecosystem):
        return Gap(addition.path, f"{seen}, which may not serve it")
    if any(name in names for names in locked(repo, ecosystem, addition.path).values()):
        return Gap(addition.path, f"{seen}, but a lock file holds it, so it may be private")
    if is_in_own_group(repo, addition):
        return Gap(
            addition.path, f"{seen}, but it is in this project's group, so it may be private"
        )
    slip = slip_of(ecosystem, name)
    return hit_on(
        addition, f"{seen}." + (f" {quote(slip.meant)} is one slip away." if slip else "")
    )


def _missing_version(addition: Addition, version: str, record: PackageRecord) -> Hit | Gap:
    seen = (
        f"{quote(version)} of {quote(addition.dependency.name)} is not known to {record.registry}"
    )
    if not record.authoritative:
        return Gap(addition.path, f"version {seen}, whose list may lag or be incomplete")
    return hit_on(addition, f"Version {seen}.")._replace(
        question="Which published version is meant?"
    )


@repo_rule(
    id="near-name-package",
    category=Category.SUSPICIOUS_PACKAGE,
    tier=Tier.PROMPT,
    summary="A new dependency whose name is one slip from a far more popular one.",
    question="Is this the package that you meant?",
    why="Attackers register the misspellings of popular packages, and installing one runs their "
    "code.",
    doubts=(_COMMON_DIFFERENCE,),
    exceptions=("a package that is widely used, or over a year old with 5 releases",),
    fault="dependency",
    flags=[
        Example("requirements.txt", "reqeusts==2.32.0\n", [1]),
        Example("package.json", '{"dependencies": {"crossenv": "^7.0.0"}}\n', [1]),
    ],
    allows=[Example("package.json", '{"dependencies": {"preact": "^10.0.0"}}\n')],
)
def near_name_package(repo: Repo) -> Iterator[Hit]:
    for candidate in candidates(repo):
        addition = candidate.addition
        if not addition.is_new or _is_established(candidate.record):
            continue
        if slip := slip_of(addition.ecosystem, addition.dependency.name):
            name, meant = quote(addition.dependency.name), quote(slip.meant)
            hit = hit_on(addition, f"{name} is one slip from the far more popular {meant}.")
            doubts = () if slip.telling else (_COMMON_DIFFERENCE,)
            yield hit._replace(question=f"Is {name} intended, rather than {meant}?", doubts=doubts)


@repo_rule(
    id="young-package",
    category=Category.SUSPICIOUS_PACKAGE,
    tier=Tier.PROMPT,
    summary="A new dependency that was first published under 30 days ago.",
    question="Who publishes this package, and has anyone read what it installs?",
    why="Most malicious packages are found and removed within weeks, and a name that was once "
    "suggested by mistake may have been registered since.",
    doubts=(_SAME_PUBLISHER,),
    exceptions=("a new major version of an older Go module", "a widely used package"),
    fault="dependency",
    flags=[Example("requirements.txt", "tidy-frames\n", [1], registry=_published(3))],
    allows=[Example("requirements.txt", "tidy-frames\n", registry=_published(45))],
)
def young_package(repo: Repo) -> Iterator[Hit | Gap]:
    earlier = additions(repo).earlier
    publishers = {(ecosystem, publisher_of(ecosystem, name)) for ecosystem, name in earlier}
    modules = {split_major(name)[0] for ecosystem, name in earlier if ecosystem is Ecosystem.GO}
    yield from unanswered(candidates(repo))
    for candidate in candidates(repo):
        addition, record = candidate.addition, candidate.record
        ecosystem, name = addition.ecosystem, addition.name
        # A mirror may date a widely used package from the day on which it first fetched it.
        if not (record and addition.is_new and _is_young(record)) or name in popular(ecosystem):
            continue
        is_older = split_major(name)[0] in modules or _has_older_major(repo, addition)
        if isinstance(is_older, Unknown):
            yield Gap(addition.path, f"the age of {quote(name)} is not known: {is_older.reason}")
        elif not is_older:
            publisher = publisher_of(ecosystem, name)
            yield hit_on(
                addition,
                f"{quote(addition.dependency.name)} is under {_YOUNG.days} days old: "
                f"{record.registry} dates its first release {record.first_published:%Y-%m-%d}.",
                *([_SAME_PUBLISHER] if publisher and (ecosystem, publisher) in publishers else []),
            )


def _has_older_major(repo: Repo, addition: Addition) -> bool | Unknown:
    """Go gives each major version a path of its own, whose age is not the project's."""
    stem, major = split_major(addition.name)
    if addition.ecosystem is not Ecosystem.GO or major < 2:
        return False
    previous = addition.name.removesuffix(str(major)) + str(major - 1)
    names = [previous] if stem.startswith("gopkg.in/") else [stem, *([previous] * (major > 2))]
    answers = [look_up_sibling(repo, addition, name) for name in names]
    records = (each.value for each in answers if isinstance(each, Found))
    is_older = any(each.exists and not _is_young(each) for each in records)
    return is_older or next((each for each in answers if isinstance(each, Unknown)), False)


def _is_young(record: PackageRecord) -> bool:
    age = _age(record)
    return age is not None and age < _YOUNG


def _age(record: PackageRecord | None) -> timedelta | None:
    if record is None or record.first_published is None:
        return None
    return (record.looked_up or datetime.now(UTC)) - record.first_published


def _is_established(record: PackageRecord | None) -> bool:
    is_old = (_age(record) or timedelta()) >= _ESTABLISHED_AGE
    return record is not None and is_old and len(record.versions) >= _ESTABLISHED_RELEASES
