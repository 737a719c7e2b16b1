"""Requirement lines, as pip and PEP 508 write them."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qs

from packaging.requirements import InvalidRequirement, Requirement

from detectors.files.paths import name_of
from detectors.needs import Ecosystem
from detectors.packages.addresses import (
    archived_branch,
    beside,
    branch_of,
    is_stock_index,
    without_file_scheme,
)
from detectors.packages.readers import Malformed
from detectors.packages.readers.purposes import purpose_of, serving
from detectors.packages.records import Dependency, Manifest, Purpose, Supply
from detectors.packages.versions import exact_python

_OPTION = re.compile(r"(--[a-z-]++|-[a-zA-Z])[\s=]*+(.*)")
#: How pip-compile and uv say who needs a package.
_COMPILED = r"\s# via\s"
_ARCHIVES = (".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links", "--no-index")


def read(path: str, text: str) -> Manifest:
    manifest = read_lines(path, enumerate(text.split("\n"), 1))
    manifest = serving(manifest, purpose_of(name_of(path)))
    if re.search(_COMPILED, text):
        listed = tuple(each._replace(indirect=True) for each in manifest.dependencies)
        manifest = manifest._replace(dependencies=listed)
    if "constraints" not in name_of(path):
        return manifest
    limits = tuple(each._replace(installs=False) for each in manifest.dependencies)
    return manifest._replace(dependencies=limits, governs=False)


def read_lines(path: str, lines: Iterable[tuple[int, str]]) -> Manifest:
    """Numbered lines in the format of a requirements file."""
    dependencies, includes, indexes = [], [], []
    for number, line in _logical_lines(lines):
        option = _OPTION.fullmatch(line)
        flag, value = (option[1], option[2].strip("\"'")) if option else ("", line)
        if flag in ("", "-e", "--editable"):
            dependencies.append(requirement(path, value, number))
        elif flag in ("-r", "--requirement"):
            includes.append(value)
        elif flag in _INDEX_OPTIONS:
            indexes.append(value)
    return Manifest(
        path,
        Ecosystem.PYPI,
        dependencies=tuple(dependencies),
        includes=tuple(beside(path, name) for name in includes if "://" not in name),
        own_index=() if all(map(is_stock_index, indexes)) else ("*",),
        indexes=tuple(indexes),
        computed=any("://" in name for name in includes),
    )


def read_setup_lists(path: str, lines: Iterable[tuple[str, int, str]]) -> Manifest:
    """Numbered lines, each after the name of its list in setuptools' terms, or of its extra."""
    by_list: dict[str, list[tuple[int, str]]] = {}
    for name, number, line in lines:
        by_list.setdefault(name, []).append((number, line))
    dependencies = (
        each._replace(
            purpose=Purpose.BUILD if name == "setup_requires" else purpose_of(name),
            group="" if name == "install_requires" else f"extra:{name}",
        )
        for name, listed in by_list.items()
        for each in read_lines(path, listed).dependencies
    )
    whole = read_lines(path, (line for listed in by_list.values() for line in listed))
    return whole._replace(dependencies=tuple(dependencies))


def requirement(path: str, text: str, line: int) -> Dependency:
    """One requirement: a name with versions, a name at an address, an address or a folder."""
    text = text.strip().removeprefix("-e ").partition(";")[0].partition(" --")[0].strip()
    parsed = None if text.startswith("git@") else _parse(text)
    if parsed and parsed.url:
        return _located(path, parsed.name, parsed.url, line)
    if parsed and not parsed.name.endswith(_ARCHIVES):
        version = exact_python(str(parsed.specifier))
        allowed = None if "${" in text else ",".join(sorted(map(str, parsed.specifier))[::-1])
        extras = tuple(sorted(parsed.extras))
        return Dependency(parsed.name, line, version, extras=extras, range=allowed)
    word = text.partition(" ")[0]
    if word.startswith((".", "$", "{")) or "/" in word or "\\" in word or word.endswith(_ARCHIVES):
        return _located(path, None, word, line)
    raise Malformed(f"line {line} is not a requirement")


def _parse(text: str) -> Requirement | None:
    # pip fills in variables first, as in `kit==${VERSION}`.
    for attempt in (text, text.partition("${")[0].rstrip("=<>~!, ")):
        try:
            return Requirement(attempt)
        except InvalidRequirement:
            continue
    return None


def _located(path: str, name: str | None, text: str, line: int) -> Dependency:
    address, _, fragment = text.partition("#")
    address = address.partition("[")[0]
    name = name or _last_name(parse_qs(fragment).get("egg", [""])[0])
    if address.startswith(("git+", "git:", "git@")):
        # A login holds an "@" too, so the reference is looked for past the host.
        repository, _, reference = address.split("://")[-1].partition("/")[2].partition("@")
        found = Dependency(_last_name(repository), line, None, Supply.GIT)
        found = found._replace(branch=branch_of(reference))
    elif "://" in address and not address.startswith("file:"):
        stem = address.partition("/archive/")[0]
        found = Dependency(_last_name(stem), line, None, Supply.ELSEWHERE)
        found = found._replace(branch=archived_branch(address))
    else:
        folder = beside(path, without_file_scheme(address))
        found = Dependency(_last_name(folder), line, None, Supply.LOCAL, folder=folder)
    return found._replace(name=name) if name else found


def _last_name(address: str) -> str:
    last = address.rstrip("/").rpartition("/")[2]
    return re.split(r"-v?\d|\.(?:git|zip|tar|whl)\b|[?\[]", last)[0]


def _logical_lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Without comments, and with continued lines joined to their first."""
    parts: list[str] = []
    first = 0
    for number, line in (*lines, (0, "")):
        first = first if parts else number
        code = f" {line}".replace("\t#", " #").partition(" #")[0].strip()
        parts.append(code.removesuffix("\\"))
        if not code.endswith("\\"):
            if whole := " ".join(parts).strip():
                yield first, whole
            parts = []
