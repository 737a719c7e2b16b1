"""`package-lock.json` in its three versions, and Bun's text lock."""

from collections.abc import Iterator
from typing import Any

from detectors.packages.locks.parts import integrity, origins, split_specifier
from detectors.packages.locks.records import Entry, Lock, Member, Want
from detectors.packages.readers.documents import load_json, without_comments

_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


def read(text: str) -> Lock:
    document = load_json(text)
    if "packages" not in document:
        root = Member("", document.get("name"), document.get("version"))
        return Lock(tuple(_nested(document)), (root,))
    entries, members = [], []
    for place, package in document["packages"].items():
        _, installed, name = place.rpartition("node_modules/")
        if installed:
            entries.append(_entry(package.get("name", name), package))
        else:
            members.append(
                Member(place, package.get("name"), package.get("version"), _wants(package))
            )
    return Lock(tuple(entries), tuple(members))


def read_bun(text: str) -> Lock:
    document = load_json(without_comments(text))
    workspaces = document.get("workspaces", {}).items()
    members = (Member(folder, each.get("name"), None, _wants(each)) for folder, each in workspaces)
    return Lock(tuple(map(_bun_entry, document.get("packages", {}).values())), tuple(members))


def _bun_entry(row: list[Any]) -> Entry:
    """A registry's package is its specifier, its address, its details and its hash."""
    name, version = split_specifier(row[0])
    details = next((each for each in row if isinstance(each, dict)), {})
    if len(row) == 4 and isinstance(row[1], str):
        return _entry(name, details | {"version": version, "resolved": row[1], "integrity": row[3]})
    return _entry(name, details | {"resolved": version})


def _nested(package: dict[str, Any]) -> Iterator[Entry]:
    """Version 1 writes an alias's target, or an address, in place of the version."""
    for name, inner in package.get("dependencies", {}).items():
        version = inner.get("version", "")
        if version.startswith("npm:"):
            name, version = split_specifier(version[4:])
        entry = _entry(name, {"resolved": version} | inner | {"version": version})
        yield entry._replace(has_install_script=None)
        yield from _nested(inner)


def _entry(name: str, package: dict[str, Any]) -> Entry:
    address = package.get("resolved") or ""
    is_published = not address.startswith(("file:", "git"))
    return Entry(
        name,
        package.get("version", ""),
        origins([address]),
        integrity(package.get("integrity")) if is_published else (),
        has_command="bin" in package,
        # An optional one, such as a file watcher for one system, comes with nearly every tool.
        has_install_script=bool(package.get("hasInstallScript") and not package.get("optional")),
        peers=tuple(package.get("peerDependencies", ())),
    )


def _wants(package: dict[str, Any]) -> tuple[Want, ...]:
    listed = ((table, package.get(table, {}).items()) for table in _TABLES)
    return tuple(Want(name, allowed, table) for table, items in listed for name, allowed in items)
