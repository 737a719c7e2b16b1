"""The locks of uv, Poetry, PDM, Pipenv and Rye, and `pylock.toml`."""

import re
from collections.abc import Iterator
from typing import Any

from packaging.utils import canonicalize_name

from detectors.packages.locks.parts import origins
from detectors.packages.locks.records import Entry, Lock, Member, Want
from detectors.packages.readers.documents import load_json, load_toml
from detectors.packages.readers.requirements import read_lines

_EXTRA = re.compile(r"""extra == ['"]([^'"]++)""")
_NOT_AN_INDEX = frozenset({"git", "url", "path", "directory", "editable", "virtual"})
#: What uv writes for a marker that is never true, in place of all that it said.
_NEVER = "< '0'"


def read_uv(text: str) -> Lock:
    document = load_toml(text)
    entries, members = [], []
    for package in document.get("package", ()):
        source = package.get("source", {})
        entries.append(_entry(package, [source.get(key) for key in ("registry", "git", "url")]))
        if folder := source.get("editable") or source.get("virtual"):
            members.append(Member(folder, package["name"], package.get("version"), _wants(package)))
    return Lock(tuple(entries), tuple(members), requires_python=document.get("requires-python"))


def read_pylock(text: str) -> Lock:
    packages = load_toml(text).get("packages", ())
    return Lock(tuple(_entry(p, [p.get("index"), p.get("vcs", {}).get("url")]) for p in packages))


def read_poetry(text: str) -> Lock:
    """PDM's lock has the same layout."""
    document = load_toml(text)
    metadata = document.get("metadata", {})
    entries = []
    for package in document.get("package", ()):
        files = package.get("files") or metadata.get("files", {}).get(package["name"], ())
        sources = [package.get("source", {}).get("url"), package.get("git")]
        entries.append(_entry(package | {"wheels": files}, sources))
    return Lock(tuple(entries), content_hash=metadata.get("content-hash"))


def read_pipenv(text: str) -> Lock:
    document = load_json(text)
    indexes = {each["name"]: each["url"] for each in document.pop("_meta", {}).get("sources", ())}
    entries = (
        Entry(
            name,
            package.get("version", "").lstrip("="),
            origins([indexes.get(package.get("index")), package.get("git"), package.get("file")]),
            tuple(each.partition(":")[::2] for each in package.get("hashes", ())),
        )
        for category in document.values()
        for name, package in category.items()
    )
    return Lock(tuple(entries))


def read_requirements(text: str) -> Lock:
    manifest = read_lines("", enumerate(text.split("\n"), 1))
    hosts = origins(manifest.indexes)
    return Lock(tuple(Entry(d.name, d.version or "", hosts) for d in manifest.dependencies))


def _entry(package: dict[str, Any], sources: list[str | None]) -> Entry:
    files = [*package.get("wheels", ()), package.get("sdist", {})]
    hashes: list[tuple[str, str]] = []
    for file in files:
        name = file.get("file") or file.get("url", "").rpartition("/")[2]
        digests = file.get("hashes") or dict([file.get("hash", "").partition(":")[::2]])
        hashes += ((f"{name} {kind}", digest) for kind, digest in digests.items() if name and kind)
    hosts = origins([*sources, *(file.get("url") for file in files)])
    return Entry(package["name"], package.get("version", ""), hosts, tuple(hashes))


def _wants(package: dict[str, Any]) -> tuple[Want, ...] | None:
    if "metadata" not in package:
        return None if any(key.endswith("dependencies") for key in package) else ()
    metadata = package["metadata"]
    wants = [want for each in metadata.get("requires-dist", ()) for want in _published(each)]
    for group, listed in metadata.get("requires-dev", {}).items():
        wants += (_want(each, f"group:{canonicalize_name(group)}") for each in listed)
    return tuple(wants)


def _published(requirement: dict[str, Any]) -> Iterator[Want]:
    marker = requirement.get("marker", "")
    extras = [f"extra:{canonicalize_name(each)}" for each in _EXTRA.findall(marker)]
    for group in extras or [""]:
        yield _want(requirement, None if _NEVER in marker else group)


def _want(requirement: dict[str, Any], group: str | None) -> Want:
    has_range = _NOT_AN_INDEX.isdisjoint(requirement)
    return Want(requirement["name"], requirement.get("specifier", "") if has_range else None, group)
