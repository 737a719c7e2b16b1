"""Which files changed between two commits, however many there are."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from bot.github.auth import Installation
from bot.github.errors import Refused, Unavailable
from bot.github.models import PullRequest, Repository
from bot.github.pulls import get_pull
from bot.github.trees import Tree, Trees
from bot.sources import Comparison
from detectors.files.diff import edits_of, parse_hunks
from detectors.model import Change, Gap, GapKind, Status

Row = Mapping[str, Any]

#: GitHub's lists stop at these lengths, without saying so.
COMPARE_FILES = 300
PULL_FILES = 3_000
_PULL_COMMITS = 250
_STATUSES = {
    "added": Status.ADDED,
    "copied": Status.ADDED,
    "removed": Status.DELETED,
    "renamed": Status.RENAMED,
}
#: A symbolic link's patch is its target with no line break; a submodule's names its commit.
_LINK_OR_SUBMODULE = re.compile(
    r"@@ -[01](,0)? \+[01](,0)? @@\n"
    r"([-+](Subproject commit \w+|[^\n]*\n\\ No newline at end of file)\n?){1,2}"
)
NO_MERGE_BASE = Gap("", "GitHub did not name the merge base, so the base branch stood in for it")
_INCOMPLETE = Gap("", "GitHub could not list every changed file", GapKind.LOST)


@dataclass(frozen=True, slots=True)
class Range:
    """The change from the merge base of `base` and `head`, to `head`."""

    repository: Repository
    base: str
    head: str
    #: A pull request offers a longer list of files than a bare pair of commits does. Without
    #: one, `head` must descend from `base`, as a merge group's does.
    pull: PullRequest | None = None


async def compare(gh: Installation, span: Range, trees: Trees) -> tuple[Comparison, dict[str, str]]:
    """The comparison, and GitHub's own patch for each path that has one."""
    merge_base, rows, commits = await _outline(gh, span)
    gaps = [] if merge_base else [NO_MERGE_BASE]
    expected = span.pull.changed_files if span.pull else 0
    complete = rows is not None and expected <= len(rows) < COMPARE_FILES
    if not complete and (listed := await _pull_files(gh, span)) is not None:
        rows, complete = listed, expected <= len(listed) < PULL_FILES
    described = {row["filename"]: row for row in rows or ()}
    # Thousands of patches take long enough to keep webhooks waiting.
    changes = await asyncio.to_thread(list, map(_change_of, described.values()))
    if not complete:
        old = await trees.of(merge_base) if merge_base else None
        new = await trees.of(span.head) if isinstance(old, dict) else None
        if isinstance(old, dict) and isinstance(new, dict):
            changes += _undescribed(old, new, changes)
        else:
            gaps.append(_INCOMPLETE)
    base = merge_base or span.base
    changes = [
        await _with_modes(change, trees, base, span.head)
        if _may_be_opaque(described.get(change.path))
        else change
        for change in changes
    ]
    comparison = Comparison(
        tuple(sorted(changes, key=lambda change: change.path)),
        base,
        span.head,
        await _date_of_head(gh, span, commits),
        gaps=tuple(gaps),
        commits=tuple(commit["sha"] for commit in commits),
    )
    return comparison, {path: row["patch"] for path, row in described.items() if row.get("patch")}


def undone(head: bytes, patch: str) -> bytes | None:
    """A file as it was before a patch. None if the patch is malformed."""
    hunks = parse_hunks(patch)
    if hunks is None:
        return None
    lines, old, done = head.split(b"\n"), [], 0
    for hunk in hunks:
        # The header of an empty side names the line before the gap.
        start = hunk.target_start - (hunk.target_length > 0)
        old += lines[done:start]
        old += [
            line.value.removesuffix("\n").encode(errors="replace") for line in hunk.source_lines()
        ]
        done = start + hunk.target_length
    return b"\n".join(old + lines[done:])


async def _outline(
    gh: Installation, span: Range
) -> tuple[str | None, Sequence[Row] | None, Sequence[Row]]:
    """The merge base, the first changed files and the commits, as far as GitHub gives them."""
    try:
        answer = await gh.getitem(f"{span.repository.api}/compare/{span.base}...{span.head}")
    except (Refused, Unavailable) as error:
        # GitHub gives up on a comparison that is too costly to make.
        if isinstance(error, Refused) and error.status not in (406, 422):
            raise
        if span.pull is None:
            return span.base, None, ()
        commits = await _pull_commits(gh, span.repository, span.pull)
        return _fork_point(commits, span.head), None, commits
    return answer["merge_base_commit"]["sha"], answer.get("files"), answer["commits"]


async def _pull_commits(gh: Installation, repository: Repository, pull: PullRequest) -> list[Row]:
    url = f"{repository.api}/pulls/{pull.number}/commits?per_page=100"
    try:
        return [commit async for commit in gh.getiter(url)]
    except Refused:
        return []


def _fork_point(commits: Sequence[Row], head: str) -> str | None:
    """The last commit of the base branch that the pull request took in."""
    own = {commit["sha"] for commit in commits}
    if head not in own or len(own) >= _PULL_COMMITS:
        return None
    parents = (parent["sha"] for commit in reversed(commits) for parent in commit["parents"])
    return next((sha for sha in parents if sha not in own), None)


async def _pull_files(gh: Installation, span: Range) -> list[Row] | None:
    """This list cannot be pinned to a commit, so it counts only if no push came meanwhile."""
    if span.pull is None:
        return None
    url = f"{span.repository.api}/pulls/{span.pull.number}/files?per_page=100"
    try:
        rows = [row async for row in gh.getiter(url)]
    except Refused:
        return None
    now = await get_pull(gh, span.repository, span.pull.number)
    return rows if (now.base.sha, now.head.sha) == (span.base, span.head) else None


def _change_of(row: Row) -> Change:
    status = _STATUSES.get(row["status"], Status.MODIFIED)
    renamed_from = row.get("previous_filename") if status is Status.RENAMED else None
    edits = edits_of(row["patch"]) if row.get("patch") else None
    return Change(row["filename"], status, renamed_from, edits)


def _undescribed(old: Tree, new: Tree, known: Sequence[Change]) -> Iterator[Change]:
    """What else differs between the trees. Of renames, only exact ones show."""
    seen = {path for change in known for path in (change.path, change.base_path)}
    gone: dict[str, list[str]] = defaultdict(list)
    for path in sorted(old.keys() - new.keys() - seen, reverse=True):
        gone[old[path].oid].append(path)
    for path in sorted(new.keys() - seen):
        if path in old:
            if old[path] != new[path]:
                yield Change(path, Status.MODIFIED)
        elif sources := gone.get(new[path].oid):
            yield Change(path, Status.RENAMED, sources.pop(), edits=())
        else:
            yield Change(path, Status.ADDED)
    yield from (Change(path, Status.DELETED) for paths in gone.values() for path in paths)


def _may_be_opaque(row: Row | None) -> bool:
    """Only the tree gives a file's mode, and most changes need not pay for it."""
    if row is None or row["status"] == "changed" or not row.get("patch"):
        return True
    return bool(_LINK_OR_SUBMODULE.fullmatch(row["patch"]))


async def _with_modes(change: Change, trees: Trees, base: str, head: str) -> Change:
    async def opaque_at(commit: str) -> str | None:
        tree = await trees.of(commit)
        leaf = tree.get(change.path) if isinstance(tree, dict) else None
        return leaf.opaque if leaf else None

    opaque = await opaque_at(base if change.status is Status.DELETED else head)
    if change.status is Status.MODIFIED and await opaque_at(base) != opaque:
        # As git has it, a link that turned into a file is a new file.
        return Change(change.path, Status.ADDED, opaque=opaque)
    return replace(change, opaque=opaque)


async def _date_of_head(gh: Installation, span: Range, commits: Sequence[Row]) -> datetime:
    commit = next((each["commit"] for each in commits if each["sha"] == span.head), None)
    commit = commit or await gh.getitem(f"{span.repository.api}/git/commits/{span.head}")
    return datetime.fromisoformat(commit["committer"]["date"])
