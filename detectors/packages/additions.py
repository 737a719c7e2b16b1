"""The dependencies, versions and sources that a change adds to its manifests."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detectors.examination import Examination
from detectors.files.paths import PathKind, is_kind
from detectors.model import Found, Gap, Side, Span, Status, Unknown
from detectors.needs import Ecosystem, Package
from detectors.packages.addresses import is_outside
from detectors.packages.governance import is_test_input
from detectors.packages.kinds import kind_of
from detectors.packages.manifests import has_script_metadata, manifest_at, unverified_manifest
from detectors.packages.names import canonical
from detectors.packages.records import Dependency, Manifest
from detectors.repo import Repo, memo

#: How far below its name an entry's version or branch may stand.
_ENTRY_LINES = 4
#: In a template, a name that is filled in when a project is made from it.
_BLANK = (
    r"[{<$%]|__|[A-Z]{3}"
    r"|(?i:(?<![a-z])(?:template|project|example|placeholder|my|your|name|repo|acme|app)(?![a-z]))"
)


class Addition(NamedTuple):
    path: str
    #: An added line of the entry.
    span: Span
    ecosystem: Ecosystem
    dependency: Dependency
    #: False where only its version or source is new.
    is_new: bool

    @property
    def package(self) -> Package:
        """deps.dev knows a crate only as it was published, with its own hyphens or underscores."""
        is_crate = self.ecosystem is Ecosystem.CARGO
        return Package(self.ecosystem, self.dependency.name if is_crate else self.name)

    @property
    def name(self) -> str:
        return canonical(self.ecosystem, self.dependency.name)


class Additions(NamedTuple):
    entries: list[Addition]
    gaps: list[Gap]
    #: The canonical names that the changed manifests held before.
    earlier: frozenset[tuple[Ecosystem, str]]


@memo
def additions(repo: Repo) -> Additions:
    """An entry that only moved, within a manifest or between two, is no addition."""
    files = [file for file in repo.files.values() if _is_manifest(repo, file)]
    before = [
        (answer.value.ecosystem, each)
        for file in files
        if file.change.status is not Status.ADDED
        and isinstance(answer := manifest_at(repo, Side.BASE, file.change.base_path), Found)
        for each in answer.value.dependencies
    ]
    seen = {_identity(ecosystem, each) for ecosystem, each in before}
    names = frozenset((each.ecosystem, each.name) for each in seen)
    found = Additions([], [], names)
    for file in (file for file in files if file.lines.added):
        head = manifest_at(repo, Side.HEAD, file.path)
        # A template's blanks often keep it from parsing, and that is no fault.
        if isinstance(head, Unknown) and not is_kind(file.path, PathKind.TEMPLATE):
            found.gaps.append(unverified_manifest(file.path, head.reason))
        elif isinstance(head, Found):
            found.entries.extend(_added_to(repo, file, head.value, seen, names))
    return found


def _is_manifest(repo: Repo, file: Examination) -> bool:
    if is_test_input(file.path):
        return False
    if kind_of(file.path):
        return True
    return file.language.family == "python" and has_script_metadata(repo, file.path)


class _Identity(NamedTuple):
    ecosystem: Ecosystem
    name: str
    version: str | None
    source: tuple[object, ...]


def _identity(ecosystem: Ecosystem, each: Dependency) -> _Identity:
    branch = "" if each.branch in ("main", "master") else each.branch
    source = each.supply, branch, is_outside(each.folder or "")
    return _Identity(ecosystem, canonical(ecosystem, each.name), each.version, source)


def _added_to(
    repo: Repo,
    file: Examination,
    manifest: Manifest,
    seen: set[_Identity],
    names: frozenset[tuple[Ecosystem, str]],
) -> Iterator[Addition]:
    has_blanks = is_kind(file.path, PathKind.TEMPLATE)
    # An entry that redirects another to a path is the one that shows the path.
    for dependency in sorted(manifest.dependencies, key=lambda d: d.installs or not d.folder):
        if has_blanks and re.search(_BLANK, dependency.name):
            continue
        identity = _identity(manifest.ecosystem, dependency)
        line = None if identity in seen else _added_line(repo, file, dependency)
        if line is not None:
            seen.add(identity)
            is_new = identity[:2] not in names
            yield Addition(file.path, Span(line, line), manifest.ecosystem, dependency, is_new)


def _added_line(repo: Repo, file: Examination, dependency: Dependency) -> int | None:
    """The entry's own line, or else the added one that gives its version, branch or path."""
    line = dependency.line
    if file.lines.first_added(Span(line, line)):
        return line
    detail = dependency.version or dependency.branch
    below = file.lines.first_added(Span(line, line + _ENTRY_LINES))
    if not detail:
        return below if dependency.branch is not None or dependency.folder else None
    lines = _added_words(repo, file.path).get(detail, [])
    after = bisect_left(lines, line)
    return lines[min(after, len(lines) - 1)] if lines else below


@memo
def _added_words(repo: Repo, path: str) -> dict[str, list[int]]:
    words = defaultdict(list)
    for number, line in repo.edited_lines(Side.HEAD, repo.files[path]).items():
        for word in re.findall(r"\w[\w./+-]*", line.replace("</", " ")):
            words[word].append(number)
    return words
