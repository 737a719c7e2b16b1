"""The locks of Cargo, Go, Composer, NuGet and Gradle."""

from typing import Any

from detectors.packages.locks.parts import origins
from detectors.packages.locks.records import Entry, Lock, Member, Want
from detectors.packages.readers import Malformed
from detectors.packages.readers.documents import load_json, load_toml


def read_cargo(text: str) -> Lock:
    """A package with no source lies in the repository. Its wants have names, and no ranges."""
    entries, members = [], []
    for package in load_toml(text).get("package", ()):
        name, version = package["name"], package.get("version", "")
        hashes = (("sha256", package["checksum"]),) if "checksum" in package else ()
        entries.append(Entry(name, version, origins([package.get("source")]), hashes))
        if "source" not in package:
            wants = tuple(Want(each.split()[0]) for each in package.get("dependencies", ()))
            members.append(Member(None, name, version, wants))
    return Lock(tuple(entries), tuple(members))


def read_go(text: str) -> Lock:
    entries = []
    for number, words in enumerate(map(str.split, text.split("\n")), 1):
        if len(words) == 3:
            version, _, file = words[1].partition("/")
            entries.append(Entry(words[0], version, hashes=((file, words[2]),)))
        elif words:
            raise Malformed(f"line {number} is not a module, a version and a hash")
    return Lock(tuple(entries))


def read_composer(text: str) -> Lock:
    document = load_json(text)
    packages = (each for key in ("packages", "packages-dev") for each in document.get(key) or ())
    return Lock(tuple(map(_composer_entry, packages)))


def _composer_entry(package: dict[str, Any]) -> Entry:
    """Its archives come from each package's own forge account, so only the host says anything."""
    version, archive = package["version"], package.get("dist") or package.get("source") or {}
    hosts = tuple(each.partition("/")[0] for each in origins([archive.get("url")]))
    is_release = hosts and not (version.startswith("dev-") or version.endswith("-dev"))
    hashes = tuple((key, archive[key]) for key in ("reference", "shasum") if archive.get(key))
    return Entry(package["name"], version, hosts, hashes if is_release else ())


def read_nuget(text: str) -> Lock:
    entries = (
        Entry(name, each.get("resolved", ""), hashes=(("sha512", each["contentHash"]),))
        if "contentHash" in each
        else Entry(name, each.get("resolved", ""))
        for framework in load_json(text).get("dependencies", {}).values()
        for name, each in framework.items()
    )
    return Lock(tuple(entries))


def read_gradle(text: str) -> Lock:
    lines = (line.partition("=")[0] for line in text.split("\n") if not line.startswith("#"))
    parts = (line.rpartition(":") for line in lines if line.count(":") == 2)
    return Lock(tuple(Entry(name, version) for name, _, version in parts))
