"""The three APIs that can be asked: where each keeps a package, and how its answer reads."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote

from packaging.utils import canonicalize_name

from detectors.needs import Ecosystem, Package


class History(NamedTuple):
    versions: frozenset[str]
    first_published: datetime | None
    #: Whether `versions` is known to be the whole list.
    complete: bool
    describes_versions: bool = False
    licences: tuple[str, ...] = ()
    advisories: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Service:
    #: What messages call it. The address can hold a password, so it is never shown.
    label: str
    address: str = field(repr=False)
    path_of: Callable[[Package], str]
    #: None for a package that is gone. A document of another shape raises one of `MISSHAPEN`.
    read: Callable[[Any], History | None]
    accept: str = "application/json"


MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def services(
    python_index: str | None, npm_registry: str | None, deps_dev: str
) -> Mapping[Ecosystem, Service]:
    chosen = dict.fromkeys(Ecosystem, Service("deps.dev", deps_dev, _deps_dev_path, _read_deps_dev))
    if python_index:
        accept = "application/vnd.pypi.simple.v1+json"
        label = "the configured Python index"
        chosen[Ecosystem.PYPI] = Service(label, python_index, _simple_path, _read_simple, accept)
    if npm_registry:
        label = "the configured npm registry"
        chosen[Ecosystem.NPM] = Service(label, npm_registry, _npm_path, _read_npm)
    return chosen


def _deps_dev_path(package: Package) -> str:
    path = f"v3/systems/{package.ecosystem}/packages/{quote(package.name, safe='')}"
    return f"{path}/versions/{quote(package.version, safe='')}" if package.version else path


def _read_deps_dev(document: Any) -> History:
    if "versionKey" in document:
        return _read_deps_dev_version(document)
    if "packageKey" not in document:
        raise ValueError("not a package")
    releases = document.get("versions", [])
    return History(
        frozenset(str(release["versionKey"]["version"]) for release in releases),
        _earliest(release.get("publishedAt") for release in releases),
        complete=False,
        describes_versions=True,
    )


def _read_deps_dev_version(document: Any) -> History:
    return History(
        frozenset({str(document["versionKey"]["version"])}),
        None,
        complete=False,
        licences=tuple(map(str, document.get("licenses", ()))),
        advisories=tuple(str(key["id"]) for key in document.get("advisoryKeys", ())),
    )


def _simple_path(package: Package) -> str:
    return f"{quote(canonicalize_name(package.name), safe='')}/"


def _read_simple(document: Any) -> History:
    """PEP 691. Only an index that also follows PEP 700 lists versions and upload times."""
    first = _earliest(file.get("upload-time") for file in document["files"])
    versions = document.get("versions")
    if not isinstance(versions, list):
        return History(frozenset(), first, complete=False)
    return History(frozenset(map(str, versions)), first, complete=True)


def _npm_path(package: Package) -> str:
    return quote(package.name, safe="@")


def _read_npm(document: Any) -> History | None:
    times = document.get("time") or {}
    if "unpublished" in times and not document.get("versions"):
        return None
    versions = frozenset(document["versions"].keys())
    # A mirror can give the day on which it first saw the package as `created`.
    dates = [times.get("created"), *(times[version] for version in versions if version in times)]
    licence = document.get("license")
    licences = (licence,) if isinstance(licence, str) else ()
    return History(versions, _earliest(filter(None, dates)), complete=True, licences=licences)


def _earliest(stamps: Iterable[Any]) -> datetime | None:
    """None if any release is undated, since that one may be the oldest."""
    try:
        moments = [datetime.fromisoformat(stamp) for stamp in stamps]
    except (TypeError, ValueError):
        return None
    return min((m if m.tzinfo else m.replace(tzinfo=UTC) for m in moments), default=None)
