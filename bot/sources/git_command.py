"""Running git on a repository whose contents, and whose user's settings, must not bend the scan."""

import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from bot.errors import InputError
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown
from detectors.needs import TooLarge

_SETTINGS = (
    f"core.bigFileThreshold={limits.FILE_BYTES}",
    "core.fsmonitor=false",
    "diff.suppressBlankEmpty=false",
    # For fetching blobs by id: there are no commits to compare, and nothing to tidy afterwards.
    "fetch.negotiationAlgorithm=noop",
    "maintenance.auto=false",
)
#: No prompts, no lock on the index, and messages in one language.
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
#: A partial clone fetches what it lacks unasked. The second setting also stops an older git.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_FETCH = (
    *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"),
    *("--filter=blob:none", "--stdin"),
)
_LACKED = "this clone lacks its contents"


class GitError(InputError):
    """git refused; the message is its own."""


class NoRepository(InputError):
    """There is no repository here, or no git to read one with."""


class Git:
    def __init__(self, folder: Path, offline: bool = False) -> None:
        self.folder = folder
        self.offline = offline
        #: The blobs that a partial clone lacks, of the commits surveyed.
        self.lacking: set[str] = set()
        self._surveyed: set[str] = set()
        self._fetch_failed = False

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        with self.start(*arguments) as process:
            output, errors = process.communicate(given)
        if process.returncode:
            raise self._error(arguments[0], errors.decode(errors="replace").strip())
        return output

    def _error(self, command: str, errors: str) -> GitError:
        said = errors.partition("\n")[0].removeprefix("fatal: ")
        if "dubious ownership" in said:
            said += "; if you trust its owner, add it to git's `safe.directory`"
        elif self.offline and "promisor remote" in errors:
            said = "this partial clone lacks what the scan needs; run it once without --offline"
        return GitError(f"git {command} failed: {said}")

    def line(self, *arguments: str) -> str | None:
        """A command's one line of output, or None if it fails."""
        try:
            return os.fsdecode(self.run(*arguments)).removesuffix("\n")
        except GitError:
            return None

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        environment = {k: v for k, v in os.environ.items() if k != "GIT_DIFF_OPTS"} | _ENVIRONMENT
        if self.offline:
            environment |= _OFFLINE
        try:
            return subprocess.Popen(
                ["git", "-C", str(self.folder), *settings, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
            )
        except FileNotFoundError:
            remedy = "install it, or use --patch or --all"
            raise NoRepository(f"git is not installed; {remedy}") from None

    @cached_property
    def promisor(self) -> str | None:
        """The remote that a partial clone fetches from. None for a whole clone."""
        keys = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        for setting in (self.line("config", "--get-regexp", keys) or "").splitlines():
            key, _, value = setting.rpartition(" ")
            if value != "false":
                return key.partition(".")[2].rpartition(".")[0] or value
        return None

    def survey(self, commit: str) -> None:
        """Learn which of a commit's blobs are lacking. git would fetch each one on its own."""
        if self.promisor and commit not in self._surveyed:
            self._surveyed.add(commit)
            options = ("--objects", "--no-object-names", "--no-walk", "--missing=print")
            listed = self.run("rev-list", *options, commit, "--").decode().split()
            self.lacking.update(name[1:] for name in listed if name.startswith("?"))

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """The sizes of those blobs that are at hand. Nothing is fetched."""
        asked = _lines(set(ids) - self.lacking)
        listed = self.run("cat-file", "--buffer", "--batch-check", given=asked) if asked else b""
        rows = map(str.split, listed.decode().splitlines())
        return {row[0]: int(row[-1]) for row in rows if row[-1].isdigit()}

    def blobs(self, names: Sequence[str], paths: Sequence[str]) -> list[Answer[bytes]]:
        """Files' bytes, from one process. Each has a name, which is an id or `revision:path`."""
        self._fetch(self.lacking.intersection(names))
        why = "the scan is offline" if self.offline else "they could not be fetched"
        lacked = Unknown(f"{_LACKED}, and {why}")
        named = zip(names, paths, strict=True)
        at_hand = {name: limits.file_bytes(p) for name, p in named if name not in self.lacking}
        answers = dict(zip(at_hand, self._read(at_hand), strict=True))
        return [answers.get(name, lacked) for name in names]

    def _fetch(self, ids: set[str]) -> None:
        if not ids or not self.promisor or self.offline or self._fetch_failed:
            return
        try:
            self.run(*_FETCH, "--", self.promisor, given=_lines(ids))
        except GitError:
            self._fetch_failed = True
        else:
            self.lacking -= ids

    def _read(self, names: Mapping[str, int]) -> Iterator[Answer[bytes]]:
        """`names` holds the most bytes to take of each."""
        if not names:
            return
        usable = [name for name in names if "\n" not in name]
        with self.start("cat-file", "--batch") as process:
            assert process.stdin is not None
            assert process.stdout is not None
            stdin, stdout = process.stdin, process.stdout

            def ask() -> None:
                with suppress(BrokenPipeError), stdin:
                    stdin.write(_lines(usable))

            asker = threading.Thread(target=ask, daemon=True)
            asker.start()
            for name in names:
                header = stdout.readline().split() if "\n" not in name else []
                if not header:
                    yield Unknown("git could not read it")
                elif not header[-1].isdigit():
                    yield Absent() if ":" in name else Unknown(_LACKED)
                elif (size := int(header[-1])) > names[name]:
                    opening = stdout.read(limits.OPENING_BYTES)
                    for start in range(len(opening), size + 1, 2**20):
                        stdout.read(min(2**20, size + 1 - start))
                    yield TooLarge(opening=opening, blob=header[0].decode())
                else:
                    data = stdout.read(size + 1)[:-1]
                    yield Found(data) if header[1] == b"blob" else Absent()
            asker.join()


def _lines(names: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\n" for name in names)
