"""A real git repository, described as GitHub describes one."""

import itertools
import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from tests.fake_github.answers import Json, not_found

#: GitHub omits `patch` for a large change. Its own threshold is not documented.
PATCH_BYTES = 100_000
_ENVIRONMENT = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
_TICKS = itertools.count(1_750_000_000)


class Symlink(str):
    """Stands, in a mapping of files, for a link to this target."""


class Submodule(str):
    """Stands, in a mapping of files, for a submodule at this commit."""


#: None deletes the path.
Files = Mapping[str, str | bytes | None]


def now() -> str:
    """A timestamp that is later than every one before it."""
    return datetime.fromtimestamp(next(_TICKS), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _file_command(path: str, content: str | bytes | None) -> bytes:
    name = '"' + "".join(f"\\{byte:03o}" for byte in path.encode()) + '"'
    if content is None:
        return f"D {name}\n".encode()
    if isinstance(content, Submodule):
        return f"M 160000 {content} {name}\n".encode()
    mode = 120000 if isinstance(content, Symlink) else 100644
    data = content.encode() if isinstance(content, str) else content
    return f"M {mode} inline {name}\ndata {len(data)}\n".encode() + data + b"\n"


@dataclass(eq=False)
class Repo:
    full_name: str
    path: Path
    installation: int
    id: int
    private: bool = False
    pulls: dict[int, Json] = field(default_factory=dict)
    _answers: dict[tuple[str, ...], bytes] = field(default_factory=dict, repr=False)
    _trees: dict[str, dict[str, Json]] = field(default_factory=dict, repr=False)

    def git(self, *args: str, given: bytes = b"") -> bytes:
        """Answers are kept until the next commit, so that load runs measure the App."""
        if given or args not in self._answers:
            command = ["git", "-C", str(self.path), *args]
            done = subprocess.run(command, input=given, capture_output=True, env=_ENVIRONMENT)
            if done.returncode:
                raise not_found()
            self._answers[args] = done.stdout
        return self._answers[args]

    def commit(self, files: Files, parent: str | None = None, branch: str = "topic") -> str:
        if not self.path.exists():
            self.path.mkdir(parents=True)
            self.git("init", "-q", "--bare", "-b", "main")
        script = (
            f"commit refs/heads/{branch}\n"
            f"committer Author <author@example.com> {next(_TICKS)} +0000\ndata 6\nchange\n"
            + (f"from {parent}\n" if parent else "")
        ).encode() + b"".join(_file_command(*item) for item in files.items())
        self.git("fast-import", "--quiet", "--force", given=script)
        self._answers.clear()
        return self.rev(branch)

    def rev(self, name: str) -> str:
        return self.git("rev-parse", "--verify", name).decode().strip()

    def merge_base(self, base: str, head: str) -> str:
        return self.git("merge-base", base, head).decode().strip()

    def as_json(self) -> Json:
        owner, name = self.full_name.split("/")
        return {
            "id": self.id,
            "name": name,
            "full_name": self.full_name,
            "owner": {"login": owner, "type": "Organization"},
            "private": self.private,
            "archived": False,
            "html_url": f"https://github.example/{self.full_name}",
            "default_branch": "main",
            "open_issues_count": len(self.pulls),
            "pushed_at": max((pull["updated_at"] for pull in self.pulls.values()), default=None),
        }

    def open_pull(self, number: int, base: str, head: str, author: str = "author") -> Json:
        self.pulls[number] = {
            "number": number,
            "state": "open",
            "title": "Add the loader",
            "body": "Adds the loader that the nightly import needs, and explains its limits.",
            "user": {"login": author, "type": "User"},
            "labels": self.pulls.get(number, {}).get("labels", []),
            "created_at": self.pulls.get(number, {}).get("created_at") or now(),
            "updated_at": now(),
            "changed_files": len(self.files(base, head)),
            "base": {"sha": base, "ref": "main", "repo": self.as_json()},
            "head": {"sha": head, "ref": "topic", "repo": None},  # A fork, since deleted.
        }
        return self.pulls[number]

    def push(self, files: Files, number: int = 1) -> Json:
        """Add a commit to a pull request."""
        old = self.pulls[number]
        head = self.commit(files, old["head"]["sha"])
        return self.open_pull(number, old["base"]["sha"], head, old["user"]["login"])

    def warm(self, pull: Json) -> None:
        """Ask git now what a scan will ask, so that a benchmark does not wait for git later."""
        base, head = pull["base"]["sha"], pull["head"]["sha"]
        self.git("rev-list", "--reverse", f"{base}..{head}")
        for commit in (self.merge_base(base, head), head):
            self.commit_json(commit)
            self.entry(commit, "")
        for file in self.files(base, head):
            self.git("cat-file", "blob", file["sha"])

    def commit_json(self, name: str) -> Json:
        shown = self.git("log", "-1", "--format=%H %cI %P", name).decode()
        sha, date, *parents = shown.split()
        about = {"committer": {"date": date}}
        return {"sha": sha, "commit": about, "parents": [{"sha": one} for one in parents]}

    def entries(self, tree: str, recursive: bool = True) -> list[Json]:
        flags = ["-r", "-t"] if recursive else []
        rows = []
        for row in self.git("ls-tree", "-z", "-l", *flags, tree).decode().split("\0")[:-1]:
            head, path = row.split("\t", 1)
            mode, kind, sha, size = head.split()
            sized = {"size": int(size)} if kind == "blob" else {}
            rows.append({"path": path, "mode": mode, "type": kind, "sha": sha} | sized)
        return rows

    def entry(self, commit: str, path: str) -> Json | None:
        sha = self.rev(commit)
        if sha not in self._trees:
            self._trees[sha] = {row["path"]: row for row in self.entries(sha)}
        return self._trees[sha].get(path)

    def files(self, base: str, head: str) -> list[Json]:
        span = f"{base}...{head}"
        raw = iter(self.git("diff", "-M", "--raw", "--no-abbrev", "-z", span).decode().split("\0"))
        patches = iter(re.split(rb"(?m)^diff --git .*\n", self.git("diff", "-M", span))[1:])
        words = {"A": "added", "D": "removed", "R": "renamed", "T": "changed"}
        files = []
        for patch in patches:
            _, _, old_sha, new_sha, status = next(raw).split()
            entry: Json = {"status": words.get(status[0], "modified")}
            entry["sha"] = old_sha if status == "D" else new_sha
            if status[0] == "R":
                entry["previous_filename"] = next(raw)
            if status == "T":  # Git shows a change of type as two patches.
                next(patches)
                patch = b""
            hunks = patch[patch.index(b"\n@@ ") + 1 :] if b"\n@@ " in patch else b""
            entry["filename"] = next(raw)
            entry |= {"additions": hunks.count(b"\n+"), "deletions": hunks.count(b"\n-")}
            if 0 < len(hunks) <= PATCH_BYTES:
                entry["patch"] = hunks.decode(errors="replace").removesuffix("\n")
            files.append(entry)
        return files
