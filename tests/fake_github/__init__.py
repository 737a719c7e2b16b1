"""The project's one fake GitHub: Enterprise Server's API on loopback, over real git repositories.

    async with FakeGitHub(folder).running() as github:
        repo = github.pull({"a.py": "new"}, {"a.py": "old"})

It holds to GitHub's limits, and records each breach of them in `violations`.
"""

from tests.fake_github.checks import Run
from tests.fake_github.repos import Repo, Submodule, Symlink
from tests.fake_github.server import APP_ID, SECRET, FakeGitHub, Fault, credentials

__all__ = [
    "APP_ID",
    "SECRET",
    "FakeGitHub",
    "Fault",
    "Repo",
    "Run",
    "Submodule",
    "Symlink",
    "credentials",
]
