"""Changes from a local git repository: a range, the index, the work in progress, or everything."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from bot.errors import InputError
from bot.sources import Comparison
from bot.sources.git_command import Git, GitError, NoRepository
from bot.sources.local import LocalSource, added, whole_tree
from bot.sources.trees import (
    OPAQUE_MODES,
    CommitTree,
    EmptyTree,
    FolderTree,
    IndexTree,
    Tree,
    WorkTree,
    records,
)
from detectors.files.diff import edits_of
from detectors.files.renames import with_moves
from detectors.model import Change, Edit, Status

#: GitHub's diff, whatever the user's git is set to. No program that the repository names is run.
_DIFF = (
    *("diff", "--raw", "-z", "--no-abbrev", "--no-relative", "--ignore-submodules=dirty"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short", "-O/dev/null"),
)
_WITH_PATCHES = (
    *("--patch", "--unified=3", "--inter-hunk-context=0", "--find-renames", "-l10000"),
    *("--diff-algorithm=myers", "--indent-heuristic"),
)
_STATUSES = {"A": Status.ADDED, "D": Status.DELETED, "R": Status.RENAMED}
_DEFAULT_BRANCHES = (
    *("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk"),
    *("upstream/HEAD", "origin/develop", "develop", "development", "dev", "default"),
)


def repository(folder: Path, offline: bool = False) -> Git:
    """The repository that holds a folder, addressed at its top."""
    git = Git(folder, offline)
    try:
        bare, *up = git.run("rev-parse", "--is-bare-repository", "--show-cdup").decode().split()
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        remedy = "use --all to scan a folder"
        raise NoRepository(f"{folder} is not a git repository; {remedy}") from None
    return git if bare == "true" or not up else Git((folder / up[0]).resolve(), offline)


def commit_range(git: Git, base: str, head: str) -> LocalSource:
    """What `head` changed since it left `base`."""
    head_id = commit_id(git, head)
    base_id = _merge_base(git, base, [head_id], head)
    before, after = CommitTree(git, base_id), CommitTree(git, head_id)
    changes = tuple(_diff(git, [base_id, head_id], before, after))
    return LocalSource(Comparison(changes, base_id, head_id, _date(git, head_id)), before, after)


def staged(git: Git) -> list[LocalSource]:
    """The index against each parent of the next commit: `HEAD`, then any that is being merged.

    A file that is the same as in one parent is that parent's work, and in none of the changes.
    """
    _require_work_tree(git)
    index = IndexTree(git)
    head_id = git.line("rev-parse", "--verify", "--quiet", "HEAD")
    if head_id is None:
        changes = tuple(_diff(git, ["--cached"], EmptyTree(), None))
        return [LocalSource(Comparison(changes), EmptyTree(), index)]
    parents = {commit: CommitTree(git, commit) for commit in (head_id, *_being_merged(git))}
    diffs = {c: _diff(git, ["--cached", c], tree, None) for c, tree in parents.items()}
    own = set.intersection(*({change.path for change in diff} for diff in diffs.values()))
    sources = []
    for commit, diff in diffs.items():
        changes = tuple(change for change in diff if change.path in own)
        sources.append(LocalSource(Comparison(changes, commit), parents[commit], index))
    return sources


def work_in_progress(git: Git) -> LocalSource:
    """All work since the default branch, with uncommitted and untracked files."""
    _require_work_tree(git)
    folder = WorkTree(git)
    head_id = git.line("rev-parse", "--verify", "--quiet", "HEAD")
    if head_id is None:
        changes = [added(path, entry) for path, entry in folder.entries.items()]
        return LocalSource(Comparison(tuple(changes)), EmptyTree(), folder)
    base_id = _merge_base(git, default_branch(git), [head_id, *_being_merged(git)], "HEAD")
    before = CommitTree(git, base_id)
    by_path = {change.path: change for change in _diff(git, [base_id], before, None)}
    for path in records(git.run("ls-files", "-z", "--others", "--exclude-standard")):
        if path in by_path:  # Dropped from the index, but still on disk.
            by_path[path] = Change(path, Status.MODIFIED)
        elif path in folder.entries:
            by_path[path] = added(path, folder.entries[path])
    return LocalSource(Comparison(tuple(by_path.values()), base_id), before, folder)


def everything(folder: Path, head: str | None, offline: bool = False) -> LocalSource:
    """Every line of a commit, or of a folder, which need not be in a repository."""
    try:
        git = repository(folder, offline)
    except NoRepository:
        if head is not None:
            raise
        return whole_tree(FolderTree(folder))
    here = Git(folder, offline)
    if head is not None or not _has_work_tree(here):
        commit = commit_id(git, head or "HEAD")
        return whole_tree(CommitTree(git, commit), commit, _date(git, commit))
    if here.line("check-ignore", ".") is not None:
        return whole_tree(FolderTree(folder))
    has_commit = git.line("rev-parse", "--verify", "--quiet", "HEAD")
    return whole_tree(WorkTree(here), date=_date(git, "HEAD") if has_commit else None)


def has_uncommitted_work(git: Git) -> bool:
    options = ("--porcelain", "--no-renames", "--untracked-files=normal", "--ignore-submodules")
    return _has_work_tree(git) and bool(git.line("status", *options))


def default_branch(git: Git) -> str:
    preferred = git.line("config", "init.defaultBranch")
    for name in (*_DEFAULT_BRANCHES, *([preferred] if preferred else [])):
        if git.line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"):
            return name
    branches = git.run("for-each-ref", "--format=%(refname)", "refs/heads").split()
    if len(branches) == 1:
        return "HEAD"
    raise InputError("cannot tell which branch is the default one; name it with --base")


def commit_id(git: Git, revision: str) -> str:
    name = f"{revision}^{{commit}}"
    found = git.line("rev-parse", "--verify", "--quiet", "--end-of-options", name)
    if found is None:
        remedy = "git fetch --unshallow" if _is_shallow(git) else "git fetch"
        raise InputError(f"unknown revision {revision!r}; check its spelling, or run `{remedy}`")
    return found


def _being_merged(git: Git) -> list[str]:
    """The other parents of a merge that is not yet committed. Only the file lists them all."""
    file = git.folder / (git.line("rev-parse", "--git-path", "MERGE_HEAD") or "")
    return file.read_text().split() if file.is_file() else []


def _merge_base(git: Git, base: str, head_ids: list[str], head: str) -> str:
    """Several heads stand for their merge."""
    found = git.line("merge-base", commit_id(git, base), *head_ids)
    if found is not None:
        return found
    if _is_shallow(git):
        raise InputError(
            f"this shallow clone has no merge base of {base!r} and {head!r}; "
            "run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)"
        )
    raise InputError(f"{base!r} and {head!r} share no history; choose another --base, or use --all")


def _is_shallow(git: Git) -> bool:
    return git.line("rev-parse", "--is-shallow-repository") == "true"


def _has_work_tree(git: Git) -> bool:
    return git.line("rev-parse", "--is-inside-work-tree") == "true"


def _require_work_tree(git: Git) -> None:
    if not _has_work_tree(git):
        raise InputError(f"{git.folder} has no work tree; give --base, or --all")


def _date(git: Git, commit: str) -> datetime:
    options = ("-1", "--no-show-signature", "--no-mailmap", "--format=%cI")
    shown = git.run("log", *options, commit, "--")
    return datetime.fromisoformat(shown.decode().strip())


def _diff(git: Git, revisions: list[str], base: Tree, head: CommitTree | None) -> list[Change]:
    try:
        return list(_changes(git.run(*_DIFF, *_WITH_PATCHES, *revisions, "--"), base, head))
    except GitError:
        # A clone may lack a blob. This reads none, so that only that file is lost.
        bare = git.run(*_DIFF, "--find-renames=100%", *revisions, "--")
        # Contents cannot be compared either, so a name has to show a move.
        return with_moves(list(_changes(bare, base, head)), lambda old, new: True)


def _changes(output: bytes, base: Tree, head: CommitTree | None) -> Iterator[Change]:
    """Paths and statuses come from git's raw records; each patch gives only its hunks."""
    raw, _, patches = output.partition(b"\0\0")
    fields = iter(records(raw.removesuffix(b"\0") + b"\0") if raw else [])
    sections = iter(re.split(rb"(?m)^diff --git .*\n", patches)[1:])
    for about in fields:
        old_mode, new_mode, old_id, new_id, letters = about.removeprefix(":").split()
        old_path = next(fields)
        path = next(fields) if letters[0] == "R" else old_path
        if letters == "U":
            raise InputError(f"{path!r} has a merge conflict; resolve it first")
        status = _STATUSES.get(letters[0], Status.MODIFIED)
        edits = _edits(next(sections, None))
        if letters == "T":  # A change of type is printed as a deletion and then an addition.
            edits, status = _edits(next(sections, None)), Status.ADDED
        if (
            isinstance(base, CommitTree)
            and status is not Status.ADDED
            and old_mode not in OPAQUE_MODES
        ):
            base.ids[old_path] = old_id
        if head is not None and status is not Status.DELETED and new_mode not in OPAQUE_MODES:
            head.ids[path] = new_id
        opaque = OPAQUE_MODES.get(old_mode if status is Status.DELETED else new_mode)
        yield Change(path, status, old_path if path != old_path else None, edits, opaque)


def _edits(section: bytes | None) -> tuple[Edit, ...] | None:
    if section is None:
        return None
    start = section.find(b"\n@@ ")
    if start < 0:
        return None if b"Binary files " in section else ()
    return edits_of(section[start + 1 :].decode(errors="surrogateescape"))
