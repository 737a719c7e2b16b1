"""`Gemfile.lock`."""

import re
from collections.abc import Iterator

from detectors.packages.locks.parts import origins
from detectors.packages.locks.records import Entry, Lock, Member, Want
from detectors.packages.readers import Malformed

_GEM = re.compile(r"( ++)([\w.-]++)(?: \(([^)]*+)\))?!?(?: (\S++))?")
_SOURCES = ("GEM", "GIT", "PATH")


def read(text: str) -> Lock:
    sections = _sections(text)
    listed = {title: list(_gems(lines)) for title, lines in sections if title not in _SOURCES}
    sums = {(gem[2], gem[3]): gem[4] for gem in listed.get("CHECKSUMS", ()) if gem[4]}
    wants = tuple(Want(gem[2], gem[3] or "") for gem in listed.get("DEPENDENCIES", ()))
    entries, members = [], [Member("", wants=wants if "DEPENDENCIES" in listed else None)]
    for title, lines in (section for section in sections if section[0] in _SOURCES):
        hosts = origins(line for line in lines if line.startswith("  remote: "))
        for gem, needs in _specs(lines):
            digests = sums.get((gem[2], gem[3]), "").split(",")
            hashes = tuple((f"{gem[3]} {d.partition('=')[0]}", d) for d in digests if d)
            # A platform may follow the version, as in `1.16.0-x86_64-linux`.
            entries.append(Entry(gem[2], (gem[3] or "").partition("-")[0], hosts, hashes))
            if title == "PATH":
                members.append(Member(None, gem[2], wants=tuple(needs)))
    return Lock(tuple(entries), tuple(members))


def _sections(text: str) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = [("", [])]
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if line[:1] in ("", " "):
            sections[-1][1].append(line)
        elif line.replace(" ", "").isalpha():
            sections.append((line, []))
        else:
            raise Malformed(f"line {number} is not part of a section")
    return sections


def _gems(lines: list[str]) -> Iterator[re.Match[str]]:
    return filter(None, map(_GEM.fullmatch, lines))


def _specs(lines: list[str]) -> list[tuple[re.Match[str], list[Want]]]:
    """Each gem, with those indented below it."""
    specs: list[tuple[re.Match[str], list[Want]]] = []
    for gem in _gems(lines):
        if len(gem[1]) == 4:
            specs.append((gem, []))
        elif specs:
            specs[-1][1].append(Want(gem[2], gem[3] or ""))
    return specs
