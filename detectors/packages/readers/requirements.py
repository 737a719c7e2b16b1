"""Requirement lines, as pip and PEP 508 write them."""

import re
from collections.abc import Iterable, Iterator

from detectors.needs import Ecosystem
from detectors.packages.addresses import archived_branch, beside, branch_of, is_stock_index
from detectors.packages.readers import Malformed
from detectors.packages.records import Dependency, Manifest, Supply

_NAMED = re.compile(r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+(.*)", re.ASCII | re.DOTALL)
_EXACT = re.compile(r"\(?\s*+===?\s*+(\w[\w.!+-]*+)\s*+\)?")
_RANGE = re.compile(r"\(?\s*+(?:[<>]|[=!~]=)|$")
_OPTION = re.compile(r"(--[a-z-]++|-[a-zA-Z])[\s=]*+(.*)")
_COMMENT = re.compile(r"(?:^|\s)#")
_SCHEME = re.compile(r"[a-z][a-z+]*+://|git\+|git@|file:")
_EGG = re.compile(r"[#&]egg=([A-Za-z0-9][\w.-]*)")
_ARCHIVES = (".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links", "--no-index")


def read(path: str, text: str) -> Manifest:
    manifest = read_lines(path, enumerate(text.split("\n"), 1))
    if "constraints" not in path.rpartition("/")[2]:
        return manifest
    limits = tuple(each._replace(installs=False) for each in manifest.dependencies)
    return manifest._replace(dependencies=limits, governs=False)


def read_lines(path: str, lines: Iterable[tuple[int, str]]) -> Manifest:
    """Numbered lines in the format of a requirements file."""
    dependencies, includes, own_index = [], [], False
    for number, line in _logical_lines(lines):
        option = _OPTION.fullmatch(line)
        flag, value = (option[1], option[2].strip("\"'")) if option else ("", line)
        if flag in ("", "-e", "--editable"):
            dependencies.append(requirement(path, value, number))
        elif flag in ("-r", "--requirement"):
            includes.append(value)
        elif flag in _INDEX_OPTIONS:
            own_index = own_index or not is_stock_index(value)
    return Manifest(
        path,
        Ecosystem.PYPI,
        dependencies=tuple(dependencies),
        includes=tuple(beside(path, name) for name in includes if "://" not in name),
        own_index=("*",) if own_index else (),
        computed=any("://" in name for name in includes),
    )


def requirement(path: str, text: str, line: int) -> Dependency:
    """One requirement: a name with versions, a name at an address, an address or a folder."""
    text = text.strip().removeprefix("-e ").lstrip()
    named = None if _SCHEME.match(text) else _NAMED.fullmatch(text)
    if named and named[2].startswith("@"):
        return _located(path, named[1], named[2][1:], line)
    if named and not named[1].endswith(_ARCHIVES):
        versions = named[2].partition(";")[0].partition(" --")[0].strip()
        if _RANGE.match(versions):
            extras = tuple(re.findall(r"[\w.-]+", text[named.end(1) : named.start(2)]))
            return Dependency(named[1], line, exact_version(versions), extras=extras)
    word = text.partition(" ")[0]
    if word.startswith((".", "$", "{")) or "/" in word or "\\" in word or word.endswith(_ARCHIVES):
        return _located(path, None, text, line)
    raise Malformed(f"line {line} is not a requirement")


def exact_version(versions: str) -> str | None:
    exact = _EXACT.fullmatch(versions)
    return exact[1] if exact else None


def _located(path: str, name: str | None, text: str, line: int) -> Dependency:
    address = next(iter(text.split()), "").rstrip(";")
    if name is None and (egg := _EGG.search(address)):
        name = re.split(r"-\d", egg[1])[0]
    address = address.partition("#")[0].partition("[")[0]
    if address.startswith(("git+", "git:", "git@")):
        # A login holds an "@" too, so the reference is looked for past the host.
        repository, _, reference = address.split("://")[-1].partition("/")[2].partition("@")
        found = Dependency(_last_name(repository), line, None, Supply.GIT)
        found = found._replace(branch=branch_of(reference))
    elif address.endswith(_ARCHIVES) or ("://" in address and not address.startswith("file:")):
        stem = address.partition("/archive/")[0]
        found = Dependency(_last_name(stem), line, None, Supply.ELSEWHERE)
        found = found._replace(branch=archived_branch(address))
    else:
        folder = beside(path, address.removeprefix("file:"))
        found = Dependency(_last_name(folder), line, None, Supply.LOCAL, folder=folder)
    return found._replace(name=name) if name else found


def _last_name(address: str) -> str:
    last = address.rstrip("/").rpartition("/")[2]
    return re.split(r"-v?\d|\.(?:git|zip|tar|whl)\b|\?", last)[0]


def _logical_lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Without comments, and with continued lines joined to their first."""
    parts: list[str] = []
    first = 0
    for number, line in (*lines, (0, "")):
        first = first if parts else number
        code = _COMMENT.split(line, maxsplit=1)[0].strip()
        parts.append(code.removesuffix("\\"))
        if not code.endswith("\\"):
            if whole := " ".join(parts).strip():
                yield first, whole
            parts = []
