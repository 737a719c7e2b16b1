"""A lock file that no longer agrees with its manifests."""

from collections.abc import Iterator, Sequence

from detectors.examination import Examination
from detectors.files.paths import folder_of, name_of
from detectors.files.text import count, quote
from detectors.model import (
    Absent,
    Answer,
    Category,
    Found,
    Gap,
    Side,
    Span,
    Status,
    Tier,
    Unknown,
    value_or,
)
from detectors.packages.kinds import kind_of
from detectors.packages.locks import lock_at, locks_above
from detectors.packages.locks.formats import FORMATS, Format, format_of
from detectors.packages.manifests import manifest_at
from detectors.packages.workspaces import workspace_of
from detectors.repo import Repo, memo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.packages.drift import Comparison, Disagreement
from detectors.rules.packages.lock_lines import changed_locks, is_foreign, line_in

_OTHER_LOCK = Doubt("other-lock", "The change updates another lock file in the same folder.")
_NEGLECTED = Doubt("neglected-lock", "It already disagreed on several dependencies.")
_NEGLECT = 3
_SENTENCES = 3
_WORKSPACE_FILES = ("pnpm-workspace.yaml", ".gemspec")
_MANIFESTS = (*{each.manifest for each in FORMATS.values() if each.manifest}, *_WORKSPACE_FILES)

_ASKING = '{{"dependencies": {{"semver": "{}"}}}}\n'
_LOCK = {"yarn.lock": 'semver@^6.3.0:\n  version "6.3.1"\n'}
_SIX = _ASKING.format("^6.3.0")


@repo_rule(
    id="lock-drift",
    category=Category.LOCK_DRIFT,
    tier=Tier.PROMPT,
    summary="A manifest and its committed lock file that no longer agree.",
    question="Should the lock file be regenerated?",
    why="A frozen install fails or takes what the manifest no longer asks for, and any other "
    "install rewrites the lock with versions that nobody reviewed.",
    doubts=(_OTHER_LOCK, _NEGLECTED),
    exceptions=(
        "a disagreement that stood before the change",
        "a peer dependency, or a gem that a condition chooses",
        "a manifest that is no member of the lock's workspace",
        "test fixtures and project templates",
    ),
    flags=[Example("package.json", _ASKING.format("^7.6.0"), [1], _SIX, _LOCK)],
    allows=[Example("package.json", _SIX, (), _ASKING.format("^5.0.0"), _LOCK)],
)
def lock_drift(repo: Repo) -> Iterator[Hit | Gap]:
    edited = [file for file in repo.files.values() if _alters_what_is_locked(repo, file)]
    if edited and isinstance(listing := repo.paths(Side.HEAD), Unknown):
        yield Gap("", f"manifests were not compared with lock files: {listing.reason}")
    above = (
        path
        for file in edited
        if (kind := kind_of(file.path))
        for path in locks_above(repo, kind.ecosystem, file.path)
    )
    for path in dict.fromkeys([*above, *changed_locks(repo)]):
        if (form := format_of(path)) and form.manifest:
            yield from _drift(repo, path, form)


def _alters_what_is_locked(repo: Repo, file: Examination) -> bool:
    """Most edits of a manifest are to its scripts or its tools' settings, and cost no more."""
    change = file.change
    if not file.path.endswith(_MANIFESTS) or is_foreign(file.path):
        return False
    if change.status is not Status.MODIFIED:
        return change.status is not Status.DELETED
    return _locked_parts(repo, Side.BASE, file.path) != _locked_parts(repo, Side.HEAD, file.path)


def _locked_parts(repo: Repo, side: Side, path: str) -> object:
    answer = manifest_at(repo, side, path)
    if not isinstance(answer, Found):
        return None
    manifest = answer.value
    stated = (manifest.version, manifest.shared_version, manifest.requires_python)
    return (
        {each._replace(line=0) for each in manifest.dependencies},
        [each and each.text for each in stated],
        (manifest.name, manifest.members, manifest.content_hashes),
    )


def _drift(repo: Repo, path: str, form: Format) -> Iterator[Hit | Gap]:
    change = changed_locks(repo).get(path)
    marker = _conflict_line(repo, Side.HEAD, path) if change else 0
    if change and marker and not _conflict_line(repo, Side.BASE, change.base_path):
        message = f"{quote(path)} still holds both sides of a merge conflict."
        question = f"Should it be made again, with {quote(form.command)}?"
        yield Hit(Span(marker, marker), message, question=question, key=path, path=path)
        return
    head = _disagreements(repo, Side.HEAD, path, form)
    base: Answer[list[Disagreement]] = Absent()
    if isinstance(head, Found) and head.value:
        base = _disagreements(repo, Side.BASE, change.base_path if change else path, form)
    for answer in (head, base):
        if isinstance(answer, Unknown):
            yield Gap(path, f"it was not compared with its manifests: {answer.reason}")
            return
    before = value_or(base, [])
    old = {each.key for each in before}
    # Where a whole manifest went unrecorded, nothing in it is news. A new lock's hash may be of a
    # form that is not known here, which only one that matched before rules out.
    if not isinstance(base, Found):
        old.add((".", "content-hash"))
    found = value_or(head, [])
    if new := [each for each in found if old.isdisjoint({each.key, (each.key[0], "")})]:
        yield _hit(repo, path, form, new)._replace(doubts=list(_doubts(repo, path, before)))


def _conflict_line(repo: Repo, side: Side, path: str) -> int:
    text = repo.text_or_empty(side, path)
    at = f"\n{text}".find("\n<<<<<<< ")
    return text.count("\n", 0, at) + 1 if at >= 0 else 0


@memo
def _disagreements(repo: Repo, side: Side, path: str, form: Format) -> Answer[list[Disagreement]]:
    lock = lock_at(repo, side, path)
    workspace = workspace_of(repo, side, path, form.manifest or "")
    if not isinstance(workspace, Found):
        return workspace
    if not isinstance(lock, Found):
        return lock
    return Found(Comparison(path, lock.value, workspace.value).disagreements())


def _hit(repo: Repo, lock: str, form: Format, found: Sequence[Disagreement]) -> Hit:
    """One for a lock, since one command mends it all."""
    found = sorted(found, key=lambda each: each.manifest not in repo.files)
    message = " ".join(each.sentence for each in found[:_SENTENCES])
    if len(found) > _SENTENCES:
        message += f" They differ in {count(len(found) - _SENTENCES, 'more place')}."
    path, line = _place(repo, lock, found[0])
    question = f"Should {quote(lock)} be brought up to date, with {quote(form.command)}?"
    return Hit(Span(line, line), message, question=question, key=lock, path=path)


def _place(repo: Repo, lock: str, found: Disagreement) -> tuple[str, int]:
    """At the edit that caused it: in its manifest, in the lock, or at the workspace's top."""
    file, change = repo.files.get(found.manifest), changed_locks(repo).get(lock)
    name = found.key[1].rpartition(" ")[2]
    if file and file.lines.first_added(Span(found.line, found.line)):
        return file.path, found.line
    if file and not found.line:
        removed = repo.edited_lines(Side.BASE, file).items()
        if line := next((number for number, text in removed if name in text), 0):
            return file.path, file.lines.to_head(line)
    if change and not (file and _alters_what_is_locked(repo, file)):
        return lock, line_in(repo, change, name)
    edited = [each for each in repo.files.values() if _alters_what_is_locked(repo, each)]
    naming = (
        (each.path, number)
        for each in edited
        for number, text in repo.edited_lines(Side.HEAD, each).items()
        if name and name in text
    )
    if file is None:
        return next(naming, (found.manifest, found.line or 1))
    return file.path, file.lines.nearest_edit(found.line) or 1


def _doubts(repo: Repo, path: str, before: Sequence[Disagreement]) -> Iterator[Doubt]:
    ecosystem = FORMATS[name_of(path)].ecosystem
    beside = [each for each in changed_locks(repo) if folder_of(each) == folder_of(path)]
    forms = filter(None, map(format_of, beside))
    if path not in beside and any(each.ecosystem is ecosystem for each in forms):
        yield _OTHER_LOCK
    if sum(each.is_dependency for each in before) >= _NEGLECT:
        yield _NEGLECTED
