"""The merged changes of a local repository, each scanned as its pull request would have been."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bot.scan.pipeline import scan
from bot.scan.pool import Pool
from bot.scan.report import Report
from bot.sources.git import commit_range, repository
from bot.sources.git_command import Git
from bot.sources.trees import records
from detectors.model import Config, Proposal


class Merged(NamedTuple):
    """One step of the first-parent history: a squashed pull request, a merge or a direct push."""

    git: Git
    commit: str
    title: str

    @property
    def repository(self) -> str:
        """The name of its folder, or of the nearest one above whose name says something."""
        parts = self.git.folder.resolve().parts
        return next(part for part in reversed(parts) if part not in ("repo", ".git"))

    def scan(self, pool: Pool, config: Config) -> Report:
        source = commit_range(self.git, f"{self.commit}^", self.commit)
        return scan(source, pool, config, proposal=Proposal(self.title))


def merged_changes(folder: Path, count: int, skip: int = 0) -> Iterator[Merged]:
    """The newest changes, leaving out those of bots such as dependency updaters."""
    git = repository(folder)
    log = git.run("log", "--first-parent", "--min-parents=1", "-z", "--format=%H%n%an%n%s%n%b")
    changes = []
    for record in records(log):
        commit, author, subject, body = record.split("\n", 3)
        if author.endswith("[bot]") or "dependabot/" in subject:
            continue
        is_merge = subject.startswith("Merge pull request")
        changes.append(Merged(git, commit, body.partition("\n")[0] if is_merge else subject))
    yield from changes[skip : skip + count]
