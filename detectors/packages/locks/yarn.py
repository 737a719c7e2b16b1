"""`yarn.lock`: Yarn 1's own format, and the YAML of later versions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from detectors.packages.locks.parts import integrity, origins, split_specifier
from detectors.packages.locks.records import Entry, Lock, Member, Want
from detectors.packages.readers import Malformed
from detectors.packages.readers.documents import load_yaml


def read(text: str) -> Lock:
    return _read_berry(text) if "\n__metadata:" in f"\n{text}" else _read_classic(text)


def _read_classic(text: str) -> Lock:
    entries = []
    requested = defaultdict(set)
    for specifiers, fields in _blocks(text):
        for name, allowed in map(split_specifier, specifiers):
            requested[name].add(allowed)
        name, allowed = split_specifier(specifiers[0])
        if allowed.startswith("npm:"):
            name = split_specifier(allowed[4:])[0]
        hosts = origins([fields.get("resolved")])
        hashes = integrity(fields.get("integrity")) if hosts else ()
        entries.append(Entry(name, fields.get("version", ""), hosts, hashes))
    return Lock(tuple(entries), requested={k: frozenset(each) for k, each in requested.items()})


def _blocks(text: str) -> list[tuple[list[str], dict[str, str]]]:
    """The specifiers that head each block, and its own fields."""
    blocks: list[tuple[list[str], dict[str, str]]] = []
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if not line or line.startswith(("#", "   ")):
            continue
        if line.startswith("  ") and blocks:
            key, _, value = line[2:].partition(" ")
            blocks[-1][1][key.strip('"')] = value.strip('"')
        elif line.endswith(":"):
            blocks.append(([each.strip('" ') for each in line[:-1].split(",")], {}))
        else:
            raise Malformed(f"line {number} is not part of an entry")
    return blocks


def _read_berry(text: str) -> Lock:
    document = load_yaml(text)
    # Hashes are of Yarn's own archives, so they change with the way in which it makes those.
    cache = document.pop("__metadata").get("cacheKey", "")
    entries, members = [], []
    for package in document.values():
        name, source = split_specifier(package["resolution"])
        if source.startswith("workspace:"):
            folder = source.removeprefix("workspace:")
            members.append(Member(folder, name, wants=tuple(_wants(package))))
            continue
        label, _, digest = package.get("checksum", "").rpartition("/")
        entry = Entry(
            name,
            package.get("version", ""),
            origins([source.replace("%3A", ":").replace("%2F", "/").replace("%40", "@")]),
            ((label or cache, digest),) if digest and source.startswith("npm:") else (),
            has_command="bin" in package,
            peers=tuple(package.get("peerDependencies", ())),
        )
        entries.append(entry)
    return Lock(tuple(entries), tuple(members))


def _wants(workspace: dict[str, Any]) -> Iterator[Want]:
    for table in ("dependencies", "peerDependencies"):
        yield from (Want(name, allowed) for name, allowed in workspace.get(table, {}).items())
