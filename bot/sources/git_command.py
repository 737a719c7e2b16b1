"""Running git on a repository whose contents, and whose user's settings, must not bend the scan."""

import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bot.errors import InputError
from detectors import limits
from detectors.model import Absent, Answer, Found, Unknown

_SETTINGS = (
    f"core.bigFileThreshold={limits.FILE_BYTES}",
    "core.fsmonitor=false",
    "diff.suppressBlankEmpty=false",
)
#: No prompts, no lock on the index, and messages in one language.
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}


class GitError(InputError):
    """git refused; the message is its own."""


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, *arguments: str) -> bytes:
        with self.start(*arguments) as process:
            output, errors = process.communicate(b"")
        if process.returncode:
            said = errors.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git {arguments[0]} failed: {said.removeprefix('fatal: ')}")
        return output

    def line(self, *arguments: str) -> str | None:
        """A command's one line of output, or None if it fails."""
        try:
            return os.fsdecode(self.run(*arguments)).removesuffix("\n")
        except GitError:
            return None

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        environment = {k: v for k, v in os.environ.items() if k != "GIT_DIFF_OPTS"} | _ENVIRONMENT
        try:
            return subprocess.Popen(
                ["git", "-C", str(self.folder), *settings, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
            )
        except FileNotFoundError:
            raise InputError("git is not installed; install it, or use --patch or --all") from None

    def blobs(self, names: Sequence[str]) -> Iterator[Answer[bytes]]:
        """The named objects' bytes, from one process. A name is an id or `revision:path`."""
        if not names:
            return
        usable = [name for name in names if "\n" not in name]
        with self.start("cat-file", "--batch") as process:
            assert process.stdin is not None
            assert process.stdout is not None
            stdin, stdout = process.stdin, process.stdout

            def ask() -> None:
                with suppress(BrokenPipeError), stdin:
                    stdin.write(b"".join(os.fsencode(name) + b"\n" for name in usable))

            asker = threading.Thread(target=ask, daemon=True)
            asker.start()
            for name in names:
                header = stdout.readline().split() if "\n" not in name else []
                if not header:
                    yield Unknown("git could not read it")
                elif not header[-1].isdigit():
                    yield Absent() if ":" in name else Unknown("this clone lacks its contents")
                elif (size := int(header[-1])) > limits.FILE_BYTES:
                    for start in range(0, size + 1, 2**20):
                        stdout.read(min(2**20, size + 1 - start))
                    yield Unknown(limits.TOO_LARGE)
                else:
                    data = stdout.read(size + 1)[:-1]
                    yield Found(data) if header[1] == b"blob" else Absent()
            asker.join()
