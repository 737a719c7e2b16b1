"""Which changed files are read at all, and why each of the others is not."""

from detectors import limits
from detectors.files.attributes import Attributes, matcher
from detectors.files.paths import folders_above, join
from detectors.files.skips import Skip, skip_by_path
from detectors.model import Change, Found, Side, Status, Unknown
from detectors.needs import File
from detectors.repo import PENDING, Repo, settled_text

__all__ = ["settled_text", "sides_of", "triage"]

_EXCLUDED = Skip("excluded by the configuration", generated=False)
_TOO_MANY = Unknown(f"past the limit of {limits.FILES_PER_CHANGE:,} files in one change")
#: Up to this many folders are asked for a `.gitattributes` outright; more go by the listing.
_BLIND_READS = 40


def triage(repo: Repo) -> dict[Change, Skip | Unknown | None]:
    """Each change, with None if it is to be examined. Provisional while the repo has misses."""
    is_excluded = matcher(repo.config.exclude)
    verdicts: dict[Change, Skip | Unknown | None] = {}
    for change in repo.changes:
        opaque = Skip(change.opaque, generated=False) if change.opaque else None
        verdicts[change] = _EXCLUDED if is_excluded(change.path) else opaque
    candidates = [change for change, verdict in verdicts.items() if verdict is None]
    attributes = _attributes(repo, candidates)
    room = len(candidates) if repo.whole_tree else limits.FILES_PER_CHANGE
    for change in candidates:
        skip = attributes.skip(change.path) if attributes else skip_by_path(change.path)
        room -= skip is None
        verdicts[change] = skip or (_TOO_MANY if room < 0 else None)
    return verdicts


def sides_of(change: Change) -> list[File]:
    """The files whose bytes a change's examination takes."""
    if change.fragment is not None:
        return []
    base = [] if change.status is Status.ADDED else [File(Side.BASE, change.base_path)]
    return base + ([] if change.status is Status.DELETED else [File(Side.HEAD, change.path)])


def _attributes(repo: Repo, changes: list[Change]) -> Attributes | None:
    folders = {folder for change in changes for folder in folders_above(change.path)}
    paths = {folder: join(folder, ".gitattributes") for folder in sorted(folders)}
    if len(paths) > _BLIND_READS:
        listing = repo.paths(Side.HEAD if repo.whole_tree else Side.BASE)
        if listing is PENDING:
            return None
        if isinstance(listing, Found):
            paths = {folder: path for folder, path in paths.items() if path in listing.value}
    texts = {folder: text for folder, path in paths.items() if (text := settled_text(repo, path))}
    return Attributes(texts) if texts else None
