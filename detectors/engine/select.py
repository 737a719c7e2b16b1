"""Which changed files are read at all, and why each of the others is not."""

from collections.abc import Iterable
from itertools import filterfalse

from detectors import limits
from detectors.files.attributes import Attributes
from detectors.files.ignores import matcher
from detectors.files.paths import folders_above, join
from detectors.files.renames import without_conversions
from detectors.files.skips import Skip
from detectors.model import Change, Found, Side, Status, Unknown
from detectors.needs import File
from detectors.repo import PENDING, Repo, settled_text

_EXCLUDED = Skip("excluded by the configuration", generated=False)
_TOO_MANY = Unknown(f"past the limit of {limits.FILES_PER_CHANGE:,} files in one change")
#: Up to this many folders are asked for a `.gitattributes` outright; more go by the listing.
_BLIND_READS = 40


def triage(repo: Repo) -> dict[Change, Skip | Unknown | None]:
    """Each change, with None if it is to be examined. Provisional while the repo is waiting.

    A rename that makes another thing of a file comes back as a deletion and an addition.
    """
    is_excluded = matcher(repo.config.exclude)
    paths = {path for change in repo.changes for path in (change.path, change.base_path)}
    attributes = _attributes(repo, filterfalse(is_excluded, paths))
    skips = {path: _EXCLUDED if is_excluded(path) else attributes.skip(path) for path in paths}
    changes = without_conversions(repo.changes, lambda path: skips[path] is None)
    room = len(paths) if repo.whole_tree else limits.FILES_PER_CHANGE
    verdicts: dict[Change, Skip | Unknown | None] = {}
    for change in sorted(changes, key=lambda change: change.path):
        skip = skips[change.path]
        if change.opaque and skip is not _EXCLUDED:
            skip = Skip(change.opaque, generated=False)
        room -= skip is None
        verdicts[change] = skip or (_TOO_MANY if room < 0 else None)
    return verdicts


def sides_of(change: Change) -> list[File]:
    """The files whose bytes a change's examination takes."""
    if change.fragment is not None:
        return []
    base = [] if change.status is Status.ADDED else [File(Side.BASE, change.base_path)]
    return base + ([] if change.status is Status.DELETED else [File(Side.HEAD, change.path)])


def _attributes(repo: Repo, files: Iterable[str]) -> Attributes:
    folders = {folder for path in files for folder in folders_above(path)}
    paths = {folder: join(folder, ".gitattributes") for folder in sorted(folders)}
    if len(paths) > _BLIND_READS:
        listing = repo.paths(Side.HEAD if repo.whole_tree else Side.BASE)
        if listing is PENDING:
            return Attributes({})
        if isinstance(listing, Found):
            paths = {folder: path for folder, path in paths.items() if path in listing.value}
    texts = {folder: text for folder, path in paths.items() if (text := settled_text(repo, path))}
    return Attributes(texts)
