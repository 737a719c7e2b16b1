"""New dependencies that their registry does not know, or that look like a mistake."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from detectors.files.text import quote
from detectors.model import Category, Gap, Tier
from detectors.needs import Ecosystem, Package, PackageRecord
from detectors.packages.additions import Addition, additions
from detectors.packages.known import popular
from detectors.packages.locks import locked
from detectors.packages.lookups import candidates, is_in_own_group, unanswered
from detectors.packages.near_names import slip_of
from detectors.packages.versions import is_published
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule

_YOUNG = timedelta(days=30)
#: Imitations are removed or abandoned; a package this old, with this many releases, is neither.
_ESTABLISHED_AGE = timedelta(days=365)
_ESTABLISHED_RELEASES = 5

_TIDY = Package(Ecosystem.PYPI, "tidy-frames")
_DAY = datetime(2025, 6, 1, tzinfo=UTC)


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
    return addition.hit(f"{seen}." + (f" {quote(slip.meant)} is one slip away." if slip else ""))


def _missing_version(addition: Addition, version: str, record: PackageRecord) -> Hit | Gap:
    seen = (
        f"{quote(version)} of {quote(addition.dependency.name)} is not known to {record.registry}"
    )
    if not record.authoritative:
        return Gap(addition.path, f"version {seen}, whose list may lag or be incomplete")
    return addition.hit(f"Version {seen}.")._replace(question="Which published version is meant?")


@repo_rule(
    id="near-name-package",
    category=Category.SUSPICIOUS_PACKAGE,
    tier=Tier.PROMPT,
    summary="A new dependency whose name is one slip from a far more popular one.",
    question="Is this the package that you meant?",
    why="Attackers register the misspellings of popular packages, and installing one runs their "
    "code.",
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
            hit = addition.hit(f"{name} is one slip from the far more popular {meant}.")
            tier = None if slip.telling else Tier.SIGNAL
            yield hit._replace(question=f"Is {name} intended, rather than {meant}?", tier=tier)


@repo_rule(
    id="young-package",
    category=Category.SUSPICIOUS_PACKAGE,
    tier=Tier.PROMPT,
    summary="A new dependency that was first published under 30 days ago.",
    question="Who publishes this package, and has anyone read what it installs?",
    why="Most malicious packages are found and removed within weeks, and a name that was once "
    "suggested by mistake may have been registered since.",
    fault="dependency",
    flags=[Example("requirements.txt", "tidy-frames\n", [1], registry=_published(3))],
    allows=[Example("requirements.txt", "tidy-frames\n", registry=_published(45))],
)
def young_package(repo: Repo) -> Iterator[Hit]:
    for candidate in candidates(repo):
        addition, record = candidate.addition, candidate.record
        age = _age(record)
        if record is None or not addition.is_new or age is None or age >= _YOUNG:
            continue
        # A mirror may date a package from the day on which it first fetched it.
        if addition.name not in popular(addition.ecosystem):
            yield addition.hit(
                f"{quote(addition.dependency.name)} is under {_YOUNG.days} days old: "
                f"{record.registry} dates its first release {record.first_published:%Y-%m-%d}."
            )


def _age(record: PackageRecord | None) -> timedelta | None:
    if record is None or record.first_published is None:
        return None
    return (record.looked_up or datetime.now(UTC)) - record.first_published


def _is_established(record: PackageRecord | None) -> bool:
    is_old = (_age(record) or timedelta()) >= _ESTABLISHED_AGE
    return record is not None and is_old and len(record.versions) >= _ESTABLISHED_RELEASES
