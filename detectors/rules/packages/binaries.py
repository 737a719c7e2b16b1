"""The fact that a change commits an executable, a library or an archive."""

import posixpath
from collections.abc import Iterator

from detectors.fact_kind import Observation, fact_kind
from detectors.files.ignores import matcher
from detectors.files.paths import PathKind, is_kind, name_of
from detectors.files.skips import BINARY
from detectors.files.text import quote
from detectors.languages import language_of
from detectors.model import (
    Absent,
    Change,
    Found,
    Gap,
    Plural,
    Severity,
    Side,
    Status,
    Unknown,
    Vector,
)
from detectors.needs import TooLarge
from detectors.repo import Repo
from detectors.rule import Example

_PROGRAM, _LIBRARY, _ARCHIVE = "an executable", "a compiled library", "an archive"
_EXTENSIONS = {
    _PROGRAM: "exe msi apk aab ipa appimage dmg deb rpm phar pex",
    _LIBRARY: "jar war ear aar class dex so dylib dll pyd pyc node wasm a o lib rlib",
    _ARCHIVE: "zip tar gz tgz bz2 xz zst 7z rar whl egg gem crate nupkg vsix",
}
_BY_EXTENSION = {each: kind for kind, listed in _EXTENSIONS.items() for each in listed.split()}
#: How ELF, PE, Mach-O, WebAssembly and the common archives start.
_BY_OPENING = {
    (
        b"\x7fELF",
        b"MZ",
        b"\xcf\xfa\xed\xfe",
        b"\xce\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"\0asm",
    ): "compiled code",
    (b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"!<arch>", b"\x28\xb5\x2f\xfd"): _ARCHIVE,
}
#: Many documents and data formats are zip files inside, so only a bare name makes one an archive.
_ZIP = b"PK\x03\x04"
_MOST_OPENED = 100


@fact_kind(
    id="binary-added",
    vector=Vector.SUPPLY_CHAIN,
    level=Severity.MEDIUM,
    weight=4,
    summary="A new or replaced executable, library or archive.",
    why="A review cannot show what it holds, or what it was built from.",
    plural=Plural(
        "{count} executables, libraries or archives: {subjects}.", "Where does each come from?"
    ),
    exceptions=("images, fonts, documents and other data", "a file that only moved"),
    shows=[Example("lib/barcode.jar", "PK", [0])],
    omits=[Example("spinner.gif", "GIF89a")],
)
def binary_added(repo: Repo) -> Iterator[Observation | Gap]:
    is_excluded = matcher(repo.config.exclude)
    unread = [
        change
        for change in repo.changes
        if change.status is not Status.DELETED
        and change.opaque in (None, BINARY.reason)
        and not (change.path in repo.files or is_excluded(change.path))
    ]
    unnamed = [change for change in unread if _is_unnamed(change.path)]
    opened = {change: _by_opening(repo, change) for change in unnamed[:_MOST_OPENED]}
    if len(unnamed) > _MOST_OPENED:
        yield Gap("", f"only {_MOST_OPENED} files of no known kind were checked for compiled code")
    for change in unread:
        kind = _BY_EXTENSION.get(_extension(change.path)) or opened.get(change)
        if isinstance(kind, Unknown):
            yield Gap(change.path, f"whether it is an executable is not known: {kind.reason}")
        elif kind and not _is_same(repo, change):
            name = quote(name_of(change.path))
            verb = "is added" if change.status is Status.ADDED else "is replaced"
            question = f"Where does {name} come from, and can a build make or fetch it instead?"
            yield Observation(f"{name}, {kind}, {verb}.", question, change.path)


def _extension(path: str) -> str:
    name = name_of(path).lower()
    if ".so." in name and name[-1].isdigit():
        return "so"
    return posixpath.splitext(name)[1].removeprefix(".")


def _is_unnamed(path: str) -> bool:
    is_known = is_kind(
        path, PathKind.BINARY | PathKind.LOCK_FILE | PathKind.MINIFIED | PathKind.DATA
    )
    is_known = is_known or _extension(path) in _BY_EXTENSION or language_of(path).name != "text"
    return not is_known and not (
        _extension(path) and is_kind(path, PathKind.VENDORED | PathKind.GENERATED)
    )


def _by_opening(repo: Repo, change: Change) -> str | Unknown | None:
    answer = repo.read(Side.HEAD, change.path)
    if change.opaque and isinstance(answer, Absent):
        answer = Unknown("the patch does not show it")
    if isinstance(answer, TooLarge) and answer.opening:
        opening = answer.opening
    elif isinstance(answer, Found):
        opening = answer.value[:200]
    else:
        return answer if isinstance(answer, Unknown) and not _extension(change.path) else None
    if opening.startswith(_ZIP):
        return None if _extension(change.path) else _ARCHIVE
    kinds = (kind for starts, kind in _BY_OPENING.items() if opening.startswith(starts))
    kind = next(kinds, None) if b"\0" in opening else None
    return None if kind == _ARCHIVE and _extension(change.path) else kind


def _is_same(repo: Repo, change: Change) -> bool:
    """Whether only its mode or its path changed."""
    if change.status is Status.ADDED or change.opaque:  # A patch says so only if it differs.
        return False
    base, head = repo.read(Side.BASE, change.base_path), repo.read(Side.HEAD, change.path)
    if change.status is Status.RENAMED and not (
        isinstance(base, Found) and isinstance(head, Found)
    ):
        return True
    return base == head and (
        isinstance(head, Found) or (isinstance(head, TooLarge) and bool(head.blob))
    )
